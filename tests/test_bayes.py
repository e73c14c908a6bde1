import math

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from lecture_lib import bayes, examples

TOY_PREDICTIVE = [0.407632358928, 0.403363957264, 0.162682700996, 0.026320982812]


def log_beta(a, b):
    return lambda p: (a - 1) * np.log(p) + (b - 1) * np.log1p(-p)


def test_the_diagnostic_test():
    posterior, evidence = bayes.update(prior=[0.01, 0.99], likelihood=[0.95, 0.10])
    assert evidence == pytest.approx(0.1085)
    assert posterior == pytest.approx([0.0875576, 0.9124424], abs=5e-8)


@given(st.lists(st.tuples(*[st.floats(0.01, 1)] * 3), min_size=1, max_size=6))
def test_two_updates_equal_one_with_the_product(rows):
    weights, first, second = np.transpose(rows)
    prior = weights / weights.sum()
    halfway, first_evidence = bayes.update(prior, first)
    posterior, second_evidence = bayes.update(halfway, second)
    at_once, evidence = bayes.update(prior, first * second)
    assert posterior == pytest.approx(at_once)
    assert first_evidence * second_evidence == pytest.approx(evidence)


def test_a_product_that_underflows_still_gives_a_posterior():
    assert bayes.update([1, 1e-200, 1e-200], [0, 1e-200, 3e-200])[0] == pytest.approx([0, 0.25, 0.75])


@pytest.mark.parametrize("method", [bayes.on_grid, bayes.by_quadrature])
@pytest.mark.parametrize("vectorized", [False, True])
def test_the_toy_prediction(method, vectorized):
    constant = math.log(math.comb(17, 4)) - scipy.special.betaln(2.3, 4.1)
    posterior = method(lambda p: constant + examples.toy_log_posterior(p), vectorized=vectorized)
    assert math.exp(posterior.log_evidence) == pytest.approx(0.102868714227, abs=1e-11)
    for k, exact in enumerate(TOY_PREDICTIVE):
        answer = posterior.expectation(lambda p, k=k: math.comb(3, k) * p**k * (1 - p) ** (3 - k))
        assert answer == pytest.approx(exact, abs=1e-11)
    assert "mean 0.269231" in repr(posterior)


def test_a_grid_on_another_interval():
    grid = bayes.on_grid(math.log, low=2, high=6, points=2)
    assert grid.points.tolist() == [3, 5]
    assert grid.probabilities == pytest.approx([3 / 8, 5 / 8])
    assert math.exp(grid.log_evidence) == pytest.approx(16)


@given(st.floats(-1.3, 6.5), st.floats(-1.3, 6.5))
def test_quadrature_matches_every_beta(log_a, log_b):
    a, b = 10**log_a, 10**log_b
    posterior, mean = bayes.by_quadrature(log_beta(a, b), vectorized=True), a / (a + b)
    assert posterior.log_evidence == pytest.approx(scipy.special.betaln(a, b), abs=1e-7)
    assert posterior.mean == pytest.approx(mean, rel=1e-7)
    assert posterior.probability(high=mean) == pytest.approx(scipy.special.betainc(a, b, mean), abs=1e-7)


@pytest.mark.parametrize(
    ("a", "b"), [(13, 19), (1_000_001, 2_000_001), (1_500_400, 1_499_600), (1, 3e6), (3e6, 1)]
)
def test_a_million_observations_under_a_prior_with_a_kink(a, b):
    def integral(low):
        """Of min(p, 1 − p) times the Beta(a, b) density, from low to 1."""
        left = scipy.special.betainc(a + 1, b, 0.5) - scipy.special.betainc(a + 1, b, low)
        return a * left + b * scipy.special.betaincc(a, b + 1, 0.5)

    posterior = bayes.by_quadrature(lambda p: log_beta(a, b)(p) + math.log(min(p, 1 - p)))
    for low in (1 / 3, 0.5):
        assert posterior.probability(low=low) == pytest.approx(integral(low) / integral(0), abs=1e-8)


