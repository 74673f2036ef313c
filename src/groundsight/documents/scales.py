"""Finds the note, such as "in thousands" or "£m", that says what a table's figures count."""

import re

CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|\b(?:USD|EUR|GBP|RMB|INR|JPY|CHF|NT|RM|Rs\.?))"
_NOTE = re.compile(
    r"(?:\b[Ii]n |\bIN |\(|^|" + CURRENCY + r" ?)(?:" + CURRENCY + r" ?)?"
    r"(?P<word>(?i:thousand|million|billion|trillion|lakh|lac|crore))[sS]?\b"
    r"|(?:" + CURRENCY + r" ?|\(|\b[Ii]n )['’‘]?(?P<zeros>000)['’]?s?(?![\d,])"
    r"|(?<![\d,])['’‘](?P<apostrophe>000)\b"
    r"|" + CURRENCY + r" ?['’]?(?P<letters>(?i:k|m|mn|mm|bn|b))\b"
)
_SCALES = {
    **dict.fromkeys(("thousand", "000", "k"), 1e3),
    **dict.fromkeys(("lakh", "lac"), 1e5),
    **dict.fromkeys(("million", "m", "mn", "mm"), 1e6),
    "crore": 1e7,
    **dict.fromkeys(("billion", "b", "bn"), 1e9),
    "trillion": 1e12,
}


def scale_in(note: str) -> float | None:
    """1000 for "($ in thousands)". None for "$3 million", which is a figure and not a note."""
    found = _NOTE.search(note)
    return _SCALES[found[found.lastgroup or 0].lower()] if found else None


def unit_in(note: str) -> str | None:
    """The currency or per cent sign that a title or corner cell gives for the whole table."""
    found = re.search(rf"({CURRENCY})(?! ?[1-9]|\w{{3}})|(?<!\d)(?<!\d )(%)", note)
    return (found[1] or found[2]) if found else None
