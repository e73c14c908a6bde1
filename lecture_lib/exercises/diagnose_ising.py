"""Naming the fault in a student's heat-bath update, from how often it gives +1 as u runs from 0 to 1.

Only that share matters, so "u < p gives +1" and "u > 1 − p gives +1" are both right.
"""

import numbers
from collections.abc import Callable
from itertools import product

import numpy as np

from ..checks import show
from ..ising import plus_probability
from .kinds import Wrong, call
from .watchdog import time_limit

ROWS, COLUMNS = 4, 5
US = ((np.arange(200) + 0.5) / 200).tolist()
TOLERANCE = 2 / len(US)
SECONDS = 5

SWAPPED = (
    "The signs are swapped: you give -1 with the probability p that belongs to +1, which samples the model "
    "at -β. Return +1 when `u < p`, with a minus sign inside the `exp`."
)
NO_TWO = (
    "The factor 2 is missing. The two spins have weights exp(βS) and exp(-βS), so their ratio is exp(2βS)."
)
BOTH = "Two things are off: the signs are swapped, and the factor 2 in exp(-2βS) is missing."
WRAPPED = (
    "The edges wrap round: a site on the border counts a spin on the far side. "
    "Skip a neighbour that is off the grid, and remember that in Python index -1 is the last."
)
OWN_SPIN = "The site's own spin is in your sum. Its new value depends on its neighbours alone."
DIAGONAL = "Your sum includes the diagonals. A site's neighbours are above, below, left and right."
OWN_RANDOM = "The same arguments gave different spins. Coupled chains must share `u`, so draw nothing else."
ENDLESS = "Your function was stopped, as it did not seem to end. It updates one site, once."

CROSS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]

# Each version is a multiple of β, the offsets that it sums, and whether it wraps at the low and high ends.
RIGHT = (1.0, CROSS, False, False)
FAULTS = [
    (SWAPPED, (-1.0, CROSS, False, False)),
    (NO_TWO, (0.5, CROSS, False, False)),
    (BOTH, (-0.5, CROSS, False, False)),
    (WRAPPED, (1.0, CROSS, True, True)),
    (WRAPPED, (1.0, CROSS, True, False)),
    (OWN_SPIN, (1.0, [*CROSS, (0, 0)], False, False)),
    (DIAGONAL, (1.0, CROSS + CORNERS, False, False)),
    (DIAGONAL, (1.0, [*CROSS, *CORNERS, (0, 0)], False, False)),
]


def diagnose(update: Callable, rng: np.random.Generator) -> None:
    """Try `update(spins, row, column, beta, u)`, and raise `Wrong` with its fault."""
    grids = [np.ones((ROWS, COLUMNS), int), *rng.choice([-1, 1], (3, ROWS, COLUMNS))]
    inner = list(product(range(1, ROWS - 1), range(1, COLUMNS - 1)))
    # Wrapping at the top is silent and at the bottom is often an IndexError, so the bottom comes last.
    near = [(0, 0), (0, 2), (1, 0)]
    far = [(ROWS - 1, 0), (ROWS - 1, 2), (0, COLUMNS - 1), (2, COLUMNS - 1), (ROWS - 1, COLUMNS - 1)]
    cases: list[tuple] = []
    shares: list[float] = []
    with time_limit(SECONDS, ENDLESS):
        if len({_spin(update, grids[0], 1, 1, 0.1, 0.5) for _ in range(100)}) > 1:
            raise Wrong(OWN_RANDOM)
        for sites in (inner, near, far):
            new = [(grid, *site, float(rng.uniform(0.2, 0.4))) for grid in grids for site in sites]
            cases += new
            shares += [[_spin(update, *case, u) for u in US].count(1) / len(US) for case in new]
            _judge(cases, shares)


def _spin(update: Callable, spins: np.ndarray, row: int, column: int, beta: float, u: float) -> float:
    result = call(update, spins.copy(), row, column, beta, u)
    if isinstance(result, np.ndarray) and result.ndim == 0:  # as np.where gives
        result = result.item()
    if not isinstance(result, numbers.Real) or result not in (-1, 1):
        raise Wrong(f"Your function returned {show(result)}. Return the site's new spin, +1 or -1.")
    return float(result)


def _judge(cases: list[tuple], shares: list[float]) -> None:
    def gaps(version: tuple) -> np.ndarray:
        return abs(np.array([_chance(*version, *case) for case in cases]) - shares)

    if gaps(RIGHT).max() <= TOLERANCE:
        return
    for message, version in FAULTS:
        if gaps(version).max() <= TOLERANCE:
            raise Wrong(message)
    i = gaps(RIGHT).argmax()
    spins, row, column, beta = cases[i]
    raise Wrong(
        f"At row {row}, column {column} of {spins.tolist()} with β = {beta:.2f}, the new spin should be +1 "
        f"for {_chance(*RIGHT, *cases[i]):.0%} of the values of u. Yours is for {shares[i]:.0%}."
    )


def _chance(
    factor: float, offsets: list, low: bool, high: bool, spins: np.ndarray, row: int, column: int, beta: float
) -> float:
    total = sum(
        spins[r % ROWS, c % COLUMNS]
        for r, c in ((row + down, column + right) for down, right in offsets)
        if (low or min(r, c) >= 0) and (high or (r < ROWS and c < COLUMNS))
    )
    return plus_probability(factor * total, beta)
