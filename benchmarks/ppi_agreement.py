"""Sets the corrected estimate against the ppi-python package, which must be installed.

python benchmarks/ppi_agreement.py
"""

import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

from groundsight.stats.corrected import corrected_mean
from groundsight.stats.intervals import Z_95


def main():
    random, rows = np.random.default_rng(0), []
    for _ in range(500):
        labelled, others = random.integers(100, 300), random.integers(200, 3000)
        truth = random.binomial(claims := random.integers(1, 6), 0.7, labelled + others) / claims
        noise = random.random(len(truth)) < random.uniform(0.2, 0.9)
        judged = np.where(noise, random.random(len(truth)).round(), truth)
        labels = np.where(np.arange(len(truth)) < labelled, truth, np.nan)
        ours = corrected_mean(judged, labels, np.arange(len(truth)))

        parts = truth[:labelled], judged[:labelled], judged[labelled:]
        estimate = np.ravel(ppi_mean_pointestimate(*parts))[0]
        low, high = np.ravel(ppi_mean_ci(*parts, alpha=0.05))
        rows.append(
            (
                abs(ours.interval.value - estimate),
                abs(ours.error - (high - low) / 2 / Z_95),
                (ours.interval.high - ours.interval.low) / (high - low),
            )
        )
    estimates, errors, widths = np.transpose(rows)
    print(f"largest difference in the estimate: {estimates.max():.1e}")
    print(f"largest difference in the standard error: {errors.max():.1e}")
    print(f"width of our interval over theirs: {widths.min():.3f} to {widths.max():.3f}")


if __name__ == "__main__":
    main()
