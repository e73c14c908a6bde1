"""Notebook 13: exam-style problems about chains, each with a solution for pen and paper."""

import math

import numpy as np

from ... import markov
from ..kinds import Value

PATROL = np.array([[0, 1, 0], [1 / 4, 0, 3 / 4], [1 / 3, 2 / 3, 0]])
LOOP = {(0, 1): 1 / 3, (0, 2): 1 / 6, (1, 0): 1 / 4, (1, 2): 1 / 2, (2, 1): 1 / 3}
DIE, FACE = np.arange(1, 7) / 21, 2  # face 3 has the index 2
X, Z = 1, 3


def _balanced_ratio() -> float:
    """π(2) / π(0), from the two pairs whose entries are known."""
    return LOOP[0, 1] / LOOP[1, 0] * LOOP[1, 2] / LOOP[2, 1]


def _accept(power: int) -> float:
    """For the Laplace target, with the Hastings ratio raised to `power`: 1 is right."""
    log_hastings = (Z - X / 2) ** 2 / 2 - (X - Z / 2) ** 2 / 2
    return min(1.0, math.exp(2 * abs(X) - 2 * abs(Z) + power * log_hastings))


def _die_row(power: int = 1) -> np.ndarray:
    """The row of FACE, with the Hastings ratio raised to `power`: 1 is right."""
    row = DIE * np.minimum(1, (DIE[FACE] / DIE) ** power)
    row[FACE] += 1 - row.sum()
    return row


