"""What one check by code found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from groundsight.core.check import Ground
from groundsight.core.claim import Span
from groundsight.judges.local.figures.sheets import Entry

_MOST_GROUNDS = 24
MISSING = ("absent", "rough", "small")
"""The kinds of outcome for a figure that is nowhere in the evidence."""


@dataclass(frozen=True)
class Outcome:
    kind: str
    """What was checked. The fitted head has a weight for each kind holding, and for it failing."""
    holds: bool
    strength: float
    """From 0 to 1: how surely the claim was followed."""
    span: Span
    reason: str | None
    grounds: tuple[Ground, ...] = ()

    @property
    def feature(self) -> str:
        return f"{self.kind} {'holds' if self.holds else 'fails'}"


def agreed(outcomes: Sequence[Outcome], named: float) -> Iterator[Outcome]:
    """One outcome from those of several columns, unless they are divided.

    `named` is the weight of the words that name the columns.
    """
    holding = [it for it in outcomes if it.holds]
    side = holding if 2 * len(holding) >= len(outcomes) else [it for it in outcomes if not it.holds]
    if side and 3 * len(side) >= 2 * len(outcomes):
        sureness = 1 if named > 0.5 or len(outcomes) == 1 else 0.7
        yield replace(
            side[0], strength=side[0].strength * sureness * (len(side) / len(outcomes)) ** 2
        )


def untied(outcome: Outcome, claim: str, kind: str = "untied") -> Outcome:
    """The same failure, of a figure that is in the evidence and may yet stand where it should."""
    figure = claim[outcome.span[0] : outcome.span[1]]
    reason = f"“{figure}” was found, but could not be tied to what the claim names."
    return replace(outcome, kind=kind, reason=reason)


def grounds_of(entries: Iterable[Entry]) -> tuple[Ground, ...]:
    """A ground for each cell, quoted with its labels."""
    return tuple(
        Ground(
            entry.sheet.piece,
            f"{entry.label}: {shown(entry)}"
            if entry.label and entry.column.index >= 0
            else shown(entry),
            entry.cell.box,
        )
        for entry in list(dict.fromkeys(entries))[:_MOST_GROUNDS]
    )


def shown(entry: Entry) -> str:
    """A value that was measured against an axis is never given as exact."""
    return f"about {entry.cell.text}" if entry.cell.tolerance else entry.cell.text


def written(value: float, decimals: int = 2) -> str:
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text
