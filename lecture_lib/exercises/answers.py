"""Reading a student's answer, and deciding whether it equals a value once rounding is allowed for."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np


def is_blank(answer: Any) -> bool:
    """Is the `...` still there?"""
    if isinstance(answer, list | tuple):
        return any(map(is_blank, answer))
    return answer is None or answer is ...


def numbers(answer: Any) -> np.ndarray:
    """Floats from a number, fraction, list or array, or from text such as "1/3, 2/3" or "8.8%"."""
    if isinstance(answer, str):
        text = re.sub(r"\s*([/%])\s*(?=\d)|\s+(%)", r"\1\2", answer.replace("−", "-"))
        words = re.findall(r"[^\s,;()\[\]]+", re.sub(r"^\s*(-?0),(\d+)\s*$", r"\1.\2", text))
        return np.array(
            [float(Fraction(w[:-1]) / 100 if w[-1] == "%" else Fraction(w)) for w in words]
        ).squeeze()
    if isinstance(answer, Iterable) and not isinstance(answer, np.ndarray | Mapping):
        return np.array([numbers(each) for each in answer], dtype=float).squeeze()
    return np.array(answer, dtype=float).squeeze()


def word(answer: Any) -> str:
    """A choice or a yes or no, in one spelling."""
    text = str(answer).strip(" .()").casefold()
    return {"true": "yes", "false": "no"}.get(text, text)


def matches(given: np.ndarray, expected: Any, tolerance: float = 0.0, digits: int = 2) -> bool:
    """Is `given` the expected value, rounded or cut to no fewer than `digits` significant digits?"""
    exact = numbers(expected)
    if given.size == exact.size and given.ndim < exact.ndim:
        given = given.reshape(exact.shape)  # a matrix typed as one row
    if given.shape != exact.shape or not np.isfinite(given).all():
        return False
    gap = abs(given - exact)
    if np.asarray(expected).dtype.kind in "iu":
        return bool((gap <= tolerance + 1e-9 * abs(exact)).all())
    coarsest = 10 ** (np.floor(np.log10(abs(exact).max() or 1e-9)) - digits + 1)
    last_digits = [Decimal(repr(each)).normalize().as_tuple().exponent for each in given.ravel().tolist()]
    unit = np.minimum(10.0 ** np.reshape(last_digits, given.shape), coarsest)
    rounded = gap <= 0.5001 * unit
    cut = (abs(given) < abs(exact)) & (gap < 0.999 * unit)
    near = gap <= tolerance + 0.002 * abs(exact) + 1e-12  # rounding along the way
    return bool((rounded | cut | near).all())
