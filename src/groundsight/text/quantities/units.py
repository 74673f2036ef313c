"""The scales and units that a number can carry, and conversion between units."""

import re
from collections.abc import Iterable

from groundsight.core.patterns import lazy_regex

SCALES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7,
    "billion": 1e9, "trillion": 1e12, "k": 1e3, "mn": 1e6, "mln": 1e6, "bn": 1e9, "bln": 1e9,
    "tn": 1e12, "lac": 1e5, "万": 1e4, "亿": 1e8,
}  # fmt: skip
LETTER_SCALES = {"m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
"""These are scales only where they cannot be units, as in "$5m"."""

# What is measured, and the size of each unit in the first. Plurals are implied.
_CURRENCIES: dict[str, dict[str, float]] = {
    "dollars": {"$|us$|a$|au$|c$|s$|hk$|nt$|usd|aud|cad|sgd|hkd|dollar|us dollar": 1, "cent": 0.01},
    "euros": {"€|eur|euro": 1},
    "sterling": {"£|gbp|pounds sterling": 1, "pence": 0.01},
    "yen": {"¥|jpy|yen": 1},
    "yuan": {"rmb|cny|yuan": 1},
    "rupees": {"₹|inr|rs|rs.|rupee": 1},
    "francs": {"chf|franc": 1},
    "ringgit": {"rm|myr|ringgit": 1},
    "rupiah": {"rp|rp.|idr|rupiah": 1},
}  # fmt: skip
_MEASURES: dict[str, dict[str, float]] = _CURRENCIES | {
    "share": {"%|％|percent|per cent|pct": 0.01},
    "points": {"percentage point|percent point|% point|pp|ppt": 0.01, "basis point|bp": 1e-4},
    "angle": {"°|degree|deg|度": 1},
    "celsius": {"°c|° c|℃|degrees celsius|degrees c|celsius": 1},
    "fahrenheit": {"°f|° f|℉|degrees fahrenheit|degrees f|fahrenheit": 1},
    "length": {
        "m|meter|metre|米": 1, "km|kilometer|kilometre|公里|千米": 1e3,
        "mm|millimeter|millimetre": 1e-3,
        "cm|centimeter|centimetre|厘米": 0.01, "inch|inches": 0.0254, "ft|foot|feet": 0.3048,
        "yd|yard": 0.9144, "mi|mile": 1609.344,
    },
    "area": {
        "m2|m²|m^2|sq m|square meter|square metre": 1, "cm2|cm²|cm^2": 1e-4,
        "km2|km²|km^2|sq km|square kilometer|square kilometre": 1e6, "ha|hectare": 1e4,
        "acre": 4046.8564, "sq ft|square foot|square feet": 0.09290304,
        "sq mi|square mile": 2_589_988.11,
    },
    "speed": {
        "km/h|kph|kilometers per hour|kilometres per hour": 1, "mph|miles per hour": 1.609344,
        "m/s|meters per second|metres per second": 3.6, "knot": 1.852,
    },
    "mass": {
        "g|gram": 1, "kg|kilogram|kilo": 1e3, "mg|milligram": 1e-3, "tonne|ton|metric ton": 1e6,
        "lb": 453.59237, "oz|ounce": 28.349523,
    },
    "volume": {"l|liter|litre": 1, "ml|milliliter|millilitre": 1e-3, "gallon": 3.785412},
    "time": {
        "sec|second": 1, "ms|millisecond": 1e-3, "min|minute": 60, "h|hr|hour": 3600,
        "day": 86_400, "week": 604_800, "month": 2_629_800, "yr|year": 31_557_600,
        "decade": 315_576_000,
    },
    "data": {
        "byte": 1, "kb|kilobyte": 1e3, "mb|megabyte": 1e6, "gb|gigabyte": 1e9, "tb|terabyte": 1e12,
    },
    "power": {"watt": 1, "kw|kilowatt": 1e3, "mw|megawatt": 1e6, "gw|gigawatt": 1e9},
    "energy": {
        "wh": 1, "kwh|kilowatt-hour|kilowatt hour": 1e3, "mwh|megawatt-hour|megawatt hour": 1e6,
        "gwh|gigawatt-hour|gigawatt hour": 1e9, "twh|terawatt-hour|terawatt hour": 1e12,
    },
}  # fmt: skip
UNITS = {
    name: (measure, size)
    for measure, units in _MEASURES.items()
    for names, size in units.items()
    for name in names.split("|")
}
CURRENCY_SIGNS = [
    name
    for name, (measure, _) in UNITS.items()
    if measure in _CURRENCIES and len(name) <= 3 and name != "yen"
]
"""What may stand before an amount of money."""
_TEMPERATURES = {"celsius", "fahrenheit"}


def any_of(names: Iterable[str]) -> str:
    """A pattern that matches the longest of `names`."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_MONEY = any_of(CURRENCY_SIGNS)
_LARGE = "thousand|lakh|lac|million|crore|billion|trillion"
_STATED_SCALE = lazy_regex(
    rf"(?:\bin (?:(?!a |one )\S+ ){{0,2}}?|\( ?|(?<![a-z])(?:{_MONEY}) ?['’]?|^)(?<!\d )"
    rf"(?P<word>{_LARGE})s?\b|\bhow many (?P<asked>{_LARGE})|(?P<many>{_LARGE})s of"
    rf"(?: \w+)? (?:{any_of(name for name in UNITS if UNITS[name][0] in _CURRENCIES)})"
    rf"|(?<![a-z])(?!rmb\b)(?:{_MONEY}) ?['’]?(?P<letter>mn|bn|mm|[kmb])\b"
    rf"|(?:['’(]|\bin |(?:{_MONEY}) ?)(?<!\d['’])000(?!\d|,\d)",
    re.I,
)
_STATED_UNIT = lazy_regex(
    rf"(?:\bin |\bhow many |\( ?)(?:(?:{_LARGE})s? (?:of )?)?"
    # "In second place" and "in year 3" set none.
    rf"(?!(?:second|day|week|month|year|degree)\b)(?P<unit>{any_of(UNITS)})s?(?!\w| ?\d)",
    re.I,
)


def stated_scale(text: str) -> float | None:
    """The scale that a question or heading sets: 1e6 for "in USD millions", 1000 for "£'000"."""
    if (found := _STATED_SCALE.search(text)) is None:
        return None
    return (SCALES | LETTER_SCALES).get(found[found.lastindex or 0].casefold(), 1e3)


def stated_unit(text: str) -> tuple[str, float] | None:
    """The measure and size of the unit that a question or heading sets, as "Length (km)" does."""
    found = _STATED_UNIT.search(text)
    return UNITS.get(found["unit"].casefold()) if found else None


def comparable(first: str | None, second: str | None) -> bool:
    """Whether amounts of two measures can be the same. A missing measure could be any."""
    measures = {first, second} - {None}
    if len(measures) < 2 or measures == {"share", "points"}:
        return True
    return measures <= _TEMPERATURES | {"angle"}


def converted(value: float, source: str | None, target: str | None) -> float:
    """`value` in a comparable measure. Only temperatures need more than their units' sizes."""
    if {source, target} != _TEMPERATURES:
        return value
    return value * 1.8 + 32 if target == "fahrenheit" else (value - 32) / 1.8
