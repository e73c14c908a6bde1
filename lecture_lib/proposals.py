"""Ways to propose the next state.

A proposal is any function `(x, rng) -> (z, log g(x|z) - log g(z|x))`: it returns its candidate and the log
of its own Hastings ratio, which is 0 if the proposal is symmetric.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks

Proposal = Callable[[Any, np.random.Generator], tuple[Any, float]]

MANY_CHAINS = 200
LEAPS = np.repeat([1.0, 3.0, 9.0], [7, 2, 1])


class RandomWalk:
    """z = x + scale × standard normal noise.

    `scale` is one number, one for each coordinate, or a square matrix L for steps with covariance L Lᵀ.
    With `leaps`, some steps are 3 or 9 times as long: a cheap way into a long tail and back out.

    >>> z, log_ratio = RandomWalk(0.5)(2.0, np.random.default_rng(1))
    >>> round(z, 2), log_ratio
    (2.17, 0.0)
    """

    def __init__(self, scale: ArrayLike, leaps: bool = False) -> None:
        self.scale, self.leaps = checks.array("scale", scale), leaps
        if self.scale.ndim < 2:
            checks.require("scale", self.scale, self.scale > 0, "a step size must be above 0")
        elif self.scale.shape != (len(self.scale),) * 2 or np.linalg.slogdet(self.scale)[0] == 0:
            raise ValueError(f"A matrix scale must be square and invertible, but it is {checks.show(scale)}.")

    def __call__(self, x: Any, rng: np.random.Generator) -> tuple[Any, float]:
        z = x + self.jumps((1, *np.shape(x), 1), rng)[0, ..., 0]
        return z if np.ndim(x) else float(z), 0.0

    def jumps(self, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
        """Many values of z − x at once, shaped (step, chain) or (step, dim, chain)."""
        noise = rng.standard_normal(shape) if shape[-1] < MANY_CHAINS else _box_muller(shape, rng)
        if self.leaps:
            one_for_each_step = (shape[0], 1, shape[2]) if len(shape) == 3 else shape
            noise *= LEAPS.take(rng.integers(len(LEAPS), size=one_for_each_step))
        if self.scale.size == 1:
            noise *= self.scale.item()
            return noise
        if shape[1:-1] != self.scale.shape[:1]:
            dim = shape[1] if len(shape) == 3 else 1
            raise ValueError(f"scale is for {len(self.scale)} coordinates, but the state has {dim}.")
        if self.scale.ndim == 2:
            return self.scale @ noise
        noise *= self.scale[:, None]
        return noise

    def __repr__(self) -> str:
        return f"RandomWalk({np.array2string(self.scale, precision=3, separator=', ')}, leaps={self.leaps})"


def _box_muller(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Normal noise to seven digits, three times as fast as NumPy's, which is the main cost of many chains."""
    size = math.prod(shape)
    u, v = rng.random((2, (size + 1) // 2), dtype=np.float32)
    radius, angle = np.sqrt(-2 * np.log(1 - u)), 2 * math.pi * v
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)], dtype=float)[:size].reshape(shape)


def from_density(propose: Callable, log_g: Callable) -> Proposal:
    """A proposal from `propose(x, rng)`, which draws z, and `log_g(z, x)`, which is log g(z | x)."""
    checks.function("propose", propose)
    checks.function("log_g", log_g)

    def proposal(x: Any, rng: np.random.Generator) -> tuple[Any, float]:
        z = propose(x.copy() if isinstance(x, np.ndarray) else x, rng)  # the ratio needs x as it was
        return z, log_g(x, z) - log_g(z, x)

    return proposal


def independence(distribution: Any) -> Proposal:
    """Propose from a frozen `scipy.stats` distribution, wherever the chain is."""
    log_g = getattr(distribution, "logpdf", None) or getattr(distribution, "logpmf", None)
    if log_g is None:
        raise TypeError(
            f"distribution must be like scipy.stats.norm(0, 2), but it is {checks.show(distribution)}."
        )
    return from_density(lambda x, rng: distribution.rvs(random_state=rng), lambda z, x: np.sum(log_g(z)))


def checked(proposal: Proposal, shape: tuple[int, ...]) -> Proposal:
    """The same proposal, kept from changing the chain's state, and held to returning (z, log ratio)."""
    checks.function("proposal", proposal)

    def safe(x: Any, rng: np.random.Generator) -> tuple[Any, float]:
        result = proposal(x.copy() if shape else x, rng)
        if isinstance(result, tuple) and len(result) == 2:
            z, log_ratio = np.array(result[0]), result[1]
            is_number = isinstance(log_ratio, (float, int)) or not np.shape(log_ratio)
            if z.shape == shape and z.dtype.kind in "biuf" and is_number and log_ratio is not None:
                return z if shape else z.item(), float(log_ratio)
        raise TypeError(
            f"proposal must return a pair (z, log g(x|z) - log g(z|x)) with z shaped like x, but for "
            f"x = {checks.show(x)} it gave {checks.show(result)}. If it is symmetric, end with: return z, 0.0"
        )

    return safe
