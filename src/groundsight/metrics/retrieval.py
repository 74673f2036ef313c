"""Were the relevant items retrieved, and how early? No picture is opened for these."""

from collections.abc import Callable
from functools import lru_cache
from statistics import fmean
from typing import Any

from groundsight.core.score import Score
from groundsight.metrics.base import MetricType, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import f1
from groundsight.metrics.ranking import Ranking

NO_LABELS = "no_relevant"
"""An empty `relevant` says nothing. One that grades every id 0 is a judgement, and scores 0."""
_REPEATS = "Some rankings hold duplicate ids. Each id was credited once, at its first rank."

_RANKED: dict[str, Any] = {"metric_type": MetricType.RETRIEVAL, "fields": ("relevant", "evidence")}
_TREC_EVAL = dict(_RANKED, source="trec_eval")
_AUTORAG: dict[str, Any] = dict(
    _RANKED, source="AutoRAG-Research", cutoff="optional", by_default=False
)


@lru_cache(maxsize=1)
def ranking_of(case: Case) -> Ranking:
    """A record's metrics run one after another, and share this."""
    return Ranking.of_record(case.record, case.settings.relevance_level)


def score_ranking(ranking: Ranking, measure: Callable[[Ranking], float]) -> Score:
    if not ranking.grades:
        return Score.unscored(NO_LABELS)
    details = {"duplicate_ids": ranking.repeated, "notice": _REPEATS} if ranking.repeated else None
    return Score(float(measure(ranking)), details=details)


def _score(case: Case, measure: Callable[[Ranking], float]) -> Score:
    return score_ranking(ranking_of(case), measure)


@metric(cutoff="required", **_TREC_EVAL)
def ndcg(case: Case, k: int) -> Score:
    """The grades in the top k, each divided by log2(rank + 1), as a share of that sum for the
    best order of all judged items. An id, or a group of alternatives, gains once."""
    return _score(case, lambda ranking: ranking.ndcg(k))


@metric(cutoff="required", **_TREC_EVAL)
def recall(case: Case, k: int) -> Score:
    """The share of the relevant ids, or groups of alternatives, found in the top k."""
    return _score(case, lambda ranking: ranking.recall(k))


@metric(cutoff="required", **_TREC_EVAL)
def precision(case: Case, k: int) -> Score:
    """The distinct relevant ids in the top k, divided by k even if fewer were retrieved."""
    return _score(case, lambda ranking: len(ranking.relevant_ranks(k)) / k)


@metric(name="map", cutoff="optional", **_TREC_EVAL)
def average_precision(case: Case, k: int | None = None) -> Score:
    """The precision at the rank of each relevant id or group, averaged over all of them; one that
    was not retrieved counts 0."""
    return _score(case, lambda ranking: ranking.average_precision(k))


@metric(name="mrr", cutoff="optional", **_TREC_EVAL)
def reciprocal_rank(case: Case, k: int | None = None) -> Score:
    """1 divided by the rank of the first relevant item, or 0 if there is none."""
    return _score(case, lambda ranking: 1 / min(ranking.relevant_ranks(k), default=float("inf")))


@metric(cutoff="required", **_TREC_EVAL)
def hit_rate(case: Case, k: int) -> Score:
    """1 if the top k holds a relevant item, else 0."""
    return _score(case, lambda ranking: bool(ranking.relevant_ranks(k)))


@metric(**_AUTORAG)
def full_recall(case: Case, k: int | None = None) -> Score:
    """1 if every relevant id, or one of each group of alternatives, was retrieved, else 0."""
    return _score(case, lambda ranking: ranking.recall(k) == 1)


@metric(**_AUTORAG)
def autorag_recall(case: Case, k: int | None = None) -> Score:
    """The share of the groups of alternatives that the whole list meets."""
    return _score(case, lambda ranking: ranking.recall(k))


@metric(**_AUTORAG)
def autorag_precision(case: Case, k: int | None = None) -> Score:
    """The distinct relevant ids retrieved, divided by the length of the list."""
    return _score(case, lambda ranking: _list_precision(ranking, k))


@metric(**_AUTORAG)
def autorag_f1(case: Case, k: int | None = None) -> Score:
    """The harmonic mean of `autorag_precision` and `autorag_recall`."""
    return _score(case, lambda ranking: f1(_list_precision(ranking, k), ranking.recall(k)))


@metric(**_AUTORAG)
def autorag_ndcg(case: Case, k: int | None = None) -> Score:
    """nDCG over the whole list, with the gain 2^grade - 1."""
    return _score(case, lambda ranking: ranking.ndcg(k, lambda grade: 2**grade - 1))


@metric(**_AUTORAG)
def autorag_mrr(case: Case, k: int | None = None) -> Score:
    """The mean over groups of 1 divided by the group's first rank. Unlike `mrr`, it stays below 1
    for a perfect ranking of several groups."""
    return _by_group(case, k, lambda ranks: 1 / ranks[0])


@metric(**_AUTORAG)
def autorag_map(case: Case, k: int | None = None) -> Score:
    """The mean over groups of the precision at the group's hits, counting that group alone. Unlike
    `map`, it stays below 1 for a perfect ranking of several groups."""
    return _by_group(case, k, lambda ranks: fmean(n / rank for n, rank in enumerate(ranks, 1)))


def _by_group(case: Case, k: int | None, value: Callable[[list[int]], float]) -> Score:
    return _score(case, lambda it: it.mean_over_targets(map(value, it.ranks_by_target(k).values())))


def _list_precision(ranking: Ranking, k: int | None) -> float:
    return len(ranking.relevant_ranks(k)) / max(len(ranking.ids[:k]), 1)
