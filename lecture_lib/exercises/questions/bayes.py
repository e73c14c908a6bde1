"""Notebook 01: Bayes' rule on a table, for conjugate priors and on a grid; the Monte Carlo error."""

import numpy as np

from ... import bayes
from ...conjugate import Beta
from ..kinds import Function, Value

SPAM, FREE_IF_SPAM, FREE_OTHERWISE = 0.2, 0.6, 0.05
SHOOTER, HITS, SHOTS = Beta(2, 6), 10, 12
DRAWS, ERROR, WANTED_ERROR = 2_500, 0.006, 0.001
SHAPE, RATE, CALLS, HOURS = 4.0, 2.0, (7, 2), (3, 0.5)


def _spam() -> tuple[np.ndarray, float]:
    return bayes.update([SPAM, 1 - SPAM], [FREE_IF_SPAM, FREE_OTHERWISE])


def _likelihood(p: np.ndarray, y: int, n: int) -> np.ndarray:
    return p**y * (1 - p) ** (n - y)


def _scaled(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


EXERCISES = [
    Value(
        name="spam-posterior",
        expected=lambda: _spam()[0][0],
        mistakes={
            "That is the prior, not the posterior: it takes no account of the word.": lambda: SPAM,
            "That is the likelihood, Pr(word | spam). The question turns it round: Pr(spam | word).": (
                lambda: FREE_IF_SPAM
            ),
            "That is prior × likelihood. Now divide by the evidence.": lambda: SPAM * FREE_IF_SPAM,
            "That is the evidence, Pr(word). What share of it comes from spam?": lambda: _spam()[1],
            "You have left out the prior, as if half of all messages were spam.": lambda: (
                FREE_IF_SPAM / (FREE_IF_SPAM + FREE_OTHERWISE)
            ),
        },
        hints=[
            "Take 100 messages. How many are spam and have the word? How many are not spam and have it?",
            r"The evidence is $0.2 \times 0.6 + 0.8 \times 0.05$.",
        ],
        explanation=r"""
            Prior × likelihood is $0.2 \times 0.6 = 0.12$ for spam and $0.8 \times 0.05 = 0.04$ for the rest.
            The evidence is their sum, $0.16$, and the posterior is $0.12 / 0.16 = 0.75$.""",
        code="answer = 0.2 * 0.6 / (0.2 * 0.6 + 0.8 * 0.05)",
        praise="Multiply, add, divide: every posterior is made this way.",
    ),
    Value(
        name="beta-posterior-mean",
        expected=lambda: SHOOTER.update(HITS, SHOTS).mean,
        mistakes={
            "That is the mean of the prior, not of the posterior. Add the data first.": lambda: SHOOTER.mean,
            "That is the share of hits in the data alone. The prior has a say too.": lambda: HITS / SHOTS,
            "You added all the shots to β. Only the misses go there.": lambda: (
                Beta(SHOOTER.alpha + HITS, SHOOTER.beta + SHOTS).mean
            ),
            "You added the hits to β and the misses to α. It is the other way round.": lambda: (
                SHOOTER.update(SHOTS - HITS, SHOTS).mean
            ),
        },
        hints=[
            r"Successes are added to $\alpha$, and failures to $\beta$.",
            r"The mean of Beta$(\alpha, \beta)$ is $\alpha / (\alpha + \beta)$.",
        ],
        explanation=r"""
            With 10 hits and 2 misses the posterior is Beta$(2 + 10, 6 + 2)$, whose mean is $12/20$.
            It is a weighted average of the prior mean and the data:
            $\frac{8}{20} \times \frac{2}{8} + \frac{12}{20} \times \frac{10}{12}$.""",
        code="""
            from lecture_lib.conjugate import Beta

            answer = Beta(2, 6).update(successes=10, trials=12).mean""",
        praise="It lies between the prior's 0.25 and the data's 0.83, as 8 imagined shots meet 12 real ones.",
    ),
    Value(
        name="price-of-precision",
        expected=lambda: DRAWS * (ERROR / WANTED_ERROR) ** 2,
        mistakes={
            "That would do if the error fell as 1/N. It falls as 1/√N.": lambda: DRAWS * ERROR / WANTED_ERROR,
            "The square root is on the wrong side: to divide the error by 6, multiply √N by 6.": lambda: (
                DRAWS * (ERROR / WANTED_ERROR) ** 0.5
            ),
            "That is how many more draws it takes. The question asks how many in all.": lambda: (
                DRAWS * (ERROR / WANTED_ERROR) ** 2 - DRAWS
            ),
            "That is the factor by which N must grow. How many draws does it make?": lambda: (
                (ERROR / WANTED_ERROR) ** 2
            ),
        },
        hints=[
            r"The error is $\sigma / \sqrt N$, and $\sigma$ does not change with $N$.",
            r"The first run tells you that $\sigma = 0.006 \times \sqrt{2500}$.",
        ],
        explanation=r"""
            The error must fall by a factor of 6, so $\sqrt N$ must grow by 6 and $N$ by 36, to 90,000.""",
        code="answer = 2_500 * 6**2",
        praise="Monte Carlo gives the first digits cheaply, and charges dearly for the rest.",
    ),
    Function(
        name="grid-posterior",
        reference=lambda p, prior, y, n: bayes.update(prior, _likelihood(p, y, n))[0],
        cases=[
            (np.array([0.2, 0.5, 0.8]), np.array([0.5, 0.3, 0.2]), 2, 3),
            (np.array([0.1, 0.9]), np.array([0.25, 0.75]), 0, 2),
            (np.linspace(0.05, 0.95, 10), np.arange(10, 0, -1) / 55, 7, 10),
        ],
        mistakes={
            "That is the prior, not the posterior. Multiply it by the likelihood.": lambda p, prior, y, n: (
                prior
            ),
            "That is prior × likelihood, which does not sum to 1. Divide by its sum, the evidence.": (
                lambda p, prior, y, n: prior * _likelihood(p, y, n)
            ),
            "That is the likelihood scaled to sum to 1. You have not used the prior.": (
                lambda p, prior, y, n: _scaled(_likelihood(p, y, n))
            ),
            "The failures are data too: each multiplies the likelihood by `1 - p`.": (
                lambda p, prior, y, n: _scaled(prior * p**y)
            ),
            "There are `n - y` failures, not `n`.": lambda p, prior, y, n: _scaled(
                prior * p**y * (1 - p) ** n
            ),
        },
        hints=[
            "Each value of `p` is a hypothesis, as ill and healthy were.",
            "The likelihoods are `p**y * (1 - p) ** (n - y)`, times a constant that will cancel.",
        ],
        explanation="""
            Multiply the prior by the likelihood and divide by the sum. The binomial coefficient is the same
            for every $p$, so it cancels.""",
        code="""
            def answer(p, prior, y, n):
                h = prior * p**y * (1 - p) ** (n - y)
                return h / h.sum()""",
        praise="It works for a prior of any shape, conjugate or not.",
    ),
    Value(
        name="gamma-unequal-times",
        expected=lambda: [SHAPE + sum(CALLS), RATE + sum(HOURS)],
        mistakes={
            "That is the prior, not the posterior.": lambda: [SHAPE, RATE],
            "You added 1 to the rate for each count. That is right only if each took one hour.": lambda: [
                SHAPE + sum(CALLS),
                RATE + len(HOURS),
            ],
            "That is the data alone. Add the prior's shape and rate.": lambda: [sum(CALLS), sum(HOURS)],
            "That is the power of λ. In a Gamma density the power is the shape minus 1.": lambda: [
                SHAPE + sum(CALLS) - 1,
                RATE + sum(HOURS),
            ],
            "The calls go with the power of λ, which is the shape, and the hours with the rate.": lambda: [
                SHAPE + sum(HOURS),
                RATE + sum(CALLS),
            ],
        },
        hints=[
            r"As a function of $\lambda$, the likelihood of $y$ calls in $t$ hours is "
            r"$\propto \lambda^y e^{-t\lambda}$.",
            r"Multiply both likelihoods by the prior $\lambda^{4-1} e^{-2\lambda}$, and collect the powers.",
        ],
        explanation=r"""
            Prior × likelihood is proportional to
            $\lambda^{3} e^{-2\lambda} \cdot \lambda^7 e^{-3\lambda} \cdot \lambda^2 e^{-0.5\lambda}
            = \lambda^{13 - 1} e^{-5.5\lambda}$, which has the form of Gamma$(13, 5.5)$.""",
        code="answer = [4 + 7 + 2, 2 + 3 + 0.5]",
        praise="The shape counts events, and the rate counts the time spent watching.",
    ),
]
