"""Checks that what a claim puts together stands in one row, and how many such rows there are."""

import re
from collections.abc import Iterator, Sequence

from groundsight.core.claim import Span
from groundsight.judges.local.figures.conditions import Condition, Selection, by_column
from groundsight.judges.local.figures.outcomes import Outcome, grounds_of
from groundsight.judges.local.figures.sheets import Line
from groundsight.judges.local.figures.terms import keys_of
from groundsight.text.quantities import Bound, Form

_COMPARES = re.compile(r"\b(?:than|before|after|same|different|while|whereas|but|compared)\b", re.I)
_COUNTED = re.compile(
    r"(?: [\w/-]+){0,3}? (?:[\w-]{2,}s|people|men|women)\b| (?:of|out of|were|are)\b"
)
_TIMES = re.compile(
    r"\b(?:(?P<n1>once|a single|(?:the|'s|its|his|her|their) only|only(?= [a-z]{3}))|(?P<n2>twice)"
    r"|(?P<n0>none|(?<=[ed]\s)no(?= [a-z])|^no(?= [a-z])))\b",
    re.I,
)
_EVERY = re.compile(r"\b(?:(?P<most>most of|majority)|all(?! but)|every|always)\b", re.I)


def check_rows(selection: Selection) -> Iterator[Outcome]:
    statement = selection.statement
    counts = [span for span, _ in _counts(selection)]
    conditions = [it for it in selection.conditions if it.span not in counts]
    if selection.sheet.is_uniform:  # a figure there may be a result that some cell happens to equal
        conditions = [it for it in conditions if _is_placed(it, selection)]
    groups = by_column(conditions)
    span = (0, len(statement.text))
    if len(groups) < 2 or re.search(r"^no\b|\bnone\b|\bno \w+s\b", statement.text, re.I):
        return
    rows = selection.rows(conditions)
    is_simple = len(groups) == len(conditions)
    if is_simple and (rows or not _COMPARES.search(statement.text)):
        strays = [] if rows else [_odd_one(selection, conditions)]
    else:
        strays = [it for it in conditions if not _has_partner(it, conditions)]
        rows = [row for row in selection.sheet.rows if sum(row in it.rows for it in conditions) > 1]
    is_sure = is_simple and sum(it.is_whole for it in conditions) > 1
    strength = 1 if is_sure else 0.5
    if not strays:
        met = set(rows)
        cells = [e for it in conditions for e in it.entries if e.row in met]
        listed = " with ".join(f"“{statement.quote(it.span)}”" for it in conditions[:3])
        reason = f"One row of the table has {listed}." if is_simple else None
        yield Outcome("row", True, strength, span, reason, grounds_of(cells))
    else:
        yield _apart(selection, strays[0], conditions, strength if strays[0].is_whole else 0.4)


def _is_placed(condition: Condition, selection: Selection) -> bool:
    column = selection.column_near(condition.span)
    return condition.is_whole and (
        not condition.is_number or (column in condition.columns and not column.period)
    )


def _has_partner(one: Condition, conditions: Sequence[Condition]) -> bool:
    others = [it for it in conditions if it is not one and it.columns != one.columns]
    return any(one.rows & it.rows for it in others) or not others


def _odd_one(selection: Selection, conditions: Sequence[Condition]) -> Condition:
    """The last condition without which a row would meet all the rest."""
    for one in reversed(conditions):
        if selection.rows(it for it in conditions if it is not one):
            return one
    return conditions[-1]


def _apart(
    selection: Selection, stray: Condition, conditions: Sequence[Condition], strength: float
) -> Outcome:
    quote = selection.statement.quote
    others = [it for it in conditions if it is not stray]
    rows = selection.rows(others)
    cells = [e for row in rows for e in row.entries.values() if e.column in stray.columns]
    listed = " and ".join(f"“{quote(it.span)}”" for it in others[:3])
    reason = f"No row of the table has “{quote(stray.span)}” with {listed}."
    if len(cells) == 1 and not stray.is_denied:
        reason = f"The table gives “{cells[0].cell.text}” for {listed}, not “{quote(stray.span)}”."
    if stray.is_denied:
        reason = f"The table does have “{quote(stray.span)}” with {listed}."
    return Outcome("row", False, strength, stray.span, reason, grounds_of(cells or stray.entries))