def test_a_prior_that_is_zero_where_the_likelihood_peaks():
    posterior = bayes.by_quadrature(lambda p: 1e6 * math.log1p(-p) if p > 0.4 else -math.inf)
    assert posterior.expectation(lambda p: p - 0.4) == pytest.approx(0.6 / (1e6 + 2), rel=1e-6)
    assert posterior.probability(high=0.39) == 0


def test_two_narrow_peaks_are_both_found():
    def log_h(x):
        return np.logaddexp(-(((x - 0.25) / 1e-7) ** 2), math.log(3) - ((x - 0.71234) / 1e-7) ** 2)

    assert bayes.by_quadrature(log_h, vectorized=True).probability(low=0.5) == pytest.approx(0.75, abs=1e-8)


def test_a_far_tail_keeps_its_digits():
    tail = bayes.by_quadrature(log_beta(100, 900)).probability(low=0.4)
    assert tail == pytest.approx(scipy.special.betaincc(100, 900, 0.4), rel=1e-8, abs=0)


def test_probabilities_and_density_at_and_beyond_the_ends():
    flat = bayes.by_quadrature(lambda x: 0, low=-1, high=3)
    for low, high, exact in [(None, None, 1), (-9, 0, 0.25), (2, math.inf, 0.25), (3, None, 0), (4, 5, 0)]:
        assert flat.probability(low, high) == pytest.approx(exact)
    assert flat.pdf([-2, 0, 4]) == pytest.approx([0, 0.25, 0])
    assert flat.pdf(1) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("f", "exact"), [(math.log, -1), (lambda p: p - 0.75, -0.25), (lambda p: p > 0.3, 0.7), (lambda p: 0, 0)]
)
def test_expectations_with_signs_jumps_and_infinite_ends(f, exact):
    assert bayes.by_quadrature(lambda p: 0).expectation(f) == pytest.approx(exact, abs=1e-9)


def test_an_infinite_end_away_from_zero():
    posterior = bayes.by_quadrature(lambda x: -0.9 * np.log(0.7 - x), 0.1, 0.7, vectorized=True)
    assert math.exp(posterior.log_evidence) == pytest.approx(10 * 0.6**0.1, rel=1e-5)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: bayes.update([0.5, 0.4], [1, 1]), "prior must sum to 1"),
        (lambda: bayes.update([0.5, 0.5], [1, 1, 1]), "prior has 2 entries and likelihood has 3"),
        (lambda: bayes.update([1, 0], [0, 1]), "impossible"),
        (lambda: bayes.on_grid(math.log, points=10**9), "points must be from 1 to 10,000,000"),
        (lambda: bayes.on_grid(lambda p: -math.inf), "0 at every point"),
        (lambda: bayes.by_quadrature(lambda p: -math.inf), "0 at every point"),
        (lambda: bayes.by_quadrature(np.log, -1, 1), "log_density gave nan at -1"),
        (lambda: bayes.by_quadrature(math.log, 1, 0), "high − low must be above 0"),
        (lambda: bayes.by_quadrature(math.log, 0, math.inf), "high must be a finite number"),
        (lambda: bayes.by_quadrature(math.log, 1e12, 1e12 + 1), "too narrow"),
        (lambda: bayes.by_quadrature(log_beta(0, 5)), "infinite at 0"),
        (lambda: bayes.by_quadrature(log_beta(5, 0)), "infinite at 1"),
        (lambda: bayes.by_quadrature(lambda p: 0).expectation(lambda p: 1 / p), "f × density is infinite"),
        (lambda: bayes.by_quadrature(lambda p: 0).expectation(lambda p: math.nan), "f gave nan"),
        (lambda: bayes.by_quadrature(lambda p: 0).probability(0.6, 0.4), "high must be at least 0.6"),
        (lambda: bayes.by_quadrature(lambda p: p - p.sum(), vectorized=True), "every sum an axis"),
    ],
)
def test_bad_input_is_named(use, message):
    with pytest.raises(ValueError, match=message):
        use()


def test_a_density_that_never_settles_stops_at_a_stated_limit():
    with pytest.raises(RuntimeError, match="100,000 panels"):
        bayes.by_quadrature(lambda p: np.sin(1e9 * p), vectorized=True)
