"""How well a judge agrees with people. True means supported; each figure is None if undefined."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from groundsight.stats.intervals import Indices

_BINS = 10
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Ratings:
    labels: Flags
    verdicts: Flags
    probabilities: NDArray[np.float64]

    def __getitem__(self, rows: Indices) -> "Ratings":
        return Ratings(self.labels[rows], self.verdicts[rows], self.probabilities[rows])


def auc(ratings: Ratings) -> float | None:
    """The chance that a supported item outranks an unsupported one; ties count half."""
    true = ratings.probabilities[ratings.labels]
    false = np.sort(ratings.probabilities[~ratings.labels])
    if not len(true) or not len(false):
        return None
    beaten = np.searchsorted(false, true, "left") + np.searchsorted(false, true, "right")
    return float(beaten.sum() / (2 * len(true) * len(false)))


def unsupported_recall(ratings: Ratings) -> float | None:
    return _share(~ratings.verdicts[~ratings.labels])


def unsupported_precision(ratings: Ratings) -> float | None:
    return _share(~ratings.labels[~ratings.verdicts])


def balanced_accuracy(ratings: Ratings) -> float | None:
    passed, caught = _share(ratings.verdicts[ratings.labels]), unsupported_recall(ratings)
    return None if passed is None or caught is None else (passed + caught) / 2


def kappa(ratings: Ratings) -> float | None:
    """Cohen's."""
    people, judge = float(ratings.labels.mean()), float(ratings.verdicts.mean())
    by_chance = people * judge + (1 - people) * (1 - judge)
    agreed = float((ratings.labels == ratings.verdicts).mean())
    return (agreed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def brier(ratings: Ratings) -> float:
    return float(((ratings.probabilities - ratings.labels) ** 2).mean())


def calibration_error(ratings: Ratings) -> float:
    """The gap between probability and the share supported, averaged over ten equal bins."""
    gaps = np.bincount(_bins(ratings), weights=ratings.probabilities - ratings.labels)
    return float(np.abs(gaps).sum() / len(ratings.labels))


def reliability(ratings: Ratings) -> list[dict[str, float]]:
    """For each bin in use: its bounds and rows, the mean probability, and the share supported."""
    bins = _bins(ratings)
    return [
        {
            "from": int(index) / _BINS,
            "to": (int(index) + 1) / _BINS,
            "rows": int((bins == index).sum()),
            "probability": float(ratings.probabilities[bins == index].mean()),
            "supported": float(ratings.labels[bins == index].mean()),
        }
        for index in np.unique(bins)
    ]


FIGURES: dict[str, Callable[[Ratings], float | None]] = {
    figure.__name__: figure
    for figure in (
        auc,
        balanced_accuracy,
        unsupported_precision,
        unsupported_recall,
        kappa,
        calibration_error,
        brier,
    )
}


def _share(flags: Flags) -> float | None:
    return float(flags.mean()) if len(flags) else None


def _bins(ratings: Ratings) -> Indices:
    return np.minimum(ratings.probabilities * _BINS, _BINS - 1).astype(np.intp)
