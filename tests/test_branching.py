"""Posteriors for the offspring distribution."""

import math

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from monte_carlo import agrees

from lecture_lib import branching, examples
from lecture_lib.conjugate import Beta, Dirichlet, Gamma
from lecture_lib.trace import Estimate

DATA = examples.OFFSPRING


def tent(p):
    return 4 * min(p, 1 - p)


@pytest.mark.parametrize(
    ("prior", "exact"),
    [
        (Beta(1, 1), 0.797280770),
        (lambda p: 1, 0.797280770),
        (Beta(2, 5), 0.706684717),
        (lambda p: p * (1 - p) ** 4, 0.706684717),
        (tent, 0.850990026),
    ],
)
def test_binomial_supercritical(prior, exact):
    estimate = branching.binomial_posterior(DATA, 3, prior).prob_supercritical(rng=1)
    assert estimate == pytest.approx(exact, abs=1e-9) and estimate.error == 0


@pytest.mark.parametrize("prior", [Beta(1, 1), lambda p: 1])
def test_binomial_extinction_and_its_plug_in(prior):
    posterior = branching.binomial_posterior(DATA, 3, prior)
    assert posterior.prob_extinction() == pytest.approx(0.580447684, abs=1e-9)
    assert posterior.plug_in_extinction() == pytest.approx(0.528019191, abs=1e-9)
    assert posterior.mean_offspring == pytest.approx(39 / 32)
    assert posterior.prob_extinction(alive=10**9) == pytest.approx(1 - 0.797280770, abs=1e-6)


@given(st.lists(st.integers(0, 3), max_size=30), st.integers(3, 9), st.integers(0, 40))
def test_conjugacy_and_quadrature_agree(observed, n, alive):
    conjugate = branching.binomial_posterior(observed, n, Beta(0.5, 2))
    numerical = branching.binomial_posterior(observed, n, lambda p: (1 - p) / math.sqrt(p))
    assert numerical.prob_supercritical() == pytest.approx(conjugate.prob_supercritical(), abs=1e-8)
    assert numerical.prob_extinction(alive) == pytest.approx(conjugate.prob_extinction(alive), abs=1e-8)


def test_a_million_observations_under_a_general_prior():
    observed = np.random.default_rng(1).binomial(3, 0.3335, 10**6)
    general = branching.binomial_posterior(observed, 3, tent)
    same = branching.binomial_posterior(observed, 3, Beta(2, 1))  # below ½ the tent is proportional to p
    assert 0.01 < same.prob_supercritical() < 0.99
    assert general.prob_supercritical() == pytest.approx(same.prob_supercritical(), abs=1e-8)
    assert general.prob_extinction(1_000) == pytest.approx(same.prob_extinction(1_000), abs=1e-8)


def test_poisson():
    posterior = branching.poisson_posterior([1, 2, 3, 2, 0, 0, 1, 4, 2])
    assert posterior.parameter == Gamma(15, 9)
    assert posterior.prob_supercritical() == pytest.approx(0.958533675, abs=1e-9)
    assert posterior.prob_extinction() == pytest.approx(0.400211527, abs=1e-9)
    assert posterior.plug_in_extinction() == pytest.approx(0.324243266, abs=1e-9)


def test_multinomial_against_an_integral():
    # Dirichlet draws are Gamma draws rescaled, so m > 1 says G₂ + 2G₃ > G₀, with shapes 4, 2 and 4.
    def integrand(g2, g3):
        return scipy.special.gammainc(4, g2 + 2 * g3) * g2**3 / 6 * g3 * math.exp(-g2 - g3)

    exact = scipy.integrate.dblquad(integrand, 0, 50, 0, 50)[0]
    assert exact == pytest.approx(0.857510288, abs=1e-8) and exact == pytest.approx(1667 / 1944)
    posterior = branching.multinomial_posterior(DATA, 3)
    assert posterior.parameter == Dirichlet([4, 4, 4, 2])
    assert agrees(posterior.prob_supercritical(rng=1), exact)
    without_the_prior = branching.multinomial_posterior(DATA, 3, Dirichlet([0, 0, 0, 0]))
    assert not agrees(without_the_prior.prob_supercritical(rng=1), exact)


def test_multinomial_extinction_against_an_integral():
    # With at most two children η = min(1, a₀ / a₂), and a₀ / a₂ has a beta prime distribution.
    posterior = branching.multinomial_posterior([0, 0, 1, 2, 2, 2, 2], 2)
    exact = scipy.stats.betaprime(3, 5).expect(lambda x: x**2, ub=1) + scipy.stats.betaprime(3, 5).sf(1)
    estimate = posterior.prob_extinction(2, rng=1)
    assert agrees(estimate, exact)
    assert posterior.plug_in_extinction(2) == pytest.approx(0.36)
    assert not agrees(estimate, 0.36)


