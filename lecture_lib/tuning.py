"""Learning a random walk during burn-in, so that its steps have the shape of the target.

First each coordinate moves alone, to find its scale: a covariance cannot be learned from chains that barely
move. Then the walk takes its covariance from ever longer windows of its own path, until two windows agree.
The result is frozen before any draw is kept, since a walk that goes on adapting is not a Markov chain.
"""

import math
from collections.abc import Callable

import numpy as np

from . import diagnostics
from .chains import Chains
from .proposals import RandomWalk

ROUNDS = 60  # of one-coordinate moves, repeated while the chains are still climbing
MOST_WINDOWS = 14
PIECE = 20  # steps between corrections of the overall step size
ENOUGH_ESS = 1_300  # below this, R-hat passes 1.01 by chance too often
WATCHED = 64  # more chains than this add memory and no accuracy


def tune(chains: Chains, advance: Callable[[int], None]) -> RandomWalk:
    """Run the chains into the bulk of the target, and return a walk that suits it."""
    dim = chains.x.size // chains.count
    root = np.diag(_coordinate_scales(chains, dim, advance))  # steps have covariance root @ root.T
    pieces = 2 + dim
    for _ in range(MOST_WINDOWS):
        _fetch_stragglers(chains, dim)
        height = chains.log_h.mean()
        root, states, moves = _window(chains, root, pieces, advance)
        # In units of the present steps the ideal covariance is the identity, whatever the target's scales.
        centred = np.linalg.solve(root, (states - states.mean(axis=0)).swapaxes(0, 1).reshape(dim, -1))
        seen = 2.38**2 / dim * (centred @ centred.T) / centred.shape[1]
        trust = moves / (moves + 5 * dim)
        variances, axes = np.linalg.eigh(trust * seen + (1 - trust) * np.eye(dim))
        root = root @ (axes * np.sqrt(variances)) @ axes.T
        agreed = variances.max() < 2.5 * variances.min() and 0.25 < variances.mean() < 4
        if agreed and pieces * PIECE >= 150 * dim and not _climbing(chains, height, dim):
            break
        pieces = math.ceil(1.4 * pieces)
    # Where the target is not bell-shaped, its covariance overstates the step that can be accepted.
    root, _, _ = _window(chains, root, 15, advance)
    return RandomWalk(root if dim > 1 else abs(root.item()), leaps=True)


def too_sticky(draws: np.ndarray) -> bool:
    """Are these draws, shaped (draw, …, chain), worth too few independent ones to be reported?"""
    watched = draws[..., :8].reshape(len(draws), -1, min(draws.shape[-1], 8))
    total = len(draws) * draws.shape[-1]
    worth = min(diagnostics.rank_efficiency(column) for column in watched.transpose(1, 2, 0))
    return worth * total < min(ENOUGH_ESS, total / 20)


def _fetch_stragglers(chains: Chains, dim: int) -> None:
    """Bring a chain that is far down the slope to the highest: steps fit for the bulk would take ages."""
    best, behind = chains.log_h.argmax(), chains.log_h < chains.log_h.max() - 100 - 10 * dim
    chains.x = np.where(behind, chains.x[..., best, None], chains.x)
    chains.log_h[behind] = chains.log_h[best]


def _climbing(chains: Chains, earlier_height: float, dim: int) -> bool:
    """In the bulk of a target, log h varies by only about √(dim / 2)."""
    return bool(chains.log_h.mean() - earlier_height > 3 * math.sqrt(dim))


def _coordinate_scales(chains: Chains, dim: int, advance: Callable[[int], None]) -> np.ndarray:
    # Begin with tiny steps: a huge one could overflow the user's density.
    scales = 1e-5 * np.maximum(abs(chains.x.reshape(dim, -1)), 1)
    for _ in range(5):
        history = []
        for turn in range(ROUNDS):
            if turn == ROUNDS // 2:
                height = chains.log_h.mean()
            for i in range(dim):
                jump, before = np.zeros_like(scales), chains.accepted.copy()
                jump[i] = scales[i] * chains.rng.standard_normal(chains.count)
                chains.walk(jump.reshape(1, *chains.x.shape))
                scales[i] *= np.where(chains.accepted > before, 3.0, 0.5)
            history.append(np.log(scales))
            advance(dim)
        if not _climbing(chains, height, dim):
            break
    return np.exp(np.mean(history[-ROUNDS // 3 :], axis=(0, 2))) / math.sqrt(dim)


def _window(
    chains: Chains, root: np.ndarray, pieces: int, advance: Callable[[int], None]
) -> tuple[np.ndarray, np.ndarray, int]:
    """Walk on, steering the step size to the best acceptance rate. Gives it, the path and its moves."""
    dim, walk, size, path = len(root), RandomWalk(root), 1.0, []
    best_rate = 0.234 + 0.206 / dim  # 0.44 in one dimension, falling to 0.234 in many
    at_first = chains.accepted[:WATCHED].sum()
    for piece in range(pieces):
        before = chains.accepted.sum()
        states = chains.walk(size * walk.jumps((PIECE, *chains.x.shape), chains.rng))
        path.append(states.reshape(PIECE, dim, -1)[..., :WATCHED].copy())
        rate = (chains.accepted.sum() - before) / (PIECE * chains.count)
        size = min(size * math.exp(3 * (rate - best_rate) / (piece + 1) ** 0.7), 30)
        advance(PIECE)
    return size * root, np.concatenate(path), int(chains.accepted[:WATCHED].sum() - at_first)
