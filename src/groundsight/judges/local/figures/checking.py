"""Runs every check by code on one claim."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from groundsight.core.claim import Span
from groundsight.judges.local.figures.amounts import check_amounts
from groundsight.judges.local.figures.conditions import Selection
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.mentions import check_mentions
from groundsight.judges.local.figures.naming import Naming
from groundsight.judges.local.figures.operations import FALLS, RISES
from groundsight.judges.local.figures.outcomes import MISSING, Outcome
from groundsight.judges.local.figures.rankings import check_comparisons, check_extremes
from groundsight.judges.local.figures.records import check_all, check_counts, check_rows
from groundsight.judges.local.figures.sheets import Sheet
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.figures.terms import key_set
from groundsight.judges.local.figures.trends import (
    check_directions,
    check_trends,
    check_ups_and_downs,
)

T = TypeVar("T")

_SHEETS = 2
_ABOUT_VALUES = (RISES | FALLS) | key_set(
    """more less fewer higher lower larger smaller greater most least highest lowest largest
    smallest biggest peak majority same equal second third followed"""
)


def check_claim(statement: Statement, evidence: Evidence) -> list[Outcome]:
    sheets = _closest(statement, evidence)
    views = [view for it in sheets for view in (it, *[it.turned] * it.has_like_columns)]
    selections = [Selection(statement, view) for view in views if view.noun != "document"]
    listed = [it for it in selections if it.sheet in sheets[:1] and it.sheet.noun == "table"]
    taken = [
        it.span
        for selection in listed
        for it in selection.conditions
        if not selection.sheet.is_uniform and it.is_whole and not it.is_number
    ]
    outcomes = [
        *check_amounts(statement, evidence, taken),
        *check_mentions(statement, evidence),
        *check_directions(statement),
        *check_ups_and_downs(statement),
        *_kindest(check_extremes, selections),
        *_kindest(check_comparisons, selections),
        *_kindest(lambda view: check_trends(statement, view, evidence.labels), views),
    ]
    for selection in listed:
        outcomes += check_counts(selection)
        if selection.sheet.is_list:
            outcomes += [*check_rows(selection), *check_all(selection)]
    return _reconciled(outcomes)


def on_unread_chart(statement: Statement, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """A figure that is not printed may still be plotted, and so may a rise or a ranking."""
    unfound = [
        it for it in outcomes if it.kind in MISSING and not statement.quote(it.span).isalpha()
    ]
    kept = [it for it in outcomes if it not in unfound]
    if unfound:
        return [*kept, *(_unplotted(statement, it.span) for it in unfound)]
    reason = "No values could be read off the picture, so this was not checked."
    cues = (it for it in statement.terms if it.key in _ABOUT_VALUES)
    return [*kept, *(Outcome("unread", False, 1, it[1:], reason) for it in cues)]


def _unplotted(statement: Statement, span: Span) -> Outcome:
    reason = f"“{statement.quote(span)}” was not checked: no values were read off the picture."
    return Outcome("unplotted", False, 1, span, reason)


def _closest(statement: Statement, evidence: Evidence) -> list[Sheet]:
    weights = statement.weights((0, len(statement.text)))
    reaches = {sheet: Naming(sheet, weights).reach for sheet in evidence.sheets}
    best = sorted(reaches, key=reaches.__getitem__, reverse=True)[:_SHEETS]
    return [sheet for sheet in best if reaches[sheet] >= 0.8 * reaches[best[0]]]


def _kindest(check: Callable[[T], Iterable[Outcome]], views: Sequence[T]) -> Iterator[Outcome]:
    """Where the words can be followed in several ways, the claim is read in one that is true."""
    found = [outcomes for view in views if (outcomes := list(check(view)))]
    if found:
        yield from max(found, key=lambda some: min((it.holds, it.strength) for it in some))


def _reconciled(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """A number is right if it counts rows or is a value, and a change may be given in figures."""
    proven = {it.span for it in outcomes if it.holds and it.kind in _PROOFS and it.strength > 0.5}
    counted = {it.span for it in outcomes if it.kind == "count"}
    return [
        it
        for it in outcomes
        if not (it.span in proven and not it.holds and it.kind != "direction")
        and not (it.span in counted and it.kind != "count" and not (it.holds and it.span in proven))
    ]


_PROOFS = ("count", "lookup", "computed", "text", "derived", "direction")
