import numpy as np
import pytest
import scipy
from monte_carlo import agrees

from lecture_lib import growth, mcmc, tables
from lecture_lib.trace import Estimate


def test_the_simulated_table_fits_its_true_curve():
    table = tables.read_table(growth.SIMULATED)
    mean = growth.curve(table["day"], *growth.TRUTH)
    assert 0.01 < scipy.stats.chi2.sf(((table["cells"] - mean) ** 2 / mean).sum(), table.rows) < 0.99


@pytest.mark.parametrize("days", [8, 18])
def test_the_grid_its_draws_and_a_chain_agree(days):
    x, y = np.array(growth.DAYS[:days])[:, None], np.array(growth.COUNTS[:days])[:, None]

    def log_posterior(theta):
        mean = growth.curve(x, *theta)
        return (y * np.log(mean) - mean).sum(axis=0).reshape(np.shape(theta[0]))

    trace = mcmc.metropolis_hastings(
        log_posterior, [100, 0.5, 10], 5_000, bounds=growth.BOUNDS, chains=32, vectorized=True, rng=1
    )
    grid = growth.grid_posterior(days)
    for i, (exact, draws) in enumerate(zip(grid.means, grid.sample(20_000, rng=1), strict=True)):
        assert agrees(Estimate.from_sample(draws), exact)
        assert agrees(trace.expectation(lambda theta, i=i: theta[i]), exact)
    assert not agrees(trace.expectation(lambda theta: theta[0]), growth.grid_posterior(12).means[0])


def test_days_beyond_the_data_are_refused():
    with pytest.raises(ValueError, match="days must be from 1 to 18"):
        growth.grid_posterior(19)
