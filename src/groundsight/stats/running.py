"""A clustered mean that is summed as records pass, in bounded memory."""

import math

from groundsight.stats.intervals import Interval, mean_interval

_MOST_CLUSTERS = 512


class RunningMean:
    """Equal to `clustered_mean` up to 512 clusters.

    Past that, clusters are pooled by their hash. Pools of independent clusters are independent,
    so the interval stays valid.
    """

    def __init__(self) -> None:
        self.count = 0
        self._sums: dict[int, list[float]] = {}
        self._pooled = False
        self._least, self._most = math.inf, -math.inf

    def add(self, value: float, cluster: int) -> None:
        self.count += 1
        if not self._least <= value <= self._most:
            self._least, self._most = min(self._least, value), max(self._most, value)
        self._put(cluster, value, 1)
        if len(self._sums) > _MOST_CLUSTERS:
            self._pooled, apart, self._sums = True, self._sums, {}
            for key, (total, size) in apart.items():
                self._put(key, total, size)

    def interval(self) -> Interval:
        if not self.count:
            return Interval(None)
        mean = math.fsum(total for total, _ in self._sums.values()) / self.count
        squares = sum((total - size * mean) ** 2 for total, size in self._sums.values())
        clusters = len(self._sums)
        error = math.sqrt(squares * clusters / max(clusters - 1, 1)) / self.count
        return mean_interval(mean, error, clusters, self._least, self._most)

    def _put(self, cluster: int, total: float, size: float) -> None:
        key = cluster % _MOST_CLUSTERS if self._pooled else cluster
        if sums := self._sums.get(key):
            sums[0] += total
            sums[1] += size
        else:
            self._sums[key] = [total, size]
