"""Notebook 12: the Ising model and its heat bath."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from ... import ising
from .. import diagnose_ising as heat_bath
from ..kinds import Behaviour, Value

BETA = 0.4
BOTTOM, TOP, U = (-1, -1, -1, 1), (-1, 1, 1, 1), 0.1


def _both_chains(u: float) -> list[int]:
    return [1 if u < ising.plus_probability(sum(each), BETA) else -1 for each in (BOTTOM, TOP)]


def _all_equal(beta: float) -> float:
    return float(ising.enumerate_all((2, 2), beta)[1][[0, -1]].sum())


@cache
def _mean_size(beta: float) -> float:
    grids, probabilities = ising.enumerate_all((4, 5), beta)
    return float(probabilities @ abs(grids.sum(axis=(1, 2))))


def _update(factor: float, mode: str) -> Callable:
    def update(spins: np.ndarray, row: int, column: int, beta: float, u: float) -> int:
        padded = np.pad(spins, 1, mode)  # type: ignore[call-overload]
        total = sum(padded[row + 1 + down, column + 1 + right] for down, right in heat_bath.CROSS)
        return 1 if u < 1 / (1 + math.exp(-factor * beta * total)) else -1

    return update


EXERCISES = [
    Value(
        name="spin-given-neighbours",
        expected=lambda: ising.plus_probability(2, BETA),
        mistakes={
            "That is the chance of -1. Most neighbours are +1, so +1 is likelier.": lambda: (
                ising.plus_probability(-2, BETA)
            ),
            "That is the share of neighbours that are +1. The chance also depends on β.": lambda: 3 / 4,
            "The factor 2 is missing from exp(-2βS).": lambda: ising.plus_probability(2, BETA / 2),
            "S is the sum of the neighbours' spins, 3 - 1, and not the number that are +1.": lambda: (
                ising.plus_probability(3, BETA)
            ),
        },
        hints=["First add up the four spins, to get $S$.", "The chance is $1 / (1 + e^{-2 \\beta S})$."],
        explanation="$S = 3 - 1 = 2$, so the chance is $1 / (1 + e^{-1.6}) = 0.832$.",
        code="import math\n\nanswer = 1 / (1 + math.exp(-2 * 0.4 * 2))",
        praise="Four neighbours decide it, however large the grid, and Z never appears.",
    ),
    Value(
        name="update-both-grids",
        expected=lambda: _both_chains(U),
        mistakes={
            "The signs are swapped. U is below both probabilities, and a small U gives +1.": lambda: (
                _both_chains(1 - U)
            ),
            "The bottom chain never passes the top one. A U below a chain's probability gives +1.": lambda: (
                _both_chains(0.5)[::-1]
            ),
            "They differ only if U falls between the two probabilities. Work out the lower one.": lambda: (
                _both_chains(0.5)
            ),
        },
        hints=[
            "The neighbours sum to $-2$ in the bottom chain, and to $2$ in the top one.",
            "Each chain gets $+1$ if $U$ is below its own probability of $+1$.",
        ],
        explanation="""$p_m = 1 / (1 + e^{1.6}) = 0.168$ and $p_M = 0.832$. As $U = 0.1$ is below both,
            both chains get $+1$.""",
        code="""import math

            answer = [1 if 0.1 < 1 / (1 + math.exp(-0.8 * s)) else -1 for s in (-2, 2)]""",
        praise="The chains now agree at this site, although its neighbours differ.",
    ),
    Behaviour(
        name="ising-update",
        diagnose=heat_bath.diagnose,
        mistakes={
            heat_bath.SWAPPED: _update(-2, "constant"),
            heat_bath.NO_TWO: _update(1, "constant"),
            heat_bath.WRAPPED: _update(2, "wrap"),
        },
        hints=[
            "Loop over the four neighbours, and add each one's spin only if it is on the grid.",
            "Test `0 <= r < rows` yourself: `spins[-1, c]` raises no error, but it is the last row.",
            "Return 1 if `u < 1 / (1 + np.exp(-2 * beta * total))`, and otherwise -1.",
        ],
        explanation="""Sum the neighbours that exist: two at a corner, three on a side and four elsewhere.
            Then compare $u$ with the conditional probability of $+1$.""",
        code="""import numpy as np

            def answer(spins, row, column, beta, u):
                rows, columns = spins.shape
                near = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
                total = sum(spins[r, c] for r, c in near if 0 <= r < rows and 0 <= c < columns)
                return 1 if u < 1 / (1 + np.exp(-2 * beta * total)) else -1""",
        praise="It gives the conditional distribution in the middle, on the sides and at the corners.",
    ),
    Value(
        name="four-equal-spins",
        expected=lambda: _all_equal(0.5),
        mistakes={
            "That is the chance that all are +1. They may also all be -1.": lambda: _all_equal(0.5) / 2,
            "Each edge is counted twice. A 2 × 2 grid has four edges.": lambda: _all_equal(1.0),
            "The 16 configurations are equally likely only at β = 0.": lambda: _all_equal(0.0),
        },
        hints=[
            "The four edges form a ring, so 0, 2 or 4 of them join unlike spins.",
            "The edge sum is 4 for two configurations, $-4$ for two, and 0 for the other twelve.",
        ],
        explanation="""Two configurations have edge sum 4, the two chessboards have $-4$, and twelve have 0.
            So $Z = 2e^{2} + 12 + 2e^{-2} = 27.05$, and the answer is $2e^2 / Z = 0.546$.""",
        code="from math import exp\n\nanswer = 2 * exp(2) / (2 * exp(2) + 12 + 2 * exp(-2))",
        praise="At β = 0 it would be 1/8.",
    ),
    Value(
        name="magnetisation-by-sampling",
        expected=lambda: _mean_size(BETA),
        tolerance=0.24,
        mistakes={
            "The spins average to 0 by symmetry. Take the absolute value of each grid's sum first.": lambda: (
                0.0
            ),
            "That is for one site. The question asks for the sum over all 20.": lambda: _mean_size(BETA) / 20,
        },
        hints=[
            "`ising.perfect_sample((4, 5), 0.4, size=10_000, rng=1)` has shape (10000, 4, 5).",
            "Sum each grid with `.sum(axis=(1, 2))`, take absolute values, then average.",
        ],
        explanation="""The samples are exact and independent, so their plain average is unbiased, with error
            $\\text{sd} / \\sqrt{N} \\approx 0.06$. There is no burn-in to allow for.""",
        code="""from lecture_lib import ising

            grids = ising.perfect_sample((4, 5), 0.4, size=10_000, rng=1)
            answer = abs(grids.sum(axis=(1, 2))).mean()""",
        praise="It agrees with the sum over all 1,048,576 configurations.",
    ),
]