def check_counts(selection: Selection) -> Iterator[Outcome]:
    counts = list(_counts(selection))
    text, sheet = selection.statement.text, selection.sheet
    conditions = [it for it in selection.conditions if all(it.span != span for span, _ in counts)]
    parts = selection.statement.parts([span for span, _ in counts])
    for (span, said), part in zip(counts, parts, strict=True):
        own = [it for it in conditions if part[0] <= it.span[0] < part[1]] or conditions
        rows = [row for row in selection.rows(own) if not row.is_total]
        following = set(keys_of(text[span[1] :])[:3])
        named = [it for it in (*sheet.columns, sheet.labels) if following & it.keys]
        tallies = {len(rows), *(_distinct(column, rows) for column in named)}
        tallies |= {len(selection.rows([*_others(own, it), it])) for it in own}
        if re.search(r"\bof(?: the)? \Z", text[: span[0]]):
            tallies = {len(sheet.rows), *(len(it.rows) for it in conditions)}
        if re.search(r"\b(?:all but|except) \Z", text[: span[0]]):
            tallies = {len(sheet.rows) - len(rows)}
        is_only = selection.statement.quote(span).lower().endswith("only")
        holds = _is_only(selection, own) if is_only else said in tallies
        is_sure = (sheet.is_list and not any(it.is_number for it in own)) or not any(
            e.cell.box for e in sheet.columns[0].entries.values()
        )
        if holds is None or not (holds or (is_sure and (own or (named and said)))):
            continue
        listed = " and ".join(f"“{selection.statement.quote(it.span)}”" for it in own[:3])
        reason = f"The {sheet.noun} has {len(rows)} row{'s' * (len(rows) != 1)}"
        reason += f" with {listed}" * bool(own) + ("." if holds else f", not {said}.")
        cells = [e for row in rows for e in row.entries.values() if e.column.index < 1][:24]
        is_told = not is_only and (not holds or (said == len(rows) and bool(own)))
        kind = "only" if is_only else "count"
        yield Outcome(
            kind, holds, 1 if own else 0.6, span, reason if is_told else None, grounds_of(cells)
        )


def check_all(selection: Selection) -> Iterator[Outcome]:
    """ "All" and "most" of the rows that the earlier words pick out meet the last condition."""
    cue = _EVERY.search(selection.statement.text)
    if not cue or not selection.conditions or selection.conditions[-1].span[0] < cue.end():
        return
    *scope, last = selection.conditions
    rows = [
        it
        for it in selection.rows(it for it in scope if it.columns != last.columns)
        if not it.is_total
    ]
    met = [row for row in rows if row in last.rows]
    if len(rows) > 1:
        holds = 2 * len(met) > len(rows) if cue["most"] else met == rows
        said = selection.statement.quote(last.span)
        reason = f"“{said}” holds in {len(met)} of {len(rows)} rows of the table."
        yield Outcome("all", holds, 1, cue.span(), reason, grounds_of(last.entries))


def _counts(selection: Selection) -> Iterator[tuple[Span, int]]:
    """The numbers that may count rows. One that stands by a column's name is that column's."""
    statement = selection.statement
    taken = [it.span for it in selection.conditions if not it.is_number or it.is_bound]
    found = []
    for said in statement.quantities:
        span = said.start, said.end
        is_small = said.form is Form.AMOUNT and 0 <= said.value <= 2 * len(selection.sheet.rows)
        is_plain = not said.measure and said.decimals == 0 and said.bound is Bound.EXACT
        counts = _COUNTED.match(statement.text, said.end) or said.value == 1
        counts = counts and not re.match(
            r"(?: calendar)? (?:month|day|year|hour|point)s", statement.text[said.end :]
        )
        column = selection.column_near(span)
        beside = set(keys_of(statement.text[said.end :])[:2])
        if not statement.quote(span).isalpha():
            beside.update(keys_of(statement.text[: said.start])[-1:])
        is_cell = column and beside & column.keys
        if is_small and is_plain and counts and not is_cell:
            found.append((span, int(said.value)))
    for cue in _TIMES.finditer(statement.text):
        if not found or cue.lastgroup == "n2":
            found.append((cue.span(), int((cue.lastgroup or "")[1:])))
    for span, count in sorted(found):
        if all(end <= span[0] or span[1] <= start for start, end in taken):
            yield span, count


def _is_only(selection: Selection, conditions: Sequence[Condition]) -> bool | None:
    """Whether the rows with one of the named values are all that meet the other conditions."""
    groups = by_column(conditions)
    rows = selection.rows(conditions)
    if len(groups) < 2:
        return len(rows) == len(conditions) if conditions else None
    rests = ([it for it in conditions if it not in group] for group in groups[:2])
    return bool(rows) and any(selection.rows(rest) == rows for rest in list(rests)[:1])


def _others(conditions: Sequence[Condition], one: Condition) -> list[Condition]:
    return [it for it in conditions if it.columns != one.columns]


def _distinct(column: Line, rows: Sequence[Line]) -> int:
    return len({it.cell.text for row in rows if (it := row.entries.get(column.index))})
