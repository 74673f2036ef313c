"""Reads numbers with their scales and units, and tells whether two are the same amount."""

import math
import re
from dataclasses import dataclass

from groundsight.text.english import NUMBERS

_TENS = {
    word: 10 * tens
    for tens, word in enumerate(
        ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2
    )
}
_SMALL = NUMBERS | _TENS
_SCALES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7,
    "billion": 1e9, "trillion": 1e12, "k": 1e3, "mn": 1e6, "bn": 1e9, "万": 1e4, "亿": 1e8,
}  # fmt: skip
_SCALES_OF_MONEY = {"m": 1e6, "b": 1e9}
# What is measured, and the size of each unit in the first. Plurals are implied.
_MEASURES: dict[str, dict[str, float]] = {
    "share": {"%|percent|per cent|percentage point": 0.01},
    "angle": {"°|degree|deg|度": 1},
    "celsius": {"°c|° c|degrees celsius|degrees c|celsius": 1},
    "fahrenheit": {"°f|° f|degrees fahrenheit|degrees f|fahrenheit": 1},
    "length": {
        "m|meter|metre|米": 1, "km|kilometer|kilometre|公里|千米": 1e3,
        "mm|millimeter|millimetre": 1e-3,
        "cm|centimeter|centimetre|厘米": 0.01, "inch|inches": 0.0254, "ft|foot|feet": 0.3048,
        "yd|yard": 0.9144, "mi|mile": 1609.344,
    },
    "area": {"m2|m^2|square meter|square metre": 1, "cm2|cm^2": 1e-4, "km2|km^2": 1e6},
    "speed": {"km/h|kph": 1, "m/s": 3.6, "mph": 1.609344},
    "mass": {
        "g|gram": 1, "kg|kilogram|kilo": 1e3, "mg|milligram": 1e-3, "tonne|ton": 1e6,
        "lb": 453.59237, "oz|ounce": 28.349523,
    },
    "volume": {"l|liter|litre": 1, "ml|milliliter|millilitre": 1e-3},
    "time": {
        "sec|second": 1, "ms|millisecond": 1e-3, "min|minute": 60, "h|hr|hour": 3600,
        "day": 86_400, "week": 604_800, "month": 2_629_800, "yr|year": 31_557_600,
    },
    "data": {"byte": 1, "kb|kilobyte": 1e3, "mb|megabyte": 1e6, "gb|gigabyte": 1e9, "tb": 1e12},
    "dollars": {"$|us$|usd|dollar|us dollar": 1, "cent": 0.01},
    "euros": {"€|eur|euro": 1},
    "sterling": {"£|gbp": 1},
    "yen": {"¥|jpy|yen": 1},
    "rupees": {"₹|inr|rupee": 1},
}  # fmt: skip
_UNITS = {
    name: (measure, size)
    for measure, units in _MEASURES.items()
    for names, size in units.items()
    for name in names.split("|")
}
_TEMPERATURES = ("celsius", "fahrenheit")


