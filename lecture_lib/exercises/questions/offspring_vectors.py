"""Notebook 10: Dirichlet posteriors for an offspring vector and for a transition matrix."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ... import branching
from ..kinds import Function, Value

OBSERVED, MOST = (0, 2, 2, 0, 1, 2), 3
PATH = (0, 0, 1, 2, 0, 1, 1, 2, 0, 0, 1, 2, 2, 0)


def _counts() -> np.ndarray:
    return branching.offspring_counts(OBSERVED, MOST)


def _moves() -> np.ndarray:
    return np.bincount([3 * x + z for x, z in pairwise(PATH)], minlength=9).reshape(3, 3)


def _rows(table: ArrayLike) -> np.ndarray:
    return np.divide(table, np.sum(table, axis=1, keepdims=True))


def _predict(alpha: ArrayLike, path: Sequence[int], learn: float = 1) -> float:
    """The probability of a path, if each step adds `learn` to its count."""
    table, probability = np.array(alpha, dtype=float), 1.0
    for x, z in pairwise(path):
        probability *= table[x, z] / table[x].sum()
        table[x, z] += learn
    return float(probability)


EXERCISES = [
    Value(
        name="dirichlet-offspring-mean",
        expected=lambda: branching.multinomial_posterior(OBSERVED, MOST).parameter.mean,
        mistakes={
            "Those are the shares in the data. Add the prior's pseudocount to each count.": lambda: (
                _counts() / len(OBSERVED)
            ),
            "These do not sum to 1. From 0 to N there are N + 1 pseudocounts.": lambda: (
                (_counts() + 1) / (len(OBSERVED) + MOST)
            ),
            "Nobody had three children, but N = 3 allows it, so that entry has a pseudocount too.": lambda: (
                branching.multinomial_posterior(OBSERVED, 2).parameter.mean
            ),
            "Those are the Dirichlet's parameters. Divide by their sum.": lambda: _counts() + 1,
        },
        hints=["Count how many had 0, 1, 2 and 3 children.", "Add 1 to each count, and divide by the total."],
        explanation="""
            The counts are $(2, 1, 3, 0)$, so the posterior is Dirichlet(3, 2, 4, 1), with mean
            $(0.3, 0.2, 0.4, 0.1)$.
        """,
        code="""
            import numpy as np

            alpha = 1 + np.bincount([0, 2, 2, 0, 1, 2], minlength=4)
            answer = alpha / alpha.sum()
        """,
        praise="What has not been seen yet still gets some probability.",
    ),
    Value(
        name="supercritical-in-the-triangle",
        expected=lambda: float(scipy.special.betainc(1, 2, 0.5)),
        mistakes={
            "That is the subcritical side. Growth needs a₂ above a₀.": lambda: scipy.special.betainc(
                2, 1, 0.5
            ),
            "The posterior mean is supercritical, but not every vector in the posterior is.": lambda: 1.0,
            "That is the mean of a₂ / (a₀ + a₂). You need the probability that it is above 1/2.": lambda: (
                2 / 3
            ),
            "That is the probability under the prior.": lambda: scipy.special.betainc(1, 1, 0.5),
        },
        hints=[
            "The posterior is Dirichlet(1, 6, 2), and $m > 1$ says $a_2 > a_0$.",
            "$r = a_2/(a_0 + a_2)$ is Beta(2, 1), with density $2r$. Integrate it from $1/2$ to 1.",
        ],
        explanation=r"""
            The posterior is Dirichlet(1, 6, 2), so $r = a_2/(a_0 + a_2)$ is Beta(2, 1), and
            $\Pr(r > 1/2) = \int_{1/2}^1 2r \, dr = 3/4$.
        """,
        code="""
            from lecture_lib import conjugate

            answer = conjugate.Beta(2, 1).dist.sf(1 / 2)
        """,
        praise="The five parents of one child played no part.",
    ),
    Value(
        name="transition-matrix-posterior",
        expected=lambda: _rows(_moves() + 1),
        mistakes={
            "Those are the shares in the path. Add the prior's 1 to every count.": lambda: _rows(_moves()),
            "You counted the steps backwards. Row x holds the steps that leave x.": lambda: _rows(
                _moves().T + 1
            ),
            "That is the transpose. Each row must sum to 1.": lambda: _rows(_moves() + 1).T,
            "Each row is a distribution of its own: divide it by its own sum.": lambda: (
                (_moves() + 1) / (_moves() + 1).sum()
            ),
            "Those are the Dirichlet parameters. Divide each row by its sum.": lambda: _moves() + 1,
        },
        hints=[
            "Fourteen states make thirteen steps. Tally them by where they start and where they end.",
            "From state 0 the counts are (2, 3, 0), so its row is Dirichlet(3, 4, 1).",
        ],
        explanation="""
            The counts from states 0, 1 and 2 are $(2, 3, 0)$, $(0, 1, 3)$ and $(3, 0, 1)$. Add 1 to each and
            divide by the row's sum: $(3, 4, 1)/8$, $(1, 2, 4)/7$ and $(4, 1, 2)/7$.
        """,
        code="""
            import numpy as np

            path = [0, 0, 1, 2, 0, 1, 1, 2, 0, 0, 1, 2, 2, 0]
            alpha = np.ones((3, 3))
            for x, z in zip(path, path[1:]):
                alpha[x, z] += 1
            answer = alpha / alpha.sum(axis=1, keepdims=True)
        """,
        praise="One path gave three separate Dirichlet posteriors.",
    ),
    Value(
        name="two-more-steps",
        expected=lambda: _predict(_moves() + 1, [0, 0, 0]),
        mistakes={
            "That is the plug-in, the square of the mean. The first step teaches you about the second.": (
                lambda: _predict(_moves() + 1, [0, 0, 0], learn=0)
            ),
            "That is only the first of the two steps.": lambda: _predict(_moves() + 1, [0, 0]),
            "That leaves out the prior's pseudocounts.": lambda: _predict(_moves(), [0, 0, 0]),
        },
        hints=[
            "The first step stays at 0 with probability $3/8$.",
            "If it does, row 0 becomes Dirichlet(4, 4, 1). Predict the second step from that.",
        ],
        explanation=r"""
            Row 0 is Dirichlet(3, 4, 1), so the first step stays with probability $3/8$. Then the row is
            Dirichlet(4, 4, 1). The answer is $\frac38 \cdot \frac49 = \frac16$, more than the plug-in $9/64$.
        """,
        code="answer = 3/8 * 4/9",
        praise="It is the posterior mean of P(0, 0)², which is more than the square of the mean.",
    ),
    Function(
        name="path-prediction",
        reference=_predict,
        cases=[
            ([[1, 1], [1, 1]], [0, 1]),
            ([[3, 4, 1], [1, 2, 4], [4, 1, 2]], [0, 0, 0]),
            ([[3, 4, 1], [1, 2, 4], [4, 1, 2]], [0, 1, 2, 0, 1, 1]),
            ([[0.5, 2], [3, 1]], [1, 0, 1, 0, 0]),
        ],
        mistakes={
            "That is the plug-in. After each step, add 1 to its count before you predict the next.": (
                lambda alpha, path: _predict(alpha, path, learn=0)
            ),
            "Rows and columns are swapped. A step from x to z uses `alpha[x][z]` and the sum of row x.": (
                lambda alpha, path: _predict(np.transpose(alpha), path)
            ),
            "You add each step to the counts before you predict it. Predict first, then add.": (
                lambda alpha, path: math.prod(
                    (alpha[x][z] + list(pairwise(path[: i + 2])).count((x, z)))
                    / (sum(alpha[x]) + path[: i + 1].count(x))
                    for i, (x, z) in enumerate(pairwise(path))
                )
            ),
        },
        hints=[
            "Loop over the steps with `for x, z in zip(path, path[1:])`, and keep a running product.",
            "Multiply by `alpha[x][z] / sum(alpha[x])`, then add 1 to `alpha[x][z]` in a copy of the table.",
        ],
        explanation="""
            Multiply together the probabilities of each step, given the steps before it.
            Each factor is a posterior mean, under the counts so far.
        """,
        code="""
            import numpy as np

            def path_probability(alpha, path):
                alpha, probability = np.array(alpha, dtype=float), 1
                for x, z in zip(path, path[1:]):
                    probability *= alpha[x, z] / alpha[x].sum()
                    alpha[x, z] += 1
                return probability

            answer = path_probability
        """,
        praise="You have integrated over every transition matrix, by counting.",
    ),
]
