"""Tells whether two quantities say the same."""

from dataclasses import replace

from groundsight.text.quantities.quantity import Form, Quantity
from groundsight.text.quantities.units import comparable, converted

_ROUNDING_LIMIT = 0.01
"""A figure rounded so coarsely that it moved by more than this share is another figure."""


def agrees(claimed: Quantity, actual: Quantity, slack: float = 0) -> bool:
    """Whether `claimed` is true of `actual`, give or take `slack` in the unit of `actual`.

    Units are converted, and the claim may round, or say "about" or "over". Scales count as they
    stand, so give a table's cell its scale first. "Fell by 3" agrees with both 3 and -3, since
    evidence prints a fall either way, but not with "rose by 3".
    """
    if (same := _same_moment(claimed, actual)) is not None:
        return same
    if not comparable(claimed.measure, actual.measure) or claimed.direction * actual.direction < 0:
        return False
    ratio = actual.unit / claimed.unit if claimed.measure and actual.measure else 1
    if claimed.decimals is None and not claimed.measure and actual.measure == "share":
        ratio = actual.unit  # "a third"
    values = {abs(actual.value)} if claimed.direction < 0 else {actual.value, actual.signed}
    if claimed.direction < 0 and claimed.number < 0:
        values = {-abs(actual.value)}
    return any(
        claimed.admits(converted(value * ratio, actual.measure, claimed.measure), slack * ratio)
        for value in values
    )


def same_amount(first: Quantity, second: Quantity, tolerance: float = 0) -> bool:
    """Whether one is the other rounded, or `first` is within a share `tolerance` of `second`.

    A unit or scale that only one of them names is taken as understood, as on a chart's axis.
    The words around them, such as "about" and "fell by", play no part.
    """
    if (same := _same_moment(first, second)) is not None:
        return same
    if not comparable(first.measure, second.measure):
        return False
    first = replace(first, number=converted(first.number, first.measure, second.measure))
    factors = {(first.scale, second.scale)}
    if first.measure and second.measure:
        factors = {(first.scale * first.unit, second.scale * second.unit)}
    elif (first.measure or second.measure) in ("share", "points"):
        factors.add((first.unit, second.unit))
    if 1 in (first.scale, second.scale) and first.unit == second.unit:
        factors.add((1, 1))
    tolerance = 0 if second.is_year else tolerance
    return any(_close(first, second, *pair, tolerance) for pair in factors)


def _same_moment(first: Quantity, second: Quantity) -> bool | None:
    """None unless a date or a time is involved."""
    if first.date and second.date:
        return first.date.agrees_with(second.date)
    for moment, other in ((first, second), (second, first)):
        is_plain = other.measure is None and other.scale == 1
        if moment.date:
            return is_plain and other.number in (moment.date.year, moment.date.day)
        if moment.form is Form.TIME:
            # A bare "6" may be in the evening, but 6:00 is not 18:00.
            hours = {moment.number} if other.form is Form.TIME else {moment.number % 12 or 12}
            return is_plain and other.number in hours | {moment.number}
    return None


def _close(first: Quantity, second: Quantity, left: float, right: float, tolerance: float) -> bool:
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
