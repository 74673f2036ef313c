"""Stands where a judge would, in a run whose metrics ask for none."""

from collections.abc import Iterator, Sequence
from typing import Any

from groundsight.core.check import Check, Kind, Verdict
from groundsight.core.estimate import Estimate
from groundsight.judges.base import Judge


class NoJudge(Judge):
    kinds: frozenset[Kind] = frozenset()

    def signature(self) -> dict[str, Any]:
        return {"name": "none"}

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        return iter(())

    def estimate(self, checks: Sequence[Check]) -> Estimate:
        return Estimate()
