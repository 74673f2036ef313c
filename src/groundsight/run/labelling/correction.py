"""The summary's `corrected`: estimates that people's labels have freed of the judge's errors."""

import math
from array import array
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from groundsight.core.errors import RecordError
from groundsight.core.labels import read_label
from groundsight.core.results import Summary
from groundsight.core.strict_json import Json
from groundsight.run.labelling.draw import METRIC, Draw, Sample
from groundsight.run.labelling.labels import Labels
from groundsight.run.storage.folder import Run
from groundsight.stats.corrected import corrected_mean
from groundsight.stats.intervals import clustered_mean

FEWEST_LABELS = 10
WHOLE_ANSWERS = "fully_supported"


def corrections(run: Run, *, record_labels: bool = False, draw: Draw | None = None) -> Summary:
    """The summary, corrected by the viewer's labels and, if asked, by the records' own."""
    labels, notices = Labels(run.path), []
    found = dict(run.summary.get("corrected", {}))
    found.pop(METRIC, None)
    if labels.drawn:
        draw = draw or Draw(run)
        found |= _from_sample(draw, draw.sample(labels))
    if record_labels:
        found |= _from_records(run)
        if WHOLE_ANSWERS not in found:
            notices.append(
                f"--random-labels needs a `label` on at least {FEWEST_LABELS} records that have a "
                f"{METRIC} score, so nothing was corrected."
            )
    if labels.unreadable:
        notices.append(f"Lines of labels.jsonl that could not be read: {labels.unreadable:,}.")
    return run.summary | {
        "corrected": found,
        "notices": list(dict.fromkeys(run.summary["notices"] + notices)),
    }


def _from_sample(draw: Draw, sample: Sample) -> Json:
    truth = np.full(len(draw), math.nan)
    truth[list(sample.credits)] = list(sample.credits.values())
    # A record with nothing to check has no true score, so it is none that still wants a label.
    scores, truth, clusters = (
        np.delete(it, sample.blank) for it in (draw.scores, truth, draw.clusters)
    )
    if not (estimate := _estimate(scores, truth, clusters)):
        return {}
    skipped, raw = sample.length - len(sample.credits), float(draw.scores.mean())
    return {METRIC: estimate | {"raw": raw, "labels": "draw", "skipped": skipped}}


def _from_records(run: Run) -> Json:
    """A `label` says whether the whole answer is supported, so that share is what it corrects."""
    scores, truth, clusters = array("d"), array("d"), array("q")
    for line in run.lines():
        if (score := line.result["scores"].get(METRIC)) is not None:
            label = None
            with suppress(RecordError):
                label = read_label(line.record.get("label"))
            scores.append(score == 1)
            truth.append(math.nan if label is None else label)
            clusters.append(int(line.result["cluster"], 16))
    estimate = _estimate(scores, truth, clusters)
    return {WHOLE_ANSWERS: estimate | {"labels": "records", "skipped": 0}} if estimate else {}


def _estimate(scores: ArrayLike, labels: ArrayLike, clusters: ArrayLike) -> Json | None:
    truth = np.asarray(labels)
    known = ~np.isnan(truth)
    if known.sum() < max(min(FEWEST_LABELS, len(truth)), 1):
        return None
    corrected = corrected_mean(scores, truth, clusters)
    alone = clustered_mean(truth[known], np.asarray(clusters)[known])
    return {
        "metric": METRIC,
        "mean": corrected.interval.value,
        "low": corrected.interval.low,
        "high": corrected.interval.high,
        "raw": float(np.asarray(scores).mean()),
        "labelled": int(known.sum()),
        "unlabelled": int((~known).sum()),
        "clusters": corrected.interval.clusters,
        "weight": corrected.weight,
        "labels_alone": {"mean": alone.value, "low": alone.low, "high": alone.high},
    }
