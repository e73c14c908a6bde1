"""Three models for the number of people that each case of a disease infects.

The data are `counts`: cⱼ cases infected j others. The mean of the offspring distribution is called R.

- Poisson(R), with the prior 1/R: the posterior is a Gamma.
- Negative binomial, with mean R and variance R + R²/k, and a flat prior on 0 < R, k < 5:

      Pr(Y = j) = Γ(j + k) / (Γ(k) j!) × (k / (k + R))^k × (R / (k + R))^j.

- Any offspring vector on 0, …, N, with a flat prior: the posterior is a Dirichlet.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .conjugate import Dirichlet, Gamma

MODELS = ("Poisson", "negative binomial", "Dirichlet")
PRIOR_TOP = 5
MOST_INFECTED = 200


def tally(infected: ArrayLike) -> np.ndarray:
    """The counts c, from how many people each case infected.

    >>> tally([0, 2, 0, 1]).tolist()
    [2, 1, 1]
    """
    counts = np.bincount(checks.counts("infected", infected, most=MOST_INFECTED))
    if len(counts) < 2:
        raise ValueError(
            "Give a number for each case, at least one above 0, or the posterior of R is improper."
        )
    return counts


def log_pmf(top: int, mean: ArrayLike, dispersion: ArrayLike = math.inf) -> np.ndarray:
    """log Pr(Y = j) for j = 0, …, `top`, along a new last axis. An infinite dispersion is the Poisson.

    >>> np.exp(log_pmf(2, mean=1, dispersion=1)).round(3).tolist()
    [0.5, 0.25, 0.125]
    """
    j = np.arange(checks.whole("top", top, high=10_000))
    r, k = checks.array("mean", mean)[..., None], np.asarray(dispersion, dtype=float)[..., None]
    checks.require("mean", r[..., 0], r[..., 0] > 0, "it must be above 0")
    checks.require("dispersion", k[..., 0], k[..., 0] > 0, "it must be above 0")
    k = np.minimum(k, 1e100)
    # Pr(Y = j + 1) / Pr(Y = j) = R (j + k) / ((j + 1) (R + k)), so no Γ is needed.
    ratios = np.log(r / (r + k) * (j + k) / (j + 1))
    return np.concatenate([-k * np.log1p(r / k), ratios], axis=-1).cumsum(axis=-1)


def log_likelihood(mean: Any, dispersion: Any, counts: ArrayLike) -> Any:
    """Σ cⱼ log Pr(Y = j) under the negative binomial, for one (R, k) or for arrays that broadcast."""
    c = checks.counts("counts", counts)
    return log_pmf(len(c) - 1, mean, dispersion) @ c


@dataclass(frozen=True)
class Grid:
    """The posterior of (R, k) as the `mass` of each cell between the edges, with R on the first axis."""

    mean_edges: np.ndarray
    dispersion_edges: np.ndarray
    mass: np.ndarray

    def quantile(self, axis: int, levels: Any) -> np.ndarray:
        """Posterior quantiles of R (axis 0) or of k (axis 1)."""
        below = np.r_[0, self.mass.sum(axis=1 - axis).cumsum()]
        return np.interp(levels, below, self.dispersion_edges if axis else self.mean_edges)

    @property
    def means(self) -> tuple[float, float]:
        """The posterior means of R and k."""
        r, k = middles(self.mean_edges), middles(self.dispersion_edges)
        return float(self.mass.sum(axis=1) @ r), float(self.mass.sum(axis=0) @ k)

    def sample(self, size: int, rng: checks.Seed = None) -> tuple[np.ndarray, np.ndarray]:
        """Independent draws of R and of k."""
        cells = np.random.default_rng(rng).choice(self.mass.size, size, p=self.mass.ravel())
        rows, columns = np.unravel_index(cells, self.mass.shape)
        return middles(self.mean_edges)[rows], middles(self.dispersion_edges)[columns]


def middles(edges: np.ndarray) -> np.ndarray:
    """The midpoint of each cell."""
    return (edges[:-1] + edges[1:]) / 2


def grid_posterior(counts: ArrayLike, cells: int = 200) -> Grid:
    """The negative binomial posterior on `cells` × `cells` points, placed where its mass is."""
    c, cells = checks.counts("counts", counts), checks.whole("cells", cells, low=10, high=1_000)
    checks.whole("The length of counts", len(c), low=1, high=MOST_INFECTED + 1)
    checks.fits_in_memory("The grid", 32 * cells**2 * len(c), "Ask for fewer cells.")
    if c @ np.arange(len(c)) > (PRIOR_TOP - 1) * c.sum():
        raise ValueError(
            f"These counts average {c @ np.arange(len(c)) / c.sum():.3g}, and the prior on R ends at "
            f"{PRIOR_TOP}. It suits averages up to {PRIOR_TOP - 1}; for more, write your own log posterior."
        )
    windows = [(0.0, float(PRIOR_TOP))] * 2
    for size in (30, 30, 30, cells):  # zoom in three times, as much data makes a narrow peak
        r, k = edges = [np.linspace(low**0.5, high**0.5, size + 1) ** 2 for low, high in windows]
        log_mass = log_likelihood(middles(r)[:, None], middles(k), c) + np.log(np.outer(*np.diff(edges)))
        mass = np.exp(log_mass - log_mass.max())
        alive = np.nonzero(mass > 1e-7)
        windows = [
            (e[max(i.min() - 1, 0)], e[min(i.max() + 2, size)]) for e, i in zip(edges, alive, strict=True)
        ]
    return Grid(r, k, mass / mass.sum())


def replicate(model: str, counts: ArrayLike, size: int = 1_000, rng: checks.Seed = None) -> np.ndarray:
    """The counts of `size` data sets as large as the real one, each from its own posterior draw.

    There is a row for each data set. It runs ten places past the largest observation, and its last entry
    counts the cases that infected that many or more.
    """
    if model not in MODELS:
        raise ValueError(f"model must be one of {MODELS}, but it is {checks.show(model)}.")
    c, generator = checks.counts("counts", counts), np.random.default_rng(rng)
    size, top = checks.whole("size", size, low=1), len(c) + 9
    checks.fits_in_memory(f"{size:,} data sets", 32 * size * top, "Ask for a smaller size.")
    if model == "Poisson":
        posterior = Gamma(c @ np.arange(len(c)), c.sum())  # the update of Gamma(0, 0)
        vectors = np.exp(log_pmf(top, posterior.sample(size, generator)))
    elif model == "negative binomial":
        vectors = np.exp(log_pmf(top, *grid_posterior(c, 60).sample(size, generator)))
    else:
        vectors = np.pad(Dirichlet(np.ones(len(c))).update(c).sample(size, generator), [(0, 0), (0, 10)])
    return generator.multinomial(c.sum(), vectors)  # it gives the last entry what the others leave


def largest(counts: np.ndarray) -> np.ndarray:
    """The most people that one case infected, for each row of counts."""
    return counts.shape[-1] - 1 - (counts[..., ::-1] > 0).argmax(axis=-1)
