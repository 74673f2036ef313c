"""Checks rises and falls against the periods of a table or the course of a chart."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from groundsight.core.claim import Span
from groundsight.judges.local.figures.identifiers import is_point
from groundsight.judges.local.figures.matching import are_in_one_unit
from groundsight.judges.local.figures.naming import Naming
from groundsight.judges.local.figures.operations import FALLS, RISES
from groundsight.judges.local.figures.outcomes import Outcome, agreed, grounds_of, shown
from groundsight.judges.local.figures.sheets import Entry, Sheet, period_of
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.figures.terms import Term, key_set, keys_of
from groundsight.text.quantities import Bound, Form, Quantity

_LEVEL = key_set("stable constant unchanged flat")
_STEADILY = re.compile(
    r"\b(?:steadily|consistently|continuously|constantly|every|each|always)\b", re.I
)
_NO_TREND = re.compile(
    r"(?:made|make|makes|making|add\w*|picked|round\w*|break\w*|broke\w*|set|and) \Z"
)
_EITHER_WAY = re.compile(r"crease ?(?:/|or) ?\(?(?:in|de)crease", re.I)
_A_WHILE = re.compile(
    r"\b(?:then|after\w*|next|later|initial\w*|at first|final|early|late|brief\w*|dips?|dipped"
    r"|spikes?|spiked|again|periods|times|occasion\w*|recent\w*|sudden\w*)\b",
    re.I,
)
"""Words for some part of the course, which cannot be held against its two ends."""
_PERIOD = re.compile(r" (?:to|and|until) |[-–]")
_UP_FROM = re.compile(r"\b(up|down)(?: \w+ly)? from \Z")
_BAND = re.compile(r"[<>]? ?[$€£]?\d")
_OTHER_SUBJECT = re.compile(r"\b(?:as|when|while|if) (?!much|many|well|of\b)")
_UNPINNED = re.compile(r"\b(?:apart from|except|aside from|despite|other than|\d{3}0['’]?s)\b")
_STABLE = 0.1


def check_directions(statement: Statement) -> Iterator[Outcome]:
    """A claim that contradicts itself, as "rose from 60 to 45" does."""
    text = statement.text
    amounts = [it for it in statement.amounts_in((0, len(text))) if not is_point(text, it)]
    for cue, part in _cues(statement):
        for first, second in pairwise(it for it in amounts if cue.end <= it.start < part[1]):
            words = [
                re.findall(r"\b(?:from|to|by|and)\b", text[a:b])
                for a, b in ((cue.end, first.start), (first.end, second.start))
            ]
            order = {("from", "to"): 1, ("to", "from"): -1}.get((*words[0][-1:], *words[1]))
            if _OTHER_SUBJECT.search(text, cue.end, first.start):
                break
            if order and _have_direction(first, second) and cue.key not in _LEVEL:
                early, late = (first, second)[::order]
                yield _direction(text, early, late, cue.key in RISES, cue[1:])
                break


def check_ups_and_downs(statement: Statement) -> Iterator[Outcome]:
    """In "55%, up from 57%", the two figures tell whether the word between them is right."""
    text = statement.text
    for late, early in pairwise(statement.amounts_in((0, len(text)))):
        cue = _UP_FROM.search(text, late.end, early.start)
        is_exact = late.bound is early.bound is Bound.EXACT and not late.direction
        if cue and is_exact and _have_direction(early, late):
            yield _direction(text, early, late, cue[1] == "up", cue.span(1))


def _have_direction(first: Quantity, second: Quantity) -> bool:
    """Below zero, "rose" may be said of the value or of its size."""
    return are_in_one_unit(first, second) and min(first.value, second.value) >= 0


def _direction(text: str, early: Quantity, late: Quantity, says_rise: bool, cue: Span) -> Outcome:
    rises = late.value > early.value
    start, end = (text[it.start : it.end] for it in (early, late))
    reason = f"Going from {start} to {end} is a {'rise' if rises else 'fall'}."
    return Outcome("direction", rises == says_rise, 1, cue, reason)


def check_trends(statement: Statement, sheet: Sheet, labels: frozenset[str]) -> Iterator[Outcome]:
    """Follows each column down the rows. `labels` are the terms that stand loose beside it."""
    is_dated = 3 * sum(row.period is not None for row in sheet.rows) >= max(
        4, 2 * len(sheet.rows) - 3
    )
    is_axis = sheet.noun == "chart" and 2 * sum(
        it.amount is not None or _BAND.match(it.cell.text) is not None
        for it in sheet.labels.entries.values()
    ) >= len(sheet.labels.entries)
    if not is_dated and (not is_axis or _is_relation(statement)):
        return
    for cue, part in _cues(statement):
        part = statement.clause(cue[1:], statement.before_rivals(cue.end, part))
        if not _is_about_course(statement, cue, part, sheet):
            continue
        naming = Naming(sheet, statement.weights(part))
        columns = naming.best(it for it in sheet.columns if len(it.amounts) > 1)
        if not columns:
            return
        # In "loans rose to 445.67", the figure tells which line is meant better than the words do.
        printing = [it for it in columns if it.prints(statement.amounts_in(part))]
        columns = printing or columns
        is_named = columns[0] in naming.singled_out(columns)
        if len(columns) > 4 and naming.costs[columns[0]] > 0.2:
            continue
        is_one = is_named or printing or len(sheet.columns) == 1
        if not is_one and naming.unexplained((*columns, *sheet.rows, sheet.labels), labels):
            continue  # it may be about a line that was not read
        least = naming.score(columns[0]) - 0.15
        found = []
        for column in (it for it in columns if not is_named or naming.score(it) >= least):
            series = [it for it in column.amounts if it.row.period is not None or not is_dated]
            series.sort(key=lambda it: it.row.period or 0)
            if len(stretch := (_stretch if is_dated else _along_axis)(series, statement, part)) > 1:
                found.append(_trend(stretch, statement, cue, part))
        yield from agreed(
            [it for it in found if it], naming.worth(naming.hits[columns[0]] | naming.title)
        )


def _is_relation(statement: Statement) -> bool:
    """In "speed falls as weight rises", only one of the two is a plotted line."""
    cues = (cue for cue, _ in _cues(statement))
    return any(
        re.search(r"\b(?:as|with|when)\b", statement.text[: b.start]) for _, b in pairwise(cues)
    )


def _is_about_course(statement: Statement, cue: Term, part: Span, sheet: Sheet) -> bool:
    """Not if the cue is a header's word, or the words do not pin down which stretch is meant."""
    if any(cue.key in line.keys for line in (*sheet.columns, *sheet.rows)):
        return False
    if _UNPINNED.search(statement.text, *part):
        return False
    # On a chart of changes, "up 3%" is one bar, and no trend from one bar to the next.
    changes = {abs(it.number) for it in statement.amounts_in(part) if it.direction}
    shares = (it for column in sheet.columns for it in column.amounts if it.is_share)
    return not any(abs(it.value) in changes for it in shares if not it.cell.tolerance)


