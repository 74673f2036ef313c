"""Sorts the phrases of one table into rows and columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from groundsight.documents.grids import tables_of
from groundsight.documents.layout.headers import caption, header_paths, headers_above, is_period
from groundsight.documents.layout.paragraphs import as_one, runs_on
from groundsight.documents.layout.phrases import Phrase, box_of, joined, rows_of, without
from groundsight.documents.layout.rules import Rule
from groundsight.documents.parts import Cell, Table

_BLANK = re.compile(r"(?:nil|n/?a|n\.a|none|[-–—_*]+|[✓✔✗✘×])\.?", re.I)
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}|[A-Za-z]|[ivx]+)[.)]?")


@dataclass
class _Row:
    y: float
    cells: dict[int, list[Phrase]] = field(default_factory=dict)


def is_value(phrase: Phrase) -> bool:
    """A figure, a date, a short measure such as "4.5 points", or a mark that there is none."""
    text = phrase.text
    if phrase.is_figure or _BLANK.fullmatch(text):
        return not re.fullmatch(r"\d{1,2}[.)]", text)
    digits, letters = len(re.findall(r"\d", text)), len(re.findall(r"[^\W\d]", text))
    is_measure = bool(re.match(r"\W?\d[\d.,]*%? [a-z]", text)) and len(text.split()) <= 3
    return len(text) <= 26 and digits > 0 and (is_measure or (digits > 1 and letters < 2 * digits))


def read_table(
    body: Sequence[Phrase],
    others: Sequence[Phrase],
    prose: set[Phrase],
    rules: Sequence[Rule],
    is_ruled: bool,
) -> tuple[list[Table], list[Phrase]]:
    """The table, if these phrases make one, and the phrases that went into it."""
    lines = rows_of(body)
    depth = _ruled_depth(lines, rules) if is_ruled else _period_depth(lines)
    head, lines = lines[:depth], lines[depth:]
    columns = _columns(lines)
    if len(columns) < 2:
        return [], []
    if not is_ruled:
        above, sections = headers_above(columns, joined(body), without(others, prose), head)
        head, lines = above + head, sections + lines
    rows = _rows(lines, columns, rules, is_ruled)
    filled = [row for row in rows if len(row.cells) > 1]
    if len(filled) < (1 if head and len(columns) > 2 else 2 if head else 3):
        return [], []
    label, group = _label_columns(filled, len(columns))
    if 2 * sum(label in row.cells for row in filled) <= len(filled):
        return [], []
    if not _is_orderly(filled, len(columns), bool(head) and not is_ruled):
        return [], []
    _share_labels(filled, label)
    order = [label, *(n for n in range(len(columns)) if n not in (label, group))]
    paths = header_paths(head, columns, rules)
    labels = [as_one(row.cells[label]) for row in filled if label in row.cells]
    if not _is_named(labels, [paths[n] for n in order], bool(head)):
        return [], []
    levels = max(map(len, paths))
    grid = [
        [Cell((paths[n][:1] * levels + paths[n] or [""] * levels)[level - levels]) for n in order]
        for level in range(levels)
    ]
    if group is not None:
        _lift_groups(rows, group)
    for row in rows:
        if group is not None and group in row.cells:
            grid.append([as_one(row.cells[group]).cell])
        grid.append([as_one(row.cells[n]).cell if n in row.cells else Cell("") for n in order])
    taken = [phrase for line in head + lines for phrase in line]
    title = caption(joined(taken), without(others, taken))
    return tables_of(grid, levels, title, box_of(taken)), taken


def _is_named(labels: Sequence[Phrase], paths: Sequence[list[str]], has_head: bool) -> bool:
    """Whether rows and columns have names, unlike the ticks and figures of a chart."""
    numbers = [re.sub(r"[^\d.]", "", p.text) for p in labels if p.is_figure and not is_period(p)]
    if 2 * len(numbers) < len(labels):
        return not has_head or 2 * sum(not path for path in paths[1:]) < len(paths) - 1
    rising = sorted(numbers, key=lambda text: (len(text.partition(".")[0]), text))
    is_code = len(set(map(len, numbers))) == 1 and len(numbers[0]) > 3
    return all(paths) and (is_code or numbers in (rising, rising[::-1]))


def _is_orderly(rows: Sequence[_Row], count: int, may_be_sparse: bool) -> bool:
    """Whether most places are filled, and few with several figures, unlike a diagram's."""
    cells = [cell for row in rows for cell in row.cells.values()]
    crowded = sum(sum(phrase.is_figure for phrase in cell) > 1 for cell in cells)
    share = len(cells) / (count * len(rows))
    return share >= (0.45 if may_be_sparse else 0.75) and crowded <= len(cells) / 15


def _share_labels(rows: Sequence[_Row], column: int) -> None:
    """A label that stands midway between two rows names both."""
    for pair in pairwise(rows):
        labels = [row.cells[column] for row in pair if column in row.cells]
        upper, lower = (row.cells[max(row.cells)][0].y for row in pair)
        offset = abs(joined(labels[0]).y - (upper + lower) / 2) if labels else 0
        if len(labels) == 1 and offset < (lower - upper) / 4:
            for row in pair:
                row.cells[column] = labels[0]


def _period_depth(lines: Sequence[Sequence[Phrase]]) -> int:
    """How many of the first lines are years or dates that head columns of other figures."""
    dated = [all(map(is_period, filter(is_value, line[1:] or line))) for line in lines]
    depth = dated.index(False) if False in dated else 0
    while depth and not any(map(is_value, lines[depth - 1])) and len(lines[depth - 1]) == 1:
        depth -= 1
    return depth if depth <= 4 else 0


