"""Ties each amount of a claim to the cell, calculation or sentence that its words name."""

import re
from collections.abc import Iterator, Sequence

from groundsight.core.claim import Span
from groundsight.judges.local.figures.equations import check_changes, check_equations
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.judging import Judging
from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.outcomes import MISSING, Outcome
from groundsight.judges.local.figures.search import Search
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.figures.terms import keys_of
from groundsight.text.analysis import analyse
from groundsight.text.quantities import Form

_UNFOUND = (*MISSING, "differs", "measured", "far off")
_ENDS_A_CODE = re.compile(r"\w[/:#]\Z|(?:[a-z]|\b(?:19|20)\d\d)[-–]\Z")
_NUMBERS_A_THING = re.compile(
    r"\b(?:top|first|last|bottom|(?:ages?|aged)(?: group)?(?: of)?(?: \d+ ?(?:to|and|[-–]))?|round"
    r"|hour|no\.|#) ?\Z",
    re.I,
)
_NAMES_A_BAND = re.compile(r"\d+ ?[-–] ?\d+ (?:age )?(?:group|band|bracket|year[- ]olds?)\b")
_NAMES_A_POINT = re.compile(r"\bat (?!about|around|only|just|least|most|over|under|\w+ly)[a-z]+ \Z")
_SAYS_PER = re.compile(r"\b(?:per|every|out of each) \Z")
_TWO_YEARS = re.compile(r"(?:19|20)\d\d ?/ ?(?:19|20)?\d\d")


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
        if not _is_name(it, statement, evidence, len(figures) > 1)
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
        if it.form is Form.AMOUNT and not _SAYS_PER.search(statement.lead_in[: it.start])
    ]
    judging = {it.figure: Judging(it, statement, len(spans) == 1) for it in searches}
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
            stated = {it.text for it in figures}
            before = [it for it in earlier if it.text not in stated]
            outcome = judging[figure].outcome([*nearest, *before], others)
        yield outcome


def _is_in_label(figure: Figure, evidence: Evidence) -> bool:
    """As the size is in "Evian 1.25 L"."""
    labels = (row.label for sheet in evidence.sheets for row in sheet.rows)
    printed = re.compile(rf"(?<![\d.]){re.escape(figure.text.replace(' ', ''))}", re.I)
    return figure.text[0].isdigit() and any(printed.search(it.replace(" ", "")) for it in labels)


def _is_name(figure: Figure, statement: Statement, evidence: Evidence, has_others: bool) -> bool:
    """Whether it only says what is meant, as in "Scope 1" and "ages 18–29"."""
    text, said = statement.text, figure.quantity
    if re.match(r"[^\W\d_]|[:/]\d", text[said.end :]) or _ENDS_A_CODE.search(text[: said.start]):
        return True
    if said.measure not in (None, "share") and _is_in_label(figure, evidence):
        return True
    is_point = figure.is_small and _NAMES_A_POINT.search(text[: said.start])
    dates = (it for it in statement.quantities if it.form is Form.DATE and it.end < said.start)
    is_day = (
        said.value <= 31
        and not said.measure
        and any(text[it.end : said.start] in (" to ", "-", "–") for it in dates)
    )
    if is_point or is_day or _NAMES_A_BAND.match(text, said.start):
        return True
    if _TWO_YEARS.fullmatch(figure.text) or _SAYS_PER.search(text[: said.start]):
        return True
    if _NUMBERS_A_THING.search(text[: said.start]):
        return not said.measure and not said.decimals
    if figure.text.lower().startswith("one") and not said.measure:
        return True
    keys = [term.key for term in statement.terms]
    at = next((n for n, term in enumerate(statement.terms) if term.end > said.start), 0)
    pairs = {" ".join(keys[n : n + 2]) for n in (at - 1, at) if 0 <= n < len(keys) - 1}
    asked = keys_of(statement.question)
    if pairs & {" ".join(asked[n : n + 2]) for n in range(len(asked) - 1)}:
        return not re.match(r"(?:is|was|were|are|did|does|do|has)\b", statement.question, re.I)
    if said.measure not in (None, "time") or said.decimals or said.scale > 1:
        return False
    lines = [line for sheet in evidence.sheets for line in (*sheet.rows, *sheet.columns)]
    is_label = has_others and any((f"{said.value:g}",) in line.header_keys for line in lines)
    return is_label or any(pairs & line.keys for line in lines)
