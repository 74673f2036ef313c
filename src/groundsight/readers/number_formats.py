"""Writes a workbook's value as its number format shows it, in English."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

from groundsight.core.patterns import lazy_regex

_ESCAPE = lazy_regex(r"_x(00[01][0-9A-F]|005F)_")
_SECTION = lazy_regex(r'((?:"[^"]*"|\\.|[^;])*);')
_TOKEN = lazy_regex(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+(?:\.0+)?|.', re.I
)
_FRACTION = lazy_regex(r"(#+ +)?[#?]+/(\?+|[1-9]\d*)")
# Excel shows the first two in each reader's own order of day and month. Programs write the others
# for any date, with a time or not.
_AS_ISO = ("mm-dd-yy", "m/d/yy h:mm", "yyyy-mm-dd h:mm:ss", "yyyy-mm-dd hh:mm:ss", "general")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DIGITS = ("0", "#", "?")
_DAY_ZERO = datetime(1899, 12, 30)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: Any, number_format: str | None) -> str:
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).lower()
    sections = _SECTION.findall(f"{number_format or 'General'};")
    if isinstance(value, int | float):
        return _number(value, sections)
    if isinstance(value, date | time | timedelta):
        return _moment(value, sections[0])
    return "" if value is None else str(value)


def _number(value: float, sections: list[str]) -> str:
    """The sections are for positive numbers, negative numbers and zero."""
    chosen = 1 if value < 0 and sections[1:] else 2 if value == 0 and sections[2:] else 0
    section, plain = sections[chosen], f"{value:.15g}"
    if section == "@" or re.search(r"\[[<>=]", sections[0]) or "n" in plain:  # "inf" and "nan"
        return plain
    sign, tokens = "-" * (value < 0 and not chosen), _TOKEN.findall(section)
    if fraction := _FRACTION.fullmatch(section):
        return sign + _fraction(abs(value), bool(fraction[1]), fraction[2])
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        words = (plain.lstrip("-") if it.lower() == "general" else _literal(it) for it in tokens)
        return (sign + "".join(words)).strip()
    start, end = places[0] - (tokens[: places[0]][-1:] == ["."]), places[-1] + 1
    thousands = next(n for n, token in enumerate([*tokens[end:], ""]) if token != ",")
    amount = abs(Decimal(plain)) * 100 ** tokens.count("%") / 1000**thousands
    before, after = (
        "".join(map(_literal, it)) for it in (tokens[:start], tokens[end + thousands :])
    )
    return f"{sign}{before}{_digits(amount, tokens[start:end])}{after}".strip()


def _digits(amount: Decimal, tokens: list[str]) -> str:
    whole, _, decimals = "".join(tokens).upper().partition("E")[0].partition(".")
    count = sum(map(decimals.count, _DIGITS))
    if any(token.lower() in ("e+", "e-") for token in tokens):
        return f"{float(amount):.{count}E}"
    left, _, right = f"{_ROUNDING.quantize(amount, Decimal(10) ** -count):f}".partition(".")
    left = left.lstrip("0").zfill(whole.count("0"))
    right = right.rstrip("0").ljust(decimals.count("0"), "0")
    if left and "," in whole:
        left = f"{int(left):,}"
    elif whole.strip("0#?,"):  # a mask, such as 000-0000
        waiting, mask = list(left), _TOKEN.findall(whole)[::-1]
        filled = [_literal(it) if it not in _DIGITS else "".join(_pop(waiting)) for it in mask]
        left = "".join(waiting + filled[::-1])
    return f"{left}.{right}" if right else left


def _pop(digits: list[str]) -> list[str]:
    return [digits.pop()] if digits else []


def _fraction(value: float, is_mixed: bool, below: str) -> str:
    whole = int(value) if is_mixed else 0
    if below.isdecimal():
        top, bottom = round((value - whole) * int(below)), int(below)
    else:
        nearest = Fraction(value - whole).limit_denominator(10 ** len(below) - 1)
        top, bottom = nearest.as_integer_ratio()
    if is_mixed and top in (0, bottom):
        return str(whole + top // bottom)
    return f"{whole or ''} {top}/{bottom}".strip()


def _moment(value: date | time | timedelta, section: str) -> str:
    if section.lower().replace("\\", "") in _AS_ISO:
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        if value < timedelta():
            return f"-{_moment(-value, section)}"
        moment = _DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time.min)
    tokens = _TOKEN.findall(section)
    codes = [it.lower() for it in tokens if re.match(r"(?i)[ymdhs]|\[[hms]+\]|am?/", it)]
    has_noon, parts, at = any("/" in code for code in codes), [], 0
    for token in tokens:
        if codes[at : at + 1] != [token.lower()]:
            parts.append(_literal(token))
            continue
        # "m" means minutes after hours or before seconds, and else the month.
        is_clock = (at and "h" in codes[at - 1]) or "".join(codes[at + 1 :]).startswith("s")
        parts.append(_field(moment, codes[at], bool(is_clock), has_noon))
        at += 1
    return "".join(parts).strip()


def _field(moment: datetime, code: str, is_clock: bool, has_noon: bool) -> str:
    if "/" in code:
        return ("AM" if moment.hour < 12 else "PM")[: code.index("/")]
    if code[0] == "[":
        unit = timedelta(seconds={"h": 3600, "m": 60, "s": 1}[code[1]])
        return f"{(moment - _DAY_ZERO) // unit:0{len(code) - 2}}"
    code, point, decimals = code.partition(".")
    if code[0] == "y":
        return str(moment.year)[-2 if len(code) < 3 else 0 :]
    if len(code) > 2 and code[0] in "md":
        name = _MONTHS[moment.month - 1] if code[0] == "m" else _DAYS[moment.weekday()]
        return name[: {3: 3, 5: 1}.get(len(code))]
    number = {
        "d": moment.day,
        "h": (moment.hour % 12 or 12) if has_noon else moment.hour,
        "m": moment.minute if is_clock else moment.month,
        "s": moment.second,
    }[code[0]]
    return f"{number:0{len(code)}}{point}{f'{moment.microsecond:06}'[: len(decimals)]}"


def _literal(token: str) -> str:
    if token.startswith("["):  # a colour, or a currency with its locale, as in [$€-407]
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token.startswith(("_", "*")):  # padding
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')