def _cues(statement: Statement) -> list[tuple[Term, Span]]:
    text = statement.text
    if _EITHER_WAY.search(text):
        return []
    cues = [
        term
        for term in statement.terms
        if term.key in RISES | FALLS | _LEVEL
        and not _NO_TREND.search(text[: term.start])
        and not re.match(
            r"(?:up to|slides?\b|falls? (?:under|into|within|short))", text[term.start :], re.I
        )
    ]
    return list(zip(cues, statement.parts([it[1:] for it in cues]), strict=True))


def _along_axis(series: list[Entry], statement: Statement, part: Span) -> list[Entry]:
    """The points between those that the words give, on an axis of numbers such as ages."""
    text = statement.quote(part)
    labels = series[0].sheet.labels.entries
    places = {
        it: (label.size, label.cell.text[0] != "<")
        for it in series
        if (label := labels.get(it.row.index)) and label.size is not None
    }
    if len(places) == len(series):  # bars may be listed from the highest band down
        series = sorted(series, key=places.__getitem__)
    numbers = {f"{it.number:g}" for it in statement.amounts_in(part)}
    named = [n for n, it in enumerate(series) if it.row.label in numbers]
    if len(named) == 1 and re.search(rf"\bat (?:age )?{series[named[0]].row.label}\b", text):
        return series[max(0, named[0] - 1) : named[0] + 1]
    if len(named) > 1:
        return series[named[0] : named[-1] + 1]
    return [] if named or _A_WHILE.search(text) else series


