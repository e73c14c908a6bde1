"""Notebook 05: predictions as posterior expectations, and acceptance from likelihood × prior."""

import math
from typing import Any

import numpy as np

from ... import bayes
from ...conjugate import Beta, Gamma
from ...examples import TOY_NEW_TRIALS, TOY_PRIOR, TOY_SUCCESSES, TOY_TRIALS
from ..kinds import Function, Value

PRIOR = Beta(*TOY_PRIOR)
COUNT, CURRENT, CANDIDATE = 3, 3.0, 4.0
VISITORS, NEXT = (12, 21, 12, 13, 11, 19), 18
LOWEST_P = 0.3


def _likelihood_ratio() -> float:
    return _poisson(COUNT, CANDIDATE) / _poisson(COUNT, CURRENT)


def _prior_ratio() -> float:
    return math.exp(CURRENT - CANDIDATE)


def _poisson(k: int, mean: float) -> float:
    return mean**k * math.exp(-mean) / math.factorial(k)


def _binomial(k: int, m: int, p: Any) -> Any:
    return math.comb(m, k) * p**k * (1 - p) ** (m - k)


def _next_count(belief: Gamma) -> float:
    """The negative binomial probability of NEXT, as likelihood × prior / posterior at any λ."""
    return _poisson(NEXT, belief.mean) * belief.pdf(belief.mean) / belief.update([NEXT]).pdf(belief.mean)


def _visitors() -> Gamma:
    return Gamma(0, 0).update(VISITORS)


def _no_success(low: float, y: int = TOY_SUCCESSES, n: int = TOY_TRIALS) -> float:
    """Pr(y_new = 0) after y in n, under a prior that is flat from `low` to 1."""
    posterior = bayes.by_quadrature(lambda p: np.log(_binomial(y, n, p)), low, 1, vectorized=True)
    return posterior.expectation(lambda p: _binomial(0, TOY_NEW_TRIALS, p))


