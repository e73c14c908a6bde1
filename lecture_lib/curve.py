"""Exact answers for the curve y = tanh(θ₁x / 2) + Normal(0, θ₂²), to check a sampler against.

The prior is flat on 0 < θ₁ < bound and θ₂ > 0. With n points and SSE(θ₁) the sum of squared errors, θ₂ can
be integrated out by hand:

    π(θ₁ | y) ∝ SSE(θ₁) ^ (−(n − 1) / 2),

and given θ₁, a new y is the curve plus √(SSE(θ₁) / (n − 1)) times Student's t with n − 1 degrees of freedom.
What is left is one integral over θ₁, done here by quadrature. As θ₁ grows, SSE levels off, so with no bound
that integral is infinite.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from . import checks, examples, progress, quadrature

MOST_POINTS = 1_000_000
BLOCK = 50_000  # numbers worked on at a time
TOLERANCE = 1e-7  # for choosing the panels; the rule then used on them is finer still


class Posterior:
    """The posterior of (θ₁, θ₂), given 3 to 1,000,000 points.

    Attributes:
        best: The θ₁ from 0 to `bound` with the least squared error, which is also the most probable.
        sse: That least squared error.
        mean: The posterior means of θ₁ and θ₂.

    >>> exact = Posterior(bound=2)
    >>> round(exact.best, 4), exact.mean.round(4).tolist(), round(exact.predictive(10).mean, 4)
    (0.3773, [0.3851, 0.0665], 0.9549)
    """

    def __init__(
        self,
        x: ArrayLike = examples.CURVE_X,
        y: ArrayLike = examples.CURVE_Y,
        bound: float = examples.CURVE_BOUNDS[0][1],
    ) -> None:
        self.x, self.y = check_data(x, y)
        if bound is None or (isinstance(bound, float) and bound == math.inf):
            raise ValueError(f"bound is {bound}, but with no bound the posterior is improper. Try bound=2.")
        self.bound = checks.number("bound", checks.positive("bound", bound), 1e-100, 1e100)
        self._freedom = len(self.x) - 1
        self._edges = self._panels()
        self.best = self._least_squares()
        self.sse = float(self._sse(self.best))
        self._nodes, widths = quadrature.nodes(self._edges)
        sse = self._sse(self._nodes)
        masses = widths * self._height(sse)
        self._area = masses.sum()
        self._weights, self._scales = masses / self._area, np.sqrt(sse / self._freedom)
        # Given θ₁, SSE / θ₂² is chi-square with n − 1 degrees of freedom, which gives the mean of θ₂.
        half = self._freedom / 2
        factor = math.sqrt(half) * math.exp(math.lgamma(half - 0.5) - math.lgamma(half))
        self.mean = np.array([self._weights @ self._nodes, factor * self._weights @ self._scales])

    def __repr__(self) -> str:
        return f"Posterior given {len(self.x):,} points and θ₁ < {self.bound:g}"

    def pdf(self, theta1: ArrayLike) -> Any:
        """The posterior density of θ₁."""
        at = checks.array("theta1", theta1)
        inside = (at >= 0) & (at <= self.bound)
        return inside * self._height(self._sse(at.clip(0, self.bound))) / self._area

    def cdf(self, theta1: float) -> float:
        """The posterior probability that θ₁ is below this value."""
        end = checks.number("theta1", theta1)
        nodes, widths = quadrature.nodes(np.r_[self._edges[self._edges < end], min(end, self.bound)])
        return float(widths @ self.pdf(nodes))

    def predictive(self, x: float) -> "Predictive":
        """The distribution of a new y at x."""
        centres = examples.curve(checks.number("x", x), self._nodes)
        return Predictive(self._weights, centres, self._scales, self._freedom)

    def _sse(self, theta1: ArrayLike) -> np.ndarray:
        flat, size = np.ravel(theta1), max(BLOCK // len(self.x), 1)
        sse = np.empty(len(flat))
        with progress.bar(len(flat), "curves") as advance:
            for first in range(0, len(flat), size):
                block = flat[first : first + size]
                sse[first : first + size] = examples.curve_sse(block, self.x, self.y)
                advance(len(block))
        if (sse <= 1e-20 * (self.y @ self.y)).any():
            raise ValueError(
                f"The curve with θ₁ = {flat[sse.argmin()]:.6g} goes through every point, so the posterior "
                "piles up at θ₂ = 0 and is improper. The model needs data with some noise."
            )
        return sse.reshape(np.shape(theta1))

    def _height(self, sse: np.ndarray) -> np.ndarray:
        """The density as a fraction of its peak, which cannot overflow."""
        return (self.sse / sse) ** (self._freedom / 2)

    def _panels(self) -> np.ndarray:
        """Edges that cut (0, bound) finely wherever the density changes."""
        sizes = abs(self.x[self.x != 0])
        # Below `low` the curve is straight at every x; above `high` it is 1, and the density is flat.
        low, high = min(0.01 / sizes.max(), self.bound), min(40 / sizes.min(), self.bound)
        first = np.unique(np.r_[0, np.geomspace(low, high, 2 + int(2 * math.log(high / low)))])

        def log_h(theta1: np.ndarray) -> np.ndarray:
            return -self._freedom / 2 * np.log(self._sse(theta1))

        return np.union1d(quadrature.log_integral(log_h, first, TOLERANCE)[1], self.bound)

    def _least_squares(self) -> float:
        """Zoom in on the best θ₁, starting from the best of the edges."""
        grid = self._edges
        for _ in range(10):
            nearest = int(self._sse(grid).argmin())
            grid = np.linspace(grid[max(nearest - 1, 0)], grid[min(nearest + 1, len(grid) - 1)], 9)
        return float(grid[self._sse(grid).argmin()])


@dataclass(frozen=True, eq=False, repr=False)
class Predictive:
    """A new y: a mixture of Student's t distributions, one for each θ₁ of the quadrature."""

    weights: np.ndarray
    centres: np.ndarray
    scales: np.ndarray
    freedom: int

    def __repr__(self) -> str:
        low, high = self.interval()
        return f"Predictive with mean {self.mean:.4g} and 95% interval {low:.4g} to {high:.4g}"

    @property
    def mean(self) -> float:
        return float(self.weights @ self.centres)

    def pdf(self, y: ArrayLike) -> Any:
        """The density at y, a number or an array."""
        k = self.freedom
        top = math.exp(math.lgamma((k + 1) / 2) - math.lgamma(k / 2)) / math.sqrt(k * math.pi)
        return self._mix(lambda t: top * (1 + t * t / k) ** (-(k + 1) / 2) / self.scales, y)

    def cdf(self, y: ArrayLike) -> Any:
        """The probability of a value below y, a number or an array."""
        return self._mix(lambda t: scipy.special.stdtr(self.freedom, t), y)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The central interval that holds this much of the probability."""
        tail = (1 - checks.number("level", level, 0, 0.999999)) / 2
        return self._quantile(tail), self._quantile(1 - tail)

    def _mix(self, of_t: Any, y: ArrayLike) -> Any:
        values = checks.array("y", y)
        blocks = np.array_split(values.reshape(-1, 1), 1 + values.size * len(self.weights) // BLOCK)
        with progress.bar(values.size, "values") as advance:
            mixed = []
            for block in blocks:
                mixed.append(of_t((block - self.centres) / self.scales) @ self.weights)
                advance(len(block))
        return np.concatenate(mixed).reshape(values.shape) if values.ndim else float(mixed[0][0])

    def _quantile(self, probability: float) -> float:
        """Newton's method, falling back on halving where it would leave what is known to hold the answer."""
        each = self.centres + self.scales * scipy.special.stdtrit(self.freedom, probability)
        low, high, y = each.min(), each.max(), self.weights @ each
        for _ in range(100):
            gap = self.cdf(y) - probability
            if abs(gap) < 1e-10:
                break
            low, high = (low, y) if gap > 0 else (y, high)
            y -= gap / max(self.pdf(y), 1e-300)
            y = y if low < y < high else (low + high) / 2
        return float(y)


def check_data(x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """x and y as arrays, if the curve can be fitted to them."""
    x, y = checks.array("x", x, ndim=1), checks.array("y", y, ndim=1)
    if len(x) != len(y):
        raise ValueError(f"x has {len(x):,} values but y has {len(y):,}. Give one y for each x.")
    checks.whole("The number of points", len(x), 3, MOST_POINTS)
    for name, values in ("x", x), ("y", y):
        usable = (values == 0) | ((abs(values) > 1e-50) & (abs(values) < 1e50))
        checks.require(name, values, usable, "its size must be 0 or from 1e-50 to 1e50. Change the units")
    if not x.any():
        raise ValueError("Every x is 0, where the curve is 0 whatever θ₁ is. Give a point with another x.")
    return x, y
