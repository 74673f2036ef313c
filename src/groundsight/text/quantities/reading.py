"""Reads each quantity of a text together with the words around it that change its meaning."""

import re
from dataclasses import replace

from groundsight.core.patterns import lazy_regex
from groundsight.text.quantities.dates import find_dates, find_times
from groundsight.text.quantities.numerals import CUE, find_numerals
from groundsight.text.quantities.quantity import Bound, Form, Quantity
from groundsight.text.quantities.units import comparable

_PHRASAL = """make makes made making take takes took taking add adds added sum sums pick picked set
    end ends ended round rounded break breaks broken"""
_ALONE = "".join(f"(?<!{verb} )" for verb in _PHRASAL.split())
"""In "made up 56%", nothing rises."""
_MORE = r"(?:over|above|(?:more|greater|higher) than)"
_LESS = r"(?:under|below|(?:less|fewer|lower) than)"
_SLIGHTLY = r"(?:just|slightly|a little|a bit|barely)"
_BOUNDS = {
    Bound.JUST_OVER: rf"{_SLIGHTLY} {_MORE}",
    Bound.JUST_UNDER: rf"{_SLIGHTLY} (?:{_LESS}|short of|shy of)|nearly|almost",
    Bound.AT_LEAST: rf"at least|not? {_LESS}|≥|>=",
    Bound.AT_MOST: rf"at most|not? {_MORE}|≤|<="
    rf"|{_ALONE}(?<!went )(?<!goes )up to",
    Bound.OVER: rf"(?:well )?{_MORE}|exceed(?:s|ed|ing)?|in excess of|upwards of|>",
    Bound.UNDER: rf"(?:well )?{_LESS}|<",
    Bound.ABOUT: r"about|approx(?:imately|\.)?|around|roughly|close to|near|circa|some"
    r"|an estimated|[~≈]",
}
_BOUND = "|".join(f"(?P<{bound}>{words})" for bound, words in _BOUNDS.items())
_BOUND_BEFORE = lazy_regex(rf"(?<![a-z=-])(?:{_BOUND})[ *]*\Z", re.I)
_LONGEST_BOUND, _LONGEST_CUE = 26, 80
_BOUND_AFTER = lazy_regex(
    r"(?P<at_least>\+(?! ?[\d$(])| or (?:more|higher|above)\b(?! than))"
    r"|(?P<at_most> or (?:less|fewer|lower|below)\b(?! than))|(?P<about> or so\b)",
    re.I,
)
_FALL = r"decreas(?:e[sd]?|ing)|declin(?:e[sd]?|ing)|drop(?:s|ped|ping)?|fall(?:s|en|ing)?"
_RISE = r"increas(?:e[sd]?|ing)|ris(?:e[sn]?|ing)|gain(?:s|ed|ing)?|jump(?:s|ed|ing)?|growth"
_DOWN = (
    rf"{_FALL}|fell|{_ALONE}down|reduc(?:e[sd]?|tion)|shr[aiu]nk|dip(?:ped)?|slipped|plunged|contracted"
    r"|los(?:e|t|ses|s)|deficit|shortfall|outflow|lower by"
)
_UP = (
    rf"{_RISE}|rose|{_ALONE}up|gr[eo]w[sn]?|climb(?:s|ed)|surged|expanded|profit|surplus|higher by"
)
_DIRECTION = lazy_regex(rf"\b(?:(?P<down>{_DOWN}|negative|less|fewer|lower)|{_UP}|higher)\b", re.I)
_DIRECTION_BEFORE = lazy_regex(
    rf"\b(?:(?P<down>{_DOWN})|{_UP})(?: \w+ly)?"
    r"(?:(?: (?:in|from|between|over) [^,;:]{1,30}?)?,? (?:by|of)| (?:was|is)|:)?[ *]+\Z",
    re.I,
)
# "Two smaller dogs" are no change.
_COMPARING = r"(?= (?:than|in|on|at|for|compared)\b| ?(?:[.,;)]|$))"
_DIRECTION_AFTER = lazy_regex(
    r"[ *]+\(?(?:(?:net|annual|year-o\w+-year) )?(?:(?P<down>decrease|decline|drop|fall|reduction"
    rf"|loss|deficit|fewer|below zero|(?:lower|less|smaller){_COMPARING})|increase|rise|gain|growth"
    rf"|jump|profit|surplus|(?:higher|more|greater|larger){_COMPARING})\b",
    re.I,
)
_RANGE_OPENING = lazy_regex(r"\b(?:(?P<between>between|rang\w+ from)|from) \Z", re.I)
_RANGE_JOINT = lazy_regex(r" ?[-–] ?| to | (?P<and>and) ", re.I)
_FOOTNOTE = lazy_regex(r"(?<=[\d%)])(?: ?(?:\([a-z\d]\)|\[\w{1,2}\]|[*†‡¹²³]))+$")
_SAME_LENGTH = str.maketrans({"−": "-", "\xa0": " "})


