"""Perfect sampling: draws that have exactly the stationary distribution of a chain.

The chain is given as an update function: X_{n+1} = update(X_n, U), with U uniform on (0, 1). `sample`
follows a chain from every state. If x ≤ z implies update(x, u) ≤ update(z, u), the chains from the lowest
and the highest state hold all others between them, and `monotone_sample` follows only those two.
Both run on the driver in `coupling`.
"""

import copy
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from . import checks, coupling
from .markov import label_array

LIMIT = 2**20  # steps back
UPDATES_PER_STEP = 8  # one attempt may call update this many times the limit, however many the states
MOST_STATES = 1_000_000
MOST_FRAMES = 1024
BATCH = 128
ADVICE = (
    "Some update functions never bring chains together, as for a periodic chain or one with two closed "
    "classes. If yours is only slow, pass a larger limit=."
)


def sample(
    update: Callable,
    states: Iterable,
    size: int | None = None,
    rng: checks.Seed = None,
    *,
    limit: int = LIMIT,
) -> Any:
    """One exact draw from π, or an array of `size` independent ones, by coupling from the past.

    Args:
        update: `update(x, u)` is the state after x, for a uniform u.
        states: Every state, up to a million of them.
        size: How many draws.
        rng: A seed or a generator.
        limit: The furthest start, in steps. Past it, or past 8 times as many calls of `update` in one
            attempt, comes a `RuntimeError`.

    >>> sample(lambda x, u: "sun" if u < 0.7 else "rain", ["sun", "rain"], size=3, rng=1).shape
    (3,)
    """
    every, limit = _states(update, states), checks.whole("limit", limit, low=1)
    return _draw(lambda copies: _EveryState(update, every, copies, limit), size, rng, limit)


def monotone_sample(
    update: Callable,
    lowest: Any,
    highest: Any,
    size: int | None = None,
    rng: checks.Seed = None,
    *,
    limit: int = LIMIT,
) -> Any:
    """As `sample`, for a monotone `update`, following only the chains from `lowest` and `highest`.

    Lists, tuples and arrays are ordered entry by entry, and anything else by `<=`. If the two chains cross,
    a `ValueError` says so. That they did not cross is no proof that `update` is monotone.

    >>> monotone_sample(lambda x, u: max(x - 1, 0) if u < 0.5 else min(x + 1, 9), 0, 9, rng=1) in range(10)
    True
    """
    checks.function("update", update)
    limit = checks.whole("limit", limit, low=1)
    if not _order(lowest)(lowest, highest):
        raise ValueError(
            f"lowest must be at or below highest, but they are {checks.show(lowest)} and "
            f"{checks.show(highest)}. Are they the wrong way round?"
        )
    return _draw(lambda copies: _TwoChains(update, lowest, highest, copies), size, rng, limit)


def history(
    update: Callable, states: Iterable, attempts: int | None = None, rng: checks.Seed = None
) -> list[coupling.Attempt]:
    """The attempts behind `sample` with the same seed, with the path from every state.

    They end at the first success, unless `attempts` says how many to make. An attempt of more than 1,024
    steps is recorded at evenly spaced times.

    >>> history(lambda x, u: min(x + 1, 3), range(4))
    [Attempt(start=-1, met=False), Attempt(start=-2, met=False), Attempt(start=-4, met=True)]
    """
    every = _states(update, states)
    checks.whole("The number of states in a history", len(every), high=1000)
    paths = _EveryPath(update, every, 1, LIMIT)
    return coupling.history(paths, rng, count=attempts, frames=MOST_FRAMES, limit=LIMIT, advice=ADVICE)


class _Copies:
    """Independent copies of a coupling, each moved by one uniform a step. A copy that has met is left be."""

    def __init__(self, update: Callable, copies: int) -> None:
        self.update, self.copies = update, copies
        self.chains: dict[int, Any] = {}  # by copy, for those that are running
        self.done: dict[int, Any] = {}

    def start(self) -> Any:
        raise NotImplementedError

    def restart(self) -> None:
        self.chains = {i: self.start() for i in range(self.copies) if i not in self.done}

    def randomness(self, steps: int, rng: np.random.Generator) -> Iterator[list[float]]:
        for taken in range(0, steps, 64):
            yield from rng.random((min(64, steps - taken), self.copies)).tolist()

    def met(self) -> bool:
        self.done |= {i: next(iter(chains)) for i, chains in self.chains.items() if len(chains) == 1}
        return len(self.done) == self.copies

    def positions(self) -> list:
        return list(self.chains[0])

    def samples(self) -> list:
        return [self.done[i] for i in range(self.copies)]


