"""How often the 95% intervals hold the truth, and how often `compare` raises a false alarm.

python benchmarks/interval_coverage.py [--trials 4000]
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from scipy.stats import binom

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from groundsight.stats.intervals import mean_interval
from tests.support import simulations

RATES = (0.5, 0.7, 0.9, 0.95, 0.98)


def lowest_exact_coverage():
    rates, found = np.arange(50, 99) / 100, []
    for count in range(10, 301):
        means = np.arange(count + 1) / count
        errors = np.sqrt(means * (1 - means) / (count - 1))
        intervals = [mean_interval(*it, count, 0, 1) for it in zip(means, errors, strict=True)]
        low, high = np.array([(it.low, it.high) for it in intervals]).T[:, :, None]
        chances = binom.pmf(np.arange(count + 1)[:, None], count, rates)
        covered = (chances * ((low <= rates) & (rates <= high))).sum(0)
        found.append((covered.min(), count, rates[covered.argmin()]))
    return min(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    trials = parser.parse_args().trials

    print(f"Coverage of a mean of 0/1 scores: clusters, records in each, then at rates {RATES}")
    for size in (1, 5):
        for clusters in (10, 20, 50, 200):
            row = (simulations.mean_coverage(it, clusters, size, 5 * trials) for it in RATES)
            print(f"  {clusters:4} {size:2} ", *(f"{covered:6.1%}" for covered in row))
    print("The lowest exact coverage, over 10 to 300 single records and rates of 0.50 to 0.98:")
    print("  {:.1%}, with {} records at a rate of {:.2f}".format(*lowest_exact_coverage()))

    print("Corrected, 100 labels, true rate 0.7: judge's error, clusters, records in each,")
    print("coverage, the raw interval's coverage, width as a share of the labels' alone")
    for error in (0.02, 0.1, 0.25, 0.5):
        for clusters, size in ((600, 1), (50, 10)):
            covered, raw, width = simulations.corrected_coverage(error, clusters, size, trials)
            print(f"  {error:4} {clusters:4} {size:2}  {covered:.1%}  {raw:.1%}  {width:.2f}")

    print("False alarms, 10% of verdicts flipped: metrics, clusters, records in each, rate")
    for metrics in (1, 5):
        for clusters, size in ((50, 1), (200, 1), (50, 5)):
            alarms = simulations.false_alarms(metrics, clusters, size, trials)
            print(f"  {metrics:4} {clusters:4} {size:2}  {alarms:.1%}")
    print(f"A difference of the detectable size is found in {simulations.power(trials):.1%}")


if __name__ == "__main__":
    main()
