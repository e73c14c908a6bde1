"""What `everything.py` times: name → (a small n, at least ten times a notebook's largest, the call for n)."""

from functools import partial

import numpy as np
import scipy

from lecture_lib import (
    bayes,
    branching,
    conjugate,
    curve,
    diagnostics,
    examples,
    growth,
    ising,
    markov,
    mcmc,
    moves,
    outbreak,
    perfect,
    plots,
    proposals,
    shortcuts,
    tables,
)

RNG = np.random.default_rng(7)
RIDGE, VECTOR = examples.correlated(), [0.25, 0.25, 0.5]
WALK = markov.MarkovChain([[0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]])


def sampling(n, **options):
    return partial(mcmc.metropolis_hastings, RIDGE.log_density, [0, 0], n, rng=1, **options)


def shown(plot, *arguments):
    return lambda n: partial(lambda run: plot(run, *arguments)._repr_mimebundle_(), sampling(n)())


def matrix(n):
    return RNG.dirichlet(np.ones(n), n)


def of_chain(name):
    return lambda n: partial(getattr, markov.MarkovChain(matrix(n)), name)


def of_draws(measure):
    return lambda n: partial(measure, RNG.normal(size=(4, n)))


def learning(model, *arguments):
    def learn(observed):
        posterior = model(observed, *arguments)
        return posterior.prob_supercritical(rng=1), posterior.prob_extinction(rng=1)

    return lambda n: partial(learn, RNG.binomial(3, 0.4, n))


def fitting(n):
    x = np.linspace(1, 9, n)
    return partial(
        lambda y: curve.Posterior(x, y).predictive(10).interval(), RNG.normal(np.tanh(x / 5), 0.05)
    )


def walk_between_walls(n):
    return partial(
        perfect.monotone_sample, lambda x, u: min(max(x + (1 if u > 0.5 else -1), 0), n), 0, n, rng=1
    )


def cases(n):
    return np.bincount(RNG.negative_binomial(0.5, 0.45, n))


