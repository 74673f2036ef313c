"""Answers what metrics ask for: checks go to the judge, measurements to their class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from groundsight.cache import Cache
from groundsight.core.check import WITH_EVIDENCE, Check, Kind, Modality, Piece, Status, Verdict
from groundsight.core.errors import Failure, InputError, RunStopped, describe
from groundsight.core.estimate import Estimate
from groundsight.core.score import Reason
from groundsight.judges.base import Judge
from groundsight.metrics.measurement import Measurement
from groundsight.run.scoring.task import Need

_UNREAD = {Modality.TEXT: "passages", Modality.IMAGE: "pictures"}


class Dispatcher:
    def __init__(self, judge: Judge, cache: Cache) -> None:
        self._judge = judge
        self._cache = cache
        self._unread: Counter[str] = Counter()

    def answer(self, needs: Iterable[Need]) -> Iterator[tuple[str, Any]]:
        """Yields each distinct key with its verdict or value, as soon as that is known."""
        checks, measurements = _sort(needs)
        for kind, batch in measurements.items():
            yield from self._measure(kind, batch)
        asked = []
        for check in checks:
            narrowed, kept = self._narrow(check)
            if verdict := self._without_judge(check, narrowed):
                yield check.key, verdict
            else:
                asked.append((check, narrowed, kept))
        if not asked:
            return
        unanswered = set(range(len(asked)))
        for position, verdict in self._judge.decide([narrowed for _, narrowed, _ in asked]):
            check, narrowed, kept = asked[position]
            unanswered.remove(position)
            yield check.key, verdict if narrowed is check else _widen(verdict, kept)
        for position in unanswered:
            yield asked[position][0].key, Verdict(Status.ERROR, reason="the judge gave no verdict")

    def estimate(self, needs: Iterable[Need]) -> Estimate:
        pairs = [(check, self._narrow(check)[0]) for check in _sort(needs)[0]]
        asked = [narrowed for check, narrowed in pairs if not self._without_judge(check, narrowed)]
        return self._judge.estimate(asked) if asked else Estimate()

    def notices(self) -> list[str]:
        return [
            f"This judge does not read {items}, so {count:,} checks were decided without theirs."
            for items, count in self._unread.items()
        ]

    def _measure(
        self, kind: type[Measurement], batch: dict[str, Measurement]
    ) -> Iterator[tuple[str, Any]]:
        keys = list(batch)
        unanswered, problem = set(keys), "it gave no value"
        try:
            if kind.stored:
                values = self._cache.through(batch, kind.measure)
            else:
                values = ((keys[at], value) for at, value in kind.measure(list(batch.values())))
            for key, value in values:
                unanswered.remove(key)
                yield key, value
        except (RunStopped, InputError):
            raise
        except Exception as error:
            problem = describe(error)
        yield from ((key, Failure(problem)) for key in unanswered)

    def _narrow(self, check: Check) -> tuple[Check, list[int]]:
        """The check with only the evidence that the judge reads, and where that evidence was."""
        readable = self._judge.modalities
        everything = list(range(len(check.evidence)))
        if check.kind not in WITH_EVIDENCE:
            return check, everything
        if all(piece.modalities and piece.modalities <= readable for piece in check.evidence):
            return check, everything
        kept = [at for at in everything if check.evidence[at].modalities & readable]
        present = {modality for piece in check.evidence for modality in piece.modalities}
        if Modality.ANNOTATIONS in readable:
            present.discard(Modality.IMAGE)  # the labels stand for it
        self._unread.update(_UNREAD[modality] for modality in (present - readable) & _UNREAD.keys())
        evidence = tuple(_only(check.evidence[at], readable) for at in kept)
        return replace(check, evidence=evidence), kept

    def _without_judge(self, check: Check, narrowed: Check) -> Verdict | None:
        if check.kind not in self._judge.kinds:
            return Verdict(Status.UNCHECKED, reason=f"this judge does not check {check.kind}")
        if check.kind not in (Kind.SUPPORT, Kind.CONTEXT) or narrowed.evidence:
            return None
        has_content = any(piece.modalities for piece in check.evidence)
        reason = Reason.UNREADABLE_EVIDENCE if has_content else Reason.NO_EVIDENCE
        return Verdict(Status.UNCHECKED, reason=str(reason))


def _sort(
    needs: Iterable[Need],
) -> tuple[list[Check], dict[type[Measurement], dict[str, Measurement]]]:
    """Drops repeats, and puts checks on the same evidence side by side."""
    by_evidence: dict[tuple[str, ...], dict[str, Check]] = defaultdict(dict)
    measurements: dict[type[Measurement], dict[str, Measurement]] = defaultdict(dict)
    for need in needs:
        if isinstance(need, Check):
            by_evidence[tuple(piece.key for piece in need.evidence)].setdefault(need.key, need)
        else:
            measurements[type(need)].setdefault(need.key, need)
    return [check for group in by_evidence.values() for check in group.values()], measurements


def _only(piece: Piece, readable: frozenset[Modality]) -> Piece:
    if piece.modalities <= readable:
        return piece
    return replace(
        piece,
        text=piece.text if Modality.TEXT in readable else None,
        picture=piece.picture if Modality.IMAGE in readable else None,
    )


def _widen(verdict: Verdict, kept: list[int]) -> Verdict:
    grounds = tuple(replace(ground, piece=kept[ground.piece]) for ground in verdict.grounds)
    return replace(verdict, grounds=grounds)
