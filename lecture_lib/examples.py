"""The course's data and models, each defined once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

# Three states that are visited in a circle; π = (20, 2, 1) / 23.
CIRCLE_CHAIN = ((0.99, 0.01, 0.0), (0.0, 0.9, 0.1), (0.2, 0.0, 0.8))

# The toy prediction: p ~ Beta(2.3, 4.1), 4 successes in 17 trials, and 3 trials to come.
TOY_PRIOR = (2.3, 4.1)
TOY_SUCCESSES, TOY_TRIALS, TOY_NEW_TRIALS = 4, 17, 3

# The curve: y = tanh(θ₁x / 2) + Normal(0, θ₂²). Without an upper bound on θ₁ its posterior is improper.
CURVE_X = (2.0, 3.0, 4.0, 6.0, 9.0)
CURVE_Y = (0.32, 0.57, 0.61, 0.83, 0.91)
CURVE_BOUNDS = ((0, 2), (0, None))

# The numbers of children of ten individuals, none of whom could have more than three.
OFFSPRING = (1, 0, 2, 1, 3, 0, 1, 2, 0, 2)
MAX_OFFSPRING = 3

# How many of 290 SARS-CoV-2 cases in Hong Kong infected 0, 1, …, 11 others. Counted from the pairs
# published by Adam et al. (2020), Nature Medicine, doi 10.1038/s41591-020-1092-0.
HONG_KONG_COUNTS = (199, 57, 18, 6, 5, 1, 2, 0, 0, 0, 1, 1)


def toy_log_posterior(p: Any) -> Any:
    """log(likelihood × prior) up to a constant, for 0 < p < 1. Takes one p or an array."""
    a, b = TOY_PRIOR
    return (TOY_SUCCESSES + a - 1) * np.log(p) + (TOY_TRIALS - TOY_SUCCESSES + b - 1) * np.log(1 - p)


def curve(x: ArrayLike, theta1: ArrayLike) -> Any:
    """(exp(θ₁x) − 1) / (exp(θ₁x) + 1), in a form that cannot overflow, at every x for every θ₁."""
    return np.tanh(np.multiply.outer(np.divide(x, 2), theta1))


def curve_sse(theta1: ArrayLike, x: ArrayLike = CURVE_X, y: ArrayLike = CURVE_Y) -> Any:
    """The sum of squared errors of the curve, for one θ₁ or an array."""
    errors = curve(x, theta1).T - y
    return np.einsum("...i,...i", errors, errors).T


def curve_log_posterior(theta: Any, x: ArrayLike = CURVE_X, y: ArrayLike = CURVE_Y) -> Any:
    """The log likelihood up to a constant, which under a flat prior is the log posterior. Vectorized."""
    theta1, theta2 = theta
    return -len(x) * np.log(theta2) - curve_sse(theta1, x, y) / (2 * theta2**2)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Target2D:
    """A test distribution in the plane. Its functions take (2,) or (2, …) arrays."""

    log_density: Callable[[Any], Any]
    gradient: Callable[[Any], np.ndarray]
    mean: tuple[float, float]
    variance: tuple[float, float]
    window: tuple[float, float, float, float]  # left, right, bottom, top: holds nearly all the mass


def _coordinates(point: Any) -> Any:
    """One point as plain floats, on which Python is several times quicker than NumPy."""
    return point.tolist() if getattr(point, "ndim", 0) == 1 else point


def correlated(rho: float = 0.95) -> Target2D:
    """Two standard normals with correlation ρ: a narrow ridge."""

    def log_density(point: Any) -> Any:
        x, y = _coordinates(point)
        return -(x * x - 2 * rho * x * y + y * y) / (2 * (1 - rho**2))

    def gradient(point: Any) -> np.ndarray:
        x, y = _coordinates(point)
        return np.array([rho * y - x, rho * x - y]) / (1 - rho**2)

    return Target2D(log_density, gradient, (0, 0), (1, 1), (-4, 4, -4, 4))


def banana() -> Target2D:
    """x ~ Normal(0, 1), and given x, y ~ Normal((x² − 1) / 2, 0.3²): a ridge that bends."""

    def log_density(point: Any) -> Any:
        x, y = _coordinates(point)
        gap = y - (x * x - 1) / 2
        return -x * x / 2 - gap * gap / (2 * 0.3**2)

    def gradient(point: Any) -> np.ndarray:
        x, y = _coordinates(point)
        pull = (y - (x * x - 1) / 2) / 0.3**2
        return np.array([x * pull - x, -pull])

    return Target2D(log_density, gradient, (0, 0), (1, 0.5 + 0.3**2), (-4, 4, -2.5, 5.5))


def two_modes(centre: float = 2.0) -> Target2D:
    """An even mixture of two round normals with sd 0.5, at (−centre, 0) and (centre, 0)."""
    variance = 0.25

    def log_density(point: Any) -> Any:
        x, y = _coordinates(point)
        gap = abs(x) - centre  # to the nearer mode; the other adds a share that cannot overflow
        other = math.e ** (-2 * centre * abs(x) / variance)
        return np.log1p(other) - (gap * gap + y * y) / (2 * variance)

    def gradient(point: Any) -> np.ndarray:
        x, y = _coordinates(point)
        return np.array([centre * np.tanh(centre * x / variance) - x, -y]) / variance

    edge = centre + 2
    return Target2D(
        log_density, gradient, (0, 0), (centre**2 + variance, variance), (-edge, edge, -edge, edge)
    )


TARGETS = {"correlated": correlated(), "banana": banana(), "two modes": two_modes()}