def _stretch(series: list[Entry], statement: Statement, part: Span) -> list[Entry]:
    """The points of the period that the words give. A single year means from the one before."""
    if len({it.row.period for it in series}) < len(series):
        return []
    moments = [it for it in statement.quantities if it.form in (Form.YEAR, Form.DATE)]
    moments = [it for it in moments if part[0] <= it.start < part[1]] or moments
    if len(moments) > 2 and _PERIOD.fullmatch(statement.text, moments[0].end, moments[1].start):
        moments = moments[:2]
    places = []
    for moment in moments:
        said = period_of(keys_of(statement.text[max(0, moment.start - 3) : moment.end])) or 0
        span = 1 if said == int(said) and not moment.date else 0.01
        places.append([n for n, it in enumerate(series) if 0 <= (it.row.period or 0) - said < span])
    if not all(places):
        return []
    if len(places) > 1:
        return series[min(map(min, places)) : max(map(max, places)) + 1]
    if not places:
        return [] if _A_WHILE.search(statement.quote(part)) else series
    before = statement.text[: moments[0].start]
    if re.search(r"\b(?:since|after|from|than in|compared \w+)(?: the year)? \Z", before, re.I):
        return series[places[0][0] :]
    if re.search(r"\b(?:until|till|before|by|to)(?: the year)? \Z", before, re.I):
        return series[: places[0][-1] + 1]
    return series[max(places[0][0] - 1, 0) : places[0][-1] + 1]


def _trend(series: Sequence[Entry], statement: Statement, cue: Term, part: Span) -> Outcome | None:
    """None where the change is too slight to have been measured."""
    first, last = series[0], series[-1]
    values = [it.value for it in series]
    if max(values) <= 0:  # a cost in brackets grows as it becomes more negative
        values = [-it for it in values]
    change, spread = values[-1] - values[0], max(values) - min(values)
    tolerance = (first.cell.tolerance + last.cell.tolerance) / 4
    sign = 1 if cue.key in RISES else -1
    holds, strength = sign * change > 0, min(1.0, abs(change) / (spread or 1) + 0.2)
    ends = (first, last)
    backs = [
        pair for pair in pairwise(series) if sign * (pair[1].value - pair[0].value) < -4 * tolerance
    ]
    if cue.key in _LEVEL:
        holds, strength = spread <= _STABLE * max(map(abs, values)), 1.0
        ends = min(series, key=lambda it: it.value), max(series, key=lambda it: it.value)
    elif holds and backs and _STEADILY.search(statement.quote(part)):
        holds, strength, ends = False, min(1.0, 2 * len(backs) / len(series)), backs[0]
    elif abs(change) <= 2 * tolerance and tolerance:
        return None
    elif not change:
        strength = 0.2
    elif not holds and len(backs) < len(series) - 1:
        strength *= 0.7  # it may be about a part of the course
    holds = holds != statement.denies((max(part[0], cue.start - 30), cue.start))
    start, end = (shown(it) + f" ({it.row.label})" * bool(it.row.label) for it in ends)
    what = f"“{first.column.label}” going" if first.column.label else "a change"
    reason = f"The {first.sheet.noun} shows {what} from {start} to {end}"
    if not holds and cue.key not in _LEVEL and sign * (ends[1].value - ends[0].value) < 0:
        reason += ", a fall, not a rise" if sign > 0 else ", a rise, not a fall"
    return Outcome("trend", holds, strength, cue[1:], f"{reason}.", grounds_of(ends))
