"""Notebook 11: update functions, coupling from the past and monotonicity."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from ... import shortcuts
from ...markov import MarkovChain
from .. import diagnose_cftp as cftp
from ..kinds import Behaviour, Function, Value

MATRIX = ((0.2, 0.5, 0.3), (0.6, 0.1, 0.3), (0.1, 0.1, 0.8))
UNIFORMS = (0.1, 0.3, 0.8, 0.7)  # the steps from times −4, −3, −2 and −1
TWO_STATES = ((0.75, 0.25), (1.0, 0.0))


def _moves(matrix: Any, u: float) -> list[int]:
    return [int(np.searchsorted(np.cumsum(row), u, "right")) for row in matrix]


def _walk(uniforms: Sequence[float]) -> int:
    """Where the walk on 0, 1, 2 ends, if it starts at 2."""
    return reduce(lambda x, u: max(x - 1, 0) if u < 0.5 else min(x + 1, 2), uniforms, 2)


def _is_monotone(matrix: Any) -> bool:
    return all((above <= below + 1e-12).all() for below, above in pairwise(np.cumsum(matrix, axis=1)))


def _cftp(extend: Callable) -> Callable:
    """A sampler whose next list of U's is `extend(old, rng)`."""

    def sampler(update: Callable, states: list, rng: np.random.Generator) -> Any:
        us = [rng.random()]
        while len(ends := {reduce(update, us, x) for x in states}) > 1:
            us = extend(us, rng)
        return ends.pop()

    return sampler


def _forward(update: Callable, states: list, rng: np.random.Generator) -> Any:
    while len(states) > 1:
        u = rng.random()
        states = list({update(x, u) for x in states})
    return states[0]


def _separate(update: Callable, states: list, rng: np.random.Generator) -> Any:
    us = rng.random((len(states), 1))
    while len(ends := {reduce(update, us[i].tolist(), x) for i, x in enumerate(states)}) > 1:
        us = np.hstack([rng.random(us.shape), us])
    return ends.pop()


