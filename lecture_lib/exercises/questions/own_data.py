"""Notebook 15: offspring models for an outbreak, predictive checks, and a log posterior of one's own."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from ... import examples, growth, outbreak
from ..kinds import Function, Value

R, K = 0.6, 0.5
COUNTS, N = np.array(examples.HONG_KONG_COUNTS), 30
DOSES = (np.array([0.0, 1, 2, 3, 4]), np.array([20, 20, 20, 20, 20]), np.array([1, 4, 9, 14, 15]))
DAY, MANY = 25, 130


def _dirichlet_mean(most: int, pseudocount: float = 1) -> float:
    alpha = np.pad(COUNTS, (0, most + 1 - len(COUNTS))) + pseudocount
    return float(alpha @ np.arange(most + 1) / alpha.sum())


def _p_value(compare: Callable, total: Callable = np.mean) -> Callable:
    def p_value(observed: np.ndarray, replicates: np.ndarray, statistic: Callable) -> float:
        return total([compare(statistic(each), statistic(observed)) for each in replicates])

    return p_value


def _zeros(y: np.ndarray) -> int:
    return int(np.sum(np.asarray(y) == 0))


def _germination(variance: float = 4, failures: bool = True, outside: float = -math.inf) -> Callable:
    def log_posterior(theta: np.ndarray, x: np.ndarray, n: np.ndarray, y: np.ndarray) -> float:
        a, b, c = theta
        if not 0 < c < 1:
            return outside
        p = c / (1 + np.exp(-(a + b * x)))
        return np.sum(y * np.log(p) + failures * (n - y) * np.log(1 - p)) - (a * a + b * b) / (2 * variance)

    return log_posterior


def _forecast(chance: Callable[[Any], Any], plug_in: bool = False) -> float:
    """The posterior mean of `chance`, a function of the expected count."""
    posterior = growth.grid_posterior()
    theta = posterior.means if plug_in else posterior.sample(50_000, rng=1)
    return float(np.mean(chance(growth.curve(DAY, *theta))))


def _more_than(count: int) -> Callable:
    return lambda mean: scipy.special.pdtrc(count, mean)


EXERCISES = [
    Value(
        name="dead-end-case",
        expected=lambda: math.exp(outbreak.log_pmf(0, R, K)[0]),
        mistakes={
            "That is the Poisson answer, exp(−R). With the same mean, a negative binomial has more zeros.": (
                lambda: math.exp(-R)
            ),
            "That is k / (k + R). It still has to be raised to the power k.": lambda: K / (K + R),
            "R and k have changed places: R = 0.6 is the mean, and k = 0.5 the dispersion.": lambda: math.exp(
                outbreak.log_pmf(0, K, R)[0]
            ),
            "That is the chance of infecting somebody.": lambda: 1 - math.exp(outbreak.log_pmf(0, R, K)[0]),
        },
        hints=[
            "Put $j = 0$ in the formula for $\\Pr(Y = j)$.",
            "The Γ's cancel, and only one power is left.",
        ],
        explanation=(
            "At $j = 0$ the Γ's cancel and the last factor is 1, which leaves $(k / (k + R))^k = "
            "(0.5 / 1.1)^{0.5} = 0.674$. A Poisson with the same mean gives $e^{-0.6} = 0.549$."
        ),
        code="answer = (0.5 / (0.5 + 0.6)) ** 0.5",
        praise="Two cases in three are dead ends, against 55% under a Poisson with the same mean.",
    ),
    Value(
        name="flat-prior-to-thirty",
        expected=lambda: _dirichlet_mean(N),
        mistakes={
            "That is the mean of the data alone. The prior adds one imagined case to each category.": (
                lambda: _dirichlet_mean(N, 0)
            ),
            "That is the answer for N = 11. The empty categories 12 to 30 get an imagined case too.": (
                lambda: _dirichlet_mean(len(COUNTS) - 1)
            ),
            "You added the imagined infections, but the imagined cases belong in the denominator too.": (
                lambda: _dirichlet_mean(N) * (COUNTS.sum() + N + 1) / COUNTS.sum()
            ),
            "You added the imagined cases, but not the people that they infect.": lambda: (
                _dirichlet_mean(N, 0) * COUNTS.sum() / (COUNTS.sum() + N + 1)
            ),
            "That is the prior mean. Add the data.": lambda: N / 2,
        },
        hints=[
            "The posterior mean of $a_j$ is $(c_j + 1) / (n + N + 1)$, and $R = \\sum_j j a_j$.",
            "The 31 imagined cases infect $0 + 1 + \\dots + 30$ people in all.",
        ],
        explanation=(
            "The prior adds 31 cases, who infect $0 + 1 + \\dots + 30 = 465$ people. So "
            "$\\mathrm{E}[R \\mid y] = (169 + 465) / (290 + 31) = 1.975$: most infections are imagined."
        ),
        code="answer = (169 + sum(range(31))) / (290 + 31)",
        praise="Categories in which nothing was seen have turned a fading outbreak into a growing one.",
    ),
    Function(
        name="predictive-p-value",
        reference=_p_value(np.greater_equal),
        cases=[
            (
                np.array([0, 0, 3]),
                np.array([[1, 1, 0], [0, 0, 0], [4, 0, 0], [1, 2, 1], [0, 3, 1]]),
                statistic,
            )
            for statistic in (max, _zeros, sum)
        ],
        mistakes={
            "A replicate that ties with the data counts too: use >=, since ties are common with counts.": (
                _p_value(np.greater)
            ),
            "That is the other tail. Count the replicates whose statistic is at least the observed one.": (
                _p_value(np.less_equal)
            ),
            "That is the number of such replicates. Divide by how many there are.": _p_value(
                np.greater_equal, np.sum
            ),
        },
        hints=[
            "Compute `statistic(observed)` once, and `statistic(row)` for each row of `replicates`.",
            "The mean of a list of `True` and `False` is the fraction that are `True`.",
        ],
        explanation=(
            "The p-value is a posterior expectation of an indicator, so its estimate is an average: the "
            "fraction of replicates with $T(y_\\text{rep}) \\ge T(y)$."
        ),
        code="""
            import numpy as np

            def p_value(observed, replicates, statistic):
                seen = statistic(observed)
                return np.mean([statistic(row) >= seen for row in replicates])

            answer = p_value
        """,
        praise="These two lines check any model that you can simulate from.",
    ),
    Value(
        name="cells-on-day-25",
        expected=lambda: _forecast(_more_than(MANY)),
        tolerance=0.009,
        mistakes={
            "That is the chance that the curve passes 130. A count has Poisson noise too.": (
                lambda: _forecast(lambda mean: mean > MANY)
            ),
            "That looks like the plug-in answer, from the posterior means alone. Average over the draws.": (
                lambda: _forecast(_more_than(MANY), plug_in=True)
            ),
            "That looks like the chance of 130 or more. The question asks for more than 130.": lambda: (
                _forecast(_more_than(MANY - 1))
            ),
            "That is the chance of 130 or fewer.": lambda: 1 - _forecast(_more_than(MANY)),
        },
        hints=[
            "`K, r, x0 = trace.pooled` gives every draw, and so an expected count on day 25 for each.",
            "Draw one Poisson count for each expected count, and take the fraction above 130.",
        ],
        explanation=(
            "Each posterior draw gives an expected count, and each expected count a Poisson draw. About "
            "15% of those pass 130. The curve itself does so in only 2% of draws: the rest is noise."
        ),
        code="""
            import numpy as np
            from lecture_lib import growth, mcmc

            x, y = np.array(growth.DAYS), np.array(growth.COUNTS)

            def log_posterior(theta):
                mean = growth.curve(x, *theta)
                return np.sum(y * np.log(mean) - mean)

            trace = mcmc.metropolis_hastings(log_posterior, [100, 0.5, 10], bounds=growth.BOUNDS, rng=1)
            y_new = np.random.default_rng(1).poisson(growth.curve(25, *trace.pooled))
            answer = np.mean(y_new > 130)
        """,
        praise="A prediction carries both the uncertainty about the curve and the noise around it.",
    ),
    Function(
        name="germination-log-posterior",
        reference=_germination(),
        up_to_constant=True,
        cases=[
            (np.array(theta), *DOSES)
            for theta in ([-2, 1, 0.8], [-3, 1.5, 0.7], [1, -0.5, 0.95], [-2, 1, 1.02], [-2, 1, -0.1])
        ],
        mistakes={
            "The prior on a and b is missing. It is not flat here, so its log has to be added.": _germination(
                variance=math.inf
            ),
            "The prior's standard deviation is 2, so its variance is 4: the log is −a² / (2 · 4).": (
                _germination(variance=2)
            ),
            "The seeds that did not sprout are data too: add (n − y) log(1 − p).": _germination(
                failures=False
            ),
            "Outside 0 < c < 1 the density is 0, so its log is `-np.inf`, not 0.": _germination(outside=0),
        },
        hints=[
            "Deal with the prior on $c$ first: return `-np.inf` unless $0 < c < 1$.",
            "Up to a constant, a Binomial count adds $y \\log p + (n - y) \\log(1 - p)$.",
            "Up to a constant, a Normal$(0, 2^2)$ prior adds $-a^2 / 8$.",
        ],
        explanation=(
            "For $0 < c < 1$ the log posterior is $\\sum_i [y_i \\log p_i + (n_i - y_i) \\log(1 - p_i)] - "
            "(a^2 + b^2) / 8$, up to a constant. The binomial coefficients do not involve $\\theta$, and the "
            "uniform prior only rules values out."
        ),
        code="""
            import numpy as np

            def log_germination(theta, x, n, y):
                a, b, c = theta
                if not 0 < c < 1:
                    return -np.inf
                p = c / (1 + np.exp(-(a + b * x)))
                log_likelihood = np.sum(y * np.log(p) + (n - y) * np.log(1 - p))
                return log_likelihood - (a**2 + b**2) / 8

            answer = log_germination
        """,
        praise="To sample it, hand the sampler `lambda theta: log_germination(theta, x, n, y)`.",
    ),
]
