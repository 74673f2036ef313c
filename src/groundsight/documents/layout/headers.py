"""Finds a table's headers and caption, and which columns each header stands over."""

import re
from collections.abc import Sequence

from groundsight.documents.layout.paragraphs import as_one, paragraphs_of, runs_on
from groundsight.documents.layout.phrases import YEAR, Phrase, joined, rows_of
from groundsight.documents.layout.rules import Rule
from groundsight.documents.scales import scale_in

Lines = list[list[Phrase]]

_PERIOD = re.compile(
    r"(?:[A-Za-z]{1,9}\.? ?)?(?:\d\d?[-./, ]+){0,2}(?:[A-Za-z]{3,9}\.? )?(?:19|20)\d\d(?: ?[QH]\d)?"
    r"|[QH]\d.{0,8}|\(?\W?['’]?000s?\)?"
)
_CAPTION = re.compile(r"(?:Table|Exhibit|Figure|Fig\.|Chart) ?\d", re.I)


def is_period(phrase: Phrase) -> bool:
    return bool(YEAR.fullmatch(phrase.text) or _PERIOD.fullmatch(phrase.text))


def headers_above(
    columns: Sequence[Phrase], body: Phrase, others: Sequence[Phrase], found: Lines
) -> tuple[Lines, Lines]:
    """The lines of headers above the body, and the lines between that open its first section."""
    size, stub = body.size, columns[0]
    above = [
        p
        for p in others
        if p.y < body.top + size / 4
        and p.overlap(body) > -size
        and (p.overlap(body) > size or body.left - 3 * size < p.x < body.right + 2 * size)
    ]
    head: Lines = []
    sections: Lines = []
    edge = body.top + size / 2
    for line in reversed(rows_of(above)[-8:]):
        is_headed = bool(head or found)
        if edge - line[0].y > (1.7 if is_headed else 3) * size or line[0].size > 1.6 * size:
            break
        is_stub = line[-1].right < columns[1].left and line[-1].x < stub.right
        is_title = line[0].left < stub.x and line[0].right > columns[1].left + size
        is_title |= line[-1].right > body.right + 6 * size
        is_note = len(line) == 1 and is_headed and bool(scale_in(line[0].text))
        is_note |= len(line) == 1 and is_headed and bool(re.fullmatch(r"\(.*\)", line[0].text))
        is_title |= len(line) == 1 and is_headed and line[0].left < stub.x < line[0].right
        if is_title or is_note or any(p.is_figure and not is_period(p) for p in line):
            break
        if is_stub and (is_headed or len(sections) == 3):
            break
        (sections if is_stub else head).insert(0, line)
        edge = line[0].y
    if not head:  # keep only what the first row's label began with
        first = min((p for p in stub.words or (stub,)), key=lambda p: (round(p.y / size), p.left))
        sections = [line for line in sections[-1:] if runs_on(line[0], first)]
    return head, sections


def header_paths(head: Lines, columns: Sequence[Phrase], rules: Sequence[Rule]) -> list[list[str]]:
    """Each column's headers from the top down."""
    stacks: list[list[list[Phrase]]] = [[] for _ in columns]
    is_own = [True] * len(columns)
    for line in reversed(head):
        line = [part for phrase in line for part in _parted(phrase, columns, stacks)]
        for phrase, span in zip(line, _spans(line, columns, stacks, rules), strict=True):
            for n in span:
                if stacks[n] and is_own[n] and len(span) == 1:
                    stacks[n][0].insert(0, phrase)
                else:
                    stacks[n].insert(0, [phrase])
                    is_own[n] = len(span) == 1
    paths = [
        [as_one([p for row in rows_of(level) for p in row]).text for level in stack]
        for stack in stacks
    ]
    # Accounts set their details in an inner column, under the header of the totals to its right.
    for n in range(1, len(paths) - 1):
        if not paths[n] and re.search(r"(?:19|20)\d\d", " ".join(paths[n + 1])):
            paths[n] = paths[n + 1]
        elif not paths[n] and n > 1 and " " in "".join(paths[n - 1]) and len(head) == 1:
            paths[n - 1] = []  # two headers were read as one, and neither column is sure of its own
    return paths


