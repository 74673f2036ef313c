"""The score, its bands and its interval."""

from random import Random
from statistics import fmean

import pytest

from groundsight.audit.scoring import WEIGHTS, bands_between, risk, score_interval, shares_of_score
from groundsight.stats.intervals import clustered_mean


@pytest.mark.parametrize(
    ("score", "band"),
    [(85, "LOW"), (84.96, "LOW"), (84.9, "MODERATE"), (60, "MODERATE"), (59.9, "HIGH")],
)
def test_bands(score, band):
    assert risk(score) == band


def test_an_interval_names_every_band_that_it_touches():
    assert bands_between(86, 99) == ["LOW"]
    assert bands_between(59, 85) == ["LOW", "MODERATE", "HIGH"]


def test_the_cases_shares_average_to_the_formula():
    cases = [("missing_image", 1), ("missing_image", 0), ("wrong_image", 1), ("text_bias", 0)]
    cases += [("corruption", 0.5), ("corruption", None), ("corruption", 1)]
    assert fmean(shares_of_score(cases)) == pytest.approx(
        100 - (0.35 * 50 + 0.15 * 25 + 0.20 * 100)
    )


@pytest.mark.parametrize("rates", [(0.5, 0.7, 0.8, 0.4), (0.99, 0.9, 0.95, 0.85)])
def test_the_interval_covers_the_true_score(rates):
    random, covered = Random(0), []
    truth = 100 * sum(weight * rate for weight, rate in zip(WEIGHTS.values(), rates, strict=True))

    def metric(values):
        found = clustered_mean(values, range(len(values)))
        return {"mean": found.value, "low": found.low, "high": found.high}

    for _ in range(300):
        drawn = {
            name: [float(random.random() < rate) for _ in range(100)]
            for name, rate in zip(WEIGHTS, rates, strict=True)
        }
        shares = shares_of_score([(name, value) for name in drawn for value in drawn[name]])
        metrics = {name: metric(values) for name, values in {**drawn, "score": shares}.items()}
        interval = score_interval(metrics)
        covered.append(interval.low <= truth <= interval.high)
    assert 0.92 <= fmean(covered) <= 0.99
