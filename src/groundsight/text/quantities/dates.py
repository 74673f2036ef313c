"""Finds calendar dates and times of day."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from groundsight.core.patterns import lazy_regex

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_SHORT = [name[:3] for name in MONTHS]
_NAMES = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS)
_MONTH = rf"(?P<month>{_NAMES}|sept)\b"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>[12]\d{3}|\d\d)"
# A receipt's time may follow its date without a space.
_END = r"(?:(?![\w%/]|[.,:]\d)|(?=\d\d:\d\d))"
_DATES = [
    lazy_regex(rf"(?<![\w$/])(?<!\d[.,]){form}{_END}", re.I)
    for form in (
        rf"{_YEAR}[-/](?P<month>1[0-2]|0?[1-9])[-/]{_DAY}",
        rf"(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2{_YEAR}",
        r"(?<!-)(?P<day>\d\d)([-/])(?P<month>\d\d)\2(?P<year>\d\d)(?!-\d)",
        rf"{_DAY}(?P<gap>[-/]?)(?P<month>{_NAMES})(?P=gap){_ANY_YEAR}",
        rf"{_DAY} (?-i:(?P<month>{'|'.join(_SHORT).upper()})) {_ANY_YEAR}",
        rf"{_MONTH}\.? {_DAY}(?: ?, ?| ){_YEAR}",
        rf"{_DAY}(?: of | |-){_MONTH}\.?,?[ -]{_YEAR}",
        rf"{_MONTH}\.?(?:,| of)? {_YEAR}",
        rf"{_MONTH} {_DAY}",
        rf"{_DAY} (?:of )?{_MONTH}",
    )
]
_TIME = lazy_regex(
    r"(?<![\w:$])(?<!\d[.,])(?P<hour>2[0-3]|[01]?\d)(?::(?P<minute>[0-5]\d)(?::[0-5]\d)?)?"
    r"(?: ?(?P<half>[ap])(?:m\b|\.m\b\.?)| o['’]clock|(?(minute)(?![\d%]|[:.]\d)|(?!)))",
    re.I,
)


class Date(NamedTuple):
    year: int | None
    month: int
    day: int | None
    is_ambiguous: bool = False
    """Written as 03/04/2019, where day and month may be the other way round."""

    def agrees_with(self, other: "Date") -> bool:
        """Whether they are the same in all the parts that both give."""
        orders = [(self.year, self.month, self.day)]
        if self.is_ambiguous or other.is_ambiguous:
            orders.append((self.year, self.day or 0, self.month))
        return any(
            all(None in pair or pair[0] == pair[1] for pair in zip(ours, other[:3], strict=True))
            for ours in orders
        )


def find_dates(text: str) -> list[tuple[int, int, Date]]:
    """The start, end and meaning of each date that names at least a month and a number."""
    dates: list[tuple[int, int, Date]] = []
    taken: set[int] = set()
    for form in _DATES if re.search(r"\d", text) else ():
        for match in form.finditer(text):
            span = range(*match.span())
            if taken.isdisjoint(span) and (date := _date(match.groupdict())):
                taken.update(span)
                dates.append((*match.span(), date))
    return sorted(dates, key=lambda found: found[0])


def find_times(text: str) -> Iterator[tuple[int, int, float]]:
    """The start and end of each time of day, and its hours since midnight."""
    for match in _TIME.finditer(text):
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] in "pP")
        yield *match.span(), hour + int(match["minute"] or 0) / 60


def _date(parts: dict[str, str]) -> Date | None:
    year, day = (int(parts[name]) if name in parts else None for name in ("year", "day"))
    if year is not None and year < 100:
        year += 2000 if year < 69 else 1900
    if not parts["month"].isdigit():
        is_verb = parts["month"] in ("may", "march", "mar") and year is None
        return None if is_verb else Date(year, _SHORT.index(parts["month"].casefold()[:3]) + 1, day)
    month, day = int(parts["month"]), day or 0
    if month > 12:
        month, day = day, month
    is_year_last = next(iter(parts)) == "day"
    is_valid = 1 <= month <= 12 and 1 <= day <= 31
    return Date(year, month, day, is_year_last and day <= 12) if is_valid else None
