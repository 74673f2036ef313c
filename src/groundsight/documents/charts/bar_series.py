"""Sorts bars into groups and series by their colours, and names the series."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from groundsight.documents.charts.canvas import Canvas, Colour, Region, difference
from groundsight.documents.charts.legends import Key, coloured_labels, named
from groundsight.documents.charts.stacks import Stack
from groundsight.documents.layout.paragraphs import as_one, paragraphs_of
from groundsight.documents.layout.phrases import Phrase, rows_of

_SAME_COLOUR = 7


def colours_of(stacks: Sequence[Stack]) -> list[Colour]:
    """The distinct ones, in the order of the fullest stack. Large segments show theirs best."""
    colours: list[Colour] = []
    for stack in sorted(stacks, key=lambda stack: -len(stack.segments)):
        for segment in stack.segments:
            limit = _SAME_COLOUR * (1 if min(segment.width, segment.height) > 9 else 2.5)
            if all(difference(segment.colour, colour) > limit for colour in colours):
                colours.append(segment.colour)
    return colours


def recoloured(stacks: list[Stack]) -> list[Stack]:
    """Stacks that all have the same parts may show them paler or darker, for emphasis."""
    count = len(stacks[0].segments)
    if (
        count == 1
        or len(colours_of(stacks)) <= count
        or any(len(s.segments) != count for s in stacks)
    ):
        return stacks
    colours = [segment.colour for segment in stacks[0].segments]
    return [
        Stack(tuple(replace(s, colour=c) for s, c in zip(stack.segments, colours, strict=True)))
        for stack in stacks
    ]


def colours_repeat(stacks: Sequence[Stack], colours: Sequence[Colour]) -> bool:
    """Whether the colours come again from stack to stack, as those of series do."""
    return sum(len(stack.segments) for stack in stacks) >= 1.5 * len(colours) and len(colours) < 12


def series_of(segment: Region, colours: Sequence[Colour]) -> int:
    return min(range(len(colours)), key=lambda n: difference(segment.colour, colours[n]))


def grouped(stacks: Sequence[Stack], colours: Sequence[Colour]) -> list[list[Stack]]:
    """Bars of different colours that stand together, with wider gaps between the groups."""
    gaps = [b.whole.left - a.whole.right for a, b in pairwise(stacks)]
    kinds = [series_of(stack.whole, colours) for stack in stacks]
    groups = [[stacks[0]]]
    if max(gaps) > min(gaps) + 3 and sum(kinds.count(kind) > 1 for kind in set(kinds)) > 1:
        seen = [kinds[0]]
        for stack, kind, gap in zip(stacks[1:], kinds[1:], gaps, strict=True):
            if kind in seen or (kind < seen[-1] and gap > min(gaps) + 3):
                groups.append([])
                seen = []
            groups[-1].append(stack)
            seen.append(kind)
        inner = [b.whole.left - a.whole.right for group in groups for a, b in pairwise(group)]
        outer = [b[0].whole.left - a[-1].whole.right for a, b in pairwise(groups)]
        if (
            inner
            and outer
            and median(outer) > median(inner) + 2
            and len(groups) < 0.7 * len(stacks)
        ):
            return groups
    return [[stack] for stack in stacks]


def sparse_groups(stacks: Sequence[Stack], colours: Sequence[Colour]) -> list[list[Stack]] | None:
    """Groups in which many bars are too short to be seen. Each of those gets one of no height.

    One whole group tells the order of the colours, and so where any bar's group must begin.
    """
    bars, count = [stack.whole for stack in stacks], len(colours)
    kinds = [series_of(bar, colours) for bar in bars]
    width = median(bar.width for bar in bars)
    wholes = [
        n
        for n in range(len(bars) - count + 1)
        if len(set(kinds[n : n + count])) == count
        and all(b.x - a.x < 1.4 * width for a, b in pairwise(bars[n : n + count]))
    ]
    if not 2 <= count <= 4 or not wholes or any(len(it.segments) > 1 for it in stacks):
        return None
    order = kinds[wholes[0] : wholes[0] + count]
    step = (bars[wholes[0] + count - 1].x - bars[wholes[0]].x) / (count - 1)
    starts: dict[float, dict[int, Stack]] = {}
    for stack, bar, kind in zip(stacks, bars, kinds, strict=True):
        start = bar.x - order.index(kind) * step
        start = next((x for x in starts if abs(x - start) < step / 2), start)
        starts.setdefault(start, {})[kind] = stack
    if len(starts) < 3 or any(b - a < (count + 0.3) * step for a, b in pairwise(starts)):
        return None
    base = bars[0].bottom

    def unseen(x: float, kind: int) -> Stack:
        return Stack((Region(x - width / 2, base, x + width / 2, base, colours[kind]),))

    return [
        [seen.get(kind) or unseen(start + n * step, kind) for n, kind in enumerate(order)]
        for start, seen in starts.items()
    ]


def series_names(
    colours: Sequence[Colour],
    keys: Sequence[Key],
    first: Sequence[Stack],
    upright: Canvas,
    words: Sequence[Phrase],
    canvas: Canvas,
) -> list[Phrase | None]:
    """Each series' name: from the legend, from words in its colour, or from words over it."""
    found = named(colours, keys)
    if any(found) and not all(found) and (listed := _listed(found, words)):
        return listed
    if any(found):
        return [key.label if key else None for key in found]
    texts = [as_one(lines) for lines in paragraphs_of(words)]
    found = named(colours, coloured_labels([p for p in texts if len(p.text) < 90], upright))
    if all(found) or not canvas.upright:
        return [key.label if key else None for key in found]
    names: list[Phrase | None] = [None] * len(colours)
    for stack in first:
        for segment in stack.segments:
            width = len(canvas.pixels)
            start, end = width - segment.bottom, width - segment.top
            over = [
                p
                for p in texts
                if start - p.size / 2 < p.x < end + p.size / 2
                and -segment.width < segment.left - p.bottom < 2 * p.size
                and not p.is_figure
            ]
            if over:
                name = min(
                    over, key=lambda p: (abs(p.y - segment.x) > p.size, abs(2 * p.x - start - end))
                )
                names[series_of(segment, colours)] = name
    return [name if names.count(name) == 1 else None for name in names]


def _listed(found: Sequence[Key | None], words: Sequence[Phrase]) -> list[Phrase | None]:
    """A legend in one line lists the series in order, also those whose swatches were missed."""
    known = next(key.label for key in found if key)
    for row in rows_of(p for p in words if p.is_beside(known) and p.is_level):
        for start in range(len(row) - len(found) + 1):
            part = row[start : start + len(found)]
            if all(p.overlap(k.label) > 0 for p, k in zip(part, found, strict=True) if k):
                return [k.label if k else p for p, k in zip(part, found, strict=True)]
    return []


def is_legend(swatch: Region, plot: Phrase, canvas: Canvas, stacks: Sequence[Stack]) -> bool:
    """Whether it is near the chart, and not the end of a bar that has words after it."""
    x, y = swatch.x, (swatch.top + swatch.bottom) / 2
    reach = 8 * plot.size + plot.width / 3
    is_near = (
        plot.left - reach < x < plot.right + reach and plot.top - reach < y < plot.bottom + reach
    )
    if canvas.upright:
        x, y = y, len(canvas.pixels) - x
    bars = [stack.whole for stack in stacks]
    return is_near and not any(b.left < x < b.right and b.top < y < b.bottom for b in bars)
