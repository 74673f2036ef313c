"""How often the 95% intervals hold the truth, and how often `compare` raises a false alarm.

python benchmarks/interval_coverage.py [--trials 4000]
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support import simulations


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    trials = parser.parse_args().trials

    print("Plain mean of 0/1 scores: rate, clusters, records in each, coverage")
    for rate in (0.5, 0.7, 0.9, 0.97):
        for clusters, size in ((50, 1), (50, 5), (200, 5)):
            covered = simulations.mean_coverage(rate, clusters, size, trials)
            print(f"  {rate:4} {clusters:4} {size:2}  {covered:.1%}")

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