def caption(area: Phrase, others: Sequence[Phrase]) -> str | None:
    """The heading and notes just above a table or chart, and a numbered caption below it."""
    near = [as_one(lines) for lines in paragraphs_of(p for p in others if p.is_level)]
    near = [p for p in near if p.overlap(area) > min(p.width, area.width) / 2]
    above = sorted((p for p in near if p.y < area.top + area.size / 2), key=lambda p: -p.bottom)
    texts: list[str] = []
    edge = area.top
    for phrase in above[:3]:
        if edge - phrase.bottom > (1.2 if texts else 3) * max(area.size, phrase.size):
            break
        if len(phrase.text) > 200 or (phrase.text.endswith(".") and len(phrase.text) > 100):
            break
        texts.insert(0, phrase.text)
        edge = phrase.top
    below = [p for p in near if 0 < p.top + p.size / 2 - area.bottom < 3 * area.size]
    texts += [p.text for p in below if _CAPTION.match(p.text)]
    return " ".join(text for text in texts if re.search(r"[^\W\d]{2}|\d{4}", text)) or None


def _parted(
    phrase: Phrase, columns: Sequence[Phrase], stacks: Sequence[Sequence[object]]
) -> list[Phrase]:
    """Cuts the headers of neighbouring columns apart, where they were read as one."""
    covered = [n for n, column in enumerate(columns) if column.overlap(phrase) > column.width / 2]
    if len(covered) < 2 or len(phrase.words) < len(covered) or any(stacks[n] for n in covered):
        return [phrase]
    parts: dict[int, list[Phrase]] = {}
    for word in phrase.words:
        parts.setdefault(min(covered, key=lambda n: abs(columns[n].x - word.x)), []).append(word)
    return [joined(words) for words in parts.values()]


def _spans(
    line: Sequence[Phrase],
    columns: Sequence[Phrase],
    stacks: Sequence[Sequence[Sequence[Phrase]]],
    rules: Sequence[Rule],
) -> list[list[int]]:
    """The columns under each header of a line, given the headers that stand lower."""
    every = range(len(columns))
    own = [max(every, key=lambda n: columns[n].overlap(phrase)) for phrase in line]
    lower = [as_one(stack[0]) if stack else None for stack in stacks]
    names = [phrase.text.lower() if phrase else "" for phrase in lower]
    upper = [phrase for phrase, n in zip(line, own, strict=True) if n]
    repeated = [n for n in every if n and names[n] and names.count(names[n]) > 1]
    spans = []
    for phrase, n in zip(line, own, strict=True):
        below = lower[n]
        if not n or not any(lower) or len(upper) >= len(columns) - 1:
            spans.append([n])
            continue
        mine = [
            m for m in every if m and phrase is min(upper, key=lambda p: abs(p.x - columns[m].x))
        ]
        underline = [
            [m for m in mine if rule.left < columns[m].x < rule.right]
            for rule in rules
            if below and rule.parts(phrase, below)
        ]
        dated = [m for m in mine if (header := lower[m]) and is_period(header)]
        if n in repeated and len(upper) > 1 and not len(repeated) % len(upper):
            count = len(repeated) // len(upper)
            start = repeated.index(n) // count * count
            spans.append(repeated[start : start + count])
        elif underline and underline[0]:
            spans.append(underline[0])
        elif n in dated:
            spans.append(dated)
        elif phrase.misalignment(below or columns[n]) < 0.6 * phrase.size and not any(
            m != n and columns[m].overlap(phrase) > 0 for m in every
        ):
            spans.append([n])
        else:
            spans.append(_centred(phrase, columns, mine) or [n])
    return spans


def _centred(phrase: Phrase, columns: Sequence[Phrase], among: Sequence[int]) -> list[int]:
    """The widest run of these columns that has the phrase at its middle."""
    runs = [
        list(range(a, b + 1))
        for a in among
        for b in among
        if a < b and abs((columns[a].left + columns[b].right) / 2 - phrase.x) < 1.5 * phrase.size
    ]
    return max(runs, key=len, default=[n for n in among if columns[n].overlap(phrase) > 0])
