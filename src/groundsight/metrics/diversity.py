"""Is the top of the ranking padded with near-duplicates, and what does that do to its scores?"""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking, Condition, MetricType, metric
from groundsight.metrics.case import Case
from groundsight.metrics.duplicates.finding import Duplicates, find_duplicates
from groundsight.metrics.duplicates.sharing import Shared
from groundsight.metrics.ranking import Ranking
from groundsight.metrics.retrieval import ranking_of, score_ranking

_HAS_CONTENT = Condition(
    lambda case: (
        not case.record.bare_ids() and any(it.text or it.image for it in case.record.evidence)
    ),
    "no evidence has a passage or a picture",
)
# Not `sees_pictures`, which would decode every file on every run: these read only what the cache
# lacks, and a missing file then costs a record these metrics alone.
_TRAITS: dict[str, Any] = {"metric_type": MetricType.RETRIEVAL, "when": (_HAS_CONTENT,)}
_searches: WeakKeyDictionary[Case, dict[int, Shared[Duplicates]]] = WeakKeyDictionary()


def _duplicates(case: Case, k: int) -> Asking[Duplicates]:
    """One search serves all of a record's metrics that have the same k."""
    searches = _searches.setdefault(case, {})
    if k not in searches:
        top = case.record.evidence[:k]
        searches[k] = Shared(find_duplicates(top, case.settings.diversity_threshold))
    return searches[k].follow()


@metric(fields=("evidence",), cutoff="optional", source="mmrag-eval", **_TRAITS)
def diversity(case: Case, k: int | None = None) -> Asking[Score]:
    """1 minus the share of the pairs in the top k that are near-duplicates, among pictures and
    passages alike. Its details list the groups of duplicates."""
    if not case.record.evidence:
        return Score.unscored(Reason.NO_EVIDENCE)
    found = yield from _duplicates(case, k or case.settings.k)
    groups = [[case.record.evidence[at].id for at in group] for group in found.groups]
    return Score(found.diversity, details={"duplicate_groups": groups} if groups else None)


@metric(fields=("evidence",), cutoff="optional", **_TRAITS)
def distinct_share(case: Case, k: int | None = None) -> Asking[Score]:
    """The share of the top k that is left when each group of near-duplicates counts once."""
    if not case.record.evidence:
        return Score.unscored(Reason.NO_EVIDENCE)
    return Score((yield from _duplicates(case, k or case.settings.k)).distinct_share)


@metric(fields=("relevant", "evidence"), cutoff="required", **_TRAITS)
def distinct_ndcg(case: Case, k: int) -> Asking[Score]:
    """`ndcg` when only the first relevant item of each group of near-duplicates gains. The gap
    between the two is what padding added."""
    return _credited_once(case, k, lambda ranking: ranking.ndcg(k))


@metric(fields=("relevant", "evidence"), cutoff="required", **_TRAITS)
def distinct_recall(case: Case, k: int) -> Asking[Score]:
    """`recall` when only the first relevant item of each group of near-duplicates counts. The gap
    between the two is what padding added."""
    return _credited_once(case, k, lambda ranking: ranking.recall(k))


def _credited_once(case: Case, k: int, measure: Callable[[Ranking], float]) -> Asking[Score]:
    ranking = ranking_of(case)
    plain = score_ranking(ranking, measure)
    if plain.value is None:
        return plain
    found = yield from _duplicates(case, k)
    value = measure(ranking.crediting_once(found.groups)) if found.groups else plain.value
    inflation = plain.value - value
    return Score(value, details={"inflation": inflation} if inflation else None)
