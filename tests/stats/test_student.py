import pytest
from scipy.special import stdtrit

from groundsight.stats.student import t_quantile


@pytest.mark.parametrize("probability", [0.5, 0.8, 0.975, 0.9995, 0.99999])
def test_quantiles_equal_scipys(probability):
    for freedom in (*range(1, 40), 100, 501, 1999, 2000, 10**6):
        expected = stdtrit(freedom, probability)
        assert t_quantile(probability, freedom) == pytest.approx(expected, rel=1e-9, abs=1e-12)