CASES = {
    "metropolis_hastings, default, draws": (1000, 200_000, sampling),
    "metropolis_hastings, 100 vectorized chains": (
        100,
        50_000,
        partial(sampling, chains=100, vectorized=True),
    ),
    "… with moves.gibbs": (100, 50_000, partial(sampling, proposal=moves.gibbs(RIDGE.log_density, [1, 1]))),
    "… with moves.hamiltonian": (
        100,
        10_000,
        partial(sampling, proposal=moves.hamiltonian(RIDGE.gradient, 0.2, 10)),
    ),
    "… with moves.independent_normal": (
        100,
        50_000,
        partial(sampling, proposal=moves.independent_normal(0, 2)),
    ),
    "… with proposals.independence": (
        100,
        5_000,
        partial(sampling, proposal=proposals.independence(scipy.stats.multivariate_normal([0, 0]))),
    ),
    "Trace.expectation": (1000, 200_000, lambda n: partial(sampling(n)().expectation, lambda x: x[0])),
    "A trace's table": (1000, 200_000, lambda n: sampling(n)().__repr__),
    **{
        f"diagnostics.{each.__name__}": (1000, 1_250_000, of_draws(each))
        for each in (diagnostics.ess, diagnostics.rhat, diagnostics.mcse, diagnostics.autocorrelation)
    },
    "plots.trace": (1000, 200_000, shown(plots.trace)),
    "plots.pairs": (1000, 200_000, shown(plots.pairs)),
    "plots.predictive": (
        1000,
        200_000,
        shown(plots.predictive, lambda t, x, rng: rng.normal(t[0] * x), range(50)),
    ),
    "plots.histogram": (1000, 1_000_000, of_draws(lambda draws: plots.histogram(draws)._repr_mimebundle_())),
    "bayes.update": (2, 1_000_000, lambda n: partial(bayes.update, np.full(n, 1 / n), RNG.random(n))),
    "bayes.on_grid": (20, 100_000, lambda n: partial(bayes.on_grid, examples.toy_log_posterior, points=n)),
    "bayes.by_quadrature, trials": (
        17,
        10**7,
        lambda n: partial(bayes.by_quadrature, lambda p: n * (np.log(p) + 3 * np.log1p(-p)) / 4),
    ),
    "conjugate.Beta.sample": (10, 10**7, lambda n: partial(conjugate.Beta(2, 3).sample, n)),
    "conjugate.Dirichlet.sample": (10, 10**6, lambda n: partial(conjugate.Dirichlet([4, 4, 4, 2]).sample, n)),
    "conjugate.Gamma.update": (10, 10**6, lambda n: partial(conjugate.Gamma(0, 0).update, RNG.poisson(9, n))),
    **{
        f"MarkovChain.{name}, states": (3, 1000, of_chain(name))
        for name in (
            "stationary_distributions",
            "limiting_distribution",
            "is_reversible",
            "second_eigenvalue",
        )
    },
    "MarkovChain.simulate": (100, 10**7, lambda n: partial(WALK.simulate, n)),
    "MarkovChain.distributions": (100, 100_000, lambda n: partial(WALK.distributions, n)),
    "markov.metropolize": (3, 1000, lambda n: partial(markov.metropolize, RNG.random(n), matrix(n))),
    "branching.extinction_probability": (
        3,
        100_000,
        lambda n: partial(branching.extinction_probability, np.full(n, 1 / n)),
    ),
    "branching.extinction_by_generation": (
        10,
        10_000,
        lambda n: partial(branching.extinction_by_generation, VECTOR, n),
    ),
    "branching.generation_sizes": (10, 2000, lambda n: partial(branching.generation_sizes, VECTOR, n, rng=4)),
    "branching.family_tree": (5, 100, lambda n: partial(branching.family_tree, [0, 0.5, 0.5], n, rng=1)),
    "branching.binomial_posterior": (10, 10**6, learning(branching.binomial_posterior, 3)),
    "… under any prior": (10, 10**6, learning(branching.binomial_posterior, 3, lambda p: min(p, 1 - p))),
    "branching.multinomial_posterior": (10, 10**6, learning(branching.multinomial_posterior, 3)),
    "branching.poisson_posterior": (10, 10**6, learning(branching.poisson_posterior)),
    "perfect.sample, size": (
        1,
        100_000,
        lambda n: partial(perfect.sample, WALK.update, WALK.states, n, rng=1),
    ),
    "perfect.monotone_sample, states": (10, 300, walk_between_walls),
    "shortcuts.fresh, size": (10, 100_000, lambda n: partial(shortcuts.fresh, WALK, n, rng=1)),
    "ising.perfect_sample, 3×3, size": (
        1,
        200_000,
        lambda n: partial(ising.perfect_sample, (3, 3), 0.4, n, rng=1),
    ),
    **{
        f"ising.perfect_sample, β = {beta}, side": (
            64,
            256,
            lambda n, b=beta: partial(ising.perfect_sample, (n, n), b, rng=1),
        )
        for beta in (0.2, 0.4, 0.43, 0.4407, 0.47, 0.6)
    },
    "ising.enumerate_all, 4 rows": (2, 5, lambda n: partial(ising.enumerate_all, (4, n), 0.4)),
    "ising.transfer_matrix, side": (4, 16, lambda n: partial(ising.transfer_matrix, (n, n), 0.4)),
    "curve.Posterior, points": (5, 10_000, fitting),
    "outbreak.grid_posterior, cases": (290, 100_000, lambda n: partial(outbreak.grid_posterior, cases(n))),
    "outbreak.replicate, cases": (
        290,
        100_000,
        lambda n: partial(outbreak.replicate, "negative binomial", cases(n)),
    ),
    "growth.grid_posterior, days": (3, 18, lambda n: partial(growth.grid_posterior, n)),
    "tables.read_table, rows": (
        10,
        10**6,
        lambda n: partial(lambda text: tables.read_table(text)["y"], b"x;y\n" + b"12;0,32\n" * n),
    ),
}
