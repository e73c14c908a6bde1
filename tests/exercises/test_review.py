"""The pen-and-paper answers, each against a route that the solution does not take."""

import numpy as np
import pytest
import scipy

from lecture_lib import exercises, markov


def expected(name):
    return exercises.catalogue()[name].expected()


@pytest.mark.parametrize(
    ("name", "on_paper"),
    [
        ("exam-limit", np.array([2, 4, 3]) / 9),
        ("exam-balance", 1 / 12),
        ("exam-acceptance", np.exp(-1)),
        ("exam-fair-die", np.array([1, 2, 9, 3, 3, 3]) / 21),
        ("exam-from-draws", np.exp([-2, -1, -3]).mean()),
        ("exam-unknown-matrix", 1 / 11),
        ("exam-conjugate-prediction", 21 * 4**6 / 5**8),
        ("exam-extinction", [1 / 3, 1 / 27]),
    ],
)
def test_the_worked_answer_is_the_computed_one_and_may_be_rounded(name, on_paper):
    assert expected(name) == pytest.approx(on_paper)
    assert exercises.check(name, np.round(on_paper, 3))


@pytest.mark.parametrize("t", [0, 1 / 12, 1 / 6, 2 / 3])
def test_every_t_has_a_limit_and_only_one_is_balanced(t):
    chain = markov.MarkovChain([[1 / 2, 1 / 3, 1 / 6], [1 / 4, 1 / 4, 1 / 2], [t, 1 / 3, 2 / 3 - t]])
    assert chain.limiting_distribution is not None
    assert chain.is_reversible == bool(exercises.check("exam-balance", t))


def test_the_acceptance_probability_from_full_densities():
    target, g = scipy.stats.laplace(scale=1 / 2).pdf, lambda z, x: scipy.stats.norm(x / 2).pdf(z)
    assert expected("exam-acceptance") == pytest.approx(target(3) * g(1, 3) / (target(1) * g(3, 1)))


def test_the_die_is_the_librarys_chain():
    chain = markov.metropolize([1] * 6, np.tile(np.arange(1, 7) / 21, (6, 1)))
    assert expected("exam-fair-die") == pytest.approx(chain.matrix[2])


def test_a_log_posterior_from_full_densities_passes():
    def log_posterior(theta, x, y):
        stats = scipy.stats
        priors = stats.expon(scale=2), stats.gamma(2, scale=10), stats.uniform(0, 10)
        log_prior = sum(prior.logpdf(each) for prior, each in zip(priors, theta, strict=True))
        if log_prior == -np.inf:
            return log_prior
        return log_prior + stats.poisson(theta[0] + theta[1] * 0.5 ** (x / theta[2])).logpmf(y).sum()

    assert exercises.check("exam-log-posterior", log_posterior)


def test_the_path_probability_by_drawing_matrices():
    rng = np.random.default_rng(1)
    row_0, row_1 = rng.dirichlet([2, 4, 2], 50_000), rng.dirichlet([4, 4, 2], 50_000)
    chances = row_1[:, 0] ** 2 * row_0[:, 1]
    error = chances.std() / np.sqrt(chances.size)
    assert abs(chances.mean() - expected("exam-unknown-matrix")) < 4 * error
    assert abs(chances.mean() - 0.4**2 * 0.5) > 4 * error  # the plug-in
