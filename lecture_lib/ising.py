"""The Ising model on a rectangle with a free boundary: exact samples, and exact answers to check them by.

Each site v has a spin σ_v = ±1, and π(σ) = exp(β Σ σ_v σ_w) / Z, with the sum over the edges of the grid.
Samples come from coupling from the past, by one of two monotone updates: `heat_bath` changes one spin at a
time and is quick on a warm grid; `random_cluster` changes one edge at a time and is quick at any β.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, coupling, heat_bath, progress, random_cluster
from .heat_bath import CRITICAL_BETA as CRITICAL_BETA

METHODS: dict[str, Any] = {"heat-bath": heat_bath.HeatBath, "random-cluster": random_cluster.RandomCluster}
MOST_SITES = 2**20
MOST_ENUMERATED = 20  # sites
MOST_ACROSS = 16  # sites on the shorter side, for the transfer matrix
LIMIT = 2**17  # sweeps back
BREAK_EVEN = 1200  # heat-bath sweeps that cost as much as a whole sample by random clusters
ADVICE = 'On a cold grid use method="random-cluster", or leave method out. Or pass a larger limit=.'


def perfect_sample(
    shape: tuple[int, int],
    beta: float,
    size: int | None = None,
    method: str | None = None,
    rng: checks.Seed = None,
    *,
    limit: int = LIMIT,
) -> np.ndarray:
    """An exact sample as an int8 array of ±1, or `size` independent ones along a new first axis.

    Args:
        shape: (rows, columns), with up to 1024 × 1024 sites.
        beta: The inverse temperature, 0 or more.
        size: How many samples.
        method: "heat-bath" or "random-cluster". By default `best_method` decides.
        rng: A seed or a generator.
        limit: The furthest start, in sweeps. Past it comes a `RuntimeError`.

    >>> spins = perfect_sample((8, 8), beta=1000, rng=1)
    >>> print(abs(spins.sum()))
    64
    """
    grid, beta = checked(shape, beta)
    kind, sites, generator = _kind(grid, beta, method), math.prod(grid), np.random.default_rng(rng)
    size = None if size is None else checks.whole("size", size)
    count = 1 if size is None else size
    checks.fits_in_memory(f"{count:,} samples of {sites:,} spins", count * sites, "Ask for fewer.")
    draws = coupling.sample(
        lambda copies: kind(grid, beta, copies),
        size,
        generator,
        batch=max(kind.BATCH_SITES // sites, 1),
        first=lambda copies: kind.usual_sweeps(grid, beta, copies),
        limit=checks.whole("limit", limit, low=1),
        advice=ADVICE,
    )
    samples = np.empty((count, *grid), np.int8)
    for i, draw in enumerate(draws):
        samples[i] = draw if kind is heat_bath.HeatBath else random_cluster.give_signs(draw, generator)
    return samples[0] if size is None else samples


def best_method(shape: tuple[int, int], beta: float) -> str:
    """The quicker method. It is chosen before drawing: a choice that looked at the run could bias it.

    >>> best_method((64, 64), 0.4), best_method((64, 64), 0.6)
    ('heat-bath', 'random-cluster')
    """
    grid, beta = checked(shape, beta)
    warm = beta <= CRITICAL_BETA and heat_bath.HeatBath.usual_sweeps(grid, beta) <= BREAK_EVEN
    return "heat-bath" if warm else "random-cluster"


def history(
    shape: tuple[int, int],
    beta: float,
    attempts: int | None = None,
    method: str = "heat-bath",
    rng: checks.Seed = None,
    *,
    first: int = 1,
    frames: int = 64,
) -> list[coupling.Attempt]:
    """The attempts from −first, −2·first, … up to the first success, or as many as `attempts` says.

    Each is recorded at its start and at up to `frames` later times. A frame holds the bottom and the top
    chain: two grids of ±1, or for random clusters two rows that say which of `random_cluster.edges` are open.
    """
    grid, beta = checked(shape, beta)
    first, frames = checks.whole("first", first, 1, LIMIT), checks.whole("frames", frames, low=1)
    most = (frames + 1) * 4 * math.prod(grid) * LIMIT.bit_length()
    checks.fits_in_memory("At its longest this history", most, "Ask for fewer frames.")
    chains = _kind(grid, beta, method)(grid, beta)
    advice = 'On a cold grid use method="random-cluster".'
    return coupling.history(
        chains, rng, count=attempts, first=first, frames=frames, limit=LIMIT, advice=advice
    )


def meeting_time(
    shape: tuple[int, int],
    beta: float,
    method: str = "heat-bath",
    rng: checks.Seed = None,
    *,
    limit: int = 4096,
) -> float:
    """The sweeps that the bottom and top chain take to meet, or infinity if that is more than `limit`."""
    grid, beta = checked(shape, beta)
    chains = _kind(grid, beta, method)(grid, beta)
    return coupling.meeting_time(chains, rng, checks.whole("limit", limit, low=1))


def plus_probability(neighbour_sum: ArrayLike, beta: float) -> Any:
    """Pr(σ_v = +1 given the rest) = 1 / (1 + exp(−2βS)), where S is the sum of the neighbours of v."""
    return heat_bath.plus_probability(
        checks.array("neighbour_sum", neighbour_sum), checks.number("beta", beta, 0)
    )


def edge_sum(spins: ArrayLike) -> Any:
    """Σ σ_v σ_w over the edges of a grid, or of each grid in a stack.

    >>> print(edge_sum([[1, 1], [1, -1]]))
    0
    """
    grids = np.asarray(spins)
    if grids.ndim < 2 or grids.dtype.kind not in "if":
        raise ValueError(f"spins must be a grid of +1 and -1, but it is {checks.show(spins)}.")
    checks.require("spins", grids, abs(grids) == 1, "a spin must be +1 or -1")
    across, down = grids[..., 1:] * grids[..., :-1], grids[..., 1:, :] * grids[..., :-1, :]
    return across.sum(axis=(-2, -1), dtype=int) + down.sum(axis=(-2, -1), dtype=int)


def enumerate_all(shape: tuple[int, int], beta: float) -> tuple[np.ndarray, np.ndarray]:
    """Every configuration of a grid of up to 20 sites, and its probability.

    Configuration i spells i in binary, row by row from the highest digit, with −1 for 0.
    """
    grid, beta = checked(shape, beta)
    sites = checks.whole("The number of sites to enumerate", math.prod(grid), high=MOST_ENUMERATED)
    every = (2 * np.indices([2] * sites, np.int8) - 1).reshape(sites, -1).T.reshape(-1, *grid)
    sums = edge_sum(every)
    weights = math.exp(-beta) ** (sums.max() - sums)
    return every, weights / weights.sum()


def transfer_matrix(shape: tuple[int, int], beta: float) -> tuple[float, float]:
    """log Z and the mean of `edge_sum`, exactly, for a grid whose shorter side is at most 16.

    Sites are added one at a time, and each is summed out as soon as all its neighbours are in. So only the
    latest row's spins are ever listed.

    >>> [round(each, 6) for each in transfer_matrix((3, 3), 0.4)]
    [7.267653, 5.440898]
    """
    grid, beta = checked(shape, beta)
    across = checks.whole("The shorter side of the grid", min(grid), high=MOST_ACROSS)
    # Row 0 holds the weight of each latest row, and row 1 that weight times its number of unlike edges.
    table, log_z, unlike = np.zeros((2, 2**across)), 0.0, math.exp(-2 * beta)
    table[0] = 1

    def penalised(part: np.ndarray) -> np.ndarray:
        return unlike * part.cumsum(axis=0)

    with progress.bar(max(grid), "rows") as advance:
        for row in range(max(grid)):
            for site in range(across):
                if row:
                    by_spin = table.reshape(2, 2**site, 2, -1)
                    by_spin += penalised(by_spin[:, :, ::-1])
                if site:
                    by_pair = table.reshape(2, 2 ** (site - 1), 4, -1)
                    by_pair[:, :, 1:3] = penalised(by_pair[:, :, 1:3])
            total = table[0].sum()
            table, log_z = table / total, log_z + math.log(total)
            advance(1)
    edges = 2 * math.prod(grid) - sum(grid)
    return log_z + beta * edges, edges - 2 * float(table[1].sum())


def checked(shape: Any, beta: float) -> tuple[tuple[int, int], float]:
    """The shape and β as clean values, or an error that says what is wrong with them."""
    try:
        rows, columns = shape
    except (TypeError, ValueError):
        raise TypeError(
            f"shape must be (rows, columns), as in (8, 8), but it is {checks.show(shape)}."
        ) from None
    rows, columns = checks.whole("rows", rows, low=1), checks.whole("columns", columns, low=1)
    checks.whole("rows × columns", rows * columns, high=MOST_SITES)
    return (rows, columns), checks.number("beta", beta, low=0)


def _kind(shape: tuple[int, int], beta: float, method: str | None) -> Any:
    if method not in (None, *METHODS):
        raise ValueError(f'method must be "heat-bath" or "random-cluster", but it is {checks.show(method)}.')
    return METHODS[method or best_method(shape, beta)]