def _any_of(names: list[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_DIGIT = _any_of([*NUMBERS][1:10])
_BELOW_100 = rf"(?:(?:{_any_of([*_TENS])})[- ](?:{_DIGIT})|{_any_of([*_SMALL])})"
_QUANTITY = re.compile(
    r"(?<![a-z\d_.])(?P<minus>(?<![\w)%])-|minus |negative )?"
    r"(?P<money>(?:us)?\$|[€£¥₹]|usd |eur )? ?"
    r"(?:(?:(?P<whole>\d{1,6}) )?(?P<above>\d{1,15})/(?P<below>[1-9]\d{0,14})(?![\d/])"
    r"|(?P<digits>\d{1,3}(?:,\d{3}){1,8}(?!\d)(?:\.\d{1,30})?"
    r"|\d{1,30}(?:\.\d{1,30}|,\d{1,2}(?![\d,]))?"
    r"|\.\d{1,30})(?:(?:e| ?[x×*] ?10\^)\{?(?P<power>[-+]?\d{1,2})\}?)?(?!\d)(?:st|nd|rd|th)?"
    rf"|(?P<words>{_BELOW_100}(?: (?:hundred|thousand)(?:(?: and)? {_BELOW_100})?){{0,3}})\b)"
    rf"(?: ?(?P<scale>{_any_of([*_SCALES])}|(?(money)[mb]|(?!)))s?(?![a-z]))?"
    rf"(?:[ -]?(?P<unit>{_any_of([*_UNITS])})s?(?![a-z\d]))?",
    re.I,
)
_ROUNDING_LIMIT = 0.01
"""A figure rounded so coarsely that it moved by more than this share is another figure."""


@dataclass(frozen=True, slots=True)
class Quantity:
    number: float
    decimals: int | None
    """How many places were written. None for a fraction, which is exact."""
    scale: float = 1
    measure: str | None = None
    unit: float = 1
    start: int = 0
    end: int = 0

    @property
    def is_year(self) -> bool:
        plain = self.decimals == 0 and self.scale == 1 and self.measure is None
        return plain and 1000 <= self.number <= 2200


def find_quantities(text: str) -> list[Quantity]:
    return [_quantity(match) for match in _QUANTITY.finditer(text.replace("−", "-"))]


def same_amount(first: Quantity, second: Quantity, tolerance: float = 0) -> bool:
    """Whether one is the other rounded, or `first` is within a share `tolerance` of `second`.

    A unit or scale that only one of them names is taken as understood, as on a chart's axis.
    """
    measures = {first.measure, second.measure} - {None}
    if len(measures) > 1 and not ("angle" in measures and measures & set(_TEMPERATURES)):
        return False
    factors = {(first.scale, second.scale)}
    if first.measure and second.measure:
        factors = {(first.scale * first.unit, second.scale * second.unit)}
    elif measures == {"share"}:
        factors.add((first.unit, second.unit))
    if 1 in (first.scale, second.scale) and first.unit == second.unit:
        factors.add((1, 1))
    tolerance = 0 if second.is_year else tolerance
    return any(_agree(first, second, *pair, tolerance) for pair in factors)


def _agree(first: Quantity, second: Quantity, left: float, right: float, tolerance: float) -> bool:
    gap, size = abs(first.number * left - second.number * right), abs(second.number * right)
    if gap <= size * (tolerance + 1e-13):
        return True
    steps = [
        (10.0**-quantity.decimals * factor, quantity)
        for quantity, factor in ((first, left), (second, right))
        if quantity.decimals is not None
    ]
    step, coarser = max(steps, key=lambda pair: pair[0], default=(0, first))
    is_fine = (coarser.decimals or 0) >= 2 and abs(coarser.number) >= 0.1
    return gap <= step * 0.500001 and (is_fine or gap <= size * _ROUNDING_LIMIT)


def _quantity(match: re.Match[str]) -> Quantity:
    number, decimals = _number(match)
    unit = (match["money"] or match["unit"] or "").strip().casefold()
    measure, size = _UNITS.get(unit, (None, 1))
    scale = (_SCALES | _SCALES_OF_MONEY).get((match["scale"] or "").casefold(), 1)
    start = match.end() - len(match[0].lstrip())
    signed = -number if match["minus"] else number
    return Quantity(signed, decimals, scale, measure, size, start, match.end())


def _number(match: re.Match[str]) -> tuple[float, int | None]:
    if match["above"]:
        return int(match["whole"] or 0) + int(match["above"]) / int(match["below"]), None
    if match["words"]:
        return _spelled(match["words"]), 0
    digits = re.sub(r",(?=\d{3})", "", match["digits"]).replace(",", ".")
    power = int(match["power"] or 0)
    return float(digits) * math.pow(10, power), len(digits.partition(".")[2]) - power


def _spelled(words: str) -> int:
    total = 0
    for word in re.findall(r"\w+", words.casefold()):
        if word == "hundred":
            total += total % 1000 * 99
        else:
            total = total * 1000 if word == "thousand" else total + _SMALL.get(word, 0)
    return total
