"""Notebook 03: flows, detailed balance, and Metropolis-Hastings on a few states."""

import numpy as np

from ...markov import MarkovChain, metropolize
from ..kinds import Function, Value

PI = np.array([0.4, 0.4, 0.2])
MATRIX = np.array([[1 / 2, 1 / 2, 0], [1 / 4, 1 / 2, 1 / 4], [1 / 2, 0, 1 / 2]])
LINE = np.array([[0.3, 0.7, 0], [0.1, 0.6, 0.3], [0, 0.9, 0.1]])
H_X, H_Z, G_THERE, G_BACK = 10, 2, 0.2, 0.6
DIE = np.array([1, 4, 6, 5, 3, 1])


def _neighbours() -> np.ndarray:
    """Propose either neighbour on a line of six; an end has only one."""
    moves = np.eye(6, k=1) + np.eye(6, k=-1)
    return moves / moves.sum(axis=1, keepdims=True)


def _second_row(ratio: np.ndarray, stay: bool = True) -> np.ndarray:
    """The row for face 2, if a move to each face is accepted with probability min(1, ratio)."""
    row = _neighbours()[1] * np.minimum(1, ratio)
    row[1] = 1 - row.sum() if stay else 0
    return row


def _ratios() -> np.ndarray:
    """From face 2. The faces that it never proposes get 1."""
    g = _neighbours()
    return np.divide(DIE * g[:, 1], DIE[1] * g[1], out=np.ones(6), where=g[1] > 0)


def _balanced(pi: np.ndarray, P: np.ndarray) -> bool:
    return np.allclose(pi[:, None] * P, (pi[:, None] * P).T)


