"""The exact answers for the curve, and the sampler held to them."""

import math

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from monte_carlo import agrees

from lecture_lib import curve, diagnostics, examples, mcmc, proposals

X, Y = np.array(examples.CURVE_X), np.array(examples.CURVE_Y)


def sample(log_density=examples.curve_log_posterior, start=(0.4, 0.05), **options):
    options = {"bounds": examples.CURVE_BOUNDS, "vectorized": True, "rng": 1, **options}
    return mcmc.metropolis_hastings(log_density, start, **options)


def curve_at_ten(theta):
    return examples.curve(10, theta[0])


def simulated(theta1, noise, x, seed=0):
    return examples.curve(x, theta1) + noise * np.random.default_rng(seed).normal(size=len(x))


@pytest.mark.parametrize(
    ("bound", "means", "y_mean", "interval", "below"),
    [
        (1, (0.383260, 0.065718), 0.954827, (0.79932, 1.10957), 0.679676),
        (2, (0.385087, 0.066489), 0.954907, (0.79796, 1.11127), 0.679325),
        (10, (0.432948, 0.070819), 0.955293, (0.79032, 1.12066), 0.677648),
        (1000, (259.066, 0.328285), 0.978209, (0.01016, 1.98940), 0.578184),
    ],
)
def test_known_answers_for_each_bound(bound, means, y_mean, interval, below):
    exact = curve.Posterior(bound=bound)
    new = exact.predictive(10)
    assert exact.mean[0] == pytest.approx(means[0], abs=5e-4 if bound == 1000 else 5e-7)
    assert (exact.mean[1], new.mean, new.cdf(0.98)) == pytest.approx((means[1], y_mean, below), abs=5e-7)
    assert new.interval() == pytest.approx(interval, abs=5e-6)
    assert exact.best == pytest.approx(0.377323, abs=5e-7)
    assert exact.sse == pytest.approx(0.00669480, abs=5e-9)


def test_a_measurement_can_pass_one():
    assert round(1 - curve.Posterior().predictive(10).cdf(1), 2) == 0.21


def test_the_density_levels_off_so_that_no_bound_is_refused():
    exact = curve.Posterior(bound=1e9)
    assert exact.pdf([1e3, 1e8]) / exact.pdf(exact.best) == pytest.approx(6.4e-5, abs=5e-7)
    assert exact.cdf(2) < 1e-6
    for none in None, math.inf:
        with pytest.raises(ValueError, match="improper"):
            curve.Posterior(bound=none)


def test_the_tail_holds_little_mass_and_most_of_the_variance():
    exact, theta1 = curve.Posterior(), np.linspace(0, 2, 20_001)
    spread = exact.pdf(theta1) * (theta1 - exact.mean[0]) ** 2
    assert round(1 - exact.cdf(0.6), 3) == 0.006
    assert spread[theta1 > 0.6].sum() / spread.sum() == pytest.approx(2 / 3, abs=0.02)
    assert round(1 / exact.pdf(exact.best), 3) == 0.060
    assert (exact.cdf(-1), exact.pdf(-1), exact.pdf(3)) == (0, 0, 0)


@pytest.mark.parametrize("n", [4, 12])
def test_it_agrees_with_a_grid_over_both_parameters(n):
    x = np.linspace(-3, 8, n)
    y = simulated(0.7, 0.1, x)
    theta1, theta2 = (np.arange(1500)[:, None] + 0.5) / 500, np.geomspace(1e-3, 1e4, 400)
    sse = examples.curve_sse(theta1[:, 0], x, y)[:, None]
    weights = theta2 ** (1 - n) * np.exp(-sse / (2 * theta2**2))
    weights /= weights.sum()
    below = scipy.special.ndtr((0.8 - np.tanh(2 * theta1)) / theta2)
    exact = curve.Posterior(x, y, 3)
    assert exact.mean == pytest.approx([(weights * theta1).sum(), (weights * theta2).sum()], rel=1e-5)
    assert exact.predictive(4).cdf(0.8) == pytest.approx((weights * below).sum(), rel=1e-5)


@pytest.mark.parametrize(("n", "noise", "bound"), [(20_000, 0.05, 1e6), (30, 1e-8, 50)])
def test_a_very_narrow_peak_is_not_missed(n, noise, bound):
    x = np.linspace(0.1, 9, n)
    exact = curve.Posterior(x, simulated(0.5, noise, x), bound)
    slopes = x / 2 / np.cosh(exact.best * x / 2) ** 2
    scale = math.sqrt(exact.sse / (n - 2) / (slopes @ slopes))  # of Student's t, for a straight-line model
    assert exact.mean[0] == pytest.approx(exact.best, abs=0.02 * scale)
    assert exact.cdf(exact.best + scale) == pytest.approx(scipy.special.stdtr(n - 2, 1), abs=0.002)