def find_quantities(text: str) -> list[Quantity]:
    """Every amount, year, date and time in `text`, in order."""
    text = re.sub(r"(?<![\w%)])(?<![\d%] )–(?=[$€£]?\d)", "-", text.translate(_SAME_LENGTH))
    moments = [
        Quantity(date.year or date.day or 0, start=start, end=end, form=Form.DATE, date=date)
        for start, end, date in find_dates(text)
    ]
    moments += [
        Quantity(hours, None, start=start, end=end, form=Form.TIME)
        for start, end, hours in find_times(text)
    ]
    rest = list(text)
    for moment in moments:
        rest[moment.start : moment.end] = "_" * (moment.end - moment.start)
    found = [_qualified(numeral, text) for numeral in find_numerals("".join(rest))]
    for at in range(len(found) - 1):
        found[at : at + 2] = _as_range(found[at], found[at + 1], text)
    return sorted(found + moments, key=lambda quantity: quantity.start)


def read_cell(text: str) -> Quantity | None:
    """The one quantity that a table's cell holds, as "$ (1,452.4)" does. None if it says more."""
    cell = _FOOTNOTE.sub("", " ".join(text.replace("**", "").split()))
    if re.fullmatch(r"\D{0,4}\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D{0,4}", cell):
        cell = re.sub(r"(?<=\d) (?=\d)", "\u202f", cell)
    cell = re.sub(r"^[-–−] (?=\S)|^\+ ?", lambda sign: "" if "+" in sign[0] else "-", cell)
    cell = re.sub(r"^([\d.,]*\d)-$", r"-\1", cell)
    found = find_quantities(cell)
    if len(found) != 1:
        return None
    rest = _BOUND_BEFORE.sub("", cell[: found[0].start]) + cell[found[0].end :]
    return None if re.search(r"\w", rest) else replace(found[0], start=0, end=len(text))


def directions_in(text: str) -> set[int]:
    """-1 if `text` speaks of a fall or a loss anywhere, and 1 if of a rise or a gain."""
    return {-1 if word["down"] else 1 for word in _DIRECTION.finditer(text)}


def _qualified(quantity: Quantity, text: str) -> Quantity:
    before = text[max(quantity.start - _LONGEST_CUE, 0) : quantity.start]
    cue = _ending(_BOUND_BEFORE, before, _LONGEST_BOUND)
    if cue and _is_place(cue[0], quantity, text):
        cue = None
    before = before[: cue.start()] if cue else before
    cue = cue or _BOUND_AFTER.match(text, quantity.end)
    bound = Bound(cue.lastgroup) if cue and cue.lastgroup else quantity.bound
    change = _ending(_DIRECTION_BEFORE, before, len(before))
    # "Rose by 2000" is as likely a year, but "a loss of 2000" is none.
    if quantity.is_year and change and before.endswith("of "):
        quantity = replace(quantity, form=Form.AMOUNT)
    if quantity.form is not Form.AMOUNT:
        return replace(quantity, bound=bound) if bound is Bound.ABOUT else quantity
    change = change or _DIRECTION_AFTER.match(text, quantity.end)
    direction = (-1 if change["down"] else 1) if change else 0
    return replace(quantity, bound=bound, direction=direction)


def _ending(cue: re.Pattern[str], text: str, reach: int) -> re.Match[str] | None:
    """The cue with which `text` ends. In a row of figures there is none to search for."""
    last = text.rstrip(" *")[-1:]
    return None if last in "0123456789,|+-" else cue.search(text, max(len(text) - reach, 0))


def _is_place(cue: str, quantity: Quantity, text: str) -> bool:
    """As in "under one arm" and "near two dogs"."""
    is_count = quantity.value in range(1, 13) and quantity.measure is None
    is_spatial = cue.strip().lower() in ("under", "below", "above", "near", "close to")
    return is_count and is_spatial and bool(re.match(r" \w", text[quantity.end : quantity.end + 2]))


def _as_range(first: Quantity, second: Quantity, text: str) -> tuple[Quantity, Quantity]:
    """The ends of "3 to 4 million" share a scale and unit. So do those of a change "from" one."""
    joint = _RANGE_JOINT.fullmatch(text, first.end, second.start)
    if joint and first.form is Form.LABEL and second.form is Form.AMOUNT and not second.measure:
        return first, replace(second, form=Form.LABEL)  # "pages 122-129"
    if not joint or first.form is not Form.AMOUNT or second.form is not Form.AMOUNT:
        return first, second
    opening = _RANGE_OPENING.search(text, max(first.start - CUE, 0), first.start)
    is_between = bool(opening and opening["between"])
    if joint["and"] and not is_between:
        return first, second
    if not comparable(first.measure, second.measure):  # "grew 14% to $3 million"
        return first, second
    # "900 to 1.2 million" is not 900 million.
    is_bare = first.scale == 1 and first.measure != "share"
    if is_bare and first.number < second.number * (10 if opening else 1):
        first = replace(first, scale=second.scale)
    named = first if first.measure else second
    first, second = (
        end if end.measure else replace(end, measure=named.measure, unit=named.unit)
        for end in (first, second)
    )
    is_change = opening or first.direction or joint[0] == " - "
    if (is_change and not is_between) or first.value >= second.value or first.unit != second.unit:
        return first, second
    ends = (first.value, second.value)
    return replace(first, range=ends), replace(second, range=ends)
