"""Ties each amount of a claim to the cell, calculation or sentence that its words name."""

from collections.abc import Iterator, Sequence

from groundsight.core.claim import Span
from groundsight.judges.local.figures.equations import check_changes, check_equations
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.identifiers import follows_per, is_identifier
from groundsight.judges.local.figures.judging import Judging
from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.outcomes import MISSING, Outcome
from groundsight.judges.local.figures.search import Search
from groundsight.judges.local.figures.statements import Statement
from groundsight.text.analysis import analyse
from groundsight.text.quantities import Form

_UNFOUND = (*MISSING, "differs", "measured", "far off")


def check_amounts(
    statement: Statement, evidence: Evidence, taken: Sequence[Span]
) -> Iterator[Outcome]:
    """`taken` are the words that pick out rows, whose numbers are checked as part of those."""
    figures = [
        Figure(it, statement.text[it.start : it.end])
        for it in statement.quantities
        if it.form is Form.AMOUNT
    ]
    equations = [*check_equations(statement, figures), *check_changes(statement, figures)]
    yield from equations
    figures = [
        it
        for it in figures
        if not is_identifier(it, statement, evidence, len(figures) > 1)
        and not any(start <= it.span[0] < end for start, end in taken)
    ]
    spans = [it.span for it in figures]
    # The "four" of "in total, the four routes carried 131,600" takes no words from the figure.
    main = [it.span for it in figures if not it.is_small_word]
    parts = dict(zip(spans, statement.parts(spans), strict=True))
    parts.update(zip(main, statement.parts(main), strict=True))
    parts = {span: statement.before_rivals(span[1], part) for span, part in parts.items()}
    searches = [
        Search(it, statement.weights(parts[it.span], spans), statement.text, evidence)
        for it in figures
    ]
    earlier = [
        Figure(it, statement.lead_in[it.start : it.end])
        for it in analyse(statement.lead_in).quantities[::-1]
        if it.form is Form.AMOUNT and not follows_per(statement.lead_in, it)
    ]
    stated = {it.text for it in figures}
    earlier = [it for it in earlier if it.text not in stated]
    judging = {it.figure: Judging(it, statement, evidence, len(spans) == 1) for it in searches}
    found = {figure: it.outcome([], []) for figure, it in judging.items()}
    for search in searches:
        figure = search.figure
        is_denied = analyse(statement.text).is_denied(figure.quantity)
        if is_denied or any(it.span == figure.span for it in equations):
            continue
        outcome = found[figure]
        if not outcome.holds or outcome.strength < 0.5:
            # A wrong figure is no ground for another, and so two cannot vouch for each other.
            printed = [it for it in figures if found[it].kind not in _UNFOUND]
            nearest = sorted(printed, key=lambda it: abs(it.span[0] - figure.span[0]))
            others = [it for it in searches if it.figure.value != figure.value]
            outcome = judging[figure].outcome([*nearest, *earlier], others)
        yield outcome