EXERCISES = [
    Value(
        name="one-coupled-step",
        expected=lambda: _moves(MATRIX, 0.65),
        mistakes={
            "Those are the likeliest moves. Here U decides: find the piece of each row that holds 0.65.": (
                lambda: np.argmax(MATRIX, axis=1)
            ),
            "You cut up the columns. The moves from state x are in row x.": lambda: _moves(
                np.transpose(MATRIX), 0.65
            ),
            "The states are numbered from 0, not from 1.": lambda: np.add(_moves(MATRIX, 0.65), 1),
        },
        hints=[
            "Add up each row from the left, to find where its pieces end.",
            "Row 0 is cut at 0.2 and 0.7, so 0.65 is in the piece for state 1.",
        ],
        explanation="""The rows are cut at $(0.2, 0.7)$, $(0.6, 0.7)$ and $(0.1, 0.2)$. So $U = 0.65$ is in
            the middle piece of rows 0 and 1, and in the last piece of row 2.""",
        code=f"""from lecture_lib import markov

            chain = markov.MarkovChain({[list(row) for row in MATRIX]})
            answer = [chain.update(x, 0.65) for x in chain.states]""",
        praise="The chains from 0 and 1 have met, and will never part.",
    ),
    Value(
        name="from-the-past-by-hand",
        expected=lambda: _walk(UNIFORMS),
        mistakes={
            "The chains meet there, but they must carry on to time 0. Also check that the U's go in order, "
            "from time -4 on.": lambda: _walk(UNIFORMS[:2]),
            "They are all there at time -1. There is one more step to take.": lambda: _walk(UNIFORMS[:3]),
        },
        hints=[
            "The steps are down, down, up, up. Follow a chain from each of 0, 1 and 2.",
            "The chains meet at time −2. The sample is where they are at time 0.",
        ],
        explanation="""The occupied states are $\\{0, 1, 2\\}$, then $\\{0, 1\\}$, $\\{0\\}$, $\\{1\\}$ and
            at time 0 $\\{2\\}$. A start at $-2$ would have been enough, and gives the same answer.""",
        code=f"""occupied = {{0, 1, 2}}
            for u in {list(UNIFORMS)}:
                occupied = {{max(x - 1, 0) if u < 0.5 else min(x + 1, 2) for x in occupied}}
            answer = occupied.pop()""",
        praise="The sample is the state at time 0, wherever the chains met.",
    ),
    Behaviour(
        name="cftp",
        diagnose=cftp.diagnose,
        mistakes={
            cftp.FORWARD: _forward,
            cftp.REDRAWN: _cftp(lambda old, rng: rng.random(2 * len(old)).tolist()),
            cftp.MISPLACED: _cftp(lambda old, rng: old + rng.random(len(old)).tolist()),
            cftp.SEPARATE: _separate,
        },
        hints=[
            "Keep one list of U's in time order, so that the last is always the step into time 0.",
            "In each attempt, start from all of `states` and apply every U to every chain.",
            "If the chains disagree at time 0, draw more U's and put them at the front of the list.",
        ],
        explanation="""Any schedule is right, if each time keeps its $U$. This one goes back three times as
            far at each attempt.""",
        code="""
            def answer(update, states, rng):
                us = [rng.random()]
                while True:
                    occupied = set(states)
                    for u in us:
                        occupied = {update(x, u) for x in occupied}
                    if len(occupied) == 1:
                        return occupied.pop()
                    us = list(rng.random(2 * len(us))) + us""",
        praise="Your draws follow π, even on chains built to expose each shortcut.",
    ),
    Function(
        name="is-monotone",
        reference=_is_monotone,
        cases=[
            (np.array(matrix),)
            for matrix in (
                [[0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]],
                [[0.5, 0.5], [1, 0]],
                [[0.75, 0.25], [0.25, 0.75]],
                [[0.5, 0.25, 0.25], [0.75, 0.25, 0], [0, 0.25, 0.75]],
                [[0.5, 0.25, 0.25], [0.25, 0.75, 0], [0, 0.25, 0.75]],
                [[0.5, 0.5, 0], [0.5, 0.5, 0], [0.25, 0.25, 0.5]],
                [[0, 1, 0], [0.25, 0.25, 0.5], [0, 0, 1]],
            )
        ],
        mistakes={
            "The inequality points the wrong way. A higher state must have its cuts further left, so that "
            "the same u carries it at least as high.": lambda matrix: _is_monotone(matrix[::-1]),
            "You compare only the first row with the last. Every row must be in order with the next.": (
                lambda matrix: _is_monotone(matrix[[0, -1]])
            ),
            "You compare the rows' means, which can be in order when their cuts are not.": lambda matrix: (
                np.diff(matrix @ np.arange(len(matrix))) >= 0
            ).all(),
            "You compare only the first column. Every cut must be in order.": lambda matrix: (
                np.diff(matrix[:, 0]) <= 0
            ).all(),
        },
        hints=[
            "$g(x, u) \\le j$ exactly when $u$ is below $P(x, 0) + \\dots + P(x, j)$.",
            "`matrix.cumsum(axis=1)` holds those sums. No column of it may increase on the way down.",
        ],
        explanation="""Write $F_x(j) = P(x, 0) + \\dots + P(x, j)$. Then $g(x, u) \\le j$ exactly when
            $u < F_x(j)$. So $g(x, u) \\le g(x + 1, u)$ for every $u$ exactly when
            $F_{x+1}(j) \\le F_x(j)$ for every $j$.""",
        code="""import numpy as np

            def answer(matrix):
                cuts = np.cumsum(matrix, axis=1)
                return bool((cuts[1:] <= cuts[:-1] + 1e-12).all())""",
        praise="Higher states must make higher moves likelier, and then two chains are enough.",
    ),
    Value(
        name="bias-of-fresh-uniforms",
        expected=lambda: shortcuts.fresh_distribution(MarkovChain(TWO_STATES))[1],
        mistakes={
            "That is π(1), which a right sampler gives. This one is biased.": lambda: MarkovChain(
                TWO_STATES
            ).stationary_distributions[0, 1],
            "The chains always meet in state 0, but they then carry on to time 0.": lambda: 0.0,
            "That is the attempt with T = 2 by itself. It is made only if T = 1 has failed.": lambda: (
                TWO_STATES[0][0] * TWO_STATES[0][1]
            ),
            "That counts T = 2 alone. Add T = 4, which is made with probability 1/4 × 1/16.": lambda: (
                TWO_STATES[0][0] * TWO_STATES[0][1] ** 2
            ),
        },
        hints=[
            "A $U$ below 3/4 sends both chains to 0. Any other $U$ swaps them.",
            "An attempt of length $T$ fails with probability $4^{-T}$. It gives 1 if the last $U$ below 3/4 "
            "is followed by an odd number of swaps.",
            "Add the chances for $T = 2$ and $T = 4$, each times the chance that it is made.",
        ],
        explanation="""$T = 1$ cannot give 1, and fails with probability $1/4$. $T = 2$ gives 1 with
            probability $3/16$, and fails with probability $1/16$. $T = 4$ gives 1 with probability
            $3/16 + 3/256$. The sum is $\\frac14 \\cdot \\frac3{16} + \\frac1{64} \\cdot \\frac{51}{256}
            = 0.0500$, and later attempts add about $0.00001$. But $\\pi(1) = 0.2$.""",
        code="""answer, made = 0, 1
            for T in [1, 2, 4, 8, 16]:
                answer += made * sum(0.75 * 0.25**swaps for swaps in range(1, T, 2))
                made *= 0.25**T""",
        praise="State 1 comes up a quarter as often as it should.",
    ),
]
