"""Whether a claim's figure is a given value, allowing for rounding, hedges, scales and units."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from groundsight.text.quantities import Bound, Quantity
from groundsight.text.quantities.units import comparable

Unit = tuple[str | None, float]
"""A measure, and the size of the unit within it."""

_OPEN = (Bound.OVER, Bound.AT_LEAST, Bound.UNDER, Bound.AT_MOST)
_THOUSANDS = (1.0, 1e3, 1e6, 1e9)


@dataclass(frozen=True)
class Figure:
    """An amount of a claim. Its sign is compared apart, since a fall may be printed either way."""

    quantity: Quantity
    text: str

    @property
    def span(self) -> tuple[int, int]:
        return self.quantity.start, self.quantity.end

    @property
    def is_percent(self) -> bool:
        return self.quantity.measure == "share" or self._is_fraction

    @property
    def value(self) -> float:
        """In per cent for a fraction such as "half"."""
        return math.copysign(self._sized.value, self.quantity.value)

    @property
    def is_open(self) -> bool:
        """Whether it is only a bound, such as "over 5", which many values meet."""
        return self.quantity.bound in _OPEN

    @property
    def is_small(self) -> bool:
        """Whether it may well count things that the evidence lists but does not number."""
        said = self.quantity
        return not said.measure and said.scale == 1 and said.decimals == 0 and 0 <= said.value <= 12

    @property
    def is_small_word(self) -> bool:
        """As in "the four routes"."""
        return self.is_small and self.text.isalpha()

    @cached_property
    def looseness(self) -> float:
        """Roughly the chance that an unrelated value of the same kind would pass for it."""
        if self.is_open:
            return 0.5
        low, high = self._sized.range or (self._sized.value, self._sized.value)
        width = 2 * self._slack + max(self._sized.step, high - low)
        width += 0.1 * high * (self._sized.bound is not Bound.EXACT)
        return min(0.5, 0.25 * width / (high or width or 1))

    def fits(self, value: float, unit: Unit, scales: Iterable[float], slack: float = 0) -> bool:
        """`scales` are those that the evidence states for the value. With none, it may have any."""
        said = self._sized
        if not math.isfinite(value) or not comparable(said.measure, unit[0]):
            return False
        factors = set(scales) or (set(_THOUSANDS) | {said.scale} if said.scale > 1 else {1.0})
        if said.scale == 1:
            factors.add(1.0)
        if self.is_open and len(factors) > 1 and value:
            factors = {
                min(factors, key=lambda it: abs(math.log(abs(value) * it / (said.value or 1))))
            }
        ratio = unit[1] / said.unit if said.measure and unit[0] else 1
        return any(
            said.admits(abs(value) * it * ratio, self._slack + slack * it * ratio) for it in factors
        )

    def has_digits_of(self, printed: Quantity) -> bool:
        """Whether the number alone is the same, whatever the unit and scale."""
        return math.isclose(abs(self.quantity.number), abs(printed.number))

    @property
    def _is_fraction(self) -> bool:
        said = self.quantity
        return said.decimals is None and not said.measure and said.value < 1

    @cached_property
    def _sized(self) -> Quantity:
        said = replace(self.quantity, number=abs(self.quantity.number))
        if self._is_fraction:
            return replace(said, number=100 * said.number, measure="share", unit=0.01, decimals=-1)
        # "About 42" is only rounded, while "about 40" may be further off.
        if said.bound is Bound.ABOUT and not f"{said.number:g}".endswith(("0", "5")):
            return replace(said, bound=Bound.EXACT)
        return said

    @cached_property
    def _slack(self) -> float:
        said = self._sized
        if said.bound is not self.quantity.bound:
            return max(said.step / 2, said.value / 200)
        digits = f"{said.number:.0f}"
        zeros = len(digits) - len(digits.rstrip("0"))
        if said.bound is Bound.EXACT and said.decimals == 0 and zeros > 1:
            return min(said.step * 10.0**zeros / 2, said.value / 100)
        return 0


def are_in_one_unit(first: Quantity, second: Quantity) -> bool:
    return (first.measure, first.unit, first.scale) == (second.measure, second.unit, second.scale)
