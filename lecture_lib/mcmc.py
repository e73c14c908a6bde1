"""Metropolis-Hastings: a Markov chain whose stationary distribution is proportional to h.

From x, draw a candidate z from g(· | x) and move there with probability

    α = min(1, h(z) g(x | z) / (h(x) g(z | x))).

Otherwise stay at x, and count x again. This file reads the arguments and runs the chains; the step itself
is in `chains.py`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, progress, proposals, tuning
from .chains import Chains
from .diagnostics import FEWEST_DRAWS
from .proposals import Proposal, RandomWalk
from .target import Target
from .trace import Trace

MOST_TUNED_COORDINATES = 100
MOST_DOUBLINGS = 3
BLOCK = 16_000  # random numbers drawn at a time: few enough to stay in the processor's cache


def metropolis_hastings(
    log_density: Callable,
    start: ArrayLike | None = None,
    draws: int = 10_000,
    *,
    starts: ArrayLike | None = None,
    proposal: Proposal | None = None,
    bounds: Any = None,
    chains: int | None = None,
    burn_in: int | None = None,
    vectorized: bool = False,
    names: Sequence[str] | None = None,
    rng: checks.Seed = None,
) -> Trace:
    """Sample the distribution proportional to exp(log_density).

    Args:
        log_density: log h, up to a constant. It gets a number or a (dim,) array, and gives -inf where h is 0.
        start: One point, a number or a vector, at which every chain starts.
        draws: How many states to keep from each chain.
        starts: One point for each chain, in place of `start`. Scattered starts make R-hat a better test.
        proposal: See `proposals`. By default a random walk learns its steps during burn-in. That walk keeps
            one state in every ⌈dim / 3⌉, and if its ESS is low it runs up to 8 times longer and keeps fewer.
        bounds: (low, high), or one pair for each coordinate, with None for no bound. `log_density` is never
            called on or outside them, except that whole-number states include their ends.
        chains: How many chains to run: 4, or one for each of `starts`.
        burn_in: Steps to discard first; 1,000 with your own proposal. The default walk discards at least
            this many, and as many more as its tuning takes.
        vectorized: Whether `log_density` takes all chains at once, as (n,) or (dim, n), and returns (n,).
        names: What to call the coordinates in tables and plots.
        rng: A seed or a `numpy.random.Generator`.

    Returns:
        A `Trace`, without the burn-in.

    >>> trace = metropolis_hastings(lambda x: 2 * math.log(x) - x, start=1, bounds=(0, None), rng=1)
    >>> trace.draws.shape, round(trace.expectation(lambda x: x), 0)  # Gamma(3, 1) has mean 3
    ((4, 10000), 3.0)
    """
    generator = np.random.default_rng(rng)
    draws = checks.whole("draws", draws, low=FEWEST_DRAWS)
    x = _starting_points(start, starts, chains, draws)
    target, dim = Target(log_density, x.shape[:-1], bounds, vectorized), math.prod(x.shape[:-1])
    labels = _labels(names, target.shape)
    burn_in = (1_000 if proposal else 0) if burn_in is None else checks.whole("burn_in", burn_in)
    tuned = proposal is None
    stride = math.ceil(dim / 3) if tuned else 1
    if tuned:
        checks.whole("With no proposal, the number of coordinates", dim, high=MOST_TUNED_COORDINATES)

    # Far from the bulk a density may overflow or take log(0); a result that matters is refused by Target.
    with np.errstate(all="ignore"):
        move = proposal
        if proposal is not None and type(proposal) is not RandomWalk:
            move = proposals.checked(proposal, target.shape)
            whole = _whole_coordinates(move, x, generator)
            target.include_ends(whole)
            x = x.astype(int) if whole.all() else x
        running = Chains(target, x, generator)
        if move is None:
            with progress.bar(None, "tuning steps") as advance:
                proposal = move = tuning.tune(running, advance)
        burn_in = max(burn_in, running.steps)
        with progress.bar(burn_in - running.steps + draws * stride, "steps") as advance:
            for _ in _blocks(running, move, burn_in - running.steps, 1, advance):
                pass
            running.accepted[:] = 0
            kept = _gather(_blocks(running, move, draws, stride, advance), draws)
        for _ in range(MOST_DOUBLINGS if tuned else 0):
            if not tuning.too_sticky(kept):
                break
            # Run as long again, and keep every other draw of the whole.
            stride, half = 2 * stride, draws // 2
            kept[: draws - half] = kept[(draws - 1) % 2 :: 2]
            with progress.bar(half * stride, "further steps") as advance:
                kept[draws - half :] = _gather(_blocks(running, move, half, stride, advance), half)
        running.check_vectorized()  # again, now that the chains are at different points

    rate = float(running.accepted.mean() / (running.steps - burn_in))
    return Trace(np.moveaxis(kept, -1, 0), rate, labels, burn_in, proposal, vectorized)


def _blocks(
    chains: Chains, move: Proposal, draws: int, stride: int, advance: Callable
) -> Iterator[np.ndarray]:
    """Every `stride`-th state, a block at a time."""
    # Small blocks first, so that a slow density still gets its progress bar in time.
    size, numbers = 16, chains.x.size * stride
    largest = max((BLOCK if numbers < 500 else 4 * BLOCK) // numbers, 1)  # each block has a fixed cost too
    while draws:
        size = min(size, largest, draws)
        if isinstance(move, RandomWalk):
            states = chains.walk(move.jumps((size * stride, *chains.x.shape), chains.rng))
        else:
            states = chains.follow(move, size * stride)
        yield states[stride - 1 :: stride]
        advance(size * stride)
        draws -= size
        size *= 2


def _gather(blocks: Iterator[np.ndarray], draws: int) -> np.ndarray:
    kept, filled = np.empty(0, dtype=bool), 0
    for block in blocks:
        if not filled:
            kept = np.empty((draws, *block.shape[1:]), block.dtype)
        # A chain of whole numbers may yet take its first step to a fraction.
        kept = kept.astype(np.result_type(kept, block), copy=False)
        kept[filled : filled + len(block)] = block
        filled += len(block)
    return kept


def _starting_points(start: Any, starts: Any, chains: int | None, draws: int) -> np.ndarray:
    """Floats shaped (chain,) or (dim, chain)."""
    if (start is None) == (starts is None):
        raise ValueError("Give either start (one point for all chains) or starts (one point for each chain).")
    points = checks.array("start", start)[None] if starts is None else checks.array("starts", starts)
    if points.ndim not in (1, 2) or points.size == 0:
        raise ValueError(
            "start must be a number or a flat list, and starts a list of such points, "
            f"but it is {checks.show(start if starts is None else starts)}."
        )
    count = (
        checks.whole("chains", chains, low=1) if chains is not None else 4 if starts is None else len(points)
    )
    if starts is not None and count != len(points):
        raise ValueError(f"starts has {len(points)} points but chains is {count}. Leave chains out.")
    size = 8 * count * draws * points[0].size
    checks.fits_in_memory(f"{count:,} chains of {draws:,} draws", size, "Ask for fewer draws or chains.")
    return np.broadcast_to(points, (count, *points.shape[1:])).T.copy()


def _labels(names: Sequence[str] | None, shape: tuple[int, ...]) -> tuple[str, ...]:
    if names is None:
        subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
        return tuple(f"θ{i + 1}".translate(subscripts) for i in range(shape[0])) if shape else ("θ",)
    labels = (names,) if isinstance(names, str) else tuple(map(str, names))
    if not len(labels) == len(set(labels)) == math.prod(shape):
        raise ValueError(f"names must be {math.prod(shape)} different names, but it is {checks.show(names)}.")
    return labels


def _whole_coordinates(proposal: Proposal, x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Which coordinates are discrete? A start of [0, 0] does not say, so see what the proposal does to it."""
    whole = np.atleast_1d((x == np.round(x)).all(axis=-1))
    first = x[:, 0] if x.ndim == 2 else x[0].item()
    for _ in range(50 * len(whole)):
        if not whole.any():
            break
        try:
            z = proposal(first, rng)[0]
        except (IndexError, TypeError):
            return whole  # it needs ints, as for an index; any other fault shows again at the first step
        whole &= z == np.round(z)
    return whole
