"""Ways to divide a claim whose halves may rest on different pieces of evidence."""

import re
from collections.abc import Iterator

from groundsight.text import english

_JOINT = re.compile(r";\s+|,?\s+(?:and|but|while|whereas)\s+|,\s+(?=which\s)")
_SHOWN = re.compile(
    r"\s+(?:(?:shown|pictured|seen) )?(?:in|on) th(?:e|is) (?:image|picture|photo(?:graph)?)\b"
)


def divisions(claim: str) -> Iterator[tuple[str, str]]:
    """Pairs of statements that together say what the English claim says."""
    claim = claim.rstrip(". ")
    subject = _subject(claim)
    for joint in list(_JOINT.finditer(claim))[:3]:
        first, second = claim[: joint.start()], claim[joint.end() :]
        if not english.has_verb(first):
            continue
        opening, _, rest = second.partition(" ")
        if opening == "which":
            if phrases := list(english.noun_phrases(first)):
                yield _sentences(first, f"the {' '.join(phrases[-1].words)} {rest}")
        elif subject and opening in ("it", "he", "she", "they"):
            yield _sentences(first, f"{_bare(subject) or subject} {rest}")
        elif subject and rest and _is_action(opening):
            yield _sentences(first, f"{_bare(subject) or subject} {second}")
        elif english.has_verb(second):
            yield _sentences(first, second)
    if subject and (bare := _bare(subject)):
        # "The red bridge opened in 1937": a picture shows the colour, a passage gives the year.
        looks = _SHOWN.sub("", subject).partition(" ")[2]
        there = "There are" if english.is_plural(bare.split()[-1]) else "There is a"
        yield _sentences(f"{there} {looks}", bare + claim[len(subject) :])


def _subject(claim: str) -> str | None:
    """What stands before the first verb."""
    spans = list(re.finditer(r"[\w'’-]+", claim))[:12]
    words = [span[0].lower() for span in spans]
    verb = next((n for n in range(1, len(words)) if english.is_verb(words, n)), None)
    return None if verb is None else claim[: spans[verb].start()].rstrip()


def _bare(subject: str) -> str | None:
    """The subject without what describes its looks, if anything does."""
    determiner, *rest = _SHOWN.sub("", subject).split()
    kept = [word for word in rest if word not in english.ADJECTIVES]
    bare = " ".join([determiner, *kept])
    return bare if determiner.lower() in ("the", "this") and kept and bare != subject else None


def _is_action(word: str) -> bool:
    return word.endswith("ed") or english.has_verb(f"the cat {word} a thing")


def _sentences(first: str, second: str) -> tuple[str, str]:
    return f"{english.capitalised(first)}.", f"{english.capitalised(second)}."