def test_a_flat_prior_is_not_neutral_for_the_outbreak():
    observed = np.repeat(np.arange(12), examples.HONG_KONG_COUNTS)
    posterior = branching.multinomial_posterior(observed, 11)
    assert posterior.mean_offspring == pytest.approx(0.778, abs=5e-4)
    assert agrees(posterior.prob_supercritical(rng=1), 0.02153)


def test_tiny_pseudocounts_do_not_underflow():
    # Nearly always one of a₀, a₂ and a₃ dwarfs the other two, each as often as the next.
    posterior = branching.multinomial_posterior([1] * 9, 3, Dirichlet([1e-4] * 4))
    assert agrees(posterior.prob_supercritical(rng=1), 2 / 3)
    assert agrees(posterior.prob_extinction(rng=1), 1 / 3)


def test_only_an_exact_answer_has_no_error():
    assert branching.multinomial_posterior([2] * 500, 2).prob_supercritical(rng=1).error > 0
    for model in (branching.multinomial_posterior, branching.binomial_posterior):
        never_two = model([1, 1, 0], 1)
        assert (never_two.prob_supercritical(), never_two.prob_extinction()) == (0, 1)
        assert never_two.prob_extinction().error == 0


@pytest.mark.parametrize(("children", "eta"), [(0, 1), (3, 0)])
def test_overwhelming_data(children, eta):
    for model in (branching.multinomial_posterior, branching.binomial_posterior):
        assert model([children] * 100_000, 3).prob_extinction(rng=1) == pytest.approx(eta, abs=1e-4)


def test_no_data_gives_the_prior():
    assert branching.binomial_posterior([], 3, Beta(2, 5)).parameter == Beta(2, 5)
    assert branching.binomial_posterior([], 3, tent).prob_supercritical() == pytest.approx(7 / 9)
    assert branching.multinomial_posterior([], 2).parameter == Dirichlet([1, 1, 1])
    assert branching.poisson_posterior([], Gamma(1, 1)).prob_supercritical() == pytest.approx(1 / math.e)


def test_a_prior_used_twice_is_unchanged():
    prior = Dirichlet([1, 2, 3, 4])
    first, second = (branching.multinomial_posterior(DATA, 3, prior) for _ in range(2))
    assert first == second and prior == Dirichlet([1, 2, 3, 4])


@pytest.mark.parametrize("model", [branching.binomial_posterior, branching.multinomial_posterior])
@pytest.mark.parametrize("bad", [4, -1, 1.5, math.nan])
def test_a_bad_observation_is_named(model, bad):
    with pytest.raises(ValueError, match=rf"observed\[1\] is {bad}"):
        model([0, bad], 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: branching.poisson_posterior([0, 0, 0]), "improper"),
        (lambda: branching.poisson_posterior([]), "improper"),
        (lambda: branching.poisson_posterior([1, 1.5]), r"observed\[1\] is 1.5"),
        (lambda: branching.poisson_posterior(DATA, Beta(1, 1)), "conjugate.Gamma"),
        (lambda: branching.binomial_posterior([0], 3, Beta(0, 0)), "improper"),
        (lambda: branching.binomial_posterior([0], 3, lambda p: 1 / p), "improper"),
        (lambda: branching.binomial_posterior(DATA, 3, math.log), "not its log"),
        (lambda: branching.binomial_posterior(DATA, 3, lambda p: 0), "0 at every point"),
        (lambda: branching.binomial_posterior(DATA, 3, lambda p: None), "prior must return"),
        (lambda: branching.binomial_posterior(DATA, 3, (2, 5)), "conjugate.Beta"),
        (lambda: branching.multinomial_posterior(DATA, 3, Dirichlet([1, 1, 1])), "3 pseudocounts"),
        (lambda: branching.multinomial_posterior(DATA, 3, [1, 1, 1, 1]), "conjugate.Dirichlet"),
        (lambda: branching.multinomial_posterior(DATA, 10**9), "max_offspring"),
        (lambda: branching.multinomial_posterior(DATA, 3).prob_extinction(draws=1e10), "GB"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_trees_fed_back_as_data_give_calibrated_posteriors():
    def covered(keep):
        rng, inside = np.random.default_rng(1), []
        for p in rng.random(1_500):
            tree = branching.family_tree([(1 - p) ** 2, 2 * p * (1 - p), p**2], 4, rng=rng)
            beta = branching.binomial_posterior(keep(tree), 2).parameter
            inside.append(0.25 < scipy.special.betainc(beta.alpha, beta.beta, p) < 0.75)
        return Estimate.from_sample(inside)

    assert agrees(covered(lambda tree: tree.observed), 0.5)
    last_generation_as_childless = covered(lambda tree: [*tree.observed, *[0] * tree.sizes[-1]])
    assert not agrees(last_generation_as_childless, 0.5)