EXERCISES = [
    Value(
        name="two-opposite-flows",
        expected=lambda: [PI[1] * MATRIX[1, 2], PI[2] * MATRIX[2, 1]],
        mistakes={
            "Those are transition probabilities. A flow also counts how often the chain is there to leave.": (
                lambda: [MATRIX[1, 2], MATRIX[2, 1]]
            ),
            "You have used columns for rows. The move from x to z is in row x and column z.": lambda: [
                PI[1] * MATRIX[2, 1],
                PI[2] * MATRIX[1, 2],
            ],
            "Those are the right flows in the wrong order. The flow from 1 to 2 comes first.": lambda: [
                PI[2] * MATRIX[2, 1],
                PI[1] * MATRIX[1, 2],
            ],
            "Weight each move by the probability of the state that it leaves, not the one it enters.": (
                lambda: [PI[2] * MATRIX[1, 2], PI[1] * MATRIX[2, 1]]
            ),
        },
        hints=[
            r"The flow from $x$ to $z$ is $\pi(x)\,P(x, z)$.",
            "The rows and columns are numbered from 0.",
        ],
        explanation=r"""
            $\pi(1)\,P(1, 2) = 0.4 \times 1/4 = 0.1$, and $\pi(2)\,P(2, 1) = 0.2 \times 0 = 0$. They differ,
            so the chain is not in detailed balance, although $\pi$ is stationary.
            """,
        code="answer = [0.4 * 1 / 4, 0.2 * 0]",
        praise="They differ, and one unequal pair is enough to rule out detailed balance.",
    ),
    Value(
        name="balance-along-a-line",
        expected=lambda: MarkovChain(LINE).stationary_distributions[0],
        mistakes={
            "That is the ratio upside down. From π(0) P(0, 1) = π(1) P(1, 0), the state that is easy "
            "to enter and hard to leave gets more.": lambda: (
                (inverse := 1 / MarkovChain(LINE).stationary_distributions[0]) / inverse.sum()
            ),
            "You have used columns for rows: a constant vector solves Pπ = π for every chain. "
            "Here it would make the flow from 0 to 1 seven times the flow back.": lambda: np.full(3, 1 / 3),
            "The proportions are right. Now scale them to sum to 1.": lambda: np.cumprod(
                [1, *(np.diag(LINE, 1) / np.diag(LINE, -1))]
            ),
        },
        hints=[
            r"Balance between states 0 and 1 says $0.7\,\pi(0) = 0.1\,\pi(1)$.",
            r"Set $\pi(0) = 1$, work along the line, and then divide by the sum.",
        ],
        explanation=r"""
            $0.7\,\pi(0) = 0.1\,\pi(1)$ and $0.3\,\pi(1) = 0.9\,\pi(2)$ give the proportions $3 : 21 : 7$.
            Between 0 and 2 both flows are 0. So $\pi = (3, 21, 7)/31$ is in detailed balance, and hence
            stationary.
            """,
        code="""
            weights = [1, 0.7 / 0.1, 0.7 / 0.1 * 0.3 / 0.9]
            answer = [weight / sum(weights) for weight in weights]
            """,
        praise="Where detailed balance holds, it finds π with no system of equations to solve.",
    ),
    Value(
        name="trim-one-flow",
        expected=lambda: [
            min(1.0, H_Z * G_BACK / (H_X * G_THERE)),
            min(1.0, H_X * G_THERE / (H_Z * G_BACK)),
        ],
        mistakes={
            "That is the ratio upside down. The flow back goes on top, so that the larger flow is cut.": (
                lambda: [1, H_Z * G_BACK / (H_X * G_THERE)]
            ),
            "You have compared only the weights. The proposal is lopsided, so g must be in the ratio too.": (
                lambda: [H_Z / H_X, 1]
            ),
            "The proposal's part of the ratio is upside down: g(x | z), the way back, goes on top.": lambda: [
                H_Z * G_THERE / (H_X * G_BACK),
                1,
            ],
            "The ratios are right, but a probability stops at 1.": lambda: [
                H_Z * G_BACK / (H_X * G_THERE),
                H_X * G_THERE / (H_Z * G_BACK),
            ],
        },
        hints=[
            r"Up to a constant, the proposed flows are $h(x)\,g(z \mid x)$ and $h(z)\,g(x \mid z)$.",
            "Cut the larger down to the smaller, and leave the smaller alone.",
        ],
        explanation=r"""
            The proposed flows are $10 \times 0.2 = 2$ from $x$ and $2 \times 0.6 = 1.2$ from $z$. So
            $\alpha(x, z) = 1.2/2 = 0.6$, and $\alpha(z, x) = 1$.
            """,
        code="""
            there, back = 10 * 0.2, 2 * 0.6
            answer = [min(1, back / there), min(1, there / back)]
            """,
        praise="Of two opposite moves, at least one is always accepted.",
    ),
    Function(
        name="is-balanced",
        reference=_balanced,
        cases=[
            (np.array([3, 21, 7]) / 31, LINE),
            (PI, MATRIX),
            (np.full(3, 1 / 3), LINE),
            (np.array([0.5, 0.5]), np.array([[0.0, 1.0], [1.0, 0.0]])),
            (np.array([0.2, 0.8]), np.array([[0.5, 0.5], [0.5, 0.5]])),
            (np.array([0.25, 0.75]), np.array([[0.7, 0.3], [0.1, 0.9]])),
            (np.array([0.5, 0.25, 0.25]), np.array([[0.6, 0.2, 0.2], [0.4, 0.1, 0.5], [0.4, 0.3, 0.3]])),
        ],
        mistakes={
            "You test whether π is stationary. In detailed balance, each flow must equal its opposite.": (
                lambda pi, P: np.allclose(pi @ P, pi)
            ),
            "You test whether P is symmetric. It is the flows π(x) P(x, z) that must be.": (
                lambda pi, P: np.allclose(P, P.T)
            ),
            "You have used columns for rows: `pi * P` scales column z by π(z). Use `pi[:, None] * P`.": (
                lambda pi, P: np.allclose(pi * P, (pi * P).T)
            ),
            "Rounding makes equal flows differ in their last digit. Compare with `np.allclose`, not `==`.": (
                lambda pi, P: (pi[:, None] * P == (pi[:, None] * P).T).all()
            ),
        },
        hints=[
            "Make the matrix of flows, whose entry in row x and column z is `pi[x] * P[x, z]`.",
            "Detailed balance says that this matrix equals its transpose. `np.allclose` allows for rounding.",
        ],
        explanation="Detailed balance holds exactly when the matrix of flows is symmetric.",
        code="""
            import numpy as np


            def is_balanced(pi, P):
                flows = pi[:, None] * P
                return np.allclose(flows, flows.T)


            answer = is_balanced
            """,
        praise="Detailed balance is the symmetry of the matrix of flows.",
    ),
    Value(
        name="loaded-die-row",
        expected=lambda: metropolize(DIE, _neighbours()).matrix[1],
        mistakes={
            "That is the ratio upside down. The candidate's weight goes on top.": lambda: _second_row(
                1 / _ratios()
            ),
            "Face 1 always proposes face 2, but face 2 proposes face 1 only half the time. "
            "The ratio needs both of those.": lambda: _second_row(DIE / DIE[1]),
            "The proposal's part of the ratio is upside down: g(x | z), the way back, goes on top.": lambda: (
                _second_row((DIE / DIE[1]) ** 2 / _ratios())
            ),
            "The moves are right, but the row must sum to 1. A rejected move stays at face 2.": lambda: (
                _second_row(_ratios(), stay=False)
            ),
            "Those are the acceptance probabilities. A move must first be proposed: multiply by g.": lambda: (
                np.minimum(1, _ratios()) * (_neighbours()[1] > 0)
            ),
        },
        hints=[
            r"For each neighbour $z$, $P(2, z) = g(z \mid 2)\,\alpha(2, z)$. What is left over is $P(2, 2)$.",
            r"Take care at the end of the line: $g(1 \mid 2) = 1/2$, but $g(2 \mid 1) = 1$.",
        ],
        explanation=r"""
            Down: $\alpha(2, 1) = \frac{1 \times 1}{4 \times 1/2} = 1/2$, so $P(2, 1) = 1/4$. Up: the ratio is
            $6/4$, so $\alpha(2, 3) = 1$ and $P(2, 3) = 1/2$. The remaining $1/4$ stays. The row is
            $(1/4, 1/4, 1/2, 0, 0, 0)$.
            """,
        code="""
            import numpy as np

            from lecture_lib import markov

            g = (np.eye(6, k=1) + np.eye(6, k=-1)) / 2
            g[0, 1] = g[5, 4] = 1
            answer = markov.metropolize([1, 4, 6, 5, 3, 1], g).matrix[1]
            """,
        praise="The ends of a line make a symmetric-looking proposal lopsided, and the ratio puts it right.",
    ),
]
