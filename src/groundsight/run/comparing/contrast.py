"""One run beside the baseline: the scores of their pairs, and the scores that were lost."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from groundsight.run.comparing.drops import Coverage
from groundsight.run.comparing.pairing import Pairs, Table, pair
from groundsight.run.storage.folder import Line, mean_of, span_of
from groundsight.stats.intervals import Indices
from groundsight.stats.paired import NOISE, Differences, judge_together


class Contrast:
    def __init__(self, before: Table, after: Table, metrics: Sequence[str] | None = None) -> None:
        self.before, self.after = before, after
        self.pairs: Pairs = pair(before, after)
        self.named = metrics
        self.shared = [name for name in metrics or before.scores if name in after.scores]

    def values(self, metric: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each pair's scores, NaN where there is none."""
        return (
            self.before.scores[metric][self.pairs.first],
            self.after.scores[metric][self.pairs.second],
        )

    def gains(self, metric: str) -> NDArray[np.float64]:
        """By how much each pair got better, NaN where it lacks a score."""
        before, after = self.values(metric)
        is_inverse = metric in self.after.run.summary.get("lower_is_better", ())
        return before - after if is_inverse else after - before

    def moves(self, metric: str) -> dict[str, NDArray[np.bool_]]:
        gains = self.gains(metric)
        return {"worse": gains < -NOISE, "better": gains > NOISE, "same": np.abs(gains) <= NOISE}

    @cached_property
    def differences(self) -> dict[str, Differences]:
        found = {}
        for name in self.shared:
            change = np.subtract(*self.values(name)[::-1])
            if (scored := ~np.isnan(change)).any():
                span = span_of(name, self.after.run.summary)
                found[name] = Differences.of(change[scored], self._clusters[scored], span)
        return found

    def coverage(self) -> dict[str, Coverage]:
        """For each metric on which the run is held to the baseline."""
        losses = {name: self._losses(name) for name in self._held()}
        outcomes = judge_together(list(losses.values()))
        return {
            name: Coverage(self._due(name), self._kept(name), lost.mean, outcome.significant)
            for (name, lost), outcome in zip(losses.items(), outcomes, strict=True)
        }

    def _held(self) -> list[str]:
        """One that the run left out, as when no answer cites any more, has lost all its scores.

        One of the whole data set has a mean and no pairs, and is held only by name.
        """
        if self.named:
            return list(self.named)
        before, after = self.before.run.summary, self.after.run.summary
        return [
            name
            for name in before["metrics"]
            if (name in after["metrics"] or name in after["left_out"])
            and mean_of(name, before) is not None
            and (self._due(name) or mean_of(name, after) is None)
        ]

    def _due(self, metric: str) -> int:
        """A sample answers for its own records, and a whole run for all of the baseline's."""
        scored, paired = ~np.isnan(self.before.scores[metric]), self.pairs.first
        if self.after.run.summary["sample"] and len(paired):
            return round(float(scored[paired].mean()) * len(self.after))
        return int(scored.sum())

    def _kept(self, metric: str) -> int:
        if metric not in self.differences:
            return 0
        return int(np.count_nonzero(~np.isnan(np.subtract(*self.values(metric)))))

    def _losses(self, metric: str) -> Differences:
        if metric not in self.differences:
            return Differences(0, 0, 0, 0)
        before, after = map(np.isnan, self.values(metric))
        return Differences.of(after.astype(float) - before, self._clusters)

    @property
    def of_records(self) -> list[str]:
        """A case's share of an audit's score means something only in the mean."""
        return [name for name, found in self.differences.items() if found.span == 1]

    def by_change(self) -> Indices:
        """The pairs, from the one that changed most in any metric."""
        return np.argsort(-self.change_sizes, kind="stable")

    @cached_property
    def change_sizes(self) -> NDArray[np.float64]:
        sizes = np.zeros(len(self.pairs.first))
        for name in self.of_records:
            sizes = np.fmax(sizes, np.abs(np.subtract(*self.values(name))))
        return sizes

    def lines(self, chosen: Indices) -> list[tuple[Line, Line]]:
        before = self.before.lines(self.pairs.first[chosen])
        return list(zip(before, self.after.lines(self.pairs.second[chosen]), strict=True))

    @cached_property
    def _clusters(self) -> NDArray[np.int64]:
        """Of the two runs' clusterings, the one that claims less independence."""
        both = self.before.clusters[self.pairs.first], self.after.clusters[self.pairs.second]
        coarser: NDArray[np.int64] = min(both, key=lambda clusters: len(np.unique(clusters)))
        return coarser
