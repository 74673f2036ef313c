"""Checks which row is highest, lowest or second, and which of two is higher."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from groundsight.core.claim import Span
from groundsight.judges.local.figures.conditions import Condition, Selection, by_column
from groundsight.judges.local.figures.outcomes import Outcome, agreed, grounds_of, shown
from groundsight.judges.local.figures.sheets import Entry, Line
from groundsight.judges.local.figures.terms import ORDINALS, key_set
from groundsight.text.quantities import Bound, Quantity

_NTH = rf"(?P<nth>{'|'.join(ORDINALS[1:])}|\d\d?(?:nd|rd|th))"
_ALL_OTHERS = r" (?:than|compared (?:to|with)) (?:any|all|every|the) (?:\w+ ){0,2}others?\b"
_EXTREME = re.compile(
    rf"\b(?:{_NTH}[- ]+)?(?:(?P<late>most recent(?:ly)?|latest|newest)|(?P<early>earliest|oldest)"
    r"|(?P<low>lowest|smallest|(?<!at )least|fewest|minimum|shortest|worst|weakest|cheapest|fastest"
    r"|quietest|last (?:place|position)"
    r"|bottomed|(?:comes?|came|ranks?|ranked) last|(?<=its |eir )low\b)"
    r"|highest|largest|biggest|greatest|(?<!at )most(?! of)|maximum|longest|tallest|best|strongest"
    r"|slowest|busiest|(?<!er )peak(?:s|ed)?|leads|led(?! to)|leading|dominat\w+|dominant"
    rf"|widest|heaviest|on top|(?:more|higher|larger|greater)(?=[^,;]*{_ALL_OTHERS})"
    r"|(?<=the )top(?![- ]+(?:\d|two|three|four|five|ten))|majority)\b"
    rf"|\b(?:ranks?|ranked|comes?|came|is|was) {_NTH.replace('nth', 'place')}\b"
    r"(?![- ]+(?:\w+est|most|least))|\b(?P<runner>runner-up)",
    re.I,
)
_COMPARATIVE = re.compile(
    r"\b(?:(?P<same>(?:the )?same|equal(?:ly)?|identical)"
    r"|(?P<late>after|later|newer|more recent\w*)|(?P<early>before|earlier|prior to)"
    r"|(?P<low>lower|less|fewer|smaller|shorter|worse|cheaper|faster|below|behind|trail(?:s|ed)|"
    r"underperform\w*|lag(?:s|ged))"
    r"|higher|more|greater|larger|bigger|longer|taller|better|slower|above|ahead of|beats?|"
    r"out(?:perform|number|score|pace|s[eo]l)\w*|exceed\w*|surpass\w*|followed by)\b",
    re.I,
)
_THAN = re.compile(r"\b(?:than|compared)\b")
_NO_RIVAL = re.compile(
    r" than (?:doubl|tripl|half|twice)| (?:at|with)\b|(?:(?<=above)|(?<=below)) \W?(?!\d{4}\b)\d"
)
_WORKED_OUT = r"(?:gap|difference|jump|drop|increase|decrease|decline|fall|rise|swing|step)\b"
_OF_NO_COLUMN = re.compile(rf" (?:\w+ )?{_WORKED_OUT}")
_NO_COLUMN_IS = re.compile(rf"\b(?:{_WORKED_OUT} (?:is|was)(?: the)?|next) \Z")
_PLACES = key_set("rank position pos place seed finish")


def check_extremes(selection: Selection) -> Iterator[Outcome]:
    text, cues = selection.statement.text, _cues(_EXTREME, selection)
    parts = selection.statement.parts([cue.span() for cue in cues])
    for cue, part in zip(cues, parts, strict=True):
        part = _before_rivals(text, cue.end(), part)
        if not _ranks_rows(text, cue):
            continue
        if selection.within(clause := selection.statement.clause(cue.span(), part)):
            part = clause
        columns, named = _measures(selection, part, cue)
        conditions = selection.within(part)
        if selection.sheet.is_uniform:
            conditions = [
                it
                for it in conditions
                if not it.is_number
                or selection.sheet.noun != "chart"
                or (it.entries and it.entries[0].column.index < 0)
            ]
        conditions = _spanned(selection, conditions)
        if not (amounts := selection.statement.amounts_in(part)):
            conditions = _subjects(conditions, cue)
        elif selection.sheet.noun == "chart":
            columns = [it for it in columns if _may_hold(it, amounts)]
        found = [_extreme(selection, cue, conditions, column) for column in columns if conditions]
        # With a row and a column both named, the claim may rank along either.
        is_open = len(columns) == 1 and selection.sheet.has_like_columns
        for it in agreed([it for it in found if it], named):
            yield replace(it, strength=0.8 * it.strength) if is_open and not it.holds else it


def _ranks_rows(text: str, cue: re.Match[str]) -> bool:
    before, after = text[: cue.start()], text[cue.end() :]
    is_in_lead_in = re.match(r"[^:]*: [^:]+: ", after)  # which speaks of the list, not this item
    is_majority = cue[0].lower() == "most" and not re.search(
        r"\b(?:the|is|are|was|were) \Z", before
    )
    is_worked_out = _OF_NO_COLUMN.match(after) or _NO_COLUMN_IS.search(before)
    return not (is_in_lead_in or is_majority or is_worked_out)


def _may_hold(column: Line, amounts: Sequence[Quantity]) -> bool:
    """Not if the claim's figures are those of a series that was missed."""
    exact = [it for it in amounts if it.bound is Bound.EXACT and it.measure and it.number > 12]
    return len(exact) < 2 or column.prints(exact) or any(it.cell.tolerance for it in column.amounts)


