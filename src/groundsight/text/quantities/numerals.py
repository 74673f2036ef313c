"""Finds numbers in digits and in words, with the sign, scale and unit written on them."""

import re
from collections.abc import Iterator

from groundsight.core.patterns import lazy_regex
from groundsight.text.english import ADJECTIVES, NUMBERS
from groundsight.text.quantities.quantity import Bound, Form, Quantity
from groundsight.text.quantities.units import (
    CURRENCY_SIGNS,
    LETTER_SCALES,
    SCALES,
    UNITS,
    any_of,
)

_TENS = {
    word: 10 * tens
    for tens, word in enumerate(
        ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2
    )
}
_SMALL = NUMBERS | _TENS
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_DIGIT = any_of([*NUMBERS][1:10])
_BELOW_100 = rf"(?:(?:{any_of(_TENS)})[- ](?:{_DIGIT})|{any_of(_SMALL)})"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a) hundred(?:(?: and)? {_BELOW_100})?|{_BELOW_100})"
_LARGE = "(?:thousand|million|billion)"
_MONEY = any_of(CURRENCY_SIGNS)
_NUMERAL = lazy_regex(
    r"(?:(?<![a-z\d_.])|(?<=\bFY))(?P<minus>(?<![\w)%])-|(?<![\d)%] )(?<!\w)(?:minus|negative) )?"
    rf"(?:(?P<money>{_MONEY}) {{0,3}})?"
    rf"(?:(?P<open>\( ?)(?:(?P<inner_money>{_MONEY}) ?)?)?(?P<inner_minus>(?<=[$€£¥₹(])-)?"
    r"(?:(?:(?P<whole>\d{1,6}) )?(?P<above>\d{1,15})/(?P<below>[1-9]\d{0,14})(?![\d/])"
    r"|(?P<digits>\d{1,3}(?:\.\d{3}){1,8},\d{1,2}(?!\d)|\d{1,3}(?:\.\d{3}){2,8}(?!\.?\d)"
    r"|(?:\d{1,3}(?:[,\u2009\u202f]\d{3}){1,8}|\d\d?(?:,\d\d){1,4},\d{3})(?!\d)(?:\.\d{1,30})?"
    r"|\d{1,30}(?:\.\d{1,30}|,\d{1,2}(?![\d,]))?|\.\d{1,30})"
    r"(?:(?:e| ?[x×*] ?10\^)\{?(?P<power>[-+]?\d{1,2})\}?)?(?!\d)(?P<ordinal>st|nd|rd|th)?"
    rf"|(?:(?P<parts>{_DIGIT}|a)[- ])?(?P<part>{any_of(_PARTS)})s?"
    r"(?: an?(?= (?:million|billion|dozen|hour|day|year|mile))|(?= of\b| the\b|[.,;]|$))"
    rf"|(?P<words>(?:(?:{_BELOW_1000}|a) {_LARGE}(?: and)? (?={_BELOW_100})){{0,3}}{_BELOW_1000}"
    rf"(?: point(?: (?:zero|{_DIGIT})){{1,6}}| and a half)?|a(?= (?:{_LARGE}|dozen)))\b)"
    r"(?(open)(?P<early> ?\))?)"
    rf"(?: ?(?P<scale>(?:{any_of(SCALES)})s?|(?(money)(?:mm|[mbt])|(?(inner_money)[mb]|(?!)))"
    r"|(?<=\d)(?-i:[MB]|m(?= (?:people|[a-z]{3,}[^\Wsu]s)\b)))(?![a-z]))?"
    # Neither the next amount's currency nor the "year" of "2019 year end" is a unit.
    rf"(?:[ -]?(?!(?:{_MONEY}) ?[-(]?\d|(?<=(?:19|20)\d\d )(?:year|month|day|second)\b)"
    rf"(?P<unit>{any_of(UNITS)})s?(?:(?<=%)|(?![a-z\d])))?"
    r"(?(open)(?(early)| ?\)))",
    re.I,
)
_BEFORE_A_BALANCE = lazy_regex(
    r"(?:^|[|=:+*/×÷\n-]|\b(?:is|are|was|were|be|of|to|from|at|by|and|totall?ed))[ *]*\Z", re.I
)
_NOT_A_NUMBER = lazy_regex(
    rf"\b(?:(?:the|this|that|no|which|each|every|(?:the|an?) (?:{any_of(ADJECTIVES)})) one"
    r"|(?:the|first|second|last|other|each|left|right|top|bottom|upper|lower|in)[ -]half)\Z",
    re.I,
)
_LABEL = lazy_regex(
    r"(?:\b(?:pages?|figure|fig\.|table|step|image|slide|section|chapter|pp?\.) "
    r"|(?-i:[A-Z][A-Za-z]{0,9})-)\Z",
    re.I,
)
CUE = 20
"""How many characters before a number can bear on its meaning."""


