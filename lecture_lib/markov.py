"""Markov chains on a finite set of states.

Row x of the transition matrix P is the distribution of the next state, given that the chain is at x. A
distribution μ is a row vector, and one step turns it into μP. A distribution π is

- stationary if πP = π;
- limiting if μPⁿ → π for every μ;
- in detailed balance if π(x) P(x, z) = π(z) P(z, x) for all x and z.

Each of the last two implies the first. A closed class is a set of states that all lead to each other and to
no other. Each has one stationary distribution, and every stationary distribution is a mixture of these.
"""

import math
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Sized
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import chain_algebra, checks, progress

MOST_STATES = 5_000
BLOCK = 65_536  # steps simulated between looks at the progress bar


class MarkovChain:
    """A time-homogeneous chain with up to 5,000 states. It cannot be changed once made.

    Args:
        matrix: Square, with rows that sum to 1.
        states: A different label for each row; 0, 1, 2, … by default. States go in and out by label.

    >>> weather = MarkovChain([[0.9, 0.1], [0.3, 0.7]], states=["sun", "rain"])
    >>> weather.limiting_distribution
    array([0.75, 0.25])
    >>> weather.update("sun", 0.95)
    'rain'
    """

    def __init__(self, matrix: ArrayLike, states: Iterable[Hashable] | None = None) -> None:
        self._states = _labels(states, _size(matrix))
        self._rows = {state: row for row, state in enumerate(self._states)}
        self._matrix = _frozen(_transition_matrix(matrix, self._states))

    def __repr__(self) -> str:
        rounded = np.array2string(self.matrix, precision=4, separator=", ", prefix="MarkovChain(")
        return f"MarkovChain({rounded}, states={checks.show(self.states)})"

    @property
    def matrix(self) -> np.ndarray:
        """The transition matrix P, read-only."""
        return self._matrix

    @property
    def states(self) -> tuple:
        """The label of each row."""
        return self._states

    def index(self, state: Hashable, name: str = "state") -> int:
        """The row of a state. `name` is what an error message calls it."""
        try:
            return self._rows[state]
        except (KeyError, TypeError):
            raise ValueError(
                f"{name} must be one of the states {checks.show(self.states)}, not {checks.show(state)}."
            ) from None

    @property
    def closed_classes(self) -> list[tuple]:
        """The states of each closed class. The chain leaves all other states for good, sooner or later."""
        return [tuple(self.states[row] for row in np.sort(rows)) for rows in self._classes]

    @property
    def is_irreducible(self) -> bool:
        """Does every state lead to every other?"""
        return len(self._classes[0]) == len(self.states)

    @cached_property
    def period(self) -> int:
        """The greatest common divisor of the lengths of all round trips; 1 means aperiodic.

        For a reducible chain it is the least common multiple of the periods of the closed classes.
        """
        return math.lcm(*(chain_algebra.period(self._within(rows) > 0) for rows in self._classes))

    @cached_property
    def stationary_distributions(self) -> np.ndarray:
        """One row for each closed class, so just one row if the chain is irreducible."""
        result = np.zeros((len(self._classes), len(self.states)))
        for pi, rows, log_pi in zip(result, self._classes, self._log_weights, strict=True):
            pi[rows] = np.exp(log_pi - log_pi.max())
        return _frozen(result / result.sum(axis=1, keepdims=True))

    @property
    def limiting_distribution(self) -> np.ndarray | None:
        """The limit of μPⁿ, or None where no one limit holds for every start μ."""
        return self.stationary_distributions[0] if len(self._classes) == 1 and self.period == 1 else None

    @cached_property
    def is_reversible(self) -> bool:
        """Is every stationary distribution in detailed balance, to nine digits in each flow?"""
        for rows, log_pi in zip(self._classes, self._log_weights, strict=True):
            with np.errstate(divide="ignore"):
                log_flows = log_pi[:, None] + np.log(self._within(rows))
            if not np.allclose(log_flows, log_flows.T, rtol=0, atol=1e-9):
                return False
        return True

    @cached_property
    def second_eigenvalue(self) -> float:
        """The second largest modulus of an eigenvalue of P: in the end, the gap to the limit shrinks by
        this factor at each step. It is 1 where there is no limit."""
        if len(self._classes) > 1 or self.period > 1:
            return 1.0
        with np.errstate(under="ignore"):
            # Eigenvalues of a lopsided matrix are sensitive to rounding. A reversible P has a symmetric twin.
            if self.is_irreducible and self.is_reversible:
                root = np.sqrt(self.matrix)
                values = np.linalg.eigvalsh(root * root.T)
            else:
                values = np.linalg.eigvals(self.matrix)
        return min(float(np.sort(np.r_[0, abs(values)])[-2]), 1.0)

    def distributions(self, steps: int, start: Hashable | None = None) -> np.ndarray:
        """μ₀, μ₁, … as `steps + 1` rows, for a chain that begins at `start` (by default the first state)."""
        steps, size = checks.whole("steps", steps), len(self.states)
        checks.fits_in_memory(f"{steps:,} distributions", 8 * steps * size, "Ask for fewer steps.")
        result = np.zeros((steps + 1, size))
        result[0, self._first_row(start)] = 1
        with progress.bar(steps, "steps") as advance:
            for n in range(steps):
                result[n + 1] = result[n] @ self.matrix
                advance(1)
        return result

    def update(self, x: Hashable, u: float) -> Any:
        """The state after x, as a function of one uniform u.

        The interval from 0 to 1 is cut into pieces of lengths P(x, z), in the order of the states, and the
        piece that holds u names the next state.
        """
        if not (isinstance(u, float) and 0 <= u <= 1):  # the full check is slower than the step
            u = checks.number("u", u, 0, 1)
        return self.states[bisect_right(self._cuts[self.index(x, "x")], u)]

    def simulate(self, steps: int, start: Hashable | None = None, rng: checks.Seed = None) -> np.ndarray:
        """A path of `steps + 1` states that begins at `start` (by default the first state)."""
        steps, row = checks.whole("steps", steps), self._first_row(start)
        labels, cuts, generator = label_array(self.states), self._cuts, np.random.default_rng(rng)
        checks.fits_in_memory(f"A path of {steps:,} steps", steps * labels.itemsize, "Ask for fewer steps.")
        path = np.empty(steps + 1, labels.dtype)
        path[0] = labels[row]
        with progress.bar(steps, "steps") as advance:
            for first in range(1, steps + 1, BLOCK):
                uniforms = generator.random(min(BLOCK, steps + 1 - first)).tolist()
                rows = [row := bisect_right(cuts[row], u) for u in uniforms]
                path[first : first + BLOCK] = labels[np.fromiter(rows, np.intp, len(rows))]
                advance(len(rows))
        return path

    def _first_row(self, start: Hashable | None) -> int:
        return 0 if start is None else self.index(start, "start")

    def _within(self, rows: np.ndarray) -> np.ndarray:
        return self.matrix[np.ix_(rows, rows)]

    @cached_property
    def _classes(self) -> list[np.ndarray]:
        return chain_algebra.closed_classes(self.matrix > 0)

    @cached_property
    def _log_weights(self) -> list[np.ndarray]:
        return [chain_algebra.log_stationary(self._within(rows)) for rows in self._classes]

    @cached_property
    def _cuts(self) -> list:
        """Each row's running totals. The last piece has no end, so rounding cannot pick a barred state."""
        totals = self.matrix.cumsum(axis=1)
        totals[totals == totals[:, -1:]] = np.inf
        # Lists are the quickest to search, but take four times the memory.
        return totals.tolist() if len(totals) <= 200 else [array("d", row.tobytes()) for row in totals]


