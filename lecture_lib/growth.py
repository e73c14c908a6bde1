"""Logistic growth, counted with Poisson noise: a model with three parameters.

    y ~ Poisson(K / (1 + exp(−r (x − x₀)))),

where K is the ceiling, r the early growth rate and x₀ the day of half the ceiling. The prior is flat within
`BOUNDS`. Given r and x₀, the posterior of K is a Gamma cut off at its bound, so a grid over the other two
gives an answer to check a chain against.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from . import checks

BOUNDS = ((0, 500), (0, 2), (0, 30))
TRUTH = (120, 0.5, 9)

# Simulated: one Poisson draw for each day, from the curve with the parameters in TRUTH.
COUNTS = (2, 5, 4, 7, 15, 22, 34, 47, 59, 78, 90, 109, 106, 98, 120, 106, 107, 133)
DAYS = tuple(range(1, len(COUNTS) + 1))
SIMULATED = "day,cells\n" + "".join(f"{x},{y}\n" for x, y in zip(DAYS, COUNTS, strict=True))


def curve(x: Any, ceiling: Any, rate: Any, middle: Any) -> Any:
    """The expected count on day x. The arguments broadcast."""
    return ceiling / (1 + np.exp(-rate * (x - middle)))


@dataclass(frozen=True)
class Grid:
    """Points (r, x₀) with their posterior `mass`. At each, K is a cut-off Gamma(`shape`, `exposure`)."""

    rate: np.ndarray
    middle: np.ndarray
    mass: np.ndarray
    shape: float
    exposure: np.ndarray

    def _below(self, ceiling: Any, shape: float) -> np.ndarray:
        return scipy.special.gammainc(shape, self.exposure * ceiling)

    @property
    def means(self) -> np.ndarray:
        """The posterior means of K, r and x₀."""
        top = BOUNDS[0][1]
        kept = self._below(top, self.shape + 1) / self._below(top, self.shape)
        return np.array([self.shape / self.exposure * kept, self.rate, self.middle]) @ self.mass

    def sample(self, size: int, rng: checks.Seed = None) -> np.ndarray:
        """Independent draws of (K, r, x₀), shaped (3, size)."""
        generator, size = np.random.default_rng(rng), checks.whole("size", size, high=1e7)
        cells = generator.choice(len(self.mass), size, p=self.mass)
        below = generator.random(size) * self._below(BOUNDS[0][1], self.shape)[cells]
        ceiling = scipy.special.gammaincinv(self.shape, below) / self.exposure[cells]
        return np.array([ceiling, self.rate[cells], self.middle[cells]])


def grid_posterior(days: int = len(DAYS)) -> Grid:
    """The posterior after the first `days` of the simulated counts."""
    days = checks.whole("days", days, low=1, high=len(DAYS))
    x, y = np.array(DAYS[:days]), np.array(COUNTS[:days])
    rates, middles = (
        high * (np.arange(n) + 0.5) / n for (_, high), n in zip(BOUNDS[1:], (80, 150), strict=True)
    )
    rate, middle = (each.ravel() for each in np.meshgrid(rates, middles))
    share = curve(x, 1, rate[:, None], middle[:, None])
    shape, exposure = y.sum() + 1, share.sum(axis=1)
    # The likelihood is K^Σy exp(−K Σs) Π s^y, where s is the curve's share of K. Integrate K out.
    with np.errstate(divide="ignore"):
        inside = np.log(scipy.special.gammainc(shape, exposure * BOUNDS[0][1]))
    log_mass = np.log(share) @ y - shape * np.log(exposure) + inside
    mass = np.exp(log_mass - log_mass.max())
    kept = mass > 1e-9
    return Grid(rate[kept], middle[kept], mass[kept] / mass[kept].sum(), shape, exposure[kept])
