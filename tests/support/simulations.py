"""Seeded worlds in which the truth is known, for the tests and benchmarks of the statistics."""

import numpy as np

from groundsight.stats.corrected import corrected_mean
from groundsight.stats.intervals import clustered_mean, mean_interval
from groundsight.stats.paired import Differences, judge_together


def world(random, rate, clusters, size):
    """0/1 scores whose rate differs from one cluster to the next, with a correlation of 0.25."""
    rates = random.beta(3 * rate, 3 * (1 - rate), clusters)
    members = np.repeat(np.arange(clusters), size)
    return (random.random(len(members)) < rates[members]).astype(float), members


def flipped(random, scores, share):
    return np.where(random.random(len(scores)) < share, 1 - scores, scores)


def mean_coverage(rate, clusters, size, trials):
    """Draws the cluster means of `world` for all trials at once."""
    random = np.random.default_rng(1)
    means = random.binomial(size, random.beta(3 * rate, 3 * (1 - rate), (trials, clusters))) / size
    summaries = np.stack([means.mean(1), means.std(1, ddof=1) / np.sqrt(clusters)], 1)
    distinct, counts = np.unique(summaries.round(12), axis=0, return_counts=True)
    intervals = (mean_interval(*row, clusters, 0, 1) for row in distinct.tolist())
    return np.average([it.low <= rate <= it.high for it in intervals], weights=counts)


def corrected_coverage(error, clusters, size, trials, rate=0.7, labels=100):
    """Also the raw interval's coverage, and the width beside that of the labels alone."""
    random, rows = np.random.default_rng(2), []
    for _ in range(trials):
        truth, members = world(random, rate, clusters, size)
        judged = flipped(random, truth, error)
        drawn = random.permutation(len(truth)) < labels
        found = corrected_mean(judged, np.where(drawn, truth, np.nan), members).interval
        raw, alone = clustered_mean(judged, members), clustered_mean(truth[drawn], members[drawn])
        narrowing = (found.high - found.low) / (alone.high - alone.low)
        rows.append((found.low <= rate <= found.high, raw.low <= rate <= raw.high, narrowing))
    return np.mean(rows, axis=0)


def false_alarms(metrics, clusters, size, trials):
    """Two runs on the same answers, by a judge that errs in streaks: by the cluster."""
    random, alarms = np.random.default_rng(3), []

    def noisy(truth, members):
        return flipped(random, truth, random.beta(0.3, 2.7, clusters)[members])

    for _ in range(trials):
        truth, members = world(random, 0.7, clusters, size)
        changes = (noisy(truth, members) - noisy(truth, members) for _ in range(metrics))
        outcomes = judge_together([Differences.of(change, members) for change in changes])
        alarms.append(any(outcome.significant for outcome in outcomes))
    return np.mean(alarms)


def power(trials, pairs=100):
    random, members = np.random.default_rng(4), np.arange(pairs)
    noises = random.normal(0, 0.2, (trials, pairs))
    size = np.mean([judge_together([Differences.of(it, members)])[0].detectable for it in noises])
    found = (judge_together([Differences.of(it + size, members)])[0] for it in noises)
    return np.mean([outcome.significant for outcome in found])
