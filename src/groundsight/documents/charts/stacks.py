"""Finds bars: rectangles of one thickness that stand on one line, alone or stacked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from groundsight.documents.charts.axes import Axis
from groundsight.documents.charts.canvas import Canvas, Region, difference, strongest, window

_SLACK = 3
"""Pixels by which edges that were drawn in line may be found apart."""


@dataclass(frozen=True, slots=True, eq=False)
class Stack:
    segments: tuple[Region, ...]
    """From the bottom up. A plain bar has one."""

    @property
    def whole(self) -> Region:
        longest = max(self.segments, key=lambda segment: segment.height)
        return replace(longest, top=self.segments[-1].top, bottom=self.segments[0].bottom)

    @property
    def joints(self) -> list[float]:
        return [self.segments[0].bottom, *(segment.top for segment in self.segments)]


def bar_sets(canvas: Canvas, axes: Sequence[Axis]) -> Iterator[tuple[float, list[Stack]]]:
    """Each set of bars from left to right, with the height of the line that it stands on."""
    pending = [(stack, stack.whole, stack.joints) for stack in _stacks(_rectangles(canvas))]
    while pending:
        base, members = max(
            (
                (
                    seed.bottom if y == joints[0] else y,
                    [
                        entry
                        for entry in pending
                        if abs(entry[1].width - seed.width) < 1.5 + 0.2 * seed.width
                        and any(abs(joint - y) <= _SLACK for joint in entry[2])
                    ],
                )
                for _, seed, joints in pending
                for y in joints[:-1] or joints
            ),
            key=lambda found: (len(found[1]), found[0]),
        )
        if len(members) < 2:
            return
        pending = [entry for entry in pending if entry not in members]
        members.sort(key=lambda entry: entry[1].x)
        sets = [[members[0][0]]]
        for (_, before, _), (stack, bar, _) in pairwise(members):
            has_axis = any(before.x < a.area.x < bar.x and a.spans(base, base) for a in axes)
            if has_axis or bar.left - before.right > 12 * bar.width + 4 * canvas.size:
                sets.append([])
            sets[-1].append(stack)
        yield from ((base, stacks) for stacks in sets if _vary(stacks))


def _vary(stacks: Sequence[Stack]) -> bool:
    """Unlike the shaded cells of a table, or a legend's swatches."""
    return any(
        len(a.joints) != len(b.joints)
        or any(abs(p - q) > _SLACK for p, q in zip(a.joints, b.joints, strict=True))
        for a, b in pairwise(stacks)
    )


def _rectangles(canvas: Canvas) -> list[Region]:
    regions = list(canvas.segments[1].values())
    area = canvas.pixels.shape[0] * canvas.pixels.shape[1]
    grounds = [r for r in regions if r.width * r.height > 0.15 * area and r.fill < 0.9]
    grounds += sorted(regions, key=lambda r: r.width * r.height)[-1:]
    words = [phrase for phrase in canvas.phrases if not phrase.is_figure]
    rectangles = [
        region
        for region in regions
        if region.fill > (0.72 if min(region.width, region.height) > 10 else 0.6)
        and region.height > 3.5 + canvas.size / 12  # less is a thick line
        and not any(
            p.left - 3 < region.left < region.right < p.right + 3
            and p.top - 3 < region.top < region.bottom < p.bottom + 3
            for p in words
        )
        and all(difference(region.colour, ground.colour) > 5 for ground in grounds)
        and _is_solid(region, canvas)
    ]
    return _mended(rectangles)


def _is_solid(region: Region, canvas: Canvas) -> bool:
    """Unlike the smear that erased writing may leave."""
    inner = canvas.pixels[window(region, -1.5, -1.5)]
    return bool(inner.size and (strongest(abs(inner - np.array(region.colour))) < 45).mean() > 0.55)


def _mended(rectangles: Sequence[Region]) -> list[Region]:
    """Joins the halves of a bar that has a line of the grid drawn along it."""
    mended: list[Region] = []
    for region in sorted(rectangles, key=lambda region: region.left):
        for n, half in enumerate(mended):
            offset = max(abs(half.top - region.top), abs(half.bottom - region.bottom))
            is_touching = -_SLACK < region.left - half.right <= 1
            if is_touching and offset <= 1 and difference(half.colour, region.colour) < 15:
                mended[n] = replace(half, right=region.right)
                break
        else:
            mended.append(region)
    return mended


def _stacks(rectangles: Sequence[Region]) -> list[Stack]:
    stacks: list[list[Region]] = []
    for region in sorted(rectangles, key=lambda region: -region.bottom):
        slack = max(_SLACK, 0.1 * region.width)
        for stack in stacks:
            under = stack[-1]
            is_in_line = (
                max(abs(under.left - region.left), abs(under.right - region.right)) <= slack
            )
            if is_in_line and -2 * _SLACK < under.top - region.bottom < 2 * _SLACK:
                if difference(under.colour, region.colour) < 6:  # parted by a line of the grid
                    stack[-1] = replace(under, top=region.top)
                else:
                    joint = (under.top + region.bottom) / 2
                    stack[-1:] = [replace(under, top=joint), replace(region, bottom=joint)]
                break
        else:
            stacks.append([region])
    return [Stack(tuple(stack)) for stack in stacks]
