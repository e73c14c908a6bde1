"""Notebook 13: exam-style problems about posteriors and extinction, each solved for pen and paper."""

import math
from collections import Counter
from functools import partial
from itertools import pairwise

import numpy as np

from ... import branching, conjugate
from ..kinds import Function, Value

TIMES, CLICKS = np.array([0.0, 1, 3, 6]), np.array([19, 12, 8, 2])
THETAS = [
    (1, 16, 2),
    (0.5, 25, 3.5),
    (4, 9, 0.7),
    (2, 30, 9),
    (-1, 16, 9),
    (3, -1, 2),
    (1, 16, -9),
    (1, 16, 11),
]
DRAWS = np.array([[1, 16, 2], [0.5, 8, 2], [1, 8, 4]])
PATH, FUTURE = [0, 1, 1, 0, 2, 1, 0, 1, 2, 2, 1, 1, 0, 1], [0, 1, 0]
FAULTS, FAULT_PRIOR = [1, 0, 3], (2, 1)
OFFSPRING, ALIVE = [0.2, 0.3, 0.2, 0.3], 3


def _mean_count(theta: np.ndarray, x: np.ndarray | float) -> np.ndarray:
    return theta[0] + theta[1] * 2 ** (-x / theta[2])


def _log_posterior(theta: np.ndarray, x: np.ndarray, y: np.ndarray, slip: str = "") -> float:
    if min(theta) <= 0 or (theta[2] >= 10 and slip != "bound"):
        return -math.inf
    mean = _mean_count(theta, x)
    log_likelihood = np.sum(y * np.log(mean) - (slip != "mean") * mean)
    log_prior = -theta[0] * (2 if slip == "rate" else 1 / 2) + math.log(theta[1]) - theta[1] / 10
    return float(log_likelihood + (slip != "prior") * log_prior)


def _follows(stay: float = 2, move: float = 1, learn: bool = True) -> float:
    """The chance of FUTURE after PATH, with these pseudocounts, updated at each step if we `learn`."""
    steps, chance = Counter(pairwise(PATH)), 1.0
    for x, z in pairwise([PATH[-1], *FUTURE]):
        row = [steps[x, each] + (stay if each == x else move) for each in range(3)]
        chance *= row[z] / sum(row)
        steps[x, z] += learn
    return chance


def _two_faults(shape: float, rate: float, observed: list[int]) -> float:
    return float(conjugate.Gamma(shape, rate).update(observed=observed).predictive().pmf(2))


def _two_faults_plugged_in() -> float:
    mean = (FAULT_PRIOR[0] + sum(FAULTS)) / (FAULT_PRIOR[1] + len(FAULTS))
    return mean**2 * math.exp(-mean) / 2


def _eta() -> float:
    return float(branching.extinction_probability(OFFSPRING))


