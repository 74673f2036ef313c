"""All of mmrag-eval's scores over a data set."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from groundsight.cache import Cache
from groundsight.compat.mmrag_eval._running import DEFAULT_THRESHOLD, scoring, settle, shared_cache
from groundsight.compat.mmrag_eval.dataset.loader import MMRagSample
from groundsight.compat.mmrag_eval.metrics import grounding_fidelity
from groundsight.compat.mmrag_eval.metrics.grounding_fidelity import CLIP_MODEL, GroundingFunction
from groundsight.core.errors import InputError, RecordError, RunStopped, describe
from groundsight.core.record import Record
from groundsight.core.score import Reason, Score
from groundsight.core.strict_json import Json
from groundsight.metrics.case import Case
from groundsight.metrics.diversity import distinct_share, diversity
from groundsight.metrics.duplicates.measurements import Content
from groundsight.metrics.fidelity import NO_REFERENCE, relative
from groundsight.metrics.retrieval import ndcg, recall
from groundsight.readers.mmrag_eval import mmrag_records
from groundsight.report.mmrag_eval import mmrag_result
from groundsight.settings.scoring import ScoringSettings

Scorer = Callable[[Any, str], Json]


def evaluate(
    samples: Iterable[MMRagSample | Mapping[str, Any]],
    retrieved_images: Sequence[Sequence[str]] | Mapping[Any, Sequence[str]],
    generated_answers: Sequence[str] | Mapping[Any, str],
    k: int = 5,
    diversity_threshold: int = DEFAULT_THRESHOLD,
    grounding_fn: GroundingFunction | None = None,
    clip_model: str = CLIP_MODEL,
) -> Json:
    """Returns `aggregated` means and `per_sample` scores.

    A score that is undefined or failed is None, stays out of the mean, and is explained under the
    sample's `unscored` and `errors`. Giving `diversity_threshold` asks for mmrag-eval's pHash rule.
    """
    settings, cache = scoring(k, diversity_threshold), shared_cache()
    rows = [dict(sample) if isinstance(sample, Mapping) else vars(sample) for sample in samples]
    names = "retrieved_images", "generated_answers"
    records = mmrag_records(rows, retrieved_images, generated_answers, names)
    scorer = partial(grounding_fidelity.score, grounding_fn=grounding_fn, model_name=clip_model)
    results = ((_result(fields, settings, scorer, cache), fields) for fields in records)
    return mmrag_result(results, "custom" if grounding_fn else "clip", k, diversity_threshold)


def _result(fields: Json, settings: ScoringSettings, scorer: Scorer, cache: Cache) -> Json:
    """As a line of a run's `results.jsonl`."""
    errors: list[str] = []
    case: Case | None = None
    try:
        case = Case(Record.parse(fields), settings)
    except RecordError as error:
        errors.append(str(error))

    def attempt(metric: Callable[[Case], Any]) -> Score:
        try:
            return settle(metric(case), cache) if case else Score.unscored(Reason.RECORD_ERROR)
        except (InputError, RunStopped):
            raise
        except Exception as error:
            errors.append(describe(error))
            return Score.unscored(Reason.METRIC_ERROR)

    best = partial(_best, scorer, [item["image"] for item in fields["evidence"]])
    answer = attempt(lambda it: best(it, [it.record.answer or ""], Reason.EMPTY_ANSWER))
    reference = attempt(lambda it: best(it, it.record.references, NO_REFERENCE))
    scores = {
        "grounding_fidelity": answer,
        "reference_fidelity": reference,
        "relative_fidelity": relative(answer, reference),
        **{it.name: attempt(it) for it in (ndcg.at(settings.k), recall.at(settings.k))},
        **{it.name: attempt(it) for it in (diversity, distinct_share)},
    }
    return {
        "scores": {name: score.value for name, score in scores.items()},
        "unscored": {name: score.reason for name, score in scores.items()},
        "details": {name: score.details for name, score in scores.items() if score.details},
        "errors": list(dict.fromkeys(errors)),
    }


def _best(scorer: Scorer, paths: list[Any], case: Case, texts: list[str], if_blank: str) -> Score:
    """The user's function gets each path as it was written, as it does from mmrag-eval."""
    if not paths:
        return Score.unscored(Reason.NO_EVIDENCE)
    if not (texts := [text for text in texts if text.strip()]):
        return Score.unscored(if_blank)
    for _, picture in case.record.pictures():
        Content.of(picture)  # a missing file is an error even if the function never opens it
    return Score(max(scorer(path, text)["grounding_fidelity"] for path in paths for text in texts))
