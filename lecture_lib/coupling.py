"""The one driver of coupling from the past, for every kind of chain.

Start chains in every state at time −T, and move them all with the same random numbers. If they agree at
time 0, a chain that had run for ever would be there too, so that state has exactly the distribution π. If
not, double T and try again, *with the same random numbers at the same times* (Propp and Wilson, 1996).

The past is cut into stretches, [−1, 0), [−2, −1), [−4, −2), …, and each has a seed. Only the seeds are
kept, so memory does not grow with T.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

import numpy as np

from . import checks, progress


class Coupling(Protocol):
    """Chains that share their random numbers, perhaps in several independent copies."""

    def restart(self) -> None:
        """Put the chains in their starting states."""

    def randomness(self, steps: int, rng: np.random.Generator) -> Iterable:
        """What each of so many steps needs. It must not depend on where the chains are."""

    def step(self, u: Any) -> None:
        """Move every chain once."""

    def met(self) -> bool:
        """Do the chains agree, in every copy?"""

    def positions(self) -> Any:
        """A copy of where the chains of the first copy are."""

    def samples(self) -> list:
        """The common state of each copy, once they have met."""


@dataclass(frozen=True, eq=False)
class Attempt:
    """One run from time `start` (below 0) to time 0.

    Attributes:
        start: −T.
        times: The times that were recorded, from `start` to 0.
        paths: For each of those times, where each chain was.
        uniforms: The U that led to each recorded time after the first, if a step takes a single U.
        met: Whether the chains agreed at time 0.
    """

    start: int
    times: list[int]
    paths: list
    uniforms: list[float]
    met: bool

    def __repr__(self) -> str:
        return f"Attempt(start={self.start}, met={self.met})"


def attempts(
    coupling: Coupling, rng: np.random.Generator, first: int, limit: int, tick: Callable, frames: int = 0
) -> Iterator[Attempt]:
    """Runs from −first, −2·first, … as far as −limit, each recorded at up to `frames` times after its start.

    Any schedule is exact if it is fixed before drawing. `tick()` is called at each step.
    """
    stretches: list[tuple[int, int]] = []
    back = 0
    while back < limit:
        steps = min(back or first, limit - back)
        stretches.insert(0, (steps, _seed(rng)))  # the new stretch is the earliest
        back += steps
        coupling.restart()
        time, every = -back, -(-back // max(frames, 1))
        times, paths, uniforms = ([time], [coupling.positions()], []) if frames else ([], [], [])
        for steps, seed in stretches:
            for u in coupling.randomness(steps, np.random.default_rng(seed)):
                coupling.step(u)
                tick()
                time += 1
                if frames and time % every == 0:
                    times.append(time)
                    paths.append(coupling.positions())
                    uniforms += u if isinstance(u, list) else []
        yield Attempt(-back, times, paths, uniforms, coupling.met())


def until_met(runs: Iterator[Attempt], advice: str) -> list[Attempt]:
    """The attempts up to the first that succeeds. Starting afresh at the limit would favour quick runs."""
    made = []
    for attempt in runs:
        made.append(attempt)
        if attempt.met:
            return made
    raise RuntimeError(
        f"The chains had not met when started {-made[-1].start:,} steps back, which is the limit. {advice}"
    )


def sample(
    make: Callable[[int], Coupling],
    size: int | None,
    rng: checks.Seed,
    *,
    batch: int,
    first: Callable[[int], int] = lambda copies: 1,
    limit: int,
    advice: str,
) -> Iterator:
    """Exact samples, one if `size` is None, from couplings `make(copies)` of up to `batch` copies each.

    A batch goes back until all its copies have met. That does no harm: starting earlier than is needed
    gives the same state at time 0.
    """
    generator, left = np.random.default_rng(rng), 1 if size is None else size
    copies = 1  # one goes alone, so that chains which never meet are found out quickly
    with progress.bar(size, "steps" if size is None else "samples") as advance:
        while left:
            coupling = make(copies)
            runs = attempts(coupling, generator, first(copies), limit, lambda: advance(int(size is None)))
            until_met(runs, advice)
            yield from coupling.samples()
            advance(copies)
            left -= copies
            copies = min(batch, left)


def history(
    coupling: Coupling,
    rng: checks.Seed,
    *,
    count: int | None,
    first: int = 1,
    frames: int,
    limit: int,
    advice: str,
) -> list[Attempt]:
    """The recorded attempts up to the first success, or the first `count`, successful or not."""
    if count is not None:
        count = checks.whole("attempts", count, low=1, high=((limit - 1) // first).bit_length() + 1)
    with progress.bar(None, "steps") as advance:
        runs = attempts(coupling, np.random.default_rng(rng), first, limit, lambda: advance(1), frames)
        return until_met(runs, advice) if count is None else list(islice(runs, count))


def meeting_time(coupling: Coupling, rng: checks.Seed, limit: int) -> float:
    """The steps that the chains take to meet going forward, or infinity if that is past `limit`.

    It has the distribution of the least T that works from the past. The state they meet in is no sample.
    """
    seed = _seed(np.random.default_rng(rng))
    coupling.restart()
    with progress.bar(None, "steps") as advance:
        for steps, u in enumerate(coupling.randomness(limit, np.random.default_rng(seed)), start=1):
            coupling.step(u)
            advance(1)
            if coupling.met():
                return steps
    return np.inf


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))