def _subjects(conditions: Sequence[Condition], cue: re.Match[str]) -> list[Condition]:
    """In "Sewers cost most in the Water District", the second name is no second subject."""
    kept = []
    for group in by_column(conditions):
        whole = [it for it in group if it.is_whole] or group
        kept += [it for it in whole if it.span[0] < cue.start()] or whole
    return [it for it in conditions if it in kept]


def _spanned(selection: Selection, conditions: list[Condition]) -> list[Condition]:
    """ "Ages 18–24" and "from 1999 to 2016" pick out the rows between their ends too."""
    for first, last in pairwise(conditions):
        joint = selection.statement.quote((first.span[1], last.span[0]))
        are_labels = all(
            it.is_number and it.columns == {selection.sheet.labels} for it in (first, last)
        )
        if are_labels and re.fullmatch(r" ?[-–] ?| to ", joint):
            ends = [row.index for row in first.rows | last.rows]
            cells = selection.sheet.labels.entries.items()
            between = tuple(cell for n, cell in cells if min(ends) <= n <= max(ends))
            whole = replace(first, span=(first.span[0], last.span[1]), entries=between)
            return [whole if it is first else it for it in conditions if it is not last]
    return conditions


def _before_rivals(text: str, start: int, part: Span) -> Span:
    rivals = re.compile(r"\b(?:followed|ahead of|than|while|whereas|compared|against|then)\b")
    found = rivals.search(text, start, part[1])
    return (part[0], found.start()) if found else part


def _extreme(
    selection: Selection, cue: re.Match[str], conditions: Sequence[Condition], column: Line
) -> Outcome | None:
    place = (cue["nth"] or cue["place"] or "second" * bool(cue["runner"])).lower()
    nth = ORDINALS.index(place) if place in ORDINALS else int(place[:-2] or 1) - 1
    sign = _sign(cue, column)

    def ranked(rows: Sequence[Line]) -> list[Entry]:
        cells = (column.entries.get(row.index) for row in rows if not row.is_total)
        sized = [it for it in cells if it and it.size is not None]
        return sorted(sized, key=lambda it: -sign * (it.size or 0))

    groups = by_column(conditions)
    subjects = ranked(selection.rows(conditions)) or ranked(selection.rows(groups[0]))
    everyone = ranked(selection.sheet.rows)
    if not subjects or len(subjects) == len(everyone) or (cue["place"] and column.keys & _PLACES):
        return None
    pools = [everyone, [it for it in everyone if not it.row.is_rest]]
    pools += [ranked(selection.rows(it for it in conditions if it not in g)) for g in groups]
    pools = [pool for pool in pools if len(pool) > max(nth, len(subjects)) and subjects[0] in pool]
    if not pools:
        return None
    subject = subjects[0]
    met = next((pool for pool in pools if _is_level(subject, pool[nth])), None)
    named = next((it for it in pools if not any(cell.row.is_rest for cell in it)), pools[0])
    winner = subject if met else (named if pools[0][nth].row.is_rest else pools[0])[nth]
    if not winner.row.label and not any(it.is_whole for it in conditions):
        return None  # the label that was not read may be the one meant
    holds = bool(met) != selection.statement.denies((max(0, cue.start() - 25), cue.start()))
    place = f"{ORDINALS[nth]} " if 0 < nth < len(ORDINALS) else ""
    what = f" of “{column.label}”" if column.label else ""
    reason = (
        f"The {selection.sheet.noun}'s {place}{'highest' if sign > 0 else 'lowest'} value{what}"
    )
    reason += " among the rows named" * bool(met and len(met) < len(everyone))
    is_passed = winner is not everyone[nth] and not met
    reason += ", totals aside," * (is_passed or any(it.is_total for it in selection.sheet.rows))
    reason += f" is {_with_label(winner)}" + ("." if met else f", not {_with_label(subject)}.")
    strength = 1.0 if not met or len(met) == len(everyone) else 0.6
    strength *= 1 if any(it.is_whole for it in conditions) else 0.7
    span = next((it.span for it in conditions if not it.is_number), conditions[0].span)
    # Among unlike things, such as the lines of an account, a ranking may be of only some of them.
    strength *= (
        0.5 if not holds and any(len(row.headers) > 1 for row in selection.sheet.rows) else 1
    )
    return Outcome("extreme", holds, strength, span, reason, grounds_of([winner, subject]))


