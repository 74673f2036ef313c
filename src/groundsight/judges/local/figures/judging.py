"""Decides whether one figure holds, and why, from the order of what it might stand for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from groundsight.core.claim import Span
from groundsight.judges.local.figures import operations
from groundsight.judges.local.figures.candidates import Candidate, from_answer
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.outcomes import Outcome, untied
from groundsight.judges.local.figures.search import TIE, WELL_STATED, Search
from groundsight.judges.local.figures.statements import Statement
from groundsight.text.quantities import Bound

_ASKED, _WELL_NAMED = 1.0, 0.6


class Judging:
    def __init__(
        self, search: Search, statement: Statement, evidence: Evidence, is_alone: bool
    ) -> None:
        """`is_alone` is for the only figure of its claim."""
        self._figure = search.figure
        self._search = search
        self._statement = statement
        self._evidence = evidence
        self._is_alone = is_alone

    def outcome(self, stated: Sequence[Figure], others: Sequence[Search]) -> Outcome:
        """`stated` are the answer's figures so far, and `others` the claim's other searches."""
        rivals = self._search.rivals(others)
        match = self._search.match
        if confused := self._search.in_other_unit():
            return self._outcome("unit", False, 1, confused)
        if match and (not rivals or rivals[0].score - match.score <= TIE):
            return self._outcome(match.kind, True, _sureness(match, rivals), match)
        derived = from_answer(self._figure, stated, self._search.weights, self._search.is_level)
        derived.sort(key=lambda it: -it.score)
        worked = self._search.first_match(derived)
        is_asked = derived and derived[0].score > _ASKED and not self._figure.text.isalpha()
        if worked and (worked.score > 0 or not (self._search.printed or is_asked)):
            return self._outcome("derived", True, 1 if worked.score > 0 else 0.5, worked)
        is_in_sheet = rivals and rivals[0].kind == "computed" and rivals[0].score > 2 * _ASKED
        if (
            is_asked
            and not (is_in_sheet and not self._figure.is_small)
            and not (match and match.score > 0.5)
            and not any(it.is_same and it.score > 0 for it in self._search.printed)
        ):
            return self._outcome("differs", False, _sureness(derived[0], derived), derived[0])
        return self._misplaced(match, rivals) if match else self._missing(rivals)

    def _misplaced(self, match: Candidate, rivals: Sequence[Candidate]) -> Outcome:
        """The evidence has the figure, but the claim's words name another value better."""
        if match.kind == "computed" and self._search.printed and not match.is_comparable:
            match = self._search.printed[0]
        is_unasked = match.kind == "computed" and not match.is_comparable
        if is_unasked and rivals[0].kind == "lookup" and _sureness(rivals[0], rivals) == 1:
            return self._missing(rivals)
        is_stated = any(it.kind == "text" and it.score > WELL_STATED for it in self._search.printed)
        for rival in rivals:
            gap = rival.score - match.score
            if gap <= TIE or rival.fits:
                break
            if fault := self._fault(match, rival, is_stated):
                is_sure = self._search.is_meant(rival) and not _is_tied(rival, rivals)
                return self._outcome(*fault, rival) if is_sure else self._untied(match)
        return self._elsewhere(match, rivals)

    def _fault(
        self, match: Candidate, rival: Candidate, is_stated: bool
    ) -> tuple[str, bool, float] | None:
        """How the figure fails, if the better named value is one that it could be mistaken for."""
        gap = rival.score - match.score
        if rival.kind == "text":
            is_near = rival.is_beside(match) or rival.sentence is match.sentence
            is_clear = is_near and gap > 1.5 * TIE and not self._figure.is_small
            return ("misplaced in text", False, min(1, gap)) if is_clear else None
        if rival.kind == "computed":
            is_total = rival.operation is operations.SUM and match.kind != "computed"
            is_total &= any(it.is_total for it in match.entries)
            is_total |= match.kind == "lookup" and self._search.names_alone(match, rival)
            is_count = self._figure.is_small and rival.entries[0].is_share
            if self._search.is_level or is_total or is_count or not self._is_alone:
                return None
            kind = "miscomputed" if match.kind == "computed" else "not computed"
            return (kind, False, min(1, gap)) if rival.source is match.source else None
        contrast = 0 if is_stated else self._search.contrast(rival)
        return ("misplaced", False, min(1, contrast)) if contrast > 1.5 * TIE else None

    def _elsewhere(self, match: Candidate, rivals: Sequence[Candidate]) -> Outcome:
        """The figure stands apart from the claim's words, which may name a cell of their own."""
        best = next((it for it in rivals if it.kind == "lookup"), None)
        if (
            best
            and best.score > _WELL_NAMED > 2 * match.score
            and self._search.is_named(best.entries[0])
            and not best.fits
            and not best.is_measured
            and not self._figure.is_small
            and not self._figure.is_open
        ):
            return self._untied(match, "unlabelled")
        return self._outcome("elsewhere", True, min(1, max(0.2, match.score)), match)

    def _untied(self, match: Candidate, kind: str = "untied") -> Outcome:
        """The evidence has the figure, and the words neither name it nor surely name another."""
        found = Outcome(kind, False, 1, self._figure.span, None, match.grounds())
        found = untied(found, self._statement.text, kind)
        if match.kind != "lookup" or match.is_measured or not match.entries[0].label:
            return found
        reason = f"{match.reason(None)[:-1]}, which could not be tied to what the claim names."
        return replace(found, reason=reason)

    def _missing(self, rivals: Sequence[Candidate]) -> Outcome:
        figure, said = self._figure, self._figure.quantity
        is_small = figure.is_small
        if rivals and rivals[0].kind == "lookup" and _sureness(rivals[0], rivals) <= 0.4:
            # No one cell is named, so a calculation that the claim asks for is what it means.
            least = rivals[0].score - 1
            rivals = [it for it in rivals if it.kind == "computed" and it.score > least] or rivals
        best = rivals[0] if rivals else None
        if best and not is_small and best.score > WELL_STATED:
            sureness = _sureness(best, rivals)
            if (
                sureness > 0.6
                and (best.kind != "text" or said.measure)
                and self._search.is_meant(best)
            ):
                kind = (
                    "differs" if not best.is_measured else "far off" if best.is_far else "measured"
                )
                return self._outcome(kind, False, sureness, best)
        if self._search.is_within_words:
            found = Outcome("stray", False, 1, figure.span, None)
            return untied(found, self._statement.text, "stray")
        if not is_small and (row := self._search.unread_row()):
            reason = f"“{figure.text}” was not found, and no value could be read for “{row}”."
            return Outcome("unplotted", False, 1, figure.span, reason)
        is_rough = said.bound is not Bound.EXACT or not re.search(r"\d", figure.text)
        is_rough |= any(it.is_measured for it in rivals[:1])
        reason = f"“{figure.text}” {self._evidence.lacks}, or worked out."
        kind = "small" if is_small else "rough" if is_rough else "absent"
        return Outcome(kind, False, 1, figure.span, reason)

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
            found.is_comparable and not (self._figure.is_small_word or self._figure.is_open)
        )
        reason = found.reason(None if holds else self._figure.text) if is_told else None
        return Outcome(kind, holds, strength, self._figure.span, reason, grounds)

    def _direction(self) -> Span:
        """The word for a rise or fall that is nearest to the figure."""
        start, end = self._figure.span
        words = [
            it[1:] for it in self._statement.terms if it.key in operations.RISES | operations.FALLS
        ]
        return min(
            words, key=lambda it: min(abs(it[1] - start), abs(it[0] - end)), default=(start, end)
        )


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
