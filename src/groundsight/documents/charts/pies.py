"""Reads pie and ring charts: each slice's name, and its printed or measured share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from groundsight.documents.charts.canvas import Canvas, difference
from groundsight.documents.charts.discs import Disc, Slice, discs_on
from groundsight.documents.charts.legends import Key, named
from groundsight.documents.charts.pie_labels import Label, labels_in, read_label
from groundsight.documents.charts.pie_legends import in_order, keys_of_shares, nearest_legend
from groundsight.documents.charts.series import Reading, plot_of
from groundsight.documents.layout.phrases import Phrase, joined, without
from groundsight.documents.parts import Cell, Row

_UNLIKELY = 1.0
_MOST_COLOURS = 8
"""More slices than this have colours too alike to be told apart without their order."""


def read_pies(canvas: Canvas, keys: Sequence[Key]) -> Iterator[Reading]:
    discs = list(discs_on(canvas))
    keys = [key for key in keys if _is_patch(key)]
    for disc in discs:
        own = [
            p
            for p in canvas.phrases
            if (p.is_level or disc.polar(p.x, p.y)[1] < 1)
            and disc is min(discs, key=lambda other: other.polar(p.x, p.y)[1])
        ]
        others = [(it.x, it.y) for it in discs if it is not disc]
        if reading := _read(canvas, disc, own, nearest_legend(keys, disc.x, disc.y, others)):
            yield reading
    if len(discs) < 2 and (reading := _read_by_colours(canvas, keys)):
        yield reading


def _read_by_colours(canvas: Canvas, keys: Sequence[Key]) -> Reading | None:
    """From a legend, and shares without names that add up to the whole."""
    free = without((p for p in canvas.phrases if p.is_level), [key.label for key in keys])
    labels = [it for it in labels_in(free) if it.share and not it.name]
    shares = [it.share.value / 100 for it in labels if it.share]
    if not 2 <= len(labels) <= min(len(keys), _MOST_COLOURS) or not 0.92 < sum(shares) < 1.025:
        return None
    found = keys_of_shares(canvas, [it.phrase for it in labels], shares, keys)
    if sum(share for share, key in zip(shares, found, strict=True) if key) < 0.7:
        return None
    has_amounts = sum(bool(it.amount) for it in labels) > 1
    rows = [
        Row(
            (key.label.text,) if key else (),
            tuple(
                it.cell if it else Cell("") for it in (label.share, label.amount)[: 1 + has_amounts]
            ),
        )
        for label, key in zip(labels, found, strict=True)
    ]
    used = [*(it.phrase for it in labels), *(key.label for key in found if key)]
    area = joined(used)
    plot = plot_of(canvas, (area.left, area.top, area.right, area.bottom), [])
    return Reading("pie", ["Share", "Amount"] if has_amounts else [""], rows, used, plot)


def _read(
    canvas: Canvas, disc: Disc, phrases: Sequence[Phrase], keys: Sequence[Key]
) -> Reading | None:
    keys = [
        key for key in keys if key.swatch and 1.02 < disc.polar(key.swatch.x, key.label.y)[1] < 5
    ]
    by_legend = _by_legend(disc, keys)
    if sum(map(bool, by_legend)) < 2:
        keys, by_legend = [], [None] * len(disc.slices)
    if keys and len(keys) < len(disc.slices):
        disc = _unshaded(disc, keys)
        by_legend = _by_legend(disc, keys)
    near = [
        label
        for label in labels_in(without(phrases, [key.label for key in keys]))
        if _gap(disc, label.phrase) < 2.5 * canvas.size + disc.down / (5 if disc.is_true else 2)
    ]
    with_figures = [label for label in near if label.share or label.amount]
    placed = _placed(disc, with_figures)
    if keys:  # the legend names the slices, so other words with a share are a caption
        with_figures = [it for it in with_figures if len(it.name) < 30 or it in placed.values()]
    plain = [label for label in near if label not in with_figures and len(label.name) < 60]
    is_named = keys or 2 * sum(bool(label.name) for label in with_figures) > len(with_figures)
    # A printed share that fits no slice shows that the slices were not found as they are.
    is_sound = all(not m.share or m.share.value <= 2 or m in placed.values() for m in with_figures)
    is_measured = (
        disc.is_true
        or sum(s.share for s, k in zip(disc.slices, by_legend, strict=True) if k) > 0.95
    )
    if disc.is_tilted:  # a thin slice shows more of its side than of its top
        by_legend = [
            k if s.share > 0.06 else None for s, k in zip(disc.slices, by_legend, strict=True)
        ]
    beside = {} if is_named or not is_sound else _placed(disc, plain)
    entries: list[tuple[Slice | None, list[Label]]] = [
        (
            part,
            [
                found
                for found in (key and read_label(key.label), placed.get(part), beside.get(part))
                if found
            ],
        )
        for part, key in zip(disc.slices, by_legend, strict=True)
    ]
    rest = [
        label
        for label in with_figures
        if label.share and label.share.value < 100 and label not in placed.values()
    ]
    rest += [
        read_label(key.label) for key in keys if key not in by_legend and min(key.colour) < 250
    ]
    entries += [(None, [label]) for label in rest if label.name]
    amounts = sum(any(label.amount for label in labels) for _, labels in entries)
    has_amounts = amounts > max(1, len(entries) / 3)  # a few are parts of names, as in "TV 2"
    shares = [label.share for _, labels in entries for label in labels if label.share]
    is_whole = len(shares) > 1 and abs(sum(share.value for share in shares) - 100) < 2.5
    rows = []
    for part, labels in entries:
        share = next((label.share.cell for label in labels if label.share), Cell(""))
        if not share.text and part and is_measured and not is_whole and is_sound:
            share = _measured(canvas, disc, part)
        amount = next((label.amount.cell for label in labels if label.amount), Cell(""))
        name = next((label.name for label in labels if label.name), None)
        if name and len(amount.text) == 1 and not share.tolerance and not has_amounts:
            name = f"{name} {amount.text}"
        if name or share.text or amount.text:
            rows.append(Row((name,) if name else (), (share, amount) if has_amounts else (share,)))
    rows = [it for n, it in enumerate(rows) if not any(_repeats(it, row) for row in rows[:n])]
    valued = [row for row in rows if any(cell.text for cell in row.cells)]
    if 2 * sum(bool(row.headers) for row in valued) <= len(valued):
        return None
    used = [label.phrase for _, labels in entries for label in labels]
    edges = (disc.x - disc.across, disc.y - disc.down, disc.x + disc.across, disc.y + disc.down)
    plot = plot_of(canvas, edges, [label.phrase for label in placed.values()])
    legend = [key.label for key in keys]
    plot = replace(
        plot, **{side: getattr(joined([plot, *legend]), side) for side in ("left", "right")}
    )
    return Reading("pie", ["Share", "Amount"] if has_amounts else [""], rows, used, plot)


def _repeats(row: Row, earlier: Row) -> bool:
    """A slice may have its name and share both in the legend and beside it."""
    is_same = row.headers == earlier.headers and row.cells[0].text == earlier.cells[0].text
    return is_same and bool(row.headers)


def _by_legend(disc: Disc, keys: Sequence[Key]) -> list[Key | None]:
    """By colour alone, unless the legend's order names more slices."""
    by_colour = named([part.colour for part in disc.slices], keys)
    clockwise = sorted(disc.slices, key=lambda it: (it.start + it.share / 2) % 1)
    ordered = dict(zip(clockwise, in_order([it.colour for it in clockwise], keys), strict=True))
    by_order = [ordered[part] for part in disc.slices]
    is_fuller = sum(map(bool, by_order)) > sum(map(bool, by_colour))
    return by_order if is_fuller or not _is_in_order(by_colour) else by_colour