def metropolize(
    weights: ArrayLike, proposal_matrix: ArrayLike, states: Iterable[Hashable] | None = None
) -> MarkovChain:
    """The Metropolis-Hastings chain, which is in detailed balance with π ∝ `weights`.

    With h the weights and g(z ∣ x) row x of `proposal_matrix`, a proposed move from x to z is accepted with
    probability min(1, h(z) g(x ∣ z) / (h(x) g(z ∣ x))), and always if h(x) is 0.

    >>> metropolize([3, 1], [[0, 1], [1, 0]]).matrix.round(3)
    array([[0.667, 0.333],
           [1.   , 0.   ]])
    """
    h = checks.weights("weights", weights)
    try:
        proposal = MarkovChain(proposal_matrix, states)
    except (TypeError, ValueError) as error:
        raise type(error)(f"proposal_matrix: {error}") from None
    g = proposal.matrix
    if len(h) != len(g):
        raise ValueError(f"Give one weight for each of the {len(g)} rows of proposal_matrix, not {len(h)}.")
    with np.errstate(all="ignore"):
        most = np.where(g.T > 0, h / h[:, None] * g.T, 0)  # the P(x, z) that would match the flow back
    most[h == 0] = 1
    # Flows that differ only by rounding are left alone: a stay of 1e-17 would hide a period.
    moves = np.where(most < g * (1 - 1e-14), most, g)
    return MarkovChain(moves + np.diag((g - moves).sum(axis=1)), proposal.states)


