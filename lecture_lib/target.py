"""The user's log density, with its bounds, and the checks on what it returns."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from . import checks, progress

KEEP_AWAY = "Where the density is zero, return -inf, or keep the chain away with bounds=."


class Target:
    """log h for states of one `shape`: () for a number, (dim,) for a vector."""

    def __init__(self, log_density: Callable, shape: tuple[int, ...], bounds: Any, vectorized: bool) -> None:
        checks.function("log_density", log_density)
        self.log_density, self.shape, self.vectorized = log_density, shape, vectorized
        self.limits = _read_bounds(bounds, math.prod(shape))

    def include_ends(self, whole: np.ndarray) -> None:
        """Let the coordinates that are whole numbers reach their bounds."""
        self.limits = [
            (i, low - 1e-6, high + 1e-6) if whole[i] else (i, low, high) for i, low, high in self.limits
        ]

    def inside(self, x: Any) -> bool:
        point = x.tolist() if self.shape else [x]
        for i, low, high in self.limits:  # noqa: SIM110 - all() would double the cost of a step
            if not low < point[i] < high:
                return False
        return True

    def walls(self, count: int) -> np.ndarray:
        """The lower and the upper bounds, each shaped like `count` points: NumPy compares those fastest."""
        ends = np.full((math.prod(self.shape), 2), [-math.inf, math.inf])
        for i, low, high in self.limits:
            ends[i] = low, high
        return ends.T.reshape(2, *self.shape, 1).repeat(count, axis=-1)

    def at(self, x: Any) -> float:
        """log h at one point; -inf outside the bounds."""
        if self.limits and not self.inside(x):
            return -math.inf
        if self.vectorized:
            value = for_many("log_density", self.log_density, np.array(x)[..., None])[0]
        else:
            try:
                value = self.log_density(x.copy() if self.shape else x)
            except (ValueError, ArithmeticError) as error:  # such as math.log of a negative number
                error.add_note(f"log_density was called at {checks.show(x)}. {KEEP_AWAY}")
                raise
        value = float(value) if isinstance(value, float) else one_number("log_density", value, x)
        if not value < math.inf:
            raise undefined(x, value)
        return value


def undefined(x: Any, value: float) -> ValueError:
    return ValueError(f"log_density gave {value} at {checks.show(x)}. {KEEP_AWAY}")


def one_number(name: str, value: Any, x: Any) -> float:
    """What the user's function gave for the point x, as a float."""
    result = np.asarray(value)
    if result.size != 1 or result.dtype.kind not in "biuf":
        mend = "Does it lack a return?" if value is None else "Does it lack a sum over the data?"
        mend = f"Is that a root of a negative number? {KEEP_AWAY}" if isinstance(value, complex) else mend
        raise TypeError(
            f"{name} must return one real number, but at {checks.show(x)} "
            f"it gave {checks.show(value)}. {mend}"
        )
    return float(result.item())


def for_many(name: str, f: Callable, points: np.ndarray) -> np.ndarray:
    """Call a vectorized function on points shaped (n,) or (dim, n). It may change them."""
    values = np.asarray(f(points), dtype=float)
    if values.shape != points.shape[-1:]:
        raise ValueError(
            f"With vectorized=True, {name} gets an array of shape {points.shape} and must return one value "
            f"for each point, shape {points.shape[-1:]}, but it gave shape {values.shape}. "
            "Give every sum an axis=, or set vectorized=False."
        )
    return values


def evaluate(f: Callable, points: np.ndarray, vectorized: bool, is_log: bool = False) -> np.ndarray:
    """A user's function at points shaped (n,) or (dim, n). Only a log may be infinite, and only downwards."""
    name, at_once = "log_density" if is_log else "f", vectorized and points.size
    with np.errstate(all="ignore"):
        values = for_many(name, f, points.copy()) if at_once else _one_at_a_time(name, f, points)
        good = values < math.inf if is_log else np.isfinite(values)
        if not good.all():
            bad = good.argmin()
            where = checks.show(points[:, bad]) if points.ndim == 2 else f"{points[bad]:.6g}"
            mend = "Where the density is 0, return -inf." if is_log else "It must be finite."
            raise ValueError(f"{name} gave {values[bad]} at {where}. {mend}")
        if at_once:
            check_vectorized(name, f, points, values)
    return values


def _one_at_a_time(name: str, f: Callable, points: np.ndarray) -> np.ndarray:
    values = np.empty(points.shape[-1])
    with progress.bar(len(values), "points") as advance:
        for first in range(0, len(values), 100):
            block = points[..., first : first + 100]
            each = block.T.copy() if block.ndim == 2 else block.tolist()
            values[first : first + 100] = [
                y if isinstance(y := f(x), float | int) else one_number(name, y, x) for x in each
            ]
            advance(len(each))
    return values


def check_vectorized(name: str, f: Callable, points: np.ndarray, values: np.ndarray) -> None:
    """A point's value must not depend on the points that came with it, as after a stray .sum()."""
    for i in {0, len(values) // 2, len(values) - 1}:
        alone = for_many(name, f, points[..., i : i + 1].copy())[0]
        if not math.isclose(alone, values[i], rel_tol=1e-6, abs_tol=1e-9):
            raise ValueError(
                f"With vectorized=True, {name} gave {values[i]:.6g} at {checks.show(points[..., i])} among "
                f"other points, but {alone:.6g} there alone. "
                "Give every sum an axis=, or set vectorized=False."
            )


def _read_bounds(bounds: Any, dim: int) -> list[tuple[int, float, float]]:
    """(coordinate, low, high) for each coordinate that has a bound."""
    if bounds is None:
        return []
    try:
        one_pair = all(end is None or np.ndim(end) == 0 for end in bounds)
        pairs = [bounds] * dim if one_pair else [(None, None) if pair is None else pair for pair in bounds]
        limits = [
            (i, -math.inf if low is None else float(low), math.inf if high is None else float(high))
            for i, (low, high) in enumerate(pairs)
        ]
    except (TypeError, ValueError):
        limits = []
    if len(limits) != dim or not all(low < high for _, low, high in limits):
        raise ValueError(
            f"bounds must be (low, high) with low < high, or one such pair for each coordinate ({dim} here), "
            f"but it is {checks.show(bounds)}. Write None where there is no bound."
        )
    return [(i, low, high) for i, low, high in limits if low > -math.inf or high < math.inf]
