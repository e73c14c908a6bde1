"""The Metropolis-Hastings step: propose z, and move there if log U < log α.

It stands in two forms: one chain at a time in plain Python, and all chains at once in NumPy for a
vectorized density. Random numbers are drawn in blocks, since a call to the generator costs more than a step.
"""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from . import checks
from .target import Target, check_vectorized, for_many, undefined


def one_chain(
    log_h: Callable,
    x: Any,
    log_hx: float,
    jumps: Iterable,
    log_uniforms: Iterable[float],
    proposal: Callable | None = None,
    rng: np.random.Generator | None = None,
) -> tuple[list, float, int]:
    """One step for each log U, to x + jump unless there is a proposal.

    Returns the states after x, log h at the last of them, and the number of moves accepted.
    """
    path, accepted, log_g_ratio = [], 0, 0.0
    for jump, log_u in zip(jumps, log_uniforms, strict=True):
        if proposal is None:
            z = x + jump
        else:
            z, log_g_ratio = proposal(x, rng)
        log_hz = log_h(z)
        if log_u < log_hz - log_hx + log_g_ratio:
            x, log_hx, accepted = z, log_hz, accepted + 1
        elif log_g_ratio != log_g_ratio and log_hz > -math.inf:
            raise ValueError(
                f"proposal gave a Hastings ratio of nan for the move from {checks.show(x)} to "
                f"{checks.show(z)}. Return -inf for a move that cannot be undone."
            )
        path.append(x)
    return path, log_hx, accepted


class Chains:
    """Where n chains are now. Arrays keep the chains on their last axis: `x` is (n,) or (dim, n)."""

    def __init__(self, target: Target, x: np.ndarray, rng: np.random.Generator) -> None:
        self.target, self.x, self.rng = target, x, rng
        self.count = x.shape[-1]
        self.steps = 0
        self.accepted = np.zeros(self.count, dtype=int)
        for point in self._points():
            if not target.inside(point):
                raise ValueError(f"The start {checks.show(point)} is not inside bounds. Start between them.")
        if target.vectorized:
            self.walls = target.walls(self.count)
            self.log_h = for_many("log_density", target.log_density, x.copy()).copy()
            self._refuse_undefined(x[None], self.log_h[None])
            self.check_vectorized()
        else:
            self.log_h = np.array([target.at(point) for point in self._points()])
        if self.log_h.min() == -math.inf:
            raise ValueError(
                f"The start {checks.show(x[..., self.log_h.argmin()])} has density zero: log_density is -inf "
                "there. Start at a possible point; if this is one, add logs instead of multiplying densities."
            )

    def check_vectorized(self) -> None:
        if self.target.vectorized:
            check_vectorized("log_density", self.target.log_density, self.x, self.log_h)

    def walk(self, jumps: np.ndarray) -> np.ndarray:
        """Propose x + jump for each of the jumps, shaped (step, *x.shape), and return the states."""
        if self.target.vectorized:
            return self._all_at_once(jumps)
        return self._one_by_one(len(jumps), jumps, None)

    def follow(self, proposal: Callable, steps: int) -> np.ndarray:
        """Take steps under any proposal, and return the states."""
        return self._one_by_one(steps, np.zeros((steps, self.count)), proposal)

    def _points(self) -> list[Any]:
        return list(self.x.T) if self.target.shape else self.x.tolist()

    def _log_uniforms(self, steps: int) -> np.ndarray:
        self.steps += steps
        return -self.rng.standard_exponential((steps, self.count))  # distributed as log U

    def _one_by_one(self, steps: int, jumps: np.ndarray, proposal: Any) -> np.ndarray:
        log_uniforms, paths = self._log_uniforms(steps), []
        for chain, x in enumerate(self._points()):
            own_jumps = jumps[..., chain] if jumps.ndim == 3 else jumps[:, chain].tolist()
            coins, log_hx = log_uniforms[:, chain].tolist(), float(self.log_h[chain])
            path, self.log_h[chain], accepted = one_chain(
                self.target.at, x, log_hx, own_jumps, coins, proposal, self.rng
            )
            self.accepted[chain] += accepted
            paths.append(np.array(path))
        states = np.stack(paths, axis=-1)
        self.x = states[-1]
        return states

    def _all_at_once(self, jumps: np.ndarray) -> np.ndarray:
        log_density, x, log_hx, (low, high) = self.target.log_density, self.x, self.log_h, self.walls
        log_uniforms = self._log_uniforms(len(jumps))
        states, candidates, log_hzs = np.empty_like(jumps), np.empty_like(jumps), np.empty_like(log_uniforms)
        accepts, bounded = np.empty(log_uniforms.shape, dtype=bool), bool(self.target.limits)
        for step, (jump, log_u) in enumerate(zip(jumps, log_uniforms, strict=True)):
            z = np.add(x, jump, out=candidates[step])
            if bounded:
                outside = (z <= low) | (z >= high)
                np.putmask(z, outside, x)  # ask the density about a safe point instead
            log_hzs[step] = log_hz = for_many("log_density", log_density, z)
            accept = np.less(log_u, log_hz - log_hx, out=accepts[step])
            if bounded:  # accepted, and not outside
                np.greater(accept, reduce(np.logical_or, outside) if z.ndim == 2 else outside, out=accept)
            x = np.add(x, jump * accept, out=states[step])
            moved = accept.nonzero()
            log_hx[moved] = log_hz[moved]
        self._refuse_undefined(candidates, log_hzs)
        self.x = x
        self.accepted += accepts.sum(axis=0)
        return states

    @staticmethod
    def _refuse_undefined(points: np.ndarray, log_h: np.ndarray) -> None:
        if not log_h.max() < math.inf:
            step, chain = np.argwhere(~(log_h < math.inf))[0]
            raise undefined(points[step, ..., chain], log_h[step, chain])