def row_name(states: tuple, row: int) -> str:
    """What a message calls a row."""
    return f"Row {row} (counting from 0)" if states[row] == row else f"Row “{states[row]}”"


def _size(matrix: Any) -> int:
    if isinstance(matrix, str) or not isinstance(matrix, Sized) or getattr(matrix, "ndim", 1) == 0:
        raise TypeError(
            f"matrix must be a list of rows, such as [[0.9, 0.1], [0.3, 0.7]], not {checks.show(matrix)}."
        )
    return checks.whole("The number of rows in the matrix", len(matrix), 1, MOST_STATES)


def _labels(states: Iterable[Hashable] | None, size: int) -> tuple:
    if states is None:
        return tuple(range(size))
    try:
        labels = tuple(each.item() if isinstance(each, np.generic) else each for each in states)
        counts = Counter(labels)
    except TypeError:
        raise TypeError(f"states must list numbers, strings or tuples, not {checks.show(states)}.") from None
    if len(labels) != size:
        raise ValueError(f"states must name each of the {size} rows, but it is {checks.show(labels)}.")
    if len(counts) < size:
        raise ValueError(f"Two states are named “{counts.most_common(1)[0][0]}”. Give each its own name.")
    return labels


def _transition_matrix(matrix: Any, states: tuple) -> np.ndarray:
    size = len(states)
    result = np.empty((size, size))
    for row, given in enumerate(np.asarray(matrix) if hasattr(matrix, "__array__") else matrix):
        name = row_name(states, row)
        try:
            entries = np.array(given, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(f"{name} must hold only numbers, but it is {checks.show(given)}.") from None
        if entries.ndim != 1:
            raise ValueError(f"{name} must be a flat list of numbers, but it is {checks.show(given)}.")
        if len(entries) != size:
            raise ValueError(
                f"{name} has length {len(entries)}, but the number of rows is {size}. "
                "The matrix must be square: one row and one column for each state."
            )
        if (bad := entries[~np.isfinite(entries) | (entries < 0)]).size:
            fault = "be negative" if bad[0] < 0 else "be anything but a number from 0 to 1"
            raise ValueError(f"{name} holds {bad[0]:.10g}, but a probability cannot {fault}.")
        result[row] = entries
    with np.errstate(over="ignore"):
        totals, column_totals = result.sum(axis=1), result.sum(axis=0)
    for row in np.flatnonzero(abs(totals - 1) > 1e-9).tolist():
        mend = "Mend an entry, or write fractions such as 1/3 in place of rounded decimals."
        if (abs(column_totals - 1) <= 1e-9).all():
            mend = "The columns do, so use the transpose: row x holds the chances of going from x."
        raise ValueError(
            f"{row_name(states, row)} sums to {totals[row]:.10g}, but rows must sum to 1. {mend}"
        )
    result /= totals[:, None]
    return result


def label_array(labels: tuple) -> np.ndarray:
    """States as a flat array. NumPy alone would turn (1, "a") into strings, and tuples into rows."""
    plain = {type(label) for label in labels} in ({int}, {float}, {str}, {bool})
    return np.array(labels) if plain else np.fromiter(labels, object)


def _frozen(values: np.ndarray) -> np.ndarray:
    values.flags.writeable = False  # what is computed from it is cached, and would go stale
    return values
