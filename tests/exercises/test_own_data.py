import numpy as np
import pytest
import scipy

from lecture_lib import exercises, growth, mcmc


@pytest.mark.parametrize(
    ("name", "answer"),
    [("dead-end-case", 0.674), ("flat-prior-to-thirty", "634/321"), ("cells-on-day-25", 0.15)],
)
def test_answers_worked_apart_pass(name, answer):
    assert exercises.check(name, answer)


def test_a_log_posterior_from_scipy_passes():
    def log_germination(theta, x, n, y):
        a, b, c = theta
        if c <= 0 or c >= 1:
            return -np.inf
        likelihood = scipy.stats.binom.logpmf(y, n, c * scipy.special.expit(a + b * x)).sum()
        return likelihood + scipy.stats.norm.logpdf([a, b], 0, 2).sum()

    assert exercises.check("germination-log-posterior", log_germination)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_the_forecast_passes_whatever_the_seed(seed):
    x, y, rng = np.array(growth.DAYS), np.array(growth.COUNTS), np.random.default_rng(seed)

    def log_posterior(theta):
        mean = growth.curve(x, *theta)
        return np.sum(y * np.log(mean) - mean)

    trace = mcmc.metropolis_hastings(log_posterior, [100, 0.5, 10], bounds=growth.BOUNDS, rng=rng)
    assert exercises.check("cells-on-day-25", np.mean(rng.poisson(growth.curve(25, *trace.pooled)) > 130))
