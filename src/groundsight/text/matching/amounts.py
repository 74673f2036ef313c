"""Compares one quantity of an answer with a reference, in the light of the question."""

from dataclasses import replace
from math import isclose

from groundsight.text.matching.match import Correctness, Match, decided, unknown
from groundsight.text.matching.parsed_answer import ParsedAnswer
from groundsight.text.quantities import Bound, Form, Quantity, agrees, directions_in, same_amount
from groundsight.text.quantities.units import comparable, stated_scale, stated_unit

_RULE = "number"


def match_amount(found: Quantity, wanted: Quantity, reply: ParsedAnswer) -> Match:
    if wanted.form in (Form.DATE, Form.TIME):
        return _match_moment(found, wanted)
    if {found.measure, wanted.measure} == {"celsius", "fahrenheit"}:
        return decided(same_amount(found, wanted, reply.tolerance), _RULE)
    ours, theirs = (replace(it, number=abs(it.number)) for it in (found, wanted))
    sizes = _match_size(ours, theirs, reply)
    if sizes.outcome is Correctness.WRONG or wanted.number == 0:
        return sizes
    signs = _match_sign(found, wanted, reply)
    return sizes if signs.outcome is Correctness.RIGHT else signs


def _match_moment(found: Quantity, wanted: Quantity) -> Match:
    same = same_amount(found, wanted)
    if found.form is not wanted.form:
        return unknown(_RULE, False)
    if same and found.date and wanted.date:
        parts = zip(found.date[:3], wanted.date[:3], strict=True)
        if any(theirs and not ours for ours, theirs in parts):
            return unknown(_RULE, False)
    # 5:30 may be in the evening.
    may_be_same = found.form is Form.TIME and isclose(abs(found.number - wanted.number), 12)
    return unknown(_RULE) if may_be_same else decided(same, _RULE)


def _match_size(found: Quantity, wanted: Quantity, reply: ParsedAnswer) -> Match:
    question, tolerance = reply.question, reply.tolerance
    meant = _as_asked(wanted, found, question)
    if same_amount(found, meant, tolerance):
        return decided(True, _RULE)
    if found.scale != 1 and wanted.scale == 1:
        # The reference may be in full after all, or come from a table "in millions".
        in_full = replace(found, number=found.value, decimals=None, scale=1)
        scales = () if stated_scale(question) else (1e3, 1e6, 1e9)
        if same_amount(in_full, wanted, tolerance) or any(
            same_amount(found, replace(wanted, scale=scale), tolerance) for scale in scales
        ):
            return unknown(_RULE)
    is_estimate = found.bound is not Bound.EXACT and agrees(replace(found, direction=0), meant)
    return unknown(_RULE, False) if is_estimate else decided(False, _RULE)


def _as_asked(wanted: Quantity, found: Quantity, question: str) -> Quantity:
    """The question gives the scale and unit of a bare reference."""
    if found.form not in (Form.AMOUNT, Form.YEAR) or found.measure in ("share", "points"):
        return wanted
    meant = wanted.understood(question)
    unit = stated_unit(question)
    if unit and (unit[0] in ("share", "points") or not comparable(unit[0], found.measure)):
        return replace(meant, measure=wanted.measure, unit=wanted.unit)
    return meant


def _match_sign(found: Quantity, wanted: Quantity, reply: ParsedAnswer) -> Match:
    ours, theirs = _sign(found), _sign(wanted)
    if ours and theirs:
        return decided(ours == theirs, _RULE)
    asked, said = directions_in(reply.question), directions_in(reply.text)
    if min(ours, theirs) < 0 and asked == {-1}:  # "By how much did it fall?"
        return decided(True, _RULE)
    if min(ours, theirs) < 0:
        # Only a minus sign on one side and nothing on the other is surely another number.
        is_open = -1 in said or found.bracketed or wanted.direction or found.direction
        return unknown(_RULE) if is_open else decided(False, _RULE)
    is_doubtful = said == {-1} if theirs else ours and asked == {-1}
    return unknown(_RULE) if is_doubtful else decided(True, _RULE)


def _sign(quantity: Quantity) -> int:
    """0 for a bare size, which may be that of a rise or of a fall."""
    return -1 if quantity.number < 0 else quantity.direction