def _is_in_order(matched: Sequence[Key | None]) -> bool:
    """A long legend has colours that are alike, so it must also follow the slices round."""
    found = [key.label for key in matched if key]
    if len(found) < 7:
        return True
    rising = sum(b.y > a.y for a, b in pairwise(found))
    is_one_column = (
        max(label.left for label in found) - min(label.left for label in found) < 2 * found[0].size
    )
    return not is_one_column or min(rising, len(found) - 1 - rising) <= 1 + len(found) // 10


def _unshaded(disc: Disc, keys: Sequence[Key]) -> Disc:
    """Joins neighbours that are the lit and the shaded part of one slice."""

    def is_one(a: Slice, b: Slice) -> bool:
        nearest = [min(keys, key=lambda key: difference(key.colour, s.colour)) for s in (a, b)]
        return nearest[0] is nearest[1] and difference(a.colour, b.colour) < 30

    slices = [disc.slices[0]]
    for part in disc.slices[1:]:
        if is_one(slices[-1], part):
            slices[-1] = replace(slices[-1], share=slices[-1].share + part.share)
        else:
            slices.append(part)
    if len(slices) > 2 and is_one(slices[-1], slices[0]):
        slices = [*slices[1:-1], replace(slices[-1], share=slices[-1].share + slices[0].share)]
    return replace(disc, slices=tuple(slices))


