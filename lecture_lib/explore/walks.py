"""The sampler's own step, without its checks, for explorers: they need the coins, and need them fast."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..chains import one_chain
from ..examples import Target2D


def walk(log_h: Callable, x: Any, jumps: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    """The start x and each later state, when step n proposes `jumps[n]` and its coin is `uniforms[n]`."""
    return np.array([x, *one_chain(log_h, x, log_h(x), jumps.tolist(), np.log(uniforms).tolist())[0]])


def on_line(log_h: Callable, start: float, size: float, steps: int, rng: np.random.Generator) -> np.ndarray:
    """One chain with normal steps."""
    return walk(log_h, float(start), size * rng.standard_normal(steps), rng.random(steps))


def in_plane(target: Target2D, starts: np.ndarray, size: float, steps: int, seed: int) -> np.ndarray:
    """One chain from each row of `starts`, shaped (coordinate, chain, state)."""
    rng, log_density = np.random.default_rng(seed), target.log_density

    def log_h(point: complex) -> float:  # Python adds complex numbers far faster than arrays of two
        return float(log_density((point.real, point.imag)))

    jumps = size * rng.standard_normal((len(starts), 2 * steps)).view(complex)
    paths = np.array(
        [walk(log_h, complex(*x), own, rng.random(steps)) for x, own in zip(starts, jumps, strict=True)]
    )
    return np.array([paths.real, paths.imag])


def acceptance_rate(chains: np.ndarray) -> float:
    """The share of steps that moved, along the last axis."""
    return float(np.mean(np.diff(chains) != 0))