def check_comparisons(selection: Selection) -> Iterator[Outcome]:
    cues = _cues(_COMPARATIVE, selection)
    parts = selection.statement.parts([cue.span() for cue in cues])
    for cue, part in zip(cues, parts, strict=True):
        rest = selection.statement.text[cue.end() : part[1]]
        if _NO_RIVAL.match(selection.statement.text, cue.end()) or re.search(_ALL_OTHERS, rest):
            continue
        than = _THAN.search(selection.statement.text, cue.end(), part[1])
        sides = _sides(
            selection, than.start() if than else cue.start(), part, bool(cue["same"] or than)
        )
        if not sides:
            continue
        columns, named = _measures(selection, part, cue)
        found = [_comparison(selection, cue, sides, column) for column in columns]
        yield from agreed([it for it in found if it], named)


def _sides(
    selection: Selection, split: int, part: Span, may_precede: bool
) -> tuple[list[Line], list[Line]] | None:
    """The rows on either side of "than": those of two different values of one column."""
    conditions = [it for it in selection.conditions if it.span[0] < part[1] and not it.is_bound]
    groups = [group for group in by_column(conditions) if len(group) > 1]
    for group in sorted(groups, key=lambda group: group[0].is_number):
        before, after = (
            [it for it in group if (it.span[0] < split) == side] for side in (True, False)
        )
        if not (before and after) and not may_precede:
            continue
        first, second = (before[-1], after[0]) if before and after else group[:2]
        sides = []
        for one, is_first in ((first, True), (second, False)):
            rest = [it for it in conditions if it not in group]
            near = [it for it in rest if (it.span[0] < split) == is_first]
            sides.append(
                selection.rows([one, *rest])
                or selection.rows([one, *near])
                or selection.rows([one])
            )
        return sides[0], sides[1]
    return None


def _comparison(
    selection: Selection, cue: re.Match[str], sides: tuple[list[Line], list[Line]], column: Line
) -> Outcome | None:
    cells = ([column.entries.get(row.index) for row in side] for side in sides)
    pairs = list(product(*([it for it in side if it and it.size is not None] for side in cells)))
    if not pairs:
        return None
    sign = 0 if cue["same"] else _sign(cue, column)
    orders = [
        0 if _is_level(a, b) else 1 if (a.size or 0) > (b.size or 0) else -1 for a, b in pairs
    ]
    first, second = pairs[0]
    if first is second:
        return None
    if len(set(orders)) > 1 or (sign and not orders[0] and first.cell.tolerance):
        return None
    holds = (orders[0] == sign) != selection.statement.denies(
        (max(0, cue.start() - 30), cue.start())
    )
    what = f" in “{column.label}”" if column.label else ""
    reason = (
        f"The {selection.sheet.noun} gives {_with_label(first)} and {_with_label(second)}{what}."
    )
    return Outcome("comparison", holds, 1, cue.span(), reason, grounds_of(pairs[0]))


def _cues(pattern: re.Pattern[str], selection: Selection) -> list[re.Match[str]]:
    """Those that are not part of a name, such as "Top read", or of a bound."""
    headers = " ".join(header for column in selection.sheet.columns for header in column.headers)
    return [
        cue
        for cue in pattern.finditer(selection.statement.text)
        if not any(it.span[0] <= cue.start() < it.span[1] for it in selection.conditions)
        and not re.search(rf"\b{re.escape(cue[0])}\b", headers, re.I)
    ]


def _measures(selection: Selection, part: Span, cue: re.Match[str]) -> tuple[list[Line], float]:
    if cue["late"] or cue["early"]:
        dates = selection.sheet.dates
        return [dates] if dates else [], 1.0
    return selection.measures(part, cue.span())


def _sign(cue: re.Match[str], column: Line) -> int:
    """1 if the words ask for a larger value. A higher rank is a smaller number."""
    sign = -1 if cue["low"] or cue["early"] else 1
    is_merit = re.search(r"high|low|be[st]t|wors|above|ahead|behind|top", cue[0], re.I)
    return -sign if is_merit and column.keys & _PLACES else sign


def _is_level(first: Entry, second: Entry) -> bool:
    tolerance = (first.cell.tolerance + second.cell.tolerance) / 3
    return abs((first.size or 0) - (second.size or 0)) <= tolerance


def _with_label(entry: Entry) -> str:
    is_labelled = entry.row.label and entry.column.index >= 0
    return f"{shown(entry)} for “{entry.row.label}”" if is_labelled else shown(entry)
