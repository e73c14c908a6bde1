"""Naming the fault in a student's Metropolis-Hastings sampler, from the chains that it returns.

On three states, a right sampler steps from x to another state z with probability g(z | x) α(x, z), however
it is written and whatever order it draws its random numbers in. Each familiar fault has a transition matrix
of its own, so the counts of a run's transitions say which matrix made it.

There are three trials, and each adds one difficulty: a symmetric proposal, an asymmetric one, and a density
too small to be a float.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..checks import show
from .kinds import Wrong, call
from .watchdog import Stopped, time_limit

STATES, WEIGHTS, START = (1.5, 2.5, 3.5), (0.1, 0.3, 0.6), 2.5
STEPS = 2_500
MOST_CALLS = 50 * STEPS  # of the three functions together; a step needs five at most
SECONDS = 3  # for a loop that calls none of them
WORST_FIT = 25  # twice the misfit is χ² with up to 6 degrees of freedom: 5 right runs in 10⁹ exceed this

DROPPED = (
    "Rejected steps are dropped. A rejection is a step too: record the current state again, and go on. "
    "The repeats are how the chain spends longer where h is high."
)
MISSING = (
    "The Hastings ratio is missing: your sampler is right only when the proposal is symmetric. "
    "Add `log_g(x, z) - log_g(z, x)` to log α."
)
UPSIDE_DOWN = (
    "The Hastings ratio is upside down. The way back, g(x | z), goes on top, and that is `log_g(x, z)`."
)
REVERSED = "The test is reversed: your sampler moves when it should stay. Move when U is below α."
UNDERFLOW = (
    "Your sampler suffers from underflow: it is right until log h is near -20,000, where `exp` gives 0. "
    "Subtract the logs first, and never exponentiate a density by itself."
)
INVERTED = "The ratio of the target is reversed, so your chain seeks low ground. h(z) goes on top."
BRACKETS = "g(z | x) multiplies your ratio, but it belongs in the denominator: subtract `log_g(z, x)`."
HALF = "Only one of the two proposal densities is in your ratio. It needs `log_g(x, z) - log_g(z, x)`."
DIVIDED_LOGS = "You divide one log by another. The log of a ratio is the difference of the logs."
UPHILL = "Your chain only ever moves uphill. Draw U at each step, and compare log U with log α, or U with α."
STALE = "Each candidate is compared with the start. When the chain moves, update the stored log h(x) too."
ALWAYS = (
    "Every candidate ends up in your chain. Record the state, not the candidate. Compare log U with log α, "
    "or U with α; and subtract logs, never divide them."
)
FROZEN = "Your chain never leaves its start. When a candidate is accepted, it must become the current state."
ROOTED = "Every candidate is proposed from the start. Update the current state, and pass that to `propose`."
ENDLESS = (
    "Your sampler was stopped, as it did not seem to end. Make one proposal in each step, and count the "
    "step whether it is accepted or rejected."
)

# The chance of accepting z from x under each fault, from h(x), h(z), g(z | x) and g(x | z).
RULES: list[tuple[str, Callable]] = [
    (MISSING, lambda hx, hz, out, back: hz / hx),
    (UPSIDE_DOWN, lambda hx, hz, out, back: hz * out / (hx * back)),
    (REVERSED, lambda hx, hz, out, back: 1 - hz * back / (hx * out)),
    (INVERTED, lambda hx, hz, out, back: hx / hz),
    (BRACKETS, lambda hx, hz, out, back: hz * back / hx * out),
    (HALF, lambda hx, hz, out, back: hz * back / hx),
    (HALF, lambda hx, hz, out, back: hz / (hx * out)),
    (DIVIDED_LOGS, lambda hx, hz, out, back: math.log(hz * back) / math.log(hx * out)),
    (DIVIDED_LOGS, lambda hx, hz, out, back: math.log(hz) / math.log(hx)),
    (UPHILL, lambda hx, hz, out, back: math.log(hz / hx)),
    (STALE, lambda hx, hz, out, back: hz * back / (WEIGHTS[STATES.index(START)] * out)),
    (ALWAYS, lambda hx, hz, out, back: 1),
]


def diagnose(sampler: Callable, rng: np.random.Generator) -> None:
    """Try `sampler(log_h, propose, log_g, start, steps, rng)`, and raise `Wrong` with its first fault."""
    _Trial(onward=0.5).judge(sampler, rng)
    _Trial(onward=0.8).judge(sampler, rng)
    try:
        _Trial(onward=0.8, shift=-20_000).judge(sampler, rng)
    except Wrong as fault:  # nothing has changed but the constant in h
        raise Wrong(UNDERFLOW) from fault


class _Trial:
    """The states stand in a ring. The proposal picks the next with probability `onward`, else the last."""

    def __init__(self, onward: float, shift: float = 0.0) -> None:
        self.onward, self.shift = onward, shift
        self.g = [[(0.0, onward, 1 - onward)[(z - x) % 3] for z in range(3)] for x in range(3)]
        self.calls = 0
        self.proposed_from: list[int] = []
        self.candidates: list[int] = []

    def log_h(self, x: float) -> float:
        return math.log(WEIGHTS[self._place(x)]) + self.shift

    def propose(self, x: float, rng: np.random.Generator) -> float:
        self.proposed_from.append(place := self._place(x))
        self.candidates.append((place + (1 if rng.random() < self.onward else -1)) % 3)
        return STATES[self.candidates[-1]]

    def log_g(self, z: float, x: float) -> float:
        chance = self.g[self._place(x)][self._place(z)]
        return math.log(chance) if chance else -math.inf

    def judge(self, sampler: Callable, rng: np.random.Generator) -> None:
        path = self._run(sampler, rng)
        moves = np.count_nonzero(np.diff(path))
        # No candidate equals the current state, so a repeat is the one sign of a rejection.
        if moves == len(path) - 1 and len(self.proposed_from) > max(1.1 * len(path), STEPS / 2):
            raise Wrong(DROPPED)
        if len(path) not in (STEPS, STEPS + 1):
            raise Wrong(
                f"Asked for {STEPS:,} steps, your sampler returned {len(path):,} of the states. "
                "Return one for each step, with or without the start, and leave the burn-in in."
            )
        if not moves:
            raise Wrong(FROZEN)
        if moves > 10 and len(set(self.proposed_from)) == 1:
            raise Wrong(ROOTED)
        if path[-100:].tolist() == self.candidates[-100:]:
            raise Wrong(ALWAYS)
        counts = np.bincount(3 * path[:-1] + path[1:], minlength=9).reshape(3, 3)
        right = self._matrix(lambda hx, hz, out, back: hz * back / (hx * out))
        if _misfit(counts, right) > WORST_FIT:
            misfit, message = min((_misfit(counts, self._matrix(rule)), message) for message, rule in RULES)
            raise Wrong(message if misfit <= WORST_FIT else self._evidence(counts, right))

    def _run(self, sampler: Callable, rng: np.random.Generator) -> np.ndarray:
        """The sampler's chain, as places in STATES."""
        with time_limit(SECONDS, ENDLESS):
            result = call(sampler, self.log_h, self.propose, self.log_g, START, STEPS, rng)
            if isinstance(result, Iterator):
                result = call(list, itertools.islice(result, 2 * STEPS))
        try:
            states = np.array(result, dtype=float)
        except (TypeError, ValueError):
            states = np.array(0.0)
        if states.ndim == 0 or states.size != max(states.shape):
            raise Wrong(f"Return only the states, as one list or array. Your sampler returns {show(result)}.")
        if (strays := states[~np.isin(states, STATES)]).size:
            raise _stray(strays[0])
        return np.searchsorted(STATES, states.ravel())

    def _place(self, x: Any) -> int:
        self.calls += 1
        if self.calls > MOST_CALLS:
            raise Stopped
        try:
            return STATES.index(x)
        except ValueError:
            raise _stray(x) from None

    def _matrix(self, rule: Callable) -> np.ndarray:
        matrix = np.zeros((3, 3))
        for x, z in itertools.permutations(range(3), 2):
            matrix[x, z] = self.g[x][z] * np.clip(
                rule(WEIGHTS[x], WEIGHTS[z], self.g[x][z], self.g[z][x]), 0, 1
            )
        return matrix + np.diag(1 - matrix.sum(axis=1))

    def _evidence(self, counts: np.ndarray, right: np.ndarray) -> str:
        """For a fault with no name: the move that is farthest from its right frequency."""
        visits = np.maximum(counts.sum(axis=1, keepdims=True), 1)
        gaps = abs(counts - visits * right) / np.sqrt(visits) * (1 - np.eye(3))
        x, z = divmod(int(gaps.argmax()), 3)
        return (
            f"Your chain moves with the wrong probabilities. With h(x) = {WEIGHTS[x]}, h(z) = {WEIGHTS[z]}, "
            f"g(z | x) = {self.g[x][z]:.1f} and g(x | z) = {self.g[z][x]:.1f}, {right[x, z]:.0%} of the "
            f"steps from x should go to z, but {counts[x, z] / visits[x, 0]:.0%} of yours did. "
            "Check α, and that each step draws one new candidate and one new U."
        )


def _misfit(counts: np.ndarray, matrix: np.ndarray) -> float:
    """The log likelihood ratio of the observed transition frequencies against `matrix`."""
    expected, seen = counts.sum(axis=1, keepdims=True) * matrix, counts > 0
    return float(counts[seen] @ np.log(counts[seen] / np.maximum(expected[seen], 1e-300)))


def _stray(x: Any) -> Wrong:
    if isinstance(x, float) and x == 0:
        return Wrong(f"Your chain holds a 0 that nothing proposed, as if a slot was never filled. {DROPPED}")
    return Wrong(
        f"Your sampler uses the state {show(x)}, which is neither `start` nor a candidate. Take each "
        "candidate from `propose(x, rng)` as it is, and fill every slot of the chain with a float."
    )
