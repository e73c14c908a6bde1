"""Tempting ways to get perfect sampling wrong, kept so that the notebooks can show them fail.

- `forward` runs the coupled chains from time 0 and stops when they meet.
- `fresh` goes back by doubling, but draws all its U's anew at each attempt.
- `swapped_signs` is the Ising heat bath with U < p_m giving −1 and U > p_M giving +1.

The first two come with the exact distribution of what they return. The set of occupied states is itself a
Markov chain, and they stop when it is a single state.
"""

from collections.abc import Callable
from itertools import count

import numpy as np

from . import checks, coupling, heat_bath, ising
from .markov import MarkovChain

MOST_STATES = 8  # there are 2^k sets of states
MOST_DRAWS = 1_000_000
LIMIT = 2**14  # steps


def forward(chain: MarkovChain, size: int, rng: checks.Seed = None) -> np.ndarray:
    """The rows of the states in which the chains first meet, in `size` runs. This is not a sample of π."""
    return _simulate(chain, size, rng, check=lambda time: True, restart=False)


def fresh(chain: MarkovChain, size: int, rng: checks.Seed = None) -> np.ndarray:
    """The rows of the states that T = 1, 2, 4, … gives if no U is reused. This is not a sample of π."""
    return _simulate(chain, size, rng, check=lambda time: (time & (time + 1)) == 0, restart=True)


def forward_distribution(chain: MarkovChain) -> np.ndarray:
    """The exact distribution of `forward`.

    >>> forward_distribution(MarkovChain([[0.5, 0.5], [1, 0]]))
    array([1., 0.])
    """
    moves, singles = _chain_of_sets(chain)
    moves[singles] = np.eye(len(moves))[singles]
    return _if_sure(np.linalg.matrix_power(moves, LIMIT)[-1, singles])


def fresh_distribution(chain: MarkovChain) -> np.ndarray:
    """The exact distribution of `fresh`."""
    moves, singles = _chain_of_sets(chain)
    result = np.zeros(len(singles))
    for _ in range(LIMIT.bit_length()):
        result += max(1 - result.sum(), 0) * moves[-1, singles]
        moves = moves @ moves
    return _if_sure(result)


def swapped_signs(shape: tuple[int, int], beta: float, size: int, rng: checks.Seed = None) -> np.ndarray:
    """Grids from the heat bath with its signs swapped. They follow the Ising model at −β."""
    grid, beta = ising.checked(shape, beta)
    size = checks.whole("size", size, low=1, high=MOST_DRAWS)
    checks.fits_in_memory(f"{size:,} grids", 2 * size * grid[0] * grid[1], "Ask for fewer.")
    draws = coupling.sample(
        lambda copies: _SwappedSigns(grid, beta, copies),
        size,
        rng,
        batch=max(_SwappedSigns.BATCH_SITES // (grid[0] * grid[1]), 1),
        first=lambda copies: _SwappedSigns.usual_sweeps(grid, beta, copies),
        limit=ising.LIMIT,
        advice="Try a smaller beta.",
    )
    return np.array(list(draws))


class _SwappedSigns(heat_bath.HeatBath):
    def half_sweep(self, colour: int, needed: np.ndarray) -> None:
        """Where the right rule makes the chains agree, give both the other sign."""
        super().half_sweep(colour, needed)
        spins = self.spins[colour, : self.chains]
        spins ^= (spins[0] == spins[-1]) & self.inside[colour]


def _pieces(chain: MarkovChain) -> tuple[np.ndarray, np.ndarray]:
    """Cut (0, 1) into pieces on which no chain's move changes: their lengths, and the move from each row."""
    if not isinstance(chain, MarkovChain):
        raise TypeError(f"chain must be a markov.MarkovChain, but it is {checks.show(chain)}.")
    checks.whole("The number of states", len(chain.states), high=MOST_STATES)
    cuts = np.unique(np.r_[0, chain.matrix.cumsum(axis=1).ravel(), 1].round(14).clip(0, 1))
    middles = (cuts[:-1] + cuts[1:]) / 2
    return np.diff(cuts), np.array([[chain.index(chain.update(x, u)) for x in chain.states] for u in middles])


def _set_moves(chain: MarkovChain) -> tuple[np.ndarray, np.ndarray]:
    """The lengths of the pieces, and where each piece sends each set. Bit i of a set stands for row i."""
    lengths, moves = _pieces(chain)
    rows = np.arange(moves.shape[1])
    members = np.arange(2 ** len(rows))[:, None] >> rows & 1
    return lengths, np.bitwise_or.reduce(members << moves[:, None], axis=2)


def _chain_of_sets(chain: MarkovChain) -> tuple[np.ndarray, np.ndarray]:
    """The transition matrix of the occupied set, whose last row is all states, and the sets of one state."""
    lengths, moves = _set_moves(chain)
    sets = np.arange(moves.shape[1])
    matrix = np.zeros((len(sets), len(sets)))
    np.add.at(matrix, (sets, moves), lengths[:, None])
    return matrix, 2 ** np.arange(len(chain.states))


def _if_sure(distribution: np.ndarray) -> np.ndarray:
    if distribution.sum() < 1 - 1e-9:
        raise RuntimeError(f"These chains may not meet within {LIMIT:,} steps, which is the limit.")
    return distribution


def _simulate(chain: MarkovChain, size: int, rng: checks.Seed, check: Callable, restart: bool) -> np.ndarray:
    forward_distribution(chain)  # refuses chains that would not meet
    (lengths, moves), generator = _set_moves(chain), np.random.default_rng(rng)
    result = np.empty(checks.whole("size", size, high=MOST_DRAWS), int)
    everything, cuts = moves.shape[1] - 1, lengths.cumsum()[:-1]
    running, occupied = np.arange(len(result)), np.full(len(result), everything)
    for time in count(1):
        occupied = moves[cuts.searchsorted(generator.random(len(running)), "right"), occupied]
        if check(time):
            met = np.bitwise_count(occupied) == 1
            result[running[met]] = np.bitwise_count(occupied[met] - 1)
            running = running[~met]
            occupied = np.full(len(running), everything) if restart else occupied[~met]
            if not len(running):
                break
    return result
