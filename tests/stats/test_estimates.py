import numpy as np
import pytest

from groundsight.stats.corrected import corrected_mean
from groundsight.stats.intervals import Z_95, cluster_bootstrap, clustered_mean
from groundsight.stats.paired import Differences, judge_together
from groundsight.stats.running import RunningMean
from tests.support import simulations


@pytest.mark.parametrize(("rate", "clusters", "size"), [(0.5, 50, 1), (0.7, 50, 5), (0.9, 200, 5)])
def test_intervals_cover_the_truth_19_times_in_20(rate, clusters, size):
    assert 0.93 <= simulations.mean_coverage(rate, clusters, size, 8000) <= 0.97


@pytest.mark.parametrize("size", [1, 5])
@pytest.mark.parametrize("clusters", [10, 25, 50, 200])
def test_intervals_cover_with_few_clusters_and_rare_failures(clusters, size):
    for rate in (0.5, 0.8, 0.9, 0.98):
        assert simulations.mean_coverage(rate, clusters, size, 4000) >= 0.93, rate


@pytest.mark.parametrize("score", [0, 0.1, 0.5, 1])
def test_a_few_like_scores_give_a_wide_interval(score):
    scores = np.full(4, score)
    resampled = cluster_bootstrap(lambda rows: scores[rows].mean(), range(4), 50)
    for found in (clustered_mean(scores, range(4)), resampled):
        assert 0 <= found.low <= score <= found.high <= 1
        assert found.high - found.low == pytest.approx(0.49, abs=0.001)


@pytest.mark.parametrize(("error", "clusters", "size"), [(0.1, 600, 1), (0.25, 50, 10)])
def test_corrected_intervals_cover_where_the_judges_do_not(error, clusters, size):
    covered, raw, width = simulations.corrected_coverage(error, clusters, size, 1500)
    assert 0.93 <= covered <= 0.97
    assert raw < 0.6
    assert width < 1


@pytest.mark.parametrize(("metrics", "clusters", "size"), [(1, 50, 5), (4, 200, 1)])
def test_about_one_comparison_in_20_is_a_false_alarm(metrics, clusters, size):
    assert 0.03 <= simulations.false_alarms(metrics, clusters, size, 1200) <= 0.065


def test_the_detectable_difference_is_found_four_times_in_five():
    assert simulations.power(1000) == pytest.approx(0.8, abs=0.04)


def test_the_correction_gives_what_ppi_python_gives():
    rows = np.arange(400)
    truth = (rows * 7 % 10 < 7) * 1.0
    judged = np.where(rows % 9 < 2, 1 - truth, truth)
    found = corrected_mean(judged, np.where(rows < 100, truth, np.nan), rows)
    ends = found.interval.value + np.array([-1, 1]) * Z_95 * found.error
    # From ppi_mean_ci of ppi-python 0.2.3.
    assert ends == pytest.approx([0.6192492716184909, 0.7807507283815095], abs=1e-12)


@pytest.mark.parametrize("judged", [np.ones(500), np.arange(500) % 2])
def test_labels_that_show_no_spread_do_not_claim_certainty(judged):
    rows = np.arange(500)
    found = corrected_mean(judged, np.where(rows < 50, 1.0, np.nan), rows)
    assert (found.weight, found.interval.value) == (0, 1)
    assert 0.9 < found.interval.low < 0.96


def test_with_every_record_labelled_the_judge_has_no_say():
    truth = [1, 0, 1, 1, 0.5]
    assert corrected_mean([0, 0, 1, 0, 1], truth, range(5)).interval == clustered_mean(
        truth, range(5)
    )


@pytest.mark.parametrize(("clusters", "tolerance"), [(300, 1e-12), (3000, 1.5e-3)])
def test_a_running_mean_agrees_with_the_mean_of_all(clusters, tolerance):
    scores, members = simulations.world(np.random.default_rng(0), 0.7, clusters, 3)
    running = RunningMean()
    for score, member in zip(scores.tolist(), members.tolist(), strict=True):
        running.add(score, member)
    found, exact = running.interval(), clustered_mean(scores, members)
    assert found.value == pytest.approx(exact.value)
    assert (found.low, found.high) == pytest.approx((exact.low, exact.high), abs=tolerance)


def test_holms_correction_counts_only_metrics_that_changed():
    random = np.random.default_rng(0)
    changes = [random.normal(shift, 1, 200) for shift in (0.3, 0.15, 0)] + [np.zeros(200)]
    outcomes = judge_together([Differences.of(change, range(200)) for change in changes])
    ordered = sorted(outcomes[:3], key=lambda outcome: outcome.p_value)
    factors = [outcome.adjusted_p_value / outcome.p_value for outcome in ordered]
    assert factors == pytest.approx([3, 2, 1])
    assert outcomes[3].low < 0 < outcomes[3].high


@pytest.mark.parametrize(("count", "significant"), [(2, False), (5, False), (6, True)])
def test_a_few_records_that_all_fall_alike_prove_nothing(count, significant):
    (outcome,) = judge_together([Differences.of([-1.0] * count, range(count))])
    assert outcome.significant is significant
    assert (outcome.detectable is not None) is significant
    assert (outcome.high < 0) is significant
