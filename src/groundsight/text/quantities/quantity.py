"""A number as a text states it."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from groundsight.text.quantities.dates import Date
from groundsight.text.quantities.units import stated_scale, stated_unit

_ROUGHLY = 0.05
_NEAR = 0.15
"""How far "just over" and "nearly" reach, and "about" at most."""


class Form(StrEnum):
    AMOUNT = auto()
    YEAR = auto()
    DATE = auto()
    TIME = auto()
    ORDINAL = auto()
    LABEL = auto()
    """A number that names something, as in "page 6" and "COVID-19"."""


class Bound(StrEnum):
    EXACT = auto()
    ABOUT = auto()
    OVER = auto()
    AT_LEAST = auto()
    JUST_OVER = auto()
    UNDER = auto()
    AT_MOST = auto()
    JUST_UNDER = auto()


@dataclass(frozen=True, slots=True)
class Quantity:
    number: float
    """As printed, with its sign. A date gives its year, or else its day; a time gives hours."""
    decimals: int | None = 0
    """How many places were printed. None for a fraction."""
    scale: float = 1
    measure: str | None = None
    """What the unit measures: `share` for percentages, `points`, `dollars`, `length`, …"""
    unit: float = 1
    """The unit's size within its measure: 1000 for kilometres, 0.01 for per cent."""
    start: int = 0
    end: int = 0
    """The offsets cover the sign, currency, scale and unit, but not "about" or "fell by"."""
    form: Form = Form.AMOUNT
    bound: Bound = Bound.EXACT
    direction: int = 0
    """-1 in "fell by 3", "3% lower" and "a loss of 3"; 1 for their opposites; 0 in "fell to 3"."""
    bracketed: bool = False
    """Alone in brackets. It is read as negative, unless it may be an aside: "Italy (240)"."""
    range: tuple[float, float] | None = None
    """On both ends of "3-4 million" or "between 3 and 4": the values of the two."""
    date: Date | None = None

    @property
    def value(self) -> float:
        """With its scale, in its own unit: 1500 for "1.5 thousand km", 12 for "12%"."""
        return float(f"{self.number * self.scale:.15g}")

    @property
    def signed(self) -> float:
        """The value as a change or a balance: -3 for "fell by 3"."""
        return -abs(self.value) if self.direction < 0 else self.value

    @property
    def step(self) -> float:
        """What its last printed digit is worth: 100,000 for "1.5 million"."""
        return 0 if self.decimals is None else 10.0**-self.decimals * self.scale

    @property
    def is_year(self) -> bool:
        return self.form is Form.YEAR

    def admits(self, value: float, slack: float = 0) -> bool:
        """Whether the words are true of `value`, give or take `slack`, both in this one's unit.

        Rounding to the printed digits is allowed for, and so are a range, "about" and "over".
        """
        low, high = sorted(self.range) if self.range else (self.value, self.value)
        near = abs(self.value) * _NEAR
        below, above = {
            Bound.EXACT: (0, 0),
            Bound.ABOUT: (self._roughness, self._roughness),
            Bound.OVER: (0, math.inf),
            Bound.AT_LEAST: (0, math.inf),
            Bound.JUST_OVER: (0, near),
            Bound.UNDER: (math.inf, 0),
            Bound.AT_MOST: (math.inf, 0),
            Bound.JUST_UNDER: (near, 0),
        }[self.bound]
        # "Over 2 million" is not true of 1.6 million, though that rounds to it.
        rounding = self.step / 2 if below == above else 0
        slack += abs(self.value) * 1e-12
        return low - max(below, rounding) - slack <= value <= high + max(above, rounding) + slack

    def understood(self, context: str) -> "Quantity":
        """With the scale and unit that a question or heading sets, where it names none itself."""
        scale, unit = stated_scale(context), stated_unit(context)
        if self.form not in (Form.AMOUNT, Form.YEAR) or not (scale or unit):
            return self
        found = replace(self, form=Form.AMOUNT)
        if unit and not self.measure:
            found = replace(found, measure=unit[0], unit=unit[1])
        if scale and self.scale == 1 and found.measure not in ("share", "points"):
            ends = self.range and (self.range[0] * scale, self.range[1] * scale)
            found = replace(found, scale=scale, range=ends)
        return found

    @property
    def _roughness(self) -> float:
        """ "About 300" reaches further than "about 310"."""
        digits = f"{abs(self.number):.0f}"
        zeros = len(digits) - len(digits.rstrip("0")) if self.decimals == 0 else 0
        size = abs(self.value)
        if self.is_year:
            return 2
        return max(size * _ROUGHLY, min(self.step * 10.0**zeros / 2, size * _NEAR))
