"""Argument checks. Each returns a clean value, or says what is wrong and how to mend it."""

import math
import numbers
import reprlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Seed: TypeAlias = "int | np.random.Generator | None"

MAX_BYTES = 2_000_000_000


def show(value: Any) -> str:
    """A value as a student would type it, cut short if it is long."""
    return reprlib.repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """One finite number from `low` to `high`, ends included."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be one number, but it is {show(value)}.")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, but it is {show(value)}.")
    if not low <= float(value) <= high:
        allowed = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {allowed}, but it is {show(value)}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    """One finite number above zero."""
    if number(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, but it is {show(value)}.")
    return float(value)


def whole(name: str, value: Any, low: float = 0, high: float = math.inf) -> int:
    """One whole number from `low` to `high`; 1e4 counts as one."""
    if not number(name, value, low, high).is_integer():
        raise ValueError(f"{name} must be a whole number, but it is {show(value)}.")
    return int(value)


def require(name: str, values: np.ndarray, good: np.ndarray, rule: str) -> None:
    """Name the first of `values` that is not `good`."""
    if not good.all():
        index = tuple(np.argwhere(~good)[0])
        place = f"{name}[{', '.join(map(str, index))}]" if index else name
        raise ValueError(f"{place} is {values[index]:.10g}, but {rule}.")


def array(name: str, values: ArrayLike, ndim: int | None = None) -> np.ndarray:
    """A copy of `values` as finite floats."""
    try:
        result = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must hold only numbers, in rows of equal length, but it is {show(values)}."
        ) from None
    if ndim is not None and result.ndim != ndim:
        wanted = "a flat list of numbers" if ndim == 1 else f"an array with {ndim} dimensions"
        raise ValueError(f"{name} must be {wanted}, but it is {show(values)}.")
    require(name, result, np.isfinite(result), "every entry must be a finite number")
    return result


def weights(name: str, values: ArrayLike) -> np.ndarray:
    """A flat list of numbers, none negative and not all zero."""
    result = array(name, values, ndim=1)
    require(name, result, result >= 0, "no entry may be negative")
    if not result.any():
        raise ValueError(f"{name} needs at least one entry above 0, but it is {show(values)}.")
    return result


def distribution(name: str, values: ArrayLike) -> np.ndarray:
    """A probability vector: weights that sum to 1."""
    result = weights(name, values)
    total = result.sum()
    if abs(total - 1) > 1e-9:
        raise ValueError(
            f"{name} must sum to 1, but {show(result)} sums to {total:.10g}. "
            "Mend an entry, or write fractions such as 1/3 in place of rounded decimals."
        )
    return result / total


def counts(name: str, values: ArrayLike, most: float = 2**53) -> np.ndarray:
    """A flat list, perhaps empty, of whole numbers from 0 to `most`."""
    result = array(name, values, ndim=1)
    require(name, result, (result >= 0) & (result == np.floor(result)), "a count must be 0, 1, 2, …")
    require(name, result, result <= most, f"the largest count allowed is {most:,}")
    return result.astype(np.int64)


def function(name: str, value: Any) -> None:
    """Catch `f(x)` passed where `f` was meant."""
    if not callable(value):
        raise TypeError(f"{name} must be a function, but it is {show(value)}. Pass its name, without ( ).")


def fits_in_memory(what: str, size: float, mend: str) -> None:
    """Refuse a result of `size` bytes before any work is done, if it is past the limit."""
    if size > MAX_BYTES:
        raise ValueError(
            f"{what} would take {size / 1e9:,.1f} GB, and the limit is {MAX_BYTES / 1e9:g} GB. {mend}"
        )