EXERCISES = [
    Function(
        name="exam-log-posterior",
        reference=_log_posterior,
        cases=[(np.array(theta, dtype=float), TIMES, CLICKS) for theta in THETAS],
        up_to_constant=True,
        mistakes={
            "That is the log likelihood alone. Add the log priors of θ₁ and θ₂.": (
                partial(_log_posterior, slip="prior")
            ),
            "The Poisson's factor exp(−λ) holds the parameters, so it cannot be dropped.": (
                partial(_log_posterior, slip="mean")
            ),
            "An exponential with mean 2 has rate ½, so its log density is −θ₁ / 2.": (
                partial(_log_posterior, slip="rate")
            ),
            "The prior of θ₃ is zero from 10 upwards. Return `-np.inf` there.": (
                partial(_log_posterior, slip="bound")
            ),
        },
        hints=[
            r"The log of a Poisson probability is $y \log \lambda - \lambda - \log y!$. Which term can go?",
            r"Gamma$(2, 0.1)$ has density $\propto \theta_2 e^{-0.1 \theta_2}$. Mind the bounds.",
        ],
        explanation=r"""
            **Likelihood.** With $\lambda_i = \theta_1 + \theta_2 \, 2^{-x_i / \theta_3}$, it is
            $\prod_i \lambda_i^{y_i} e^{-\lambda_i} / y_i!$. Only the factorials hold no parameter.

            **Prior.** It is proportional to $e^{-\theta_1 / 2} \cdot \theta_2 e^{-\theta_2 / 10}$ where all
            three parameters are positive and $\theta_3 < 10$, and is 0 elsewhere.

            **Add the logs.** Inside those bounds,

            $$
            \log h(\theta) = \sum_i (y_i \log \lambda_i - \lambda_i)
            - \frac{\theta_1}{2} + \log \theta_2 - \frac{\theta_2}{10},
            $$

            and outside them it is $-\infty$, so that such a candidate is always rejected.
        """,
        code="""
            import numpy as np


            def log_posterior(theta, x, y):
                background, source, half_life = theta
                if min(theta) <= 0 or half_life >= 10:
                    return -np.inf
                mean = background + source * 2 ** (-x / half_life)
                log_prior = -background / 2 + np.log(source) - source / 10
                return np.sum(y * np.log(mean) - mean) + log_prior


            answer = log_posterior
        """,
        praise="That function is all that Metropolis-Hastings needs to know about the model.",
    ),
    Value(
        name="exam-from-draws",
        expected=lambda: np.exp(-_mean_count(DRAWS.T, 8)).mean(),
        mistakes={
            "You averaged the means λ, and then took one probability. Average the probabilities.": (
                lambda: np.exp(-_mean_count(DRAWS.T, 8).mean())
            ),
            "That is the plug-in, at the average θ. Find the probability for each draw, then average.": (
                lambda: np.exp(-_mean_count(DRAWS.mean(axis=0), 8))
            ),
            "That is the expected count. The question asks for the probability of a count of 0.": (
                lambda: _mean_count(DRAWS.T, 8).mean()
            ),
        },
        hints=[
            r"Find the posterior expectation of $\Pr(y_\text{new} = 0 \mid \theta) = e^{-\lambda}$.",
            r"The first draw gives $\lambda = 1 + 16 \cdot 2^{-4} = 2$.",
        ],
        explanation=r"""
            **The checks.** Run several chains from scattered starts. After the burn-in, their trace plots
            should overlap for each of the three parameters, with no drift and no long flat stretches.
            Ask for $\hat R < 1.01$ and an ESS above 400.

            **The prediction.** At $x = 8$ the three draws give

            $$
            \lambda = 1 + \tfrac{16}{16} = 2, \qquad \lambda = 0.5 + \tfrac{8}{16} = 1, \qquad
            \lambda = 1 + \tfrac{8}{4} = 3.
            $$

            A Poisson count is 0 with probability $e^{-\lambda}$, so

            $$
            \Pr(y_\text{new} = 0 \mid y) \approx \tfrac13 (e^{-2} + e^{-1} + e^{-3}) \approx 0.184.
            $$

            Three draws show the method. A real answer would use thousands, and state its Monte Carlo error.
        """,
        code="""
            import numpy as np

            background, source, half_life = np.transpose([[1, 16, 2], [0.5, 8, 2], [1, 8, 4]])
            answer = np.exp(-(background + source * 2 ** (-8 / half_life))).mean()
        """,
        praise="First the probability for each draw, and only then the average.",
    ),
    Value(
        name="exam-unknown-matrix",
        expected=_follows,
        mistakes={
            "That is the plug-in. The step from 1 to 0 comes twice, and its two chances are dependent.": (
                lambda: _follows(learn=False)
            ),
            "That uses a flat prior. Here staying put has the pseudocount 2.": lambda: _follows(stay=1),
            "Those are the observed shares. Add the prior's pseudocounts to the counts.": (
                lambda: _follows(stay=0, move=0, learn=False)
            ),
        },
        hints=[
            "Count the 13 steps by where they start and end, and add the pseudocounts row by row.",
            "Predict one step at a time by a posterior mean, adding each to the counts as you go.",
        ],
        explanation=r"""
            **The posterior.** The likelihood $\prod_{x, z} P(x, z)^{c_{xz}}$ has one factor for each row,
            so the rows stay independent, and each adds its counts to its pseudocounts.

            | Row | Prior | Counts | Posterior |
            |:--|:--|:--|:--|
            | 0 | (2, 1, 1) | (0, 3, 1) | Dirichlet(2, 4, 2) |
            | 1 | (1, 2, 1) | (3, 2, 1) | Dirichlet(4, 4, 2) |
            | 2 | (1, 1, 2) | (0, 2, 1) | Dirichlet(1, 3, 3) |

            **The prediction.** The path ended in 1. The step to 0 has probability $4/10$, and turns row 1
            into Dirichlet(5, 4, 2). The step back to 1 has probability $4/8$, and the second step to 0
            has $5/11$. So

            $$
            \mathrm{E}[P(1, 0)^2 \, P(0, 1) \mid \text{path}]
            = \frac{4}{10} \cdot \frac48 \cdot \frac{5}{11} = \frac{1}{11}.
            $$
        """,
        code="answer = 4 / 10 * 4 / 8 * 5 / 11",
        praise="Each predicted step is data for the next.",
    ),
    Value(
        name="exam-conjugate-prediction",
        expected=lambda: _two_faults(*FAULT_PRIOR, FAULTS),
        mistakes={
            "That is the plug-in, a Poisson at the posterior mean. Average over the posterior of λ.": (
                _two_faults_plugged_in
            ),
            "That is the prediction from the prior. Update it with the three weeks first.": (
                lambda: _two_faults(*FAULT_PRIOR, [])
            ),
            "That leaves out the prior's shape and rate. Add the data to them.": (
                lambda: _two_faults(0, 0, FAULTS)
            ),
        },
        hints=[
            "The faults go into the shape, and the weeks into the rate.",
            r"Integrate $\lambda^2 e^{-\lambda} / 2$ against the density $4^6 \lambda^5 e^{-4\lambda} / 5!$.",
        ],
        explanation=r"""
            **The posterior** is proportional to
            $\lambda^{1 + 0 + 3} e^{-3\lambda} \cdot \lambda e^{-\lambda} = \lambda^5 e^{-4\lambda}$.
            That is Gamma(6, 4), and the given integral shows that its constant is $4^6 / 5!$.

            **The prediction** averages the Poisson probability of 2 over it:

            $$
            \int_0^\infty \frac{\lambda^2 e^{-\lambda}}{2!} \cdot \frac{4^6 \lambda^5 e^{-4\lambda}}{5!}
            \, d\lambda = \frac{4^6}{2! \, 5!} \cdot \frac{7!}{5^8} = \frac{21 \cdot 4^6}{5^8} \approx 0.220.
            $$

            The plug-in, a Poisson with mean $6/4$, gives 0.251. It puts too much near the mean, because it
            forgets that $\lambda$ is uncertain.
        """,
        code="""
            from math import factorial

            answer = 4**6 / (factorial(2) * factorial(5)) * factorial(7) / 5**8
        """,
        praise="Recognise a density's shape, and its constant does the integral for you.",
    ),
    Value(
        name="exam-extinction",
        expected=lambda: [_eta(), _eta() ** ALIVE],
        mistakes={
            "1 always solves G(s) = s. Here m > 1, so there is a smaller root.": lambda: [1.0, 1.0],
            "That is extinction in the very first generation. A family can also die out later.": (
                lambda: [OFFSPRING[0], OFFSPRING[0] ** ALIVE]
            ),
            "η is right. The three lines are independent and must all die, so multiply their chances.": (
                lambda: [_eta(), _eta() * ALIVE]
            ),
            "η is right, but the second number is the chance that at least one line dies. All three must.": (
                lambda: [_eta(), 1 - (1 - _eta()) ** ALIVE]
            ),
        },
        hints=[
            "$G(s) = s$ is a cubic, and you already know one of its roots.",
            "Multiply by 10, and divide $3s^3 + 2s^2 - 7s + 2$ by $s - 1$.",
        ],
        explanation=r"""
            **The mean** is $m = 0.3 + 2 \cdot 0.2 + 3 \cdot 0.3 = 1.6 > 1$, so the process is supercritical.

            **One founder.** $G(s) = 0.2 + 0.3s + 0.2s^2 + 0.3s^3$. Since $s = 1$ always solves $G(s) = s$,
            we can take out the factor $s - 1$:

            $$
            10 \, (G(s) - s) = 3s^3 + 2s^2 - 7s + 2 = (s - 1)(3s^2 + 5s - 2) = (s - 1)(3s - 1)(s + 2).
            $$

            The smallest root in $[0, 1]$ is $\eta = \frac13$.

            **Three founders** start independent families, which all die out with probability
            $\eta^3 = \frac1{27}$.
        """,
        code="""
            eta = (-5 + (5**2 + 4 * 3 * 2) ** 0.5) / (2 * 3)
            answer = [eta, eta**3]
        """,
        praise="Taking out the root at 1 always lowers the degree by one.",
    ),
]
