import numpy as np
import pytest
import scipy

from lecture_lib import examples


@pytest.mark.parametrize("target", examples.TARGETS.values(), ids=examples.TARGETS)
def test_a_targets_moments_and_gradient_match_its_density(target):
    grid = np.array(np.meshgrid(np.linspace(-7, 7, 400), np.linspace(-7, 22, 900)))
    weights = np.exp(target.log_density(grid))
    for values, mean, variance in zip(grid, target.mean, target.variance, strict=True):
        assert np.average(values, weights=weights) == pytest.approx(mean, abs=1e-6)
        assert np.average((values - mean) ** 2, weights=weights) == pytest.approx(variance, rel=1e-6)
    point = np.array([0.3, -0.8])
    assert target.gradient(point) == pytest.approx(
        scipy.optimize.approx_fprime(point, target.log_density), 1e-4
    )


def test_the_curve_posterior_is_the_normal_likelihood():
    x, theta = np.array(examples.CURVE_X), np.array([[0.3, 0.5, 1.0], [0.1, 0.2, 0.05]])
    expected = [
        scipy.stats.norm.logpdf(examples.CURVE_Y, np.expm1(a * x) / (np.exp(a * x) + 1), b).sum()
        for a, b in theta.T
    ]
    assert examples.curve_log_posterior(theta) - expected == pytest.approx(2.5 * np.log(2 * np.pi))