def test_the_higher_of_two_narrow_peaks_is_found():
    x = np.repeat([0.01, 10], 2_000)
    y = np.repeat([0.501, 0.5], 2_000)  # the first half asks for θ₁ = 110, the second for 0.11
    assert curve.Posterior(x, y, 1000).mean[0] == pytest.approx(200 * math.atanh(0.501), rel=0.01)


@given(
    st.lists(st.tuples(st.integers(1, 50), st.integers(-20, 20)), min_size=3, max_size=8),
    st.floats(0.01, 1e4),
    st.sampled_from([1e-6, 1e6]),
)
def test_any_data_give_a_distribution_that_ignores_the_units_of_x(points, bound, unit):
    x, y = np.array(points).T / 10
    y += np.arange(len(y)) * 0.013 + 0.007  # so that no curve fits exactly
    exact, rescaled = curve.Posterior(x, y, bound), curve.Posterior(x * unit, y, bound / unit)
    new = exact.predictive(1)
    assert exact.cdf(bound) == pytest.approx(1)
    assert rescaled.mean * [unit, 1] == pytest.approx(exact.mean, rel=1e-4)
    assert new.cdf(new.interval(0.9)) == pytest.approx([0.05, 0.95])
    assert new.pdf(0.3) == pytest.approx((new.cdf(0.30001) - new.cdf(0.29999)) / 2e-5, rel=1e-4, abs=1e-9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [0.1, 0.2]), "number of points"),
        ((X, Y[:4]), "5 values but y has 4"),
        ((X, [0.1, math.nan, 0.2, 0.3, 0.4]), r"y\[1\] is nan"),
        (([0, 0, 0], [0.1, 0.2, 0.3]), "Every x is 0"),
        ((X, Y * 1e200), "Change the units"),
        ((X, examples.curve(X, 0.4)), "through every point"),
        ((X, 0 * Y), "through every point"),
        ((X, Y, 0), "bound must be above 0"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        curve.Posterior(*arguments)


def test_the_sampler_converges_from_where_the_raw_likelihood_is_zero():
    assert scipy.stats.norm.pdf(Y, examples.curve(X, 1.9), 0.01).prod() == 0
    estimate = sample(start=(1.9, 0.01), vectorized=False).expectation(curve_at_ten, vectorized=True)
    assert agrees(estimate, curve.Posterior().predictive(10).mean)


def test_the_sampler_agrees_and_one_with_a_wrong_power_of_the_noise_does_not():
    def below(theta):
        return scipy.special.ndtr((0.98 - curve_at_ten(theta)) / theta[1])

    def wrong(theta):
        return examples.curve_log_posterior(theta) - np.log(theta[1])

    exact = curve.Posterior().predictive(10).cdf(0.98)
    assert agrees(sample(chains=32, draws=4_000).expectation(below), exact)
    assert not agrees(sample(wrong, chains=32, draws=4_000).expectation(below), exact)


def test_short_chains_understate_the_error_of_the_steepness():
    chains = sample(chains=200, draws=5_000, proposal=proposals.RandomWalk(0.04)).draws[..., 0]
    z = np.array([(chain.mean() - curve.Posterior().mean[0]) / diagnostics.mcse(chain) for chain in chains])
    assert np.mean(z < -1.96) > 0.2 > 0.03 > np.mean(z > 1.96)


@pytest.mark.slow
def test_without_the_bound_some_chains_escape():
    walk = proposals.RandomWalk(0.1)
    farthest = sample(chains=100, draws=100_000, proposal=walk, bounds=(0, None)).draws[..., 0].max(axis=1)
    assert 0 < np.mean(farthest > 5) < 0.5


@pytest.mark.slow
def test_the_intervals_for_the_prediction_cover_at_their_stated_rate():
    exact, seeds = curve.Posterior().predictive(10).mean, 200
    estimates = [sample(rng=seed).expectation(curve_at_ten) for seed in range(seeds)]
    covered = sum(each.interval[0] < exact < each.interval[1] for each in estimates)
    assert abs(covered - 0.95 * seeds) < 3 * math.sqrt(seeds * 0.95 * 0.05)
