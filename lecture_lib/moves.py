"""Moves that replace the random walk. Each is a proposal for `mcmc.metropolis_hastings`.

A proposal returns its candidate z and log g(x | z) − log g(z | x). For these moves that log ratio is:

- independence, z ~ g wherever the chain is: log g(x) − log g(z);
- Gibbs, one coordinate from its conditional distribution: log h(x) − log h(z), so that α = 1;
- Hamiltonian, a push p and then a glide over the landscape −log h: the kinetic energy lost on the way,
  so that α = min(1, exp(−ΔH)) for the total energy H = −log h + p·p / 2.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .proposals import Proposal

MOST_LEAPS = 100_000


def independent_normal(mean: ArrayLike, sd: ArrayLike) -> Proposal:
    """Propose each coordinate from Normal(mean, sd²). `proposals.independence` takes any distribution.

    `mean` and `sd` are each one number, or one for each coordinate.
    """
    centre, width = checks.array("mean", mean), checks.array("sd", sd)
    checks.require("sd", width, width > 0, "it must be above 0")

    def proposal(x: Any, rng: np.random.Generator) -> tuple[Any, float]:
        shape = np.shape(x)
        if centre.shape not in ((), shape) or width.shape not in ((), shape):
            raise ValueError(
                f"mean is {checks.show(mean)} and sd is {checks.show(sd)}, but the state is "
                f"{checks.show(x)}. Give each as one number, or one for each coordinate."
            )
        here, there = (x - centre) / width, rng.standard_normal(shape)
        return centre + width * there, (np.dot(there + here, there - here)) / 2

    return proposal


def gibbs(log_density: Callable, conditionals: Sequence[Callable | float]) -> Proposal:
    """Redraw one coordinate, chosen at random, from its distribution given the others.

    Args:
        log_density: log h.
        conditionals: For each coordinate, a function `(x, rng)` that draws its new value. It is trusted:
            every draw is accepted, even from a wrong conditional. Where none is known give a step size,
            and that coordinate takes a random-walk step instead.
    """
    checks.function("log_density", log_density)
    if not isinstance(conditionals, Sequence):
        raise TypeError(
            f"conditionals must be a list, one for each coordinate, but it is {checks.show(conditionals)}."
        )
    ways = [
        each if callable(each) else checks.positive(f"conditionals[{i}], if not a function,", each)
        for i, each in enumerate(conditionals)
    ]

    def proposal(x: Any, rng: np.random.Generator) -> tuple[Any, float]:
        z = np.array(x, dtype=float)
        if z.shape != (len(ways),):
            raise ValueError(
                f"conditionals has {len(ways)} entries, but the state is {checks.show(x)}. "
                "Start at a list with one number for each."
            )
        i = int(rng.random() * len(ways))
        way = ways[i]
        if not callable(way):
            z[i] += way * rng.standard_normal()
            return z, 0.0
        z[i] = way(x, rng)
        return z, log_density(x) - log_density(z)

    return proposal


def leapfrog(
    gradient: Callable, x: ArrayLike, p: ArrayLike, step: float, leaps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Follow a puck from position x with momentum p, under the force `gradient(x)` of log h.

    Each leap is half a kick, a drift and half a kick. Gives the `leaps` + 1 positions and momenta.

    >>> positions, momenta = leapfrog(lambda x: -x, x=1, p=0, step=0.5, leaps=1)
    >>> positions.tolist(), momenta.tolist()
    ([1.0, 0.875], [0.0, -0.46875])
    """
    step, leaps = _settings(gradient, step, leaps)
    x, p = checks.array("x", x), checks.array("p", p)
    if x.shape != p.shape:
        raise ValueError(f"p must have the shape of x, {x.shape}, but it is {checks.show(p)}.")
    checks.fits_in_memory("The path", 16 * leaps * x.size, "Take fewer leaps.")
    with np.errstate(all="ignore"):  # too long a step flies off to infinity, which is worth seeing
        positions, momenta = zip((x, p), *_leaps(gradient, x, p, step, leaps), strict=True)
    return np.array(positions), np.array(momenta)


def hamiltonian(gradient: Callable, step: float, leaps: int) -> Proposal:
    """Give the state a standard normal push, and propose where `leapfrog` takes it.

    Args:
        gradient: The gradient of log h. It is called `leaps` + 1 times for each proposal, also outside any
            bounds. A wrong gradient lowers the acceptance rate but leaves the answer right.
        step: The step size ε of each leap.
        leaps: How many leaps, L.
    """
    step, leaps = _settings(gradient, step, leaps)

    def proposal(x: Any, rng: np.random.Generator) -> tuple[Any, float]:
        push = rng.standard_normal(np.shape(x))
        for z, p in _leaps(gradient, x, push, step, leaps):  # noqa: B007 - only the end is proposed
            pass
        lost = (np.dot(push, push) - np.dot(p, p)) / 2
        # A path that overflowed is rejected before log h can be asked about its end.
        return (z, lost) if math.isfinite(lost) else (x, -math.inf)

    return proposal


def _settings(gradient: Callable, step: float, leaps: int) -> tuple[float, int]:
    checks.function("gradient", gradient)
    return checks.positive("step", step), checks.whole("leaps", leaps, 1, MOST_LEAPS)


def _leaps(gradient: Callable, x: Any, p: Any, step: float, leaps: int) -> Iterator[tuple[Any, Any]]:
    force = gradient(x)
    if force is None or np.shape(force) != np.shape(x):
        raise ValueError(
            f"gradient must return one number for each coordinate, but at {checks.show(x)} "
            f"it gave {checks.show(force)}."
        )
    half = np.array(step / 2)  # an array, so that a gradient may be a list
    kick = half * force
    for _ in range(leaps):
        p = p + kick
        x = x + step * p
        kick = half * gradient(x)
        p = p + kick
        yield x, p
