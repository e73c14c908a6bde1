import re

import numpy as np
import pytest
import scipy

from lecture_lib import explore, mcmc, proposals
from lecture_lib.explore.expectations import MCMC_STEPS_PER_DIMENSION, RUNS

POSTERIOR = scipy.stats.beta(9, 5)


@pytest.mark.parametrize("size", [100, 10_000])
def test_the_runs_miss_by_sigma_over_root_n(size):
    explorer = explore.monte_carlo_average()
    explorer.set(size=size)
    exact, sd, miss, law = map(float, re.findall(r"\d\.\d+", repr(explorer)))
    assert exact == pytest.approx(POSTERIOR.moment(5), abs=5e-5)
    assert sd == pytest.approx(np.sqrt(POSTERIOR.moment(10) - POSTERIOR.moment(5) ** 2), abs=5e-4)
    assert law == pytest.approx(sd / np.sqrt(size), rel=0.05)
    assert miss == pytest.approx(law, rel=4 / np.sqrt(2 * RUNS))


def test_a_function_of_ones_own():
    assert f"is {POSTERIOR.expect(np.log):.4g}," in repr(explore.monte_carlo_average(np.log))
    with pytest.raises(ValueError, match="f is always 2"):
        explore.monte_carlo_average(lambda p: 2 + 0 * p)


@pytest.mark.parametrize(
    ("d", "k", "text"),
    [
        (2, 7, "49 points and takes under a second"),
        (10, 10, "10¹⁰ points and takes 10 seconds"),
        (16, 10, "10¹⁶ points and takes 120 days"),
        (20, 10, "10²⁰ points and takes 3,200 years"),
        (30, 20, "1.1 × 10³⁹ points and takes 3.4 × 10²² years"),
    ],
)
def test_the_cost_of_a_grid(d, k, text):
    explorer = explore.grid_cost()
    explorer.set(d=d, k=k)
    assert text in repr(explorer)


@pytest.mark.parametrize("d", [1, 5, 30])
def test_the_rule_of_thumb_for_mcmc_is_within_a_factor_of_two(d):
    trace = mcmc.metropolis_hastings(
        lambda x: -(x**2).sum(axis=0) / 2,
        start=np.zeros(d),
        draws=5_000,
        chains=8,
        proposal=proposals.RandomWalk(2.4 / np.sqrt(d)),
        vectorized=True,
        rng=1,
    )
    steps = 10_000 * 8 * 5_000 / trace.ess.mean()
    assert 0.5 < steps / (MCMC_STEPS_PER_DIMENSION * d) < 2