def _ruled_depth(lines: Sequence[Sequence[Phrase]], rules: Sequence[Rule]) -> int:
    """How many lines lie above the first rule that crosses the whole table."""
    stub = min(line[0].x for line in lines)
    across = [rule for rule in rules if rule.left < stub]
    parted = (any(r.parts(a[0], b[-1]) for r in across) for a, b in pairwise(lines[:6]))
    is_form = max(map(len, lines)) == 2 and any(map(is_value, lines[0]))
    is_form |= all(p.is_figure and not is_period(p) for p in lines[0][1:]) and len(lines[0]) > 2
    return 0 if is_form else next((n for n, is_parted in enumerate(parted, 1) if is_parted), 1)


def _columns(lines: Sequence[Sequence[Phrase]]) -> list[Phrase]:
    """Each column as one phrase. Those that run across a gap in many rows don't count."""
    full = [line for line in lines if len(line) > 1]
    narrow = [
        phrase
        for line in full
        for phrase in line
        if sum(sum(phrase.overlap(p) > 0 for p in other) > 1 for other in full) <= len(full) / 4
    ]
    columns: list[Phrase] = []
    for phrase in sorted(narrow, key=lambda phrase: phrase.left):
        if columns and columns[-1].overlap(phrase) > 0:
            columns[-1] = joined([columns[-1], phrase], "")
        else:
            columns.append(phrase)
    return columns


def _rows(
    lines: Sequence[Sequence[Phrase]],
    columns: Sequence[Phrase],
    rules: Sequence[Rule],
    is_ruled: bool,
) -> list[_Row]:
    """Each line is a row, unless it holds the wrapped words of a row above or below."""
    rows = [_Row(line[0].y) for line in lines]
    for row, line in zip(rows, lines, strict=True):
        for phrase in line:
            touched = [n for n, column in enumerate(columns) if column.overlap(phrase) > 0]
            nearest = max(range(len(columns)), key=lambda n: columns[n].overlap(phrase))
            row.cells.setdefault(touched[0] if len(touched) > 1 else nearest, []).append(phrase)
    parted = [any(r.parts(a[0], b[0]) for r in rules) for a, b in pairwise(lines)]
    if is_ruled and sum(parted) >= max(2, len(lines) / 4 - 1):
        return _merged(rows, parted)
    has_figures = [
        any(
            n and is_value(p) and (p.is_figure or len(row.cells) > 1)
            for n, cell in row.cells.items()
            for p in cell
        )
        for row in rows
    ]
    if is_ruled or not any(has_figures):
        has_figures = [len(row.cells) > 1 and 0 in row.cells for row in rows]
    starts: list[bool] = []
    is_filled = has_figures[0]
    for n, (above, row) in enumerate(pairwise(rows), 1):
        size = lines[n][0].size
        is_close = row.y - above.y < 1.35 * size and not parted[n - 1]
        is_centred = row.y - above.y < 0.62 * size and not above.cells.keys() & row.cells.keys()
        is_unlabelled = has_figures[n] and 0 not in row.cells and set(above.cells) == {0}
        is_rest = 0 not in row.cells and is_filled and not has_figures[n]
        if n > 1 and not starts[-1]:
            above = _Row(above.y, rows[n - 2].cells | above.cells)
        belongs = is_centred or is_unlabelled or is_rest or _wraps(above, row)
        starts.append(not (is_close and belongs) or (is_filled and has_figures[n]))
        is_filled = has_figures[n] or (is_filled and not starts[-1])
    return _merged(rows, starts)


def _wraps(above: _Row, row: _Row) -> bool:
    first = min(row.cells)
    if first not in above.cells:
        return False
    before, after = above.cells[first][-1], row.cells[first][0]
    is_item = re.match(r"\(?(?:[a-z]|[ivx]+)[.)] ", after.text)
    return (runs_on(before, after) or after.text.startswith("(")) and not is_item


def _merged(rows: Sequence[_Row], starts: Sequence[bool]) -> list[_Row]:
    merged = [rows[0]]
    for row, is_start in zip(rows[1:], starts, strict=True):
        if is_start:
            merged.append(row)
        else:
            for n, cell in row.cells.items():
                merged[-1].cells.setdefault(n, []).extend(cell)
    return merged


def _label_columns(rows: Sequence[_Row], count: int) -> tuple[int, int | None]:
    """Which column names the rows, and which names groups of rows, if one does."""
    first, second = ([as_one(row.cells[n]) for row in rows if n in row.cells] for n in (0, 1))
    is_named = 2 * sum(not phrase.is_figure for phrase in second) > len(rows)
    if count > 2 and is_named and all(_ITEM_NUMBER.fullmatch(p.text) for p in first):
        return 1, None
    if count > 2 and len(first) <= 0.6 * len(rows) and len(second) > 0.8 * len(rows):
        return 1, 0
    if count == 2 and is_named and all(p.is_figure and not is_period(p) for p in first):
        return 1, None
    return 0, None


def _lift_groups(rows: Sequence[_Row], column: int) -> None:
    """Moves a label that is centred beside its group of rows up to the first of them."""
    if column in rows[0].cells and abs(joined(rows[0].cells[column]).y - rows[0].y) < 2:
        return
    labels = [row.cells.pop(column) for row in rows if column in row.cells]
    pending = [row for row in rows if row.cells]
    for label in labels:
        if pending:
            pending[0].cells[column] = label
            end = 2 * joined(label).y - pending[0].y + label[0].size / 2
            pending = [row for row in pending[1:] if row.y > end]
