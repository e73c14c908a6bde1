"""Bayes' rule: posterior = prior × likelihood / evidence.

The evidence is the sum, or the integral, of h = prior × likelihood. `update` takes a table of hypotheses.
For one continuous parameter, `on_grid` turns the integral into a sum over equal cells, and `by_quadrature`
puts its points where they are needed. Both work from log h, since h itself underflows with much data.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, quadrature, target

MOST_GRID_POINTS = 10_000_000


def update(prior: ArrayLike, likelihood: ArrayLike) -> tuple[np.ndarray, float]:
    """The posterior and the evidence, from the prior and the likelihood of each hypothesis.

    >>> posterior, evidence = update(prior=[0.01, 0.99], likelihood=[0.95, 0.10])
    >>> posterior.round(4).tolist(), round(evidence, 4)
    ([0.0876, 0.9124], 0.1085)
    """
    before, fit = checks.distribution("prior", prior), checks.weights("likelihood", likelihood)
    if len(before) != len(fit):
        raise ValueError(
            f"prior has {len(before)} entries and likelihood has {len(fit)}. Give one of each per hypothesis."
        )
    if not fit[before > 0].any():
        raise ValueError(
            "The likelihood is 0 wherever the prior is above 0, so these data are impossible. "
            "Give some prior probability to a hypothesis that can explain them."
        )
    with np.errstate(divide="ignore"):
        posterior, log_evidence = _normalise(np.log(before) + np.log(fit))
    return posterior, math.exp(log_evidence)


@dataclass(frozen=True, eq=False, repr=False)
class GridPosterior:
    """The `probabilities` of equal cells with midpoints `points`, and the log of the evidence."""

    points: np.ndarray
    probabilities: np.ndarray
    log_evidence: float
    vectorized: bool

    def expectation(self, f: Callable = lambda x: x) -> float:
        """The sum of f × probability over the cells. f is called as `log_density` was."""
        checks.function("f", f)
        possible = self.probabilities > 0
        return float(
            self.probabilities[possible] @ target.evaluate(f, self.points[possible], self.vectorized)
        )

    def __repr__(self) -> str:
        return f"Posterior on a grid of {len(self.points):,} points, with mean {self.expectation():.6g}"


def on_grid(
    log_density: Callable, low: float = 0, high: float = 1, points: int = 1_000, *, vectorized: bool = False
) -> GridPosterior:
    """Bayes' rule at the midpoints of equal cells. Arguments are as for `by_quadrature`.

    A grid cannot see what is narrower than a cell: double `points`, and check that the answer stays.

    >>> on_grid(math.log, points=2).probabilities.round(2).tolist()  # one success, and a flat prior
    [0.25, 0.75]
    """
    log_h = _checked(log_density, vectorized)
    low, high = _interval(low, high)
    count = checks.whole("points", points, low=1, high=MOST_GRID_POINTS)
    width = (high - low) / count
    middles = low + width * (np.arange(count) + 0.5)
    logs = log_h(middles)
    _require_mass(logs.max(), low, high)
    probabilities, log_sum = _normalise(logs)
    return GridPosterior(middles, probabilities, log_sum + math.log(width), vectorized)


class QuadraturePosterior:
    """The distribution proportional to h from `low` to `high`; `log_evidence` is the log of ∫ h."""

    def __init__(self, log_density: Callable, low: float, high: float, vectorized: bool) -> None:
        self._log_h, self.vectorized = _checked(log_density, vectorized), vectorized
        self.low, self.high = _interval(low, high)
        edges = quadrature.first_edges(self.low, self.high)
        inner, self._edges = quadrature.log_integral(self._log_h, edges)
        self.log_evidence = self._with_ends(inner, self._log_h, [self.low, self.high], "the density")
        _require_mass(self.log_evidence, self.low, self.high)

    def pdf(self, x: ArrayLike) -> Any:
        """The density at one point or at an array; 0 at the ends and beyond."""
        points = checks.array("x", x)
        inside, density = (self.low < points) & (points < self.high), np.zeros_like(points)
        density[inside] = np.exp(self._log_h(points[inside]) - self.log_evidence)
        return density[()]

    def probability(self, low: float | None = None, high: float | None = None) -> float:
        """The probability of lying between `low` and `high`. Leave either out for a tail."""
        a = -math.inf if low is None or low == -math.inf else checks.number("low", low)
        b = math.inf if high is None or high == math.inf else checks.number("high", high, low=a)
        edges = np.unique(self._edges.clip(a, b).clip(self._edges[0], self._edges[-1]))
        inner = quadrature.log_integral(self._log_h, edges)[0] if len(edges) > 1 else -math.inf
        ends = [self.low] * (a <= self.low < b) + [self.high] * (a < self.high <= b)
        return min(
            math.exp(self._with_ends(inner, self._log_h, ends, "the density") - self.log_evidence), 1.0
        )

    def expectation(self, f: Callable = lambda x: x, vectorized: bool | None = None) -> float:
        """The integral of f × density. f is called as `log_density` was, unless you say."""
        checks.function("f", f)
        at_once, signs = self.vectorized if vectorized is None else vectorized, {1}

        # A negative number has no log, so the parts of f above and below 0 are integrated apart.
        def part(sign: int) -> float:
            def log_product(x: np.ndarray) -> np.ndarray:
                logs, values = self._log_h(x) - self.log_evidence, np.zeros_like(x)
                possible = logs > -700
                values[possible] = target.evaluate(f, x[possible], at_once)
                signs.update([-1] if values.min() < 0 else [])
                with np.errstate(divide="ignore"):
                    return logs + self.log_evidence + np.log(np.maximum(sign * values, 0))

            inner = quadrature.log_integral(log_product, self._edges)[0]
            whole = self._with_ends(inner, log_product, [self.low, self.high], "f × density")
            return math.exp(whole - self.log_evidence)

        above = part(1)
        return above - part(-1) if -1 in signs else above

    @property
    def mean(self) -> float:
        return self.expectation(vectorized=True)

    def _with_ends(self, inner: float, log_h: Callable, ends: list[float], what: str) -> float:
        """Add to a log integral the slivers that the panels leave out."""
        for end in ends:
            sliver = quadrature.log_sliver(log_h, end, self._edges[0 if end == self.low else -1])
            if sliver == math.inf:
                raise ValueError(
                    f"The integral of {what} is infinite at {end:g}, or is packed too tightly there to "
                    "compute. If the prior is improper, use a proper one."
                )
            inner = float(np.logaddexp(inner, sliver))
        return inner

    def __repr__(self) -> str:
        return f"Posterior from {self.low:g} to {self.high:g} by quadrature, with mean {self.mean:.6g}"


def by_quadrature(
    log_density: Callable, low: float = 0, high: float = 1, *, vectorized: bool = False
) -> QuadraturePosterior:
    """Bayes' rule by numerical integration, to about eight digits, with narrow peaks, kinks and jumps.

    It can miss a feature narrower than 1/2,048 of the interval if log h gives no sign of it from outside,
    such as a prior that is 0 everywhere else. Then narrow the interval.

    Args:
        log_density: log(prior × likelihood), or -inf where that is 0. It is never called at the ends. A
            constant left out of it changes only `log_evidence`.
        low: The lower end of the parameter's range; finite.
        high: The upper end; finite.
        vectorized: Whether `log_density` takes an array of points, which is much faster.

    >>> posterior = by_quadrature(lambda p: 333_000 * math.log(p) + 667_000 * math.log(1 - p))
    >>> round(posterior.probability(low=1 / 3), 4), round(posterior.expectation(lambda p: 3 * p), 4)
    (0.2399, 0.999)
    """
    return QuadraturePosterior(log_density, low, high, vectorized)


def _normalise(logs: np.ndarray) -> tuple[np.ndarray, float]:
    """exp(logs) scaled to sum to 1, and the log of its sum."""
    weights = np.exp(logs - logs.max())
    return weights / weights.sum(), float(logs.max() + math.log(weights.sum()))


def _interval(low: float, high: float) -> tuple[float, float]:
    low, high = checks.number("low", low), checks.number("high", high)
    checks.positive("high − low", high - low)
    return low, high


def _require_mass(log_mass: float, low: float, high: float) -> None:
    if log_mass == -math.inf:
        raise ValueError(
            f"The density is 0 at every point tried from {low:g} to {high:g}. Check that the prior allows "
            "the data. If it is above 0 only on a short stretch, set low and high to that stretch."
        )


def _checked(log_density: Callable, vectorized: bool) -> Callable[[np.ndarray], np.ndarray]:
    checks.function("log_density", log_density)
    return lambda x: target.evaluate(log_density, x, vectorized, is_log=True)
