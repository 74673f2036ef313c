"""Decides whether a set of evidence supports a claim, by asking each verifier in turn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from groundsight.core.check import Check, Piece
from groundsight.core.claim import Span
from groundsight.judges.local.clauses import divisions
from groundsight.judges.local.combining import combine, combine_absence, having, odds_of
from groundsight.judges.local.excerpts import sentence_spans
from groundsight.judges.local.findings import PHOTOGRAPHS, Finding, Role, Verifier
from groundsight.text.absence import as_presence, states_absence

_SURE = 1.5
"""From these log-odds, a claim is not put to the remaining verifiers."""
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
        divided = [
            (check, [replace(check, claim=half) for half in halves])
            for check, finding in found.items()
            if finding.odds < 0 and finding.role is Role.SUPPORTS and _can_share(check.evidence)
            for halves in divisions(check.claim)
        ]
        of_half = self._singly([half for _, halves in divided for half in halves])
        for check, halves in divided:
            weaker, stronger = sorted((of_half[half] for half in halves), key=odds_of)
            if weaker.odds > max(found[check].odds, 0) and _origin(weaker) != _origin(stronger):
                found[check] = replace(weaker, grounds=weaker.grounds + stronger.grounds, spans=())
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


def _can_share(pieces: Sequence[Piece]) -> bool:
    """Passages alone need no dividing of the claim: the entailment model reads them together."""
    pictures = sum(bool(piece.picture) for piece in pieces)
    return pictures > 1 or (pictures == 1 and any(piece.text for piece in pieces))


def _origin(finding: Finding) -> tuple[list[int], bool]:
    return [ground.piece for ground in finding.grounds[:1]], finding.domain == PHOTOGRAPHS