def find_numerals(text: str) -> Iterator[Quantity]:
    for match in _NUMERAL.finditer(text):
        is_bare_part = match["part"] and not match["parts"] and match["part"].lower() != "half"
        start = max(match.start() - CUE, 0)
        is_idiom = not match["digits"] and _NOT_A_NUMBER.search(text, start, match.end())
        if not is_bare_part and not is_idiom:
            yield _quantity(match, text[start : match.start()])


def _quantity(match: re.Match[str], before: str) -> Quantity:
    number, decimals = _number(match)
    unit = (match["money"] or match["inner_money"] or match["unit"] or "").casefold()
    measure, size = UNITS.get(unit, (None, 1))
    scale = (SCALES | LETTER_SCALES).get((match["scale"] or "").casefold().rstrip("s"), 1)
    if match["words"] and number > 1000 and scale > 1:  # "one million two hundred thousand"
        number, scale = number + number % 1000 * (scale - 1), 1
    start, end = match.span()
    form = Form.AMOUNT
    if match["ordinal"]:
        form = Form.ORDINAL
    elif re.fullmatch(r"\(?(?:1\d|20|21)\d\d\)?", match[0]):
        form = Form.YEAR
    elif before.endswith("FY") and re.fullmatch(r"\d\d", match[0]):
        form, number = Form.YEAR, 2000 + number
    elif measure is None and scale == 1 and _LABEL.search(before):
        form = Form.LABEL
    is_negative = bool(match["minus"] or match["inner_minus"])
    if match["open"] and form is not Form.YEAR and _is_balance(match, before):
        is_negative = True
    elif match["open"] and match[0][0] + match[0][-1] == "()":
        start, end = match.end("open"), start + len(match[0][:-1].rstrip())
    return Quantity(
        -number if is_negative else number, decimals, scale, measure, size, start, end, form,
        Bound.ABOUT if match["part"] else Bound.EXACT, bracketed=bool(match["open"]),
    )  # fmt: skip


def _is_balance(match: re.Match[str], before: str) -> bool:
    """Whether its brackets are an accountant's minus sign."""
    if match["money"] or (match["early"] and not match[0].endswith(")")):
        return bool(match["digits"])
    is_item = re.fullmatch(r"\(\d\d?\) \w", match.string[match.start() : match.end() + 2])
    return bool(match["digits"] and not is_item and _BEFORE_A_BALANCE.search(before))


def _number(match: re.Match[str]) -> tuple[float, int | None]:
    if match["above"]:
        return int(match["whole"] or 0) + int(match["above"]) / int(match["below"]), None
    if match["part"]:
        parts = NUMBERS.get((match["parts"] or "").casefold(), 1)
        return parts / _PARTS.get(match["part"].casefold(), 1), None
    if match["words"]:
        return _spelled(match["words"].casefold())
    digits = match["digits"]
    if digits.count(".") > 1 or 0 <= digits.find(".") < digits.find(","):
        digits = digits.replace(".", "")
    digits = re.sub(r"[,\u2009\u202f](?=\d{3}|\d\d,)", "", digits).replace(",", ".")
    power = int(match["power"] or 0)
    return float(f"{digits}e{power}"), len(digits.partition(".")[2]) - power


def _spelled(words: str) -> tuple[float, int]:
    whole, _, fraction = words.replace(" and a half", " point five").partition(" point ")
    total, group = 0.0, 0
    for word in re.findall(r"\w+", whole):
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group += _SMALL.get(word, word == "a")
    places = "".join(str(_SMALL.get(word, 0)) for word in fraction.split())
    return total + float(f"{group}.{places}"), len(places)