EXERCISES = [
    Value(
        name="next-trial-succeeds",
        expected=lambda: PRIOR.update(TOY_SUCCESSES, TOY_TRIALS).mean,
        mistakes={
            "You averaged over the prior, not the posterior. A prediction uses the data.": lambda: PRIOR.mean,
            "That is the share of successes so far. It leaves out the prior.": lambda: (
                TOY_SUCCESSES / TOY_TRIALS
            ),
            "That is where the posterior peaks. A prediction averages over all of it.": lambda: (
                (PRIOR.alpha + TOY_SUCCESSES - 1) / (PRIOR.alpha + PRIOR.beta + TOY_TRIALS - 2)
            ),
        },
        hints=[
            "If you knew $p$, the answer would be $p$.",
            "So average $p$ over the posterior, Beta(6.3, 17.1).",
        ],
        explanation=r"Here $f(p) = p$, so the prediction is the posterior mean, $6.3 / 23.4 \approx 0.269$.",
        code="answer = 6.3 / (6.3 + 17.1)",
        praise="For one trial f is a straight line, so here the plug-in happens to be exact.",
    ),
    Value(
        name="posterior-acceptance",
        expected=lambda: min(1, _likelihood_ratio() * _prior_ratio()),
        mistakes={
            "That is the likelihood ratio alone. The target is likelihood × prior.": _likelihood_ratio,
            "That is the prior ratio alone: you would sample the prior, not the posterior.": _prior_ratio,
            "The ratio is upside down. The candidate goes on top.": lambda: (
                1 / (_likelihood_ratio() * _prior_ratio())
            ),
            "The candidate is less probable than the current state. Is your ratio upside down?": lambda: 1.0,
        },
        hints=[
            r"The likelihood is $\lambda^3 e^{-\lambda} / 3!$, and the proposal densities cancel.",
            r"So $h(\lambda) = \lambda^3 e^{-2\lambda}$ will do. Find $h(4) / h(3)$.",
        ],
        explanation=r"""
            The likelihood ratio is $(4/3)^3 e^{-1} \approx 0.872$ and the prior ratio is
            $e^{-1} \approx 0.368$. Their product, $0.321$, is below 1, so it is $\alpha$.""",
        code="""
            from math import exp

            answer = min(1, (4 / 3) ** 3 * exp(-1) * exp(-1))""",
        praise="Neither the evidence nor the 3! was needed: whatever does not depend on λ cancels.",
    ),
    Function(
        name="predict-from-draws",
        reference=lambda draws, k, m: _binomial(k, m, draws).mean(),
        cases=[
            (np.array([0.1, 0.5]), 1, 3),
            (np.array([0.2, 0.2, 0.35, 0.7]), 2, 5),
            (np.array([0.6, 0.9, 0.8]), 0, 2),
        ],
        mistakes={
            "That is the plug-in: you averaged the draws first. Average their probabilities instead.": (
                lambda draws, k, m: _binomial(k, m, draws.mean())
            ),
            "That is for one order of successes and failures. There are `math.comb(m, k)` orders.": (
                lambda draws, k, m: _binomial(k, m, draws).mean() / math.comb(m, k)
            ),
            "That is one probability for each draw. Return their mean.": (
                lambda draws, k, m: _binomial(k, m, draws)
            ),
            "That is the sum over the draws. Divide by their number.": (
                lambda draws, k, m: _binomial(k, m, draws).sum()
            ),
            "You dropped the repeated draws. A state counts once for each step spent there.": (
                lambda draws, k, m: _binomial(k, m, np.unique(draws)).mean()
            ),
        },
        hints=[
            "If $p$ were known, what would the probability be?",
            "`stats.binom.pmf(k, m, draws)` gives it for every draw at once.",
        ],
        explanation="Compute the Binomial probability at each draw, and then take the mean.",
        code="""
            from scipy import stats


            def answer(draws, k, m):
                return stats.binom.pmf(k, m, draws).mean()""",
        praise="One set of draws answers every question about the future; only f changes.",
    ),
    Value(
        name="poisson-prediction",
        expected=lambda: _next_count(_visitors()),
        mistakes={
            "That is the plug-in: a Poisson probability at the posterior mean. Average over λ instead.": (
                lambda: _poisson(NEXT, _visitors().mean)
            ),
            "That is the posterior density of λ at 18. The question is about the next count, not about λ.": (
                lambda: _visitors().pdf(NEXT)
            ),
            "That uses a flat prior. The prior 1/λ is Gamma(0, 0), so the shape is the sum of the counts.": (
                lambda: _next_count(Gamma(1, 0).update(VISITORS))
            ),
            "That is the posterior mean of λ. The question asks for a probability.": lambda: _visitors().mean,
        },
        hints=[
            r"The prior $1/\lambda$ has the form of Gamma(0, 0). Add the sum and the number of the counts.",
            r"Integrate $\lambda^{18} e^{-\lambda} / 18!$ against the Gamma(88, 6) density, using "
            r"$\int_0^\infty \lambda^{a-1} e^{-b\lambda} \, d\lambda = \Gamma(a) / b^a$.",
            r"For a whole number, $\Gamma(a) = (a - 1)!$. In code, a `conjugate.Gamma` has `.predictive()`.",
        ],
        explanation=r"""
            The six counts sum to 88, so the posterior is Gamma(88, 6). Then

            $$
            \int_0^\infty \frac{\lambda^{18} e^{-\lambda}}{18!} \,
            \frac{6^{88} \lambda^{87} e^{-6\lambda}}{\Gamma(88)} \, d\lambda
            = \frac{6^{88} \, \Gamma(106)}{18! \, \Gamma(88) \, 7^{106}} \approx 0.0632.
            $$

            This predictive distribution is called the negative binomial.""",
        code="""
            from lecture_lib.conjugate import Gamma

            posterior = Gamma(0, 0).update([12, 21, 12, 13, 11, 19])
            answer = posterior.predictive().pmf(18)""",
        praise="A Poisson averaged over a Gamma is a negative binomial, which is wider than the Poisson.",
    ),
    Value(
        name="bounded-prior-prediction",
        expected=lambda: _no_success(LOWEST_P),
        tolerance=0.005,
        mistakes={
            "That lets p go below 0.3, where the prior is 0. Change the bounds.": lambda: _no_success(0),
            "You averaged over the prior, not the posterior. Put the likelihood in the log density.": (
                lambda: _no_success(LOWEST_P, y=0, n=0)
            ),
            "That still has the Beta(2.3, 4.1) prior on all of (0, 1).": lambda: bayes.by_quadrature(
                lambda p: np.log(PRIOR.update(TOY_SUCCESSES, TOY_TRIALS).pdf(p)), vectorized=True
            ).expectation(lambda p: _binomial(0, TOY_NEW_TRIALS, p)),
        },
        hints=[
            "Where the prior is flat, the log posterior is the log likelihood plus a constant.",
            "Pass `bounds=(0.3, 1)` and a start inside them. The function to average is $(1 - p)^3$.",
        ],
        explanation=r"""
            The posterior is proportional to $p^4 (1 - p)^{13}$ on $(0.3, 1)$. Sample it and average
            $(1 - p)^3$. To check the result, give the same log density to `bayes.by_quadrature`.""",
        code="""
            from math import log

            from lecture_lib import mcmc

            trace = mcmc.metropolis_hastings(
                lambda p: 4 * log(p) + 13 * log(1 - p), start=0.5, bounds=(0.3, 1), rng=1
            )
            answer = trace.expectation(lambda p: (1 - p) ** 3)""",
        praise="The prior is not a Beta, and MCMC did not mind.",
    ),
]
