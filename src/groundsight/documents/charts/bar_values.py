"""Gives each bar its value: the figure printed on it, or else its length on the chart's scale."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from groundsight.documents.charts.axes import Axis
from groundsight.documents.charts.canvas import Canvas, Region
from groundsight.documents.charts.figures import Figure, figures_in
from groundsight.documents.charts.stacks import Stack
from groundsight.documents.layout.phrases import Phrase
from groundsight.documents.parts import Cell


@dataclass
class Values:
    cells: dict[Region, Cell] = field(default_factory=dict)
    sums: list[tuple[Stack, tuple[Region, ...], Figure]] = field(default_factory=list)
    """Figures at the end of a stack, each with the segments that it adds up."""
    used: list[Phrase] = field(default_factory=list)


def bar_values(
    canvas: Canvas, base: float, stacks: Sequence[Stack], axis: Axis | None, free: Sequence[Phrase]
) -> Values | None:
    """None without an axis or printed figures that the lengths bear out."""
    printed, ends = _printed(base, stacks, free)
    values = Values()
    rate = _rate(printed) or (-axis.slope if axis and not axis.is_logarithmic else None)
    for stack, inwards, end in ends if rate else ():
        runs = [inwards[:count] for count in range(1, len(inwards) + 1)]
        misses = [abs(sum(s.height for s in run) - abs(end.value) / (rate or 1)) for run in runs]
        run = runs[misses.index(min(misses))]
        if min(misses) < 5 + end.step / (rate or 1):
            if len(run) > 1:
                values.sums.append((stack, run, end))
                values.used.append(end.phrase)
            else:
                printed.setdefault(run[0], end)
    segments = [segment for stack in stacks for segment in stack.segments]
    measured = {s: _on_axis(s, base, axis) for s in segments} if axis else {}
    agreeing = [s for s, figure in printed.items() if axis and _agrees(figure, *measured[s])]
    unit = axis.unit if axis else None
    if not axis or 2 * len(agreeing) < len(printed):
        by_figures = _on_figures(segments, printed)
        if by_figures:
            measured, unit = by_figures, max(printed.values(), key=lambda f: len(f.text))
        elif (not axis and not _in_order(printed)) or len(printed) > max(2, len(segments) / 2):
            return None
    for segment in segments:
        figure = printed.get(segment)
        box = canvas.box(segment.left, segment.top, segment.right, segment.bottom)
        if figure and (
            segment not in measured or _stands(figure, *measured[segment], bool(agreeing))
        ):
            values.cells[segment] = figure.cell
            values.used.append(figure.phrase)
        elif unit and segment in measured:
            values.cells[segment] = unit.measured(*measured[segment], box)
    return values


def _printed(
    base: float, stacks: Sequence[Stack], free: Sequence[Phrase]
) -> tuple[dict[Region, Figure], list[tuple[Stack, tuple[Region, ...], Figure]]]:
    """The figures of single segments, and those past the end of a stack of several."""
    bars = {stack: stack.whole for stack in stacks}
    near: dict[Stack, list[Phrase]] = {stack: [] for stack in stacks}
    for phrase in free:
        stack = min(stacks, key=lambda stack: abs(bars[stack].x - phrase.x))
        bar, reach = bars[stack], 2 * phrase.size
        lowest = bar.bottom + reach if bar.bottom > base + 4 else base - phrase.size / 4
        is_in_line = abs(bar.x - phrase.x) < max(bar.width / 2, 0.4 * phrase.size)
        if is_in_line and bar.top - reach < phrase.bottom and phrase.top < lowest:
            near[stack].append(phrase)
    figures = {f.phrase: f for f in figures_in(p for part in near.values() for p in part)}
    printed: dict[Region, Figure] = {}
    ends = []
    for stack, phrases in near.items():
        bar = bars[stack]
        for phrase in sorted(filter(figures.get, phrases), key=lambda p: abs(p.y - bar.top)):
            inside = [s for s in stack.segments if s.top <= phrase.y <= s.bottom]
            if inside or len(stack.segments) == 1:
                printed.setdefault((inside or stack.segments)[0], figures[phrase])
            else:
                inwards = stack.segments[::-1] if phrase.y < bar.top else stack.segments
                ends.append((stack, inwards, figures[phrase]))
    return printed, ends


def _rate(printed: dict[Region, Figure]) -> float | None:
    """The value of a pixel of length."""
    return median(abs(f.value) / s.height for s, f in printed.items()) if printed else None


def _on_axis(segment: Region, base: float, axis: Axis) -> tuple[float, float]:
    """Its value and how far that may be off."""
    if abs(segment.bottom - base) <= 4:
        return axis.value(segment.top), axis.tolerance(segment.top)
    if abs(segment.top - base) <= 4:
        return axis.value(segment.bottom), axis.tolerance(segment.bottom)
    length = axis.value(segment.top) - axis.value(segment.bottom)
    return length if segment.top < base else -length, axis.tolerance(segment.top, 1)


def _on_figures(
    segments: Sequence[Region], printed: dict[Region, Figure]
) -> dict[Region, tuple[float, float]]:
    """Each segment's value and tolerance, if the printed figures are in proportion to length."""
    rate = _rate(printed)
    if not rate or len(printed) < 2:
        return {}
    step = median(figure.step for figure in printed.values())
    measured = {s: (s.height * rate, (2.5 + s.height / 60) * rate + step / 2) for s in segments}
    fitting = sum(abs(abs(f.value) - measured[s][0]) < measured[s][1] for s, f in printed.items())
    if fitting < 0.7 * len(printed):
        return {}
    negative = {segment for segment, figure in printed.items() if figure.value < 0}
    return {
        segment: (-value if segment in negative else value, tolerance)
        for segment, (value, tolerance) in measured.items()
        if segment in printed or not negative
    }


def _in_order(printed: dict[Region, Figure]) -> bool:
    """Whether longer bars have larger figures, as when they don't start at zero."""
    pairs = [
        abs(printed[a].value) > abs(printed[b].value)
        for a in printed
        for b in printed
        if a.height > b.height + 3
    ]
    return len(pairs) >= 3 and sum(pairs) >= 0.8 * len(pairs)


def _stands(figure: Figure, value: float, tolerance: float, has_axis: bool) -> bool:
    """Bars without an axis may be drawn loosely, so only a lost or stray digit is overruled."""
    is_plausible = not has_axis and abs(value) / 3 < abs(figure.value) < 3 * abs(value)
    return is_plausible or _agrees(figure, value, tolerance, slack=3)


def _agrees(figure: Figure, value: float, tolerance: float, slack: float = 1.5) -> bool:
    return abs(figure.value - value) <= slack * tolerance + figure.step / 2
