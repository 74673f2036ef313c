"""Runs groundsight's metrics on one record at a time, with the cache and without a run folder."""

import os
from collections.abc import Generator
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from typing import Any

from groundsight.cache import Cache
from groundsight.core.errors import Failure, InputError, RecordError
from groundsight.core.score import Score
from groundsight.metrics.base import Asking
from groundsight.report.mmrag_eval import PHASH_THRESHOLD
from groundsight.settings.base import Settings
from groundsight.settings.loading import load_settings
from groundsight.settings.scoring import ScoringSettings


class _NotGiven(int):
    """mmrag-eval's default, told apart from the same number given on purpose."""


DEFAULT_THRESHOLD: int = _NotGiven(PHASH_THRESHOLD)


def scoring(k: int, threshold: int | None = None) -> ScoringSettings:
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k must be a whole number from 1, not {k!r}")
    if threshold is None or isinstance(threshold, _NotGiven):
        return ScoringSettings(k=k)
    if not isinstance(threshold, Integral) or threshold < 0:
        raise InputError(f"the threshold must be a whole number from 0, not {threshold!r}")
    return ScoringSettings(k=k, diversity_threshold=threshold)


def shared_cache() -> Cache:
    """Kept open, since callers score sample after sample."""
    return _cache(load_settings(Settings, {}).cache_folder, os.getpid())


@lru_cache(maxsize=1)
def _cache(folder: Path | None, _process: int) -> Cache:
    return Cache(folder)


def settle(steps: Asking[Score] | Score, cache: Cache) -> Score:
    """Answers a metric's measurements until it has a score. Raises `RecordError`."""
    if not isinstance(steps, Generator):
        return steps
    replies: Any = None
    while True:
        try:
            needs: Any = steps.send(replies)
        except StopIteration as end:
            score: Score = end.value
            return score
        wanted = {need.key: need for need in needs}
        values = dict(cache.through(wanted, needs[0].measure)) if needs else {}
        replies = [values[need.key] for need in needs]
        for reply in replies:
            if isinstance(reply, Failure):
                raise RecordError(reply.message)
