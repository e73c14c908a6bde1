import re

import numpy as np
import pytest
import scipy
from monte_carlo import agrees

from lecture_lib import explore
from lecture_lib.conjugate import Beta
from lecture_lib.trace import Estimate

EXACT = 0.403363957264


def answers(explorer):
    """What the caption says for conjugacy, the grid, quadrature and MCMC."""
    *others, chain = re.findall(r": (.+?)\.(?: |$)", repr(explorer).removeprefix("Explorer:"))
    return *others, Estimate(*map(float, chain.split("±")))


def test_four_ways_to_the_toy_prediction():
    explorer = explore.four_ways()
    *others, chain = answers(explorer)
    assert others == ["0.40336"] * 3
    assert agrees(chain, EXACT)
    explorer.set(y=5)
    assert not agrees(answers(explorer)[-1], Beta(2.3, 4.1).predictive(3).pmf(1))


@pytest.mark.parametrize(("a", "b", "y", "y_new"), [(1, 1, 0, 0), (20, 20, 17, 3), (0.5, 0.5, 3, 2)])
def test_the_four_ways_follow_the_controls(a, b, y, y_new):
    explorer = explore.four_ways(Beta(a, b))
    explorer.set(y=y, y_new=y_new, cells=50)
    exact = scipy.stats.betabinom(3, a + y, b + 17 - y).pmf(y_new)
    formula, grid, quadrature, chain = answers(explorer)
    assert formula == quadrature == f"{exact:.5f}"
    assert float(grid) == pytest.approx(exact, abs=0.005)
    assert agrees(chain, exact)


def test_a_prior_given_as_a_density():
    formula, _, quadrature, chain = answers(explore.four_ways(lambda p: 2 * p))
    exact = scipy.stats.betabinom(3, 2 + 4, 1 + 13).pmf(1)
    assert (formula, quadrature) == ("not conjugate", f"{exact:.5f}")
    assert agrees(chain, exact)
    with pytest.raises(TypeError, match="prior must be a function"):
        explore.four_ways([2, 3])


@pytest.mark.slow
@pytest.mark.parametrize("preset", [None, "A short run", "No conjugate prior"])
def test_the_stated_error_is_the_spread_over_seeds(preset):
    explorer, misses, runs = explore.four_ways(), [], 200
    explorer.reset(preset)
    for seed in range(runs):
        explorer.set(seed=seed)
        *_, quadrature, chain = answers(explorer)
        misses.append((chain - float(quadrature)) / chain.error)
    assert abs(np.mean(misses)) < 4 * np.std(misses) / np.sqrt(runs)
    assert 0.67 < np.std(misses) < 1.5  # the caption rounds the error to one digit


@pytest.mark.parametrize(("n", "m"), [(0, 3), (17, 90), (1_700, 90)])
def test_the_spreads_of_the_predictive_and_the_plug_in(n, m):
    explorer = explore.predictive_mixture()
    explorer.set(n=n, m=m)
    posterior = Beta(2.3, 4.1).update(4 * n // 17, n)
    wide, narrow = posterior.predictive(m).std(), scipy.stats.binom(m, posterior.mean).std()
    assert f"deviation {wide:.2f}, and the plug-in {narrow:.2f}." in repr(explorer)