class _EveryState(_Copies):
    """The set of occupied states: chains that have met count as one."""

    def __init__(self, update: Callable, states: list, copies: int, limit: int) -> None:
        super().__init__(update, copies)
        self.states, self.allowed, self.most = states, frozenset(states), UPDATES_PER_STEP * limit

    def start(self) -> Any:
        return self.allowed

    def restart(self) -> None:
        super().restart()
        self.calls = 0

    def step(self, u: list[float]) -> None:
        for i, occupied in self.chains.items():
            self.chains[i] = self.moved(occupied, u[i])

    def moved(self, occupied: Any, u: float) -> set:
        self.calls += len(occupied)
        if self.calls > self.most * self.copies:
            raise RuntimeError(
                f"The chains had not met after {self.most:,} calls of update, which is the limit. {ADVICE}"
            )
        update = self.update
        result = {update(x, u) for x in occupied}
        if not result <= self.allowed:
            x = next(x for x in occupied if update(x, u) not in self.allowed)
            raise ValueError(
                f"update({checks.show(x)}, {u:.3f}) is {checks.show(update(x, u))}, which is not in states. "
                "List every state that the chain can reach."
            )
        return result


class _EveryPath(_EveryState):
    """One copy, which also remembers where the chain from each state has got to."""

    def restart(self) -> None:
        self.done.clear()
        super().restart()
        self.ends = self.states

    def step(self, u: list[float]) -> None:
        before = self.chains[0]
        super().step(u)
        after = {x: self.update(x, u[0]) for x in before}
        self.ends = [after[x] for x in self.ends]

    def positions(self) -> list:
        return list(self.ends)


class _TwoChains(_Copies):
    """The bottom and the top chain, and only one of them once they have met."""

    def __init__(self, update: Callable, lowest: Any, highest: Any, copies: int) -> None:
        super().__init__(update, copies)
        self.lowest, self.highest, self.below = lowest, highest, _order(lowest)

    def start(self) -> list:
        return [copy.deepcopy(self.lowest), copy.deepcopy(self.highest)]  # update may work in place

    def step(self, u: list[float]) -> None:
        below = self.below
        for i, chains in self.chains.items():
            bottom = top = self.update(chains[0], u[i])
            if len(chains) == 2:
                top = self.update(chains[1], u[i])
            if not (below(self.lowest, bottom) and below(bottom, top) and below(top, self.highest)):
                raise ValueError(self.fault(bottom, top, u[i]))
            self.chains[i] = [bottom] if below(top, bottom) else [bottom, top]

    def fault(self, bottom: Any, top: Any, u: float) -> str:
        if not self.below(bottom, top):
            return (
                f"update is not monotone: at u = {u:.3f} the chains crossed, the bottom one going to "
                f"{checks.show(bottom)} and the top one to {checks.show(top)}. Use perfect.sample instead."
            )
        stray = top if self.below(self.lowest, bottom) else bottom
        return (
            f"update gave {checks.show(stray)}, which is not between lowest = {checks.show(self.lowest)} and "
            f"highest = {checks.show(self.highest)}. They must be the two ends of the state space."
        )


def _order(state: Any) -> Callable[[Any, Any], bool]:
    if isinstance(state, list | tuple | np.ndarray):
        return lambda x, z: bool(np.less_equal(x, z).all())
    return operator.le


def _states(update: Callable, states: Iterable) -> list:
    checks.function("update", update)
    try:
        listed = list(islice(states, MOST_STATES + 1))
        distinct = list(dict.fromkeys(listed))
    except TypeError:
        raise TypeError(
            f"states must list numbers, strings or tuples, such as range(3), but it is {checks.show(states)}."
        ) from None
    if not 1 <= len(listed) <= MOST_STATES:
        raise ValueError(
            f"states must list from 1 to {MOST_STATES:,} states, but it is {checks.show(states)}. "
            "For more than that, find an order and use monotone_sample."
        )
    return distinct


def _draw(make: Callable[[int], coupling.Coupling], size: int | None, rng: checks.Seed, limit: int) -> Any:
    if size is not None:
        size = checks.whole("size", size, high=10_000_000)
    draws = list(coupling.sample(make, size, rng, batch=BATCH, limit=limit, advice=ADVICE))
    if size is None:
        return draws[0]
    if all(isinstance(x, list | np.ndarray) for x in draws):
        return np.array(draws)
    return label_array(tuple(x.item() if isinstance(x, np.generic) else x for x in draws))
