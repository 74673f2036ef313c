"""Decides whether a set of evidence supports a claim, by asking each verifier in turn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from groundsight.core.check import Check
from groundsight.core.claim import Span
from groundsight.judges.local.clauses import divisions
from groundsight.judges.local.combining import combine, combine_absence, having, odds_of
from groundsight.judges.local.excerpts import sentence_spans
from groundsight.judges.local.findings import PHOTOGRAPHS, Finding, Role, Verifier
from groundsight.text.absence import as_presence, states_absence

_SURE = 1.5
"""From these log-odds, a claim is not put to the remaining verifiers."""
_FAIRLY_SURE = 1.0
_LONGEST_CLAIM = 500


class Support:
    def __init__(self, verifiers: Iterable[Verifier]) -> None:
        self._verifiers = tuple(verifiers)

    def find(self, checks: Sequence[Check]) -> list[Finding]:
        """A claim too long for the models holds only if each of its sentences does."""
        parts = {check: _parts(check.claim) for check in checks}
        found = self._jointly(
            [_part(check, span) for check, spans in parts.items() for span in spans]
        )
        return [
            min((_moved(found[_part(check, span)], span[0]) for span in parts[check]), key=odds_of)
            for check in checks
        ]

    def _jointly(self, checks: Sequence[Check]) -> dict[Check, Finding]:
        """Where no piece supports the whole claim, two may each support a half."""
        found = self._singly(checks)
        divided = {
            check: [
                [replace(check, claim=it) for it in halves] for halves in divisions(check.claim)
            ]
            for check, finding in found.items()
            if _may_be_shared(check, finding)
        }
        of_half = self._singly([it for ways in divided.values() for way in ways for it in way])
        for check, ways in divided.items():
            found[check] = _by_halves(found[check], [[of_half[it] for it in way] for way in ways])
        return found

    def _singly(self, checks: Sequence[Check]) -> dict[Check, Finding]:
        opposites = {check: _opposite(check) for check in checks if _is_absence(check)}
        found = self._ask([*checks, *filter(None, opposites.values())])
        return {
            check: combine_absence(check.claim, found[check], found[it] if it else ())
            if (it := opposites.get(check)) or check in opposites
            else combine(found[check])
            for check in checks
        }

    def _ask(self, checks: Sequence[Check]) -> dict[Check, list[Finding]]:
        found: dict[Check, list[Finding]] = {check: [] for check in checks}
        for verifier in self._verifiers:
            asked = [check for check, so_far in found.items() if not _is_settled(check, so_far)]
            for check, more in zip(asked, verifier.verify(asked) if asked else (), strict=True):
                found[check] += more
        return found


def _is_settled(check: Check, findings: Sequence[Finding]) -> bool:
    is_sure = having(Role.SUPPORTS, findings) and combine(findings).odds >= _SURE
    return bool(having(Role.SETTLES, findings) or (is_sure and not _is_absence(check)))


def _is_absence(check: Check) -> bool:
    return any(piece.picture for piece in check.evidence) and states_absence(check.claim)


def _opposite(check: Check) -> Check | None:
    """That the thing is there after all, asked of the pictures alone."""
    said = as_presence(check.claim)
    pictures = tuple(replace(piece, text=None) for piece in check.evidence)
    return replace(check, claim=said, evidence=pictures) if said else None


def _parts(claim: str) -> list[Span]:
    return (len(claim) > _LONGEST_CLAIM and list(sentence_spans(claim))) or [(0, len(claim))]


def _part(check: Check, span: Span) -> Check:
    return replace(check, claim=check.claim[span[0] : span[1]])


def _moved(finding: Finding, offset: int) -> Finding:
    return replace(finding, spans=tuple((a + offset, b + offset) for a, b in finding.spans))


def _may_be_shared(check: Check, whole: Finding) -> bool:
    """Passages alone need no dividing of the claim: the entailment model reads them together."""
    pictures = sum(bool(piece.picture) for piece in check.evidence)
    is_mixed = pictures > 0 and any(piece.text for piece in check.evidence)
    if whole.odds >= 0:
        # A photograph that shows one half tends to pass the other, which only a passage can give.
        return is_mixed and whole.domain == PHOTOGRAPHS and whole.odds < _FAIRLY_SURE
    return whole.role is Role.SUPPORTS and (is_mixed or pictures > 1)


def _by_halves(whole: Finding, ways: Sequence[Sequence[Finding]]) -> Finding:
    """`ways` has the findings on the two halves, for each way of dividing the claim."""
    ranked = sorted((sorted(way, key=odds_of) for way in ways), key=lambda way: -way[0].odds)
    for weaker, stronger in ranked:
        if weaker.odds > 0 and _origin(weaker) != _origin(stronger):
            return replace(weaker, grounds=weaker.grounds + stronger.grounds, spans=())
    if ranked and ranked[0][0].odds < 0 <= whole.odds:
        return replace(ranked[0][0], spans=())
    return whole


def _origin(finding: Finding) -> tuple[list[int], bool]:
    return [ground.piece for ground in finding.grounds[:1]], finding.domain == PHOTOGRAPHS
