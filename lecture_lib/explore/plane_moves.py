"""The four moves in the plane, on plain floats.

A race takes 7,000 steps for one frame. On two numbers NumPy costs several times more than the arithmetic, so
the explorers use these in place of the general moves in `lecture_lib.moves`.

A move gets the state (x, y) and three standard normal numbers. It returns its route, whose last point is the
candidate, and its log Hastings ratio.
"""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from ..examples import TARGETS, Target2D

LEAP, LEAPS = 0.22, 10  # the Hamiltonian step, in standard deviations, and how many are taken
FAR = 1e50  # a path that gets here has blown up, and a power of it might overflow

# The mean and sd of each coordinate given the other. The sign of `coin` picks one of two modes.
CONDITIONALS: dict[Target2D, list] = {
    TARGETS["correlated"]: [lambda other, coin: (0.95 * other, math.sqrt(1 - 0.95**2))] * 2,
    TARGETS["banana"]: [None, lambda x, coin: ((x * x - 1) / 2, 0.3)],
    TARGETS["two modes"]: [lambda y, coin: (math.copysign(2, coin), 0.5), lambda x, coin: (0, 0.5)],
}


def walk(target: Target2D, size: float) -> Callable:
    step_x, step_y = _spread(target, size)
    return lambda x, y, a, b, _: ([(x + step_x * a, y + step_y * b)], 0.0)


def independence(target: Target2D, size: float) -> Callable:
    (mean_x, mean_y), (sd_x, sd_y) = target.mean, _spread(target, 1.3 * size)

    def move(x: float, y: float, a: float, b: float, _: float) -> tuple[list, float]:
        u, v = (x - mean_x) / sd_x, (y - mean_y) / sd_y
        return [(mean_x + sd_x * a, mean_y + sd_y * b)], (a * a + b * b - u * u - v * v) / 2

    return move


def gibbs(target: Target2D, size: float) -> Callable:
    """A coordinate with no known conditional takes a random-walk step instead."""
    known, steps = CONDITIONALS.get(target, [None, None]), _spread(target, 1.5 * size)

    def move(x: float, y: float, which: float, noise: float, coin: float) -> tuple[list, float]:
        i, old, other = (0, x, y) if which < 0 else (1, y, x)
        mean, sd = known[i](other, coin) if known[i] else (old, steps[i])
        new = mean + sd * noise
        # An exact draw has α = 1, which an infinite ratio gives without evaluating h twice more.
        return [(x, new) if i else (new, y)], math.inf if known[i] else 0.0

    return move


def hamiltonian(target: Target2D, size: float) -> Callable:
    step, gradient = min(_spread(target, LEAP * size)), _of_pairs(target, target.gradient)

    def move(x: float, y: float, a: float, b: float, _: float) -> tuple[list, float]:
        route: list = []
        p, q, half = a, b, step / 2
        force_x, force_y = gradient((x, y)).tolist()
        for _ in range(LEAPS):
            p, q = p + half * force_x, q + half * force_y
            x, y = x + step * p, y + step * q
            if not abs(x) + abs(y) < FAR:
                return [*route, (FAR, FAR)], -math.inf
            force_x, force_y = gradient((x, y)).tolist()
            p, q = p + half * force_x, q + half * force_y
            route.append((x, y))
        return route, (a * a + b * b - p * p - q * q) / 2

    return move


MOVES = {"random walk": walk, "independence": independence, "Gibbs": gibbs, "Hamiltonian": hamiltonian}
# Evaluations a proposal: of h, of a conditional, or of the gradient (L + 1 of those, and then one of h).
COSTS = dict.fromkeys(MOVES, 1) | {"Hamiltonian": LEAPS + 2}


def chain(
    move: Callable,
    target: Target2D,
    start: np.ndarray,
    steps: int,
    rng: np.random.Generator,
    recorded: int = 0,
) -> tuple[np.ndarray, list]:
    """The states, shaped (2, steps + 1), and the route and log acceptance ratio of the last `recorded`."""
    log_h, here = _of_pairs(target, target.log_density), tuple(start.tolist())
    log_here, states = log_h(here), list(here)
    proposed: deque = deque(maxlen=recorded)
    noise, log_uniforms = rng.standard_normal((3, steps)).tolist(), (-rng.exponential(size=steps)).tolist()
    with np.errstate(all="ignore"):
        for a, b, c, log_u in zip(*noise, log_uniforms, strict=True):
            route, log_ratio = move(*here, a, b, c)
            log_there = log_h(route[-1])
            log_ratio += log_there - log_here
            if log_u < log_ratio:
                here, log_here = route[-1], log_there
            states += here
            proposed.append((route, log_ratio))
    return np.reshape(states, (-1, 2)).T, list(proposed)


def _spread(target: Target2D, factor: float) -> list[float]:
    return [factor * math.sqrt(each) for each in target.variance]


def _of_pairs(target: Target2D, f: Callable) -> Callable:
    """The course's targets take a pair of floats; one of your own is promised an array."""
    return f if target in CONDITIONALS else lambda point: np.asarray(f(np.array(point)))