EXERCISES = [
    Value(
        name="exam-limit",
        expected=lambda: markov.MarkovChain(PATROL).limiting_distribution,
        mistakes={
            "That solves Pπ = π, as a constant vector always does. In πP = π each column is an equation.": (
                lambda: np.full(3, 1 / 3)
            ),
            "That is one step from a uniform start. The limit must be unchanged by a further step.": (
                lambda: PATROL.mean(axis=0)
            ),
            "The proportions are right. Now scale them to sum to 1.": (
                lambda: [PATROL[1, 0] + PATROL[1, 2] * PATROL[2, 0], 1, PATROL[1, 2]]
            ),
        },
        hints=[
            "No state can stay put, so find two round trips whose lengths have no common divisor.",
            r"The last column gives $\pi(2)$ in terms of $\pi(1)$. Then use the first column.",
        ],
        explanation=r"""
            **The limit exists.** The round trip $0 \to 1 \to 2 \to 0$ visits every state, so the chain is
            irreducible, and all states have the same period. That trip has length 3, and $0 \to 1 \to 0$
            has length 2, so the period is 1. A finite, irreducible, aperiodic chain has exactly one
            stationary distribution, and it is limiting.

            **Solve $\pi P = \pi$.** The last and first columns give

            $$
            \pi(2) = \tfrac34 \pi(1), \qquad \pi(0) = \tfrac14 \pi(1) + \tfrac13 \pi(2) = \tfrac12 \pi(1).
            $$

            So $\pi \propto (2, 4, 3)$, and $\pi = (2, 4, 3)/9$.

            **Check** with the unused column: $\frac29 + \frac23 \cdot \frac39 = \frac49$.
        """,
        code="answer = [2 / 9, 4 / 9, 3 / 9]",
        praise="For full marks, say why it is a limit: irreducible, with round trips of lengths 2 and 3.",
    ),
    Value(
        name="exam-balance",
        expected=lambda: LOOP[0, 2] / _balanced_ratio(),
        mistakes={
            "That makes P(2, 0) equal P(0, 2). It is the flows, π(x) P(x, z), that must be equal.": (
                lambda: LOOP[0, 2]
            ),
            "The ratio of the π's is upside down. The more probable state needs the smaller chance.": (
                lambda: LOOP[0, 2] * _balanced_ratio()
            ),
        },
        hints=[
            r"Balance between 0 and 1 fixes $\pi(1) / \pi(0)$, whatever $t$ is. Do the same for 1 and 2.",
            r"One pair is left: $\pi(0) \, P(0, 2) = \pi(2) \, t$.",
        ],
        explanation=r"""
            **Two pairs fix $\pi$.** Detailed balance needs

            $$
            \tfrac13 \pi(0) = \tfrac14 \pi(1), \qquad \tfrac12 \pi(1) = \tfrac13 \pi(2),
            $$

            so $\pi = (3, 4, 6)/13$.

            **The third pair fixes $t$.** From $\frac16 \pi(0) = t \, \pi(2)$ we get
            $t = \frac16 \cdot \frac36 = \frac1{12}$.

            **For any other $t$** from 0 to $\frac23$ the chain is still finite and irreducible, and it can
            stay put. So it still has a stationary distribution, which is limiting. But that distribution
            is not in detailed balance: a net flow runs round the loop.
        """,
        code="""
            weights = [1, (1 / 3) / (1 / 4)]
            weights.append(weights[1] * (1 / 2) / (1 / 3))
            answer = weights[0] * (1 / 6) / weights[2]
        """,
        praise="Every other t gives a chain with a stationary distribution too, but with no balance.",
    ),
    Value(
        name="exam-acceptance",
        expected=lambda: _accept(1),
        mistakes={
            "That is h(z) / h(x) alone. This proposal is centred on x / 2, so it is not symmetric.": (
                lambda: _accept(0)
            ),
            "The Hastings ratio is upside down. The move back, g(x | z), goes on top.": lambda: _accept(-1),
            "The whole ratio may be upside down. The candidate's h(z) goes on top, with g(x | z).": (
                lambda: min(1.0, 1 / _accept(1))
            ),
        },
        hints=[
            r"Write down $g(z \mid x) \propto e^{-(z - x/2)^2 / 2}$. Now swap $x$ and $z$.",
            "From 1 the proposal has mean 0.5, and from 3 it has mean 1.5.",
        ],
        explanation=r"""
            **The target.** $h(3) / h(1) = e^{-6} / e^{-2} = e^{-4}$.

            **The proposal** has $g(z \mid x) \propto e^{-(z - x/2)^2 / 2}$, with a constant that cancels. So

            $$
            \frac{g(1 \mid 3)}{g(3 \mid 1)} = \frac{e^{-(1 - 1.5)^2 / 2}}{e^{-(3 - 0.5)^2 / 2}}
            = e^{-0.125 + 3.125} = e^3.
            $$

            **Together,** $\alpha(1, 3) = \min(1, e^{-4} \cdot e^3) = e^{-1} \approx 0.368$.

            With $U = 0.5 > \alpha$ the candidate is rejected. The next state is 1, which is counted again.
        """,
        code="""
            import math

            log_target = -2 * abs(3) + 2 * abs(1)
            log_hastings = -((1 - 3 / 2) ** 2) / 2 + (3 - 1 / 2) ** 2 / 2
            answer = min(1, math.exp(log_target + log_hastings))
        """,
        praise="The proposal seldom goes outwards, and the Hastings ratio makes up for that.",
    ),
    Value(
        name="exam-fair-die",
        expected=_die_row,
        mistakes={
            "That accepts every roll. The target is flat, but the proposal is not symmetric.": (
                lambda: _die_row(0)
            ),
            "The Hastings ratio is upside down. The move back, g(3), goes on top.": lambda: _die_row(-1),
            "That is the target, which the chain nears after many steps. A row of P is one step.": (
                lambda: np.full(6, 1 / 6)
            ),
            "Those are the acceptance probabilities. Multiply each by the chance of that roll.": (
                lambda: np.minimum(1, DIE[FACE] / DIE)
            ),
            "A row sums to 1. The chain stays at 3 when it rolls a 3, and also when it rejects a roll.": (
                lambda: np.minimum(DIE, DIE[FACE])
            ),
        },
        hints=[
            r"For $z \ne x$, $P(x, z) = g(z \mid x) \, \alpha(x, z)$. The diagonal takes the rest.",
            r"Here $h$ is constant, $g(z \mid x) = z/21$, and $g(x \mid z) = x/21$.",
        ],
        explanation=r"""
            **The acceptance probability.** The target is flat, so only the Hastings ratio is left:

            $$
            \alpha(x, z) = \min\left(1, \frac{x/21}{z/21}\right) = \min\left(1, \frac xz\right).
            $$

            **The row.** For $z \ne x$ we get $P(x, z) = \frac{z}{21} \, \alpha(x, z) = \min(x, z)/21$. From
            face 3 these add up to $(1 + 2 + 3 + 3 + 3)/21 = 12/21$, which leaves $9/21$ for staying:

            $$
            P(3, \cdot) = (1, 2, 9, 3, 3, 3)/21.
            $$

            **The limit.** $P(x, z) = P(z, x)$, so the uniform distribution is in detailed balance, and hence
            stationary. Every entry of $P$ is positive, so the chain is irreducible and aperiodic, and the
            uniform distribution is limiting.
        """,
        code="""
            answer = [z / 21 * min(1, 3 / z) for z in range(1, 7)]
            answer[2] += 1 - sum(answer)
        """,
        praise="The low faces are rolled too seldom, so the chain makes up for it by staying on them longer.",
    ),
]