def _is_patch(key: Key) -> bool:
    """Unlike the line that leads from a slice to its label."""
    return bool(key.swatch and key.swatch.height >= 4 and key.swatch.width < 5 * key.swatch.height)


def _gap(disc: Disc, phrase: Phrase) -> float:
    """From the rim to the nearest corner or side of the phrase."""
    x, y = np.clip(disc.x, phrase.left, phrase.right), np.clip(disc.y, phrase.top, phrase.bottom)
    turn, radius = disc.polar(x, y)
    return float(np.hypot(*np.subtract(disc.point(turn, 1), (x, y)))) if radius > 1 else 0


def _placed(disc: Disc, labels: Sequence[Label]) -> dict[Slice, Label]:
    """Gives each label the slice that it lies by, if its share is that slice's."""
    total = sum(label.amount.value for label in labels if label.amount and not label.share)
    costs = np.zeros((len(disc.slices), len(labels)))
    for m, label in enumerate(labels):
        phrase = label.phrase
        turn, radius = disc.polar(phrase.x, phrase.y)
        if radius > 1:
            inner = np.clip(disc.x, phrase.left + phrase.size / 2, phrase.right - phrase.size / 2)
            turn = disc.polar(inner, phrase.y)[0]
        share = label.share.value / 100 if label.share else None
        for n, part in enumerate(disc.slices):
            off_middle = Slice(part.start + part.share / 2, 0, ()).distance(turn)
            costs[n, m] = part.distance(turn) * (8 if share is not None else 25) + off_middle
            costs[n, m] += _gap(disc, phrase) / disc.down / 4
            if share is not None:
                miss = abs(share - part.share)
                costs[n, m] += max(0, miss - 0.008) * 50 if disc.is_true else miss * 3
            elif label.amount and total > 0 and disc.is_true:
                costs[n, m] += min(0.5, abs(label.amount.value / total - part.share) * 5)
    pairs = zip(*linear_sum_assignment(np.minimum(costs, _UNLIKELY)), strict=True)
    return {disc.slices[n]: labels[m] for n, m in pairs if costs[n, m] < _UNLIKELY}


def _measured(canvas: Canvas, disc: Disc, part: Slice) -> Cell:
    turns = np.linspace(part.start, part.start + part.share, 20)
    xs, ys = zip((disc.x, disc.y), *(disc.point(turn, 1) for turn in turns), strict=True)
    box = canvas.box(min(xs), min(ys), max(xs), max(ys))
    tolerance = 40 / disc.across + (0.4 if disc.is_true else 6 if disc.is_tilted else 1.5)
    return Cell(f"{100 * part.share:.{int(tolerance < 2)}f}%", box, round(tolerance, 1))
