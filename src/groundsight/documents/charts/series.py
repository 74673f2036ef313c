"""What a reader found, and the chart that it makes with the titles around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from groundsight.documents.charts.canvas import Canvas
from groundsight.documents.layout.paragraphs import as_one, paragraphs_of
from groundsight.documents.layout.phrases import Phrase, box_of, without
from groundsight.documents.parts import Chart, Row, Table
from groundsight.documents.scales import scale_in, unit_in
from groundsight.models.ocr import enclosing


@dataclass(frozen=True, slots=True)
class Reading:
    kind: str
    series: Sequence[str]
    """Empty for one that nothing names."""
    rows: Sequence[Row]
    used: Sequence[Phrase]
    """The labels and figures that are in `rows` and `series`."""
    plot: Phrase
    """Where it lies, with its ticks and labels."""
    is_sideways: bool = False
    has_axis: bool = True
    is_sound: bool = True
    """False for a chart that was seen, but whose figures can't safely be given their series."""

    def has(self, phrase: Phrase) -> bool:
        """Whether all its figures are in the rows. A pie's label may hold more than they take."""
        texts = (it for row in self.rows for it in (*row.headers, *(c.text for c in row.cells)))
        return _figures(phrase.text) <= _figures(" ".join(texts))

    def chart(self, phrases: Sequence[Phrase]) -> Chart:
        plot, size = self.plot, self.plot.size
        rest = without(phrases, self.used)
        texts = [
            text
            for lines in paragraphs_of(rest)
            if re.search(r"[^\W\d]{2}|%|\d{4}", (text := as_one(lines)).text)
        ]
        level = [p for p in texts if p.is_level and p.overlap(plot) > min(p.width, plot.width) / 3]
        title = _title([p for p in level if p.y < plot.top + size and p.left < plot.x], plot)
        upright = [
            p
            for p in texts
            if abs(p.angle) > 75 and plot.top < p.y < plot.bottom and 0 < plot.left - p.x < 5 * size
        ]
        under = [
            p
            for p in level
            if -size < p.top - plot.bottom < 2.5 * size
            and abs(p.x - plot.x) < plot.width / 4
            and self.kind != "pie"
            and self.has_axis
            and len(p.text) <= 50
            and not re.match(r"Source|Note", p.text)
        ]
        side, foot = (" ".join(p.text for p in part[:2]) for part in (upright, under[:1]))
        measure, heading = (foot, side) if self.is_sideways else (side, foot)
        notes = [measure, title]
        cells = [cell for row in self.rows for cell in row.cells if cell.text]
        has_own_scale = any(re.search(r"\d ?[a-zA-Z%]", cell.text) for cell in cells)
        scale = None if has_own_scale else next(filter(None, map(scale_in, notes)), None)
        is_share = re.search(r"\bper ?cent", measure, re.I)
        table = Table(
            tuple(tuple(filter(None, [measure, name])) for name in self.series),
            tuple(self.rows),
            title=title or None,
            row_heading=heading or None,
            unit="%" if is_share else next(filter(None, map(unit_in, notes)), None),
            scale=scale or 1.0,
            box=box_of([plot]),
        )
        return Chart(self.kind, table)


def plot_of(canvas: Canvas, edges: tuple[float, ...], labels: Sequence[Phrase]) -> Phrase:
    """The area of the marks and these labels, on the upright canvas."""
    box = enclosing([canvas.box(*edges), *(label.box for label in labels)])
    x, y, width, height = (value * canvas.scale for value in box)
    return Phrase("", x, y, x + width, y + height, canvas.size, box)


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d+", text))


def _title(above: Sequence[Phrase], plot: Phrase) -> str:
    texts: list[str] = []
    edge = plot.top
    for phrase in sorted(above, key=lambda phrase: -phrase.bottom)[:4]:
        reach = 1.5 * phrase.size if texts else max(5 * phrase.size, (plot.bottom - plot.top) / 2)
        if edge - phrase.bottom > reach:
            break
        texts[:0] = [phrase.text] if len(phrase.text) <= 200 else []
        edge = phrase.top
    return " ".join(texts)
