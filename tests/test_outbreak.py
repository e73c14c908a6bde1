import numpy as np
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from monte_carlo import agrees

from lecture_lib import branching, examples, mcmc, outbreak
from lecture_lib.trace import Estimate

COUNTS = np.array(examples.HONG_KONG_COUNTS)
INFECTED = np.repeat(np.arange(12), COUNTS)
MEANS, INTERVALS = (0.596, 0.455), ((0.470, 0.747), (0.297, 0.681))


def test_the_hong_kong_data():
    assert (len(INFECTED), INFECTED.sum(), round(INFECTED.var(), 2)) == (290, 169, 1.66)
    assert outbreak.tally(INFECTED).tolist() == COUNTS.tolist()


@settings(max_examples=40, deadline=None)
@given(st.floats(0.01, 5), st.floats(0.01, 100))
def test_the_probabilities_are_scipys(r, k):
    j = np.arange(31)
    assert outbreak.log_pmf(30, r, k) == pytest.approx(scipy.stats.nbinom.logpmf(j, k, k / (k + r)))
    assert outbreak.log_pmf(30, r) == pytest.approx(scipy.stats.poisson.logpmf(j, r))


def test_the_maximum():
    best = scipy.optimize.minimize(
        lambda theta: -outbreak.log_likelihood(*theta, COUNTS), [1, 1], bounds=[(0.01, 5)] * 2
    )
    assert best.x.round(3).tolist() == [0.583, 0.426]


def test_the_posterior_on_a_grid():
    grid = outbreak.grid_posterior(COUNTS)
    assert grid.means == pytest.approx(MEANS, abs=5e-4)
    for axis in (0, 1):
        assert grid.quantile(axis, [0.025, 0.975]) == pytest.approx(INTERVALS[axis], abs=5e-4)


def test_the_posterior_by_mcmc_and_not_under_another_prior():
    def run(log_prior):
        def log_posterior(theta):
            return outbreak.log_likelihood(*theta, COUNTS) + log_prior(*theta)

        return mcmc.metropolis_hastings(
            log_posterior, [1, 1], 2_000, bounds=(0, 5), chains=32, vectorized=True, rng=1
        )

    trace, means = run(lambda r, k: 0), outbreak.grid_posterior(COUNTS).means
    assert not trace.warning
    assert agrees(trace.expectation(lambda theta: theta[0]), means[0])
    assert agrees(trace.expectation(lambda theta: theta[1]), means[1])
    assert pytest.approx(np.array(INTERVALS), abs=0.02) == np.quantile(trace.pooled, [0.025, 0.975], axis=1).T
    assert not agrees(run(lambda r, k: -np.log(k)).expectation(lambda theta: theta[1]), means[1])


def test_the_grid_finds_the_narrow_peak_of_ten_million_cases():
    counts = np.round(1e7 * np.exp(outbreak.log_pmf(60, 1.3, 0.7)))
    grid = outbreak.grid_posterior(counts, 60)
    assert grid.means == pytest.approx((1.3, 0.7), abs=1e-3)
    sd = np.sqrt((1.3 + 1.3**2 / 0.7) / 1e7)
    assert np.ptp(grid.quantile(0, [0.025, 0.975])) == pytest.approx(2 * 1.96 * sd, rel=0.05)


def test_a_flat_dirichlet_is_not_neutral():
    posterior = branching.multinomial_posterior(INFECTED, 11)
    assert round(posterior.mean_offspring, 3) == 0.778
    assert agrees(posterior.prob_supercritical(rng=1), 0.02153)
    # R > 1 is Σ (j − 1) Gⱼ > 0 for independent Gammas: invert their characteristic function.
    j = np.arange(12)
    integral = scipy.integrate.quad(
        lambda t: np.exp(-(COUNTS + 1) @ np.log(1 - 1j * t * (j - 1))).imag / t, 0, 1, limit=200
    )
    assert 0.5 + integral[0] / np.pi == pytest.approx(0.02153, abs=5e-6)


def test_poisson_replicates_carry_the_posterior_uncertainty():
    zeros = outbreak.replicate("Poisson", COUNTS, 20_000, rng=1)[:, 0]
    posterior, share = (
        branching.poisson_posterior(INFECTED).parameter.dist,
        Estimate.from_sample(zeros >= 175),
    )

    def chance(r, least=175):
        return scipy.stats.binom.sf(least - 1, 290, np.exp(-r))

    assert agrees(share, posterior.expect(chance))
    assert not agrees(share, chance(posterior.mean()))
    assert posterior.expect(lambda r: chance(r, 199)) < 0.001


@pytest.mark.parametrize("model", outbreak.MODELS)
def test_only_the_poisson_fails_the_checks(model):
    copies = outbreak.replicate(model, COUNTS, 4_000, rng=1)
    assert (copies.sum(axis=1) == 290).all()
    for p in (np.mean(copies[:, 0] >= 199), np.mean(outbreak.largest(copies) >= 11)):
        assert p < 0.005 if model == "Poisson" else 0.1 < p < 0.9


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: outbreak.tally([0, 0]), "improper"),
        (lambda: outbreak.tally([]), "a number for each case"),
        (lambda: outbreak.tally([1, 1.5]), "1.5"),
        (lambda: outbreak.tally([1, 201]), "largest count allowed is 200"),
        (lambda: outbreak.log_pmf(3, 1, -1), "dispersion is -1"),
        (lambda: outbreak.grid_posterior([0] * 9 + [5]), "average 9"),
        (lambda: outbreak.replicate("normal", COUNTS), "model must be"),
        (lambda: outbreak.replicate("Poisson", COUNTS, 10**8), "GB"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
