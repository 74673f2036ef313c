"""Quantiles of Student's t. Every run needs one, and SciPy takes longer to load than many runs."""

import math
from functools import lru_cache
from statistics import NormalDist

_NEARLY_NORMAL = 2000
"""From this many degrees of freedom, the expansion alone is right to eleven digits."""


@lru_cache(maxsize=1024)
def t_quantile(probability: float, freedom: int) -> float:
    """For a probability of a half or more."""
    if freedom < 1:
        return math.nan
    z = NormalDist().inv_cdf(probability)
    if freedom >= _NEARLY_NORMAL:
        return _expansion(z, freedom)
    # Newton's method on the angle whose tangent is t / √freedom. From below, it never overshoots.
    angle = math.atan(z / math.sqrt(freedom))
    peak = 2 * math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.pi**0.5
    for _ in range(100):
        slope = peak * math.cos(angle) ** (freedom - 1)
        step = (2 * probability - 1 - _central_share(angle, freedom)) / slope
        angle += step
        if step < 1e-14:
            break
    return math.sqrt(freedom) * math.tan(angle)


def _central_share(angle: float, freedom: int) -> float:
    """The chance of a t between minus and plus the one at this angle, as a finite series."""
    cosine, is_odd = math.cos(angle), freedom % 2
    total, term = 0.0, cosine if is_odd else 1.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return 2 / math.pi * (angle + total) if is_odd else total


def _expansion(z: float, freedom: int) -> float:
    """Cornish and Fisher's, around the normal quantile."""
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
