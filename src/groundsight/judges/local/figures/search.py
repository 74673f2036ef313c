"""Finds the cell, calculation or sentence that one figure of a claim stands for."""

import re
from collections.abc import Sequence
from functools import cached_property

from groundsight.judges.local.figures import cues
from groundsight.judges.local.figures.calculations import Calculator
from groundsight.judges.local.figures.candidates import (
    Candidate,
    from_sentences,
    from_sheet,
)
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.naming import Naming
from groundsight.judges.local.figures.sheets import Entry
from groundsight.judges.local.figures.statements import Weights

# Scores are weights of words: 1 for each word beside the figure that names a value.
TIE = 0.25
WELL_STATED = 1.2
_MOST_LUCK = 0.12
"""The chance of a match by luck, beyond which a result that nobody asked for is no support."""
_SHEETS = 3


class Search:
    """Ranks every value that a figure might stand for, by how well the claim's words name it."""

    def __init__(self, figure: Figure, weights: Weights, claim: str, evidence: Evidence) -> None:
        self.figure = figure
        self.weights = weights = cues.with_cues(weights, figure, claim)
        self.is_level = cues.is_level(figure, claim)
        self._evidence = evidence
        namings = sorted((Naming(it, weights) for it in evidence.sheets), key=lambda it: -it.reach)
        candidates = list(from_sentences(figure, weights, evidence))
        self._calculators = {
            it.sheet: Calculator(it, figure.is_percent, self.is_level) for it in namings
        }
        for rank, calculator in enumerate(self._calculators.values()):
            found = calculator.calculations() if rank < _SHEETS else calculator.lookups()
            candidates += from_sheet(figure, found, evidence.scales)
        self._namings = {it.sheet: it for it in namings}
        self._candidates = sorted(candidates, key=lambda it: -it.score)
        self.printed = [it for it in self._candidates if self._is_printed(it)]
        self.match = self.first_match(self._candidates)

    def rivals(self, others: Sequence["Search"]) -> list[Candidate]:
        """What it could be meant for, without what the claim's other figures stand for."""
        return [
            it
            for it in self._candidates
            if it.is_comparable and (it.fits or not any(s._keeps(it, self) for s in others))
        ]

    def _keeps(self, wanted: Candidate, other: "Search") -> bool:
        """Whether this figure stands in the place that the other's words name, and belongs there.

        Two figures have changed places only if neither is content where it is.
        """
        own = self._scores.get(wanted.place)
        if wanted.place not in self._fitting or own is None:
            return False
        theirs = other.match
        if theirs is None or theirs.place not in self._scores:
            return own > wanted.score - TIE or own > self._best - TIE
        advantage = own - self._scores[theirs.place]
        return advantage > 0.1 or (advantage > -0.1 and wanted.score - theirs.score < 0.7)

    @cached_property
    def _scores(self) -> dict[object, float]:
        return {it.place: it.score for it in self._candidates[::-1] if it.place}

    @cached_property
    def _fitting(self) -> set[object]:
        return {it.place for it in self.printed}

    @cached_property
    def _best(self) -> float:
        return max(self._scores.values())

    def first_match(self, candidates: Sequence[Candidate]) -> Candidate | None:
        """The best named that agrees, unless so many results were tried that one had to."""
        luck = 0.0
        for it in candidates:
            is_first = it.score >= candidates[0].score - TIE
            is_first &= it.is_comparable or (not it.is_measured and it.score > WELL_STATED)
            luck += self.figure.looseness + 0.1 * it.is_measured
            if it.fits and (is_first or self._is_printed(it) or luck < _MOST_LUCK):
                return it
        return None

    def in_other_unit(self) -> Candidate | None:
        """A well named value with the figure's digits, such as 6,800 feet for "6,800 metres"."""
        said = self.figure.quantity
        is_printed_so = any(it.is_same and it.score > 0.3 for it in self.printed)
        if is_printed_so or not self._candidates or (not said.measure and said.scale == 1):
            return None
        stated = [it.score for it in self.printed if it.is_same or it.kind == "lookup"]
        least = max([self._candidates[0].score - 2, -0.2, *(it + TIE for it in stated)])
        if self.match and self.match.is_comparable and self.match.kind == "computed":
            least = max(least, self.match.score)
        return next(
            (it for it in self._candidates if it.is_same and not it.fits and it.score > least), None
        )

    def _is_printed(self, it: Candidate) -> bool:
        return it.fits and it.kind in ("lookup", "text") and (it.is_same or not self.figure.is_open)

    def is_meant(self, rival: Candidate) -> bool:
        """Whether the words pick out its cells, and name nothing else that it leaves out."""
        if not rival.entries:
            return True
        naming = self._namings[rival.entries[0].sheet]
        if naming.sheet.noun == "document" and self._evidence.has_loose_figures:
            return False  # a label was paired with one of the many figures of an unread chart
        if (f"{self.figure.quantity.number:g}",) in rival.entries[0].row.header_keys:
            return False  # the figure is the row's label
        lines = {line for it in rival.entries for line in (it.row, it.column)}
        if rival.kind == "lookup":  # as in "Luke and Romans are tied at 10"
            lines |= {it.row for it in rival.entries[0].column.amounts if it.value == rival.value}
        if naming.unexplained(
            lines, self._evidence.labels if rival.kind == "lookup" else frozenset()
        ):
            return False
        return rival.kind != "lookup" or self._calculators[naming.sheet].names(rival.entries[0])

    def names_alone(self, cell: Candidate, total: Candidate) -> bool:
        """Whether, of the several rows that make a total, the words name only this cell's."""
        if cell.source is not total.source:
            return False
        naming, rows = self._namings[cell.entries[0].sheet], {it.row for it in total.entries}
        named = {row for row in rows if naming.hits[row] & naming.own}
        return len(rows) > 1 and named == {cell.entries[0].row}

    def is_named(self, cell: Entry) -> bool:
        """By words of the figure's own, and not only by those of earlier sentences."""
        naming = self._namings[cell.sheet]
        return bool(naming.own & (naming.hits[cell.row] | naming.hits[cell.column]))

    def contrast(self, rival: Candidate) -> float:
        """How much better the words name this cell than any in its sheet that has the figure."""
        cell = rival.entries[0]
        naming = self._namings[cell.sheet]
        if self.figure.is_small_word and not cell.is_count:
            return 0.0
        others = [it.entries[0] for it in self.printed if it.source is cell.sheet]
        # Another table or a sentence may give the figure rightly, where this one has it by chance.
        if (
            self.printed
            and self.printed[0].source is not cell.sheet
            and self.printed[0].score > 0.5
        ):
            return 0.0
        if not any(it.column is cell.column or _are_alike(it, cell) for it in others):
            return 0.0
        if self.figure.is_open or (
            not any(it.is_same for it in self.printed) and not cell.cell.tolerance
        ):
            return 0.0
        return min(naming.contrast(cell, other) for other in others)

    @property
    def is_within_words(self) -> bool:
        """Whether it is printed without a space before it, as in "SERV.CHG.10%"."""
        joined = re.compile(rf"[^\W\d]\.?{re.escape(self.figure.text)}(?![\w.,])")
        return not self.figure.is_small and any(map(joined.search, self._evidence.texts))

    def unread_row(self) -> str | None:
        """The label of the chart's row that the words name, if it was read without its value."""
        for naming in (it for it in self._namings.values() if it.sheet.noun == "chart"):
            row = naming.best(naming.sheet.rows)[0]
            if naming.hits[row] & naming.own and not row.amounts:
                return row.label
        return None


def _are_alike(first: Entry, second: Entry) -> bool:
    """Whether two cells of one row could be mistaken, as a sample and its margin could not."""
    units = {it.unit[0] for it in (first, second)}
    small, large = sorted(abs(it.value) for it in (first, second))
    return first.row is second.row and (len(units) == 1 or large < 10 * small)
