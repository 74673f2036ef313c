"""Two judges in turn: a free one settles what it is sure of, and a paid one gets the rest."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from groundsight.core.check import Assessment, Check, Decision, Judged, Verdict
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure
from groundsight.core.estimate import Estimate
from groundsight.judges.base import Judge

_UPPER_BOUND = "an upper bound: the first judge of the cascade will settle some of these checks"


class Cascade(Judge):
    """It reports no accuracy, since neither judge's figures describe the two together."""

    def __init__(self, first: Judge, second: Judge) -> None:
        self._first = first
        self._second = second
        self.kinds = first.kinds | second.kinds
        self.modalities = second.modalities
        self._settled = 0
        self._passed_on = 0
        self._without_first = Estimate()
        self._with_first = Estimate()

    def signature(self) -> dict[str, Any]:
        return {
            "name": f"{self._names[0]}, then {self._names[1]}",
            "first": self._first.signature(),
            "second": self._second.signature(),
        }

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        left = dict(enumerate(checks))
        for position, verdict in self._settle(checks):
            del left[position]
            self._settled += 1
            yield position, replace(verdict, judge=self._names[0])
        positions, rest = list(left), list(left.values())
        new = [check for check in checks if not check.second_opinion]
        self._settled -= len(checks) - len(new)
        self._passed_on += len(rest)
        self._without_first += self._second.estimate(self._for_second(new))
        self._with_first += self._second.estimate(rest)
        for index, verdict in self._second.decide(rest):
            yield positions[index], replace(verdict, judge=self._names[1])

    def estimate(self, checks: Sequence[Check]) -> Estimate:
        unread = self._first.estimate([check for check in checks if _can_judge(self._first, check)])
        if unread.checks:
            most = self._second.estimate(self._for_second(checks))
            return most + Estimate(caveats=(_UPPER_BOUND,))
        settled = dict(self._settle(checks))  # all cached, so this costs nothing
        return self._second.estimate([each for at, each in enumerate(checks) if at not in settled])

    def assess(self, judged: Judged) -> Assessment:
        """Each judge assesses the claims that it decided, and the worse decision stands."""
        shares = (
            (judge, [it for it in judged if it[1].judge == name])
            for judge, name in zip(self.parts(), self._names, strict=True)
        )
        found = [judge.assess(share) for judge, share in shares if share]
        chances = [it.probability for it in found if it.probability is not None]
        return Assessment(
            max((it.decision for it in found), key=list(Decision).index),
            math.prod(chances) if len(chances) == len(found) else None,
        )

    def doubts(self, judged: Judged) -> list[int]:
        """While the first judge's claims together need review, its weakest one goes on."""
        own = [at for at, (_, verdict) in enumerate(judged) if verdict.judge == self._names[0]]
        own.sort(key=lambda at: judged[at][1].probability or 0.0)
        others = [it for it in judged if it[1].judge != self._names[0] and it[1].credit is not None]
        if others and self._second.assess(others).decision is Decision.FAIL:
            return []
        for sent in range(len(own)):
            kept = [judged[at] for at in sorted(own[sent:])]
            if self._first.assess(kept).decision is not Decision.REVIEW:
                return own[:sent]
        return own

    def split_claims(
        self, answers: Sequence[tuple[str, Sequence[Claim]]]
    ) -> list[list[Claim] | Failure]:
        return self._second.split_claims(answers)

    def estimate_split(self, answers: Sequence[tuple[str, Sequence[Claim]]]) -> Estimate:
        return self._second.estimate_split(answers)

    def usage(self) -> dict[str, Any]:
        """The second judge's spending, and an estimate of what it would have spent besides."""
        alone, helped = self._without_first, self._with_first
        cost = None if alone.cost is None or helped.cost is None else alone.cost - helped.cost
        return self._second.usage() | {
            "settled": self._settled,
            "passed_on": self._passed_on,
            "saved_calls": max(0, alone.calls - helped.calls),
            "saved_cost": None if cost is None else round(max(0.0, cost), 8),
        }

    def notices(self) -> list[str]:
        notices = self._first.notices() + self._second.notices()
        if total := self._settled + self._passed_on:
            usage = self.usage()
            money = f" and about ${usage['saved_cost']:.4f}" if usage["saved_cost"] else ""
            notices.append(
                f"The {self._names[0]} judge settled {self._settled:,} of {total:,} checks, which "
                f"saved {usage['saved_calls']:,} calls to {self._names[1]}{money}."
            )
        return notices

    def parts(self) -> Sequence[Judge]:
        return self._first, self._second

    def close(self) -> None:
        try:
            self._second.close()
        finally:
            self._first.close()

    @cached_property
    def _names(self) -> tuple[str, str]:
        return str(self._first.signature()["name"]), str(self._second.signature()["name"])

    def _for_second(self, checks: Sequence[Check]) -> list[Check]:
        return [check for check in checks if check.kind in self._second.kinds]

    def _settle(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        """The first judge's verdicts that stand."""
        positions = [
            position
            for position, check in enumerate(checks)
            if (_can_judge(self._first, check) and not check.second_opinion)
            or check.kind not in self._second.kinds
        ]
        for index, verdict in self._first.decide([checks[position] for position in positions]):
            is_sure = verdict.credit is not None and not verdict.close_call
            if is_sure or checks[positions[index]].kind not in self._second.kinds:
                yield positions[index], verdict


def _can_judge(judge: Judge, check: Check) -> bool:
    return check.kind in judge.kinds and all(
        piece.modalities <= judge.modalities for piece in check.evidence
    )
