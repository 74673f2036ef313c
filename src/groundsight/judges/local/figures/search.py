"""Finds the cell, calculation or sentence that one figure of a claim stands for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from groundsight.core.claim import Span
from groundsight.judges.local.figures import operations
from groundsight.judges.local.figures.calculations import Calculator
from groundsight.judges.local.figures.candidates import (
    Candidate,
    from_answer,
    from_sentences,
    from_sheet,
)
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.naming import Naming
from groundsight.judges.local.figures.outcomes import Outcome, untied
from groundsight.judges.local.figures.sheets import Entry
from groundsight.judges.local.figures.statements import Statement, Weights
from groundsight.judges.local.figures.terms import keys_of
from groundsight.text.quantities import Bound

_LEVEL = re.compile(
    r"\b(?:from|to|at|versus|vs\.?|against|with|reach\w*|and (?:was|were|is|are))"
    r"(?: (?:a|an|only|just|about|around|"
    r"roughly|nearly|almost|over|under|above|below|little|approximately))* \Z"
)
_ADDED_UP = re.compile(
    r"(?: \w+){0,4} (?:in all\b(?! \d| of)|between them)"
    r"|[^,;:\d]*(?::|, made up of) \D{0,25}\d[^;]*\band \D{0,25}\d"
)
_RESULT = re.compile(r"\b(?:profit|loss(?:es)?|deficit|surplus|outflow)(?: \w+)?:? \Z", re.I)
"""These give a figure its sign, but do not make it a change."""
# Scores are weights of words: 1 for each word beside the figure that names a value.
_TIE = 0.25
_WELL_STATED, _ASKED = 1.2, 1.0
_WELL_NAMED = 0.6
_MOST_LUCK = 0.12
"""The chance of a match by luck, beyond which a result that nobody asked for is no support."""
_SHEETS = 3


class Search:
    """Ranks every value that a figure might stand for, and judges the figure by that order."""

    def __init__(
        self,
        figure: Figure,
        weights: Weights,
        statement: Statement,
        evidence: Evidence,
        is_alone: bool,
    ) -> None:
        self.figure = figure
        self._weights = weights
        self._statement = statement
        self._labels = evidence.labels
        self._has_loose_figures = evidence.has_loose_figures
        self._is_alone = is_alone
        before = statement.text[: figure.span[0]]
        is_change = figure.quantity.direction and not _RESULT.search(before)
        if is_change or re.search(r"\bby (?:\w+ )?\Z", before):
            weights["chang"] = 1.0
        if bound := re.search(r"\b(above|below|more|less|fewer)(?: than)? \Z", before):
            weights.pop(keys_of(bound[1])[0], None)  # "above 300" asks for no difference
        after = statement.text[figure.span[1] :]
        if figure.is_percent and re.match(r" of (?:the |all |its )?(?:\S{1,3} ?)?\d", after):
            weights["share"] = 1.0
        if _ADDED_UP.match(after) or re.search(r"(?i)\badd(?:ing|s|ed)? up\b", before):
            weights["total"] = 1.0
        self._is_level = bool(_LEVEL.search(before))
        namings = sorted((Naming(it, weights) for it in evidence.sheets), key=lambda it: -it.reach)
        candidates = list(from_sentences(figure, weights, evidence))
        self._calculators = {
            it.sheet: Calculator(it, figure.is_percent, self._is_level) for it in namings
        }
        for rank, calculator in enumerate(self._calculators.values()):
            found = calculator.calculations() if rank < _SHEETS else calculator.lookups()
            candidates += from_sheet(figure, found, evidence.scales)
        self._namings = {it.sheet: it for it in namings}
        self._candidates = sorted(candidates, key=lambda it: -it.score)
        self._printed = [it for it in self._candidates if self._is_printed(it)]
        self._match = self._first_match(self._candidates)

    def outcome(self, stated: Sequence[Figure], others: Sequence["Search"]) -> Outcome:
        """`others` are the searches for the claim's other figures."""
        rivals = [
            it
            for it in self._candidates
            if it.is_comparable and (it.fits or not any(s._keeps(it, self) for s in others))
        ]
        match = self._match
        if confused := self._in_other_unit():
            return self._outcome("unit", False, 1, confused)
        if match and (not rivals or rivals[0].score - match.score <= _TIE):
            return self._outcome(match.kind, True, _sureness(match, rivals), match)
        derived = from_answer(self.figure, stated, self._weights, self._is_level)
        derived.sort(key=lambda it: -it.score)
        worked = self._first_match(derived)
        is_asked = derived and derived[0].score > _ASKED and not self.figure.text.isalpha()
        if worked and (worked.score > 0 or not (self._printed or is_asked)):
            return self._outcome("derived", True, 1 if worked.score > 0 else 0.5, worked)
        if (
            is_asked
            and not (match and match.score > 0.5)
            and not any(it.is_same and it.score > 0 for it in self._printed)
        ):
            return self._outcome("differs", False, _sureness(derived[0], derived), derived[0])
        return self._misplaced(match, rivals) if match else self._missing(rivals)

    def _keeps(self, wanted: Candidate, other: "Search") -> bool:
        """Whether this figure stands in the place that the other's words name, and belongs there.

        Two figures have changed places only if neither is content where it is.
        """
        own = self._scores.get(wanted.place)
        if wanted.place not in self._fitting or own is None:
            return False
        theirs = other._match
        if theirs is None or theirs.place not in self._scores:
            return own > wanted.score - _TIE or own > self._best - _TIE
        advantage = own - self._scores[theirs.place]
        return advantage > 0.1 or (advantage > -0.1 and wanted.score - theirs.score < 0.7)

    @cached_property
    def _scores(self) -> dict[object, float]:
        return {it.place: it.score for it in self._candidates[::-1] if it.place}

    @cached_property
    def _fitting(self) -> set[object]:
        return {it.place for it in self._printed}

    @cached_property
    def _best(self) -> float:
        return max(self._scores.values())

    def _first_match(self, candidates: Sequence[Candidate]) -> Candidate | None:
        """The best named that agrees, unless so many results were tried that one had to."""
        luck = 0.0
        for it in candidates:
            is_first = it.score >= candidates[0].score - _TIE
            is_first &= it.is_comparable or (not it.is_measured and it.score > _WELL_STATED)
            luck += self.figure.looseness + 0.1 * it.is_measured
            if it.fits and (is_first or self._is_printed(it) or luck < _MOST_LUCK):
                return it
        return None

    def _in_other_unit(self) -> Candidate | None:
        """A well named value with the figure's digits, such as 6,800 feet for "6,800 metres"."""
        said = self.figure.quantity
        is_printed_so = any(it.is_same and it.score > 0.3 for it in self._printed)
        if is_printed_so or not self._candidates or (not said.measure and said.scale == 1):
            return None
        stated = [it.score for it in self._printed if it.is_same or it.kind == "lookup"]
        least = max([self._candidates[0].score - 2, -0.2, *(it + _TIE for it in stated)])
        if self._match and self._match.is_comparable and self._match.kind == "computed":
            least = max(least, self._match.score)
        return next(
            (it for it in self._candidates if it.is_same and not it.fits and it.score > least), None
        )

    def _is_printed(self, it: Candidate) -> bool:
        return it.fits and it.kind in ("lookup", "text") and (it.is_same or not self.figure.is_open)

    def _misplaced(self, match: Candidate, rivals: Sequence[Candidate]) -> Outcome:
        """The evidence has the figure, but the claim's words name another value better."""
        if match.kind == "computed" and self._printed and not match.is_comparable:
            match = self._printed[0]
        is_unasked = match.kind == "computed" and not match.is_comparable
        if is_unasked and rivals[0].kind == "lookup" and _sureness(rivals[0], rivals) == 1:
            return self._missing(rivals)
        is_stated = any(it.kind == "text" and it.score > _WELL_STATED for it in self._printed)
        for rival in rivals:
            gap = rival.score - match.score
            if gap <= _TIE or rival.fits:
                break
            if fault := self._fault(match, rival, is_stated):
                is_sure = self._is_meant(rival) and not _is_tied(rival, rivals)
                return self._outcome(*fault, rival) if is_sure else self._untied(match)
        return self._elsewhere(match, rivals)

    def _fault(
        self, match: Candidate, rival: Candidate, is_stated: bool
    ) -> tuple[str, bool, float] | None:
        """How the figure fails, if the better named value is one that it could be mistaken for."""
        gap = rival.score - match.score
        if rival.kind == "text":
            is_near = rival.is_beside(match) or rival.sentence is match.sentence
            is_clear = is_near and gap > 1.5 * _TIE and not self.figure.is_small
            return ("misplaced in text", False, min(1, gap)) if is_clear else None
        if rival.kind == "computed":
            is_total = rival.operation is operations.SUM and match.kind != "computed"
            is_total &= any(it.is_total for it in match.entries)
            is_count = self.figure.is_small and rival.entries[0].is_share
            if self._is_level or is_total or is_count or not self._is_alone:
                return None
            kind = "miscomputed" if match.kind == "computed" else "not computed"
            return (kind, False, min(1, gap)) if rival.source is match.source else None
        contrast = 0 if is_stated else self._contrast(rival)
        return ("misplaced", False, min(1, contrast)) if contrast > 1.5 * _TIE else None

    def _elsewhere(self, match: Candidate, rivals: Sequence[Candidate]) -> Outcome:
        """The figure stands apart from the claim's words, which may name a cell of their own."""
        best = next((it for it in rivals if it.kind == "lookup"), None)
        if (
            best
            and best.score > _WELL_NAMED > 2 * match.score
            and self._is_named(best.entries[0])
            and not best.fits
            and not best.is_measured
            and not self.figure.is_small
            and not self.figure.is_open
        ):
            return self._untied(match, "unlabelled")
        return self._outcome("elsewhere", True, min(1, max(0.2, match.score)), match)

    def _untied(self, match: Candidate, kind: str = "untied") -> Outcome:
        """The evidence has the figure, and the words neither name it nor surely name another."""
        found = Outcome(kind, False, 1, self.figure.span, None, match.grounds())
        found = replace(untied(found, self._statement.text), kind=kind)
        if match.kind != "lookup" or not match.entries[0].label:
            return found
        reason = f"{match.reason(None)[:-1]}, which could not be tied to what the claim names."
        return replace(found, reason=reason)

    def _is_meant(self, rival: Candidate) -> bool:
        """Whether the words pick out its cells, and name nothing else that it leaves out."""
        if not rival.entries:
            return True
        naming = self._namings[rival.entries[0].sheet]
        if naming.sheet.noun == "document" and self._has_loose_figures:
            return False  # a label was paired with one of the many figures of an unread chart
        lines = {line for it in rival.entries for line in (it.row, it.column)}
        if rival.kind == "lookup":  # as in "Luke and Romans are tied at 10"
            lines |= {it.row for it in rival.entries[0].column.amounts if it.value == rival.value}
        if naming.unexplained(lines, self._labels if rival.kind == "lookup" else frozenset()):
            return False
        return rival.kind != "lookup" or self._calculators[naming.sheet].names(rival.entries[0])

    def _is_named(self, cell: Entry) -> bool:
        """By words of the figure's own, and not only by those of earlier sentences."""
        naming = self._namings[cell.sheet]
        return bool(naming.own & (naming.hits[cell.row] | naming.hits[cell.column]))

    def _contrast(self, rival: Candidate) -> float:
        """How much better the words name this cell than any in its sheet that has the figure."""
        cell = rival.entries[0]
        naming = self._namings[cell.sheet]
        if self.figure.is_small_word and not cell.is_count:
            return 0.0
        others = [it.entries[0] for it in self._printed if it.source is cell.sheet]
        # Another table or a sentence may give the figure rightly, where this one has it by chance.
        if (
            self._printed
            and self._printed[0].source is not cell.sheet
            and self._printed[0].score > 0.5
        ):
            return 0.0
        if not any(it.column is cell.column or _are_alike(it, cell) for it in others):
            return 0.0
        if self.figure.is_open or (
            not any(it.is_same for it in self._printed) and not cell.cell.tolerance
        ):
            return 0.0
        return min(naming.contrast(cell, other) for other in others)

    def _missing(self, rivals: Sequence[Candidate]) -> Outcome:
        figure, said = self.figure, self.figure.quantity
        is_small = figure.is_small
        if rivals and rivals[0].kind == "lookup" and _sureness(rivals[0], rivals) <= 0.4:
            # No one cell is named, so a calculation that the claim asks for is what it means.
            least = rivals[0].score - 1
            rivals = [it for it in rivals if it.kind == "computed" and it.score > least] or rivals
        best = rivals[0] if rivals else None
        if best and not is_small and best.score > _WELL_STATED:
            sureness = _sureness(best, rivals)
            if sureness > 0.6 and (best.kind != "text" or said.measure) and self._is_meant(best):
                kind = "measured" if best.is_measured else "differs"
                return self._outcome(kind, False, sureness, best)
        if not is_small and (row := self._unread_row()):
            reason = f"“{figure.text}” was not found, and no value could be read for “{row}”."
            return Outcome("unplotted", False, 1, figure.span, reason)
        is_rough = said.bound is not Bound.EXACT or not re.search(r"\d", figure.text)
        is_rough |= any(it.is_measured for it in rivals[:1])
        reason = f"“{figure.text}” was not found in the evidence, or worked out from it."
        kind = "small" if is_small else "rough" if is_rough else "absent"
        return Outcome(kind, False, 1, figure.span, reason)

    def _unread_row(self) -> str | None:
        """The label of the chart's row that the words name, if it was read without its value."""
        for naming in (it for it in self._namings.values() if it.sheet.noun == "chart"):
            row = naming.best(naming.sheet.rows)[0]
            if naming.hits[row] & naming.own and not row.amounts:
                return row.label
        return None

    def _outcome(self, kind: str, holds: bool, strength: float, found: Candidate) -> Outcome:
        grounds = found.grounds()
        if holds and found.sentence and found.score <= -0.25:
            return self._untied(found, "stray")
        if holds and found.is_reversed:
            return Outcome(
                "direction", False, strength, self._direction(), found.reversal(), grounds
            )
        # A result that fits though nobody asked for it is support, but no explanation.
        is_told = not holds or (
            found.is_comparable and not (self.figure.is_small_word or self.figure.is_open)
        )
        reason = found.reason(None if holds else self.figure.text) if is_told else None
        return Outcome(kind, holds, strength, self.figure.span, reason, grounds)

    def _direction(self) -> Span:
        """The word for a rise or fall that is nearest to the figure."""
        start, end = self.figure.span
        words = [
            it[1:] for it in self._statement.terms if it.key in operations.RISES | operations.FALLS
        ]
        return min(
            words, key=lambda it: min(abs(it[1] - start), abs(it[0] - end)), default=(start, end)
        )


def _are_alike(first: Entry, second: Entry) -> bool:
    """Whether two cells of one row could be mistaken, as a sample and its margin could not."""
    units = {it.unit[0] for it in (first, second)}
    small, large = sorted(abs(it.value) for it in (first, second))
    return first.row is second.row and (len(units) == 1 or large < 10 * small)


def _is_tied(cell: Candidate, ranked: Sequence[Candidate]) -> bool:
    """Whether the words name a cell of another row just as well."""
    return cell.kind == "lookup" and any(
        it.kind == "lookup"
        and it.score > cell.score - 0.05
        and it.value != cell.value
        and it.entries[0].row is not cell.entries[0].row
        for it in ranked
    )


def _sureness(chosen: Candidate, ranked: Sequence[Candidate]) -> float:
    """From 0 to 1: how well the words name it, and how much better than any other value."""
    rival = next((it for it in ranked if abs(it.value) != abs(chosen.value)), None)
    lead = chosen.score - rival.score if rival else 1.0
    return max(0.1, min(1.0, chosen.score / 1.2, 0.4 + lead))
