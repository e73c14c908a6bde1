"""Branching processes: simulation, extinction, and learning the offspring distribution from data.

The data are the numbers of children of n individuals, with sum S, of whom cₖ had k children.

- Binomial(N, p) offspring: a Beta(α, β) prior gives the posterior Beta(α + S, β + nN − S). Any other prior
  f gives a posterior proportional to f(p) p^S (1 − p)^(nN − S), which is integrated numerically.
- Any offspring vector (a₀, …, a_N): a Dirichlet(α) prior gives Dirichlet(α + c).
- Poisson(λ) offspring: a Gamma(α, β) prior gives Gamma(α + S, β + n).

The process is supercritical if its mean number of children, m, is above 1. The chance that z individuals
leave no descendants in the end is the posterior mean of η to the power z. The functions for a known
offspring distribution are written in `galton_watson.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from . import bayes, checks, progress, target
from .conjugate import Beta, Dirichlet, Gamma
from .galton_watson import (
    FamilyTree,
    binomial_extinction,
    extinction_by_generation,
    extinction_of_rows,
    extinction_probability,
    family_tree,
    generating_function,
    generation_sizes,
    mean_offspring,
    offspring_vector,
    poisson_extinction,
)
from .trace import Estimate

__all__ = [
    "BinomialPosterior", "FamilyTree", "MultinomialPosterior", "PoissonPosterior", "Posterior",
    "binomial_extinction", "binomial_posterior", "extinction_by_generation", "extinction_probability",
    "family_tree", "generating_function", "generation_sizes", "mean_offspring", "multinomial_posterior",
    "offspring_counts", "offspring_vector", "poisson_extinction", "poisson_posterior",
]  # fmt: skip

DRAWS = 100_000
MOST_CATEGORIES = 10_000
FLAT, SCALE_FREE = Beta(1, 1), Gamma(0, 0)


class Posterior(ABC):
    """What every offspring model can answer. `draws` and `rng` matter only where it has to simulate."""

    @property
    @abstractmethod
    def mean_offspring(self) -> float:
        """The posterior mean of m."""

    @abstractmethod
    def prob_supercritical(self, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        """The posterior probability that m > 1."""

    @abstractmethod
    def prob_extinction(self, alive: int = 1, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        """The probability that a population of `alive` dies out, averaged over the posterior."""

    @abstractmethod
    def plug_in_extinction(self, alive: int = 1) -> float:
        """The same if the parameter were known to be its posterior mean. This ignores the uncertainty."""


@dataclass(frozen=True, repr=False)
class BinomialPosterior(Posterior):
    """Binomial(N, p) offspring. `parameter` is the posterior of p: a `Beta`, or a `QuadraturePosterior`."""

    parameter: Beta | bayes.QuadraturePosterior
    max_offspring: int

    @property
    def mean_offspring(self) -> float:
        return self.max_offspring * self.parameter.mean

    def prob_supercritical(self, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        p, critical = self.parameter, 1 / self.max_offspring
        if isinstance(p, Beta):
            return Estimate(scipy.special.betaincc(p.alpha, p.beta, critical))
        return Estimate(p.probability(low=critical))

    def prob_extinction(self, alive: int = 1, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        p, n, alive = self.parameter, self.max_offspring, checks.whole("alive", alive)
        if isinstance(p, Beta):
            return self._tail.extinction(alive)
        return Estimate(min(p.expectation(lambda x: binomial_extinction(n, x) ** alive), 1))

    def plug_in_extinction(self, alive: int = 1) -> float:
        eta = binomial_extinction(self.max_offspring, self.parameter.mean)
        return float(eta ** checks.whole("alive", alive))

    @cached_property
    def _tail(self) -> "_SupercriticalTail":
        p, n = self.parameter, self.max_offspring
        assert isinstance(p, Beta)
        return _SupercriticalTail(
            self.prob_supercritical(),
            lambda above: binomial_extinction(n, scipy.special.betainccinv(p.alpha, p.beta, above)),
        )

    def __repr__(self) -> str:
        return f"Binomial({self.max_offspring}, p) offspring; p: {self.parameter}"


@dataclass(frozen=True, repr=False)
class PoissonPosterior(Posterior):
    """Poisson(λ) offspring. `parameter` is the posterior of λ, a `Gamma`."""

    parameter: Gamma

    @property
    def mean_offspring(self) -> float:
        return self.parameter.mean

    def prob_supercritical(self, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        return Estimate(scipy.special.gammaincc(self.parameter.shape, self.parameter.rate))

    def prob_extinction(self, alive: int = 1, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        return self._tail.extinction(checks.whole("alive", alive))

    def plug_in_extinction(self, alive: int = 1) -> float:
        return float(poisson_extinction(self.parameter.mean) ** checks.whole("alive", alive))

    @cached_property
    def _tail(self) -> "_SupercriticalTail":
        shape, rate = self.parameter.shape, self.parameter.rate
        return _SupercriticalTail(
            self.prob_supercritical(),
            lambda above: poisson_extinction(scipy.special.gammainccinv(shape, above) / rate),
        )

    def __repr__(self) -> str:
        return f"Poisson(λ) offspring; λ: {self.parameter}"


@dataclass(frozen=True, repr=False)
class MultinomialPosterior(Posterior):
    """Any offspring vector a = (a₀, …, a_N). `parameter` is the posterior of a, a `Dirichlet`."""

    parameter: Dirichlet

    @property
    def mean_offspring(self) -> float:
        return mean_offspring(self.parameter.mean)

    def prob_supercritical(self, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        # m − 1 = Σ (k − 1) aₖ, which does not round to 0 when a₁ is nearly 1.
        return self._average(lambda a: a @ np.arange(-1, a.shape[1] - 1) > 0, draws, rng)

    def prob_extinction(self, alive: int = 1, *, draws: int = DRAWS, rng: checks.Seed = None) -> Estimate:
        alive = checks.whole("alive", alive)
        return self._average(lambda a: extinction_of_rows(a) ** alive, draws, rng) if alive else Estimate(1)

    def plug_in_extinction(self, alive: int = 1) -> float:
        return extinction_probability(self.parameter.mean, alive)

    def _average(self, f: Callable, draws: int, rng: checks.Seed) -> Estimate:
        draws, generator = checks.whole("draws", draws, low=2), np.random.default_rng(rng)
        checks.fits_in_memory(f"{draws:,} draws", 24 * draws, "Ask for fewer draws.")
        width = len(self.parameter.alpha)
        if width == 2:  # nobody has two children, so every vector gives the same answer
            return Estimate(f(self.parameter.mean[None])[0])
        values, block = np.empty(draws), 100_000 // width
        with progress.bar(draws, "draws") as advance:
            for first in range(0, draws, block):
                part = values[first : first + block]
                part[:] = f(self._sample(len(part), generator))
                advance(len(part))
        # Draws that all agree do not make an answer exact: one more draw might have differed.
        return Estimate.from_sample(values) if np.ptp(values) else Estimate(values[0], 1 / draws)

    def _sample(self, size: int, rng: np.random.Generator) -> np.ndarray:
        others = np.delete(self.parameter.alpha, 1)
        if others.sum() > 1:
            return self.parameter.sample(size, rng)
        # All but a₁ could underflow to 0. Growth and extinction depend only on their ratios, so leave a₁ out.
        return np.insert(Dirichlet(others).sample(size, rng), 1, 0, axis=1)

    def __repr__(self) -> str:
        return f"Any offspring vector a on 0 to {len(self.parameter.alpha) - 1}; a: {self.parameter}"


class _SupercriticalTail:
    """η at weighted points of the part of a posterior where m > 1, which has probability `mass`.

    `eta(u)` is η at the parameter that has posterior probability u above it. Integrating over u cannot miss
    a narrow peak, and the tanh-sinh rule crowds its points at the two ends, where the integrand is steep.
    """

    def __init__(self, mass: float, eta: Callable[[np.ndarray], np.ndarray]) -> None:
        t = np.linspace(-3, 3, 241)
        u = 1 / (1 + np.exp(np.pi * np.sinh(t)))
        weights = np.cosh(t) * u * (1 - u)
        self.mass, self.weights = mass, weights / weights.sum()
        self.eta = eta(mass * u) if mass > 1e-17 else np.ones_like(u)

    def extinction(self, alive: int) -> Estimate:
        return Estimate(min(1 - self.mass + self.mass * (self.weights @ self.eta**alive), 1))


def offspring_counts(observed: ArrayLike, max_offspring: int) -> np.ndarray:
    """c: how many individuals had 0, 1, …, `max_offspring` children.

    >>> offspring_counts([1, 0, 2, 1], max_offspring=3).tolist()
    [1, 2, 1, 0]
    """
    most = checks.whole("max_offspring", max_offspring, low=1, high=MOST_CATEGORIES)
    return np.bincount(_observations(observed, most), minlength=most + 1)


def binomial_posterior(
    observed: ArrayLike, max_offspring: int, prior: Beta | Callable[[float], float] = FLAT
) -> BinomialPosterior:
    """Learn p, where each individual's `observed` number of children is Binomial(`max_offspring`, p).

    `prior` is a `conjugate.Beta`, or any density f(p) up to a constant; f gets one p at a time.

    >>> posterior = binomial_posterior([1, 0, 2, 1, 3, 0, 1, 2, 0, 2], max_offspring=3)
    >>> posterior.parameter, posterior.prob_supercritical(), posterior.prob_extinction()
    (Beta(13, 19), 0.797281, 0.580448)
    """
    most = checks.whole("max_offspring", max_offspring, low=1, high=1e9)
    children = _observations(observed, most)
    total, trials = int(children.sum()), len(children) * most
    if isinstance(prior, Beta):
        return BinomialPosterior(_proper(prior.update(total, trials)), most)
    if not callable(prior):
        raise TypeError(f"prior must be a conjugate.Beta or a density f(p), but it is {checks.show(prior)}.")

    def log_density(p: np.ndarray) -> np.ndarray:
        return total * np.log(p) + (trials - total) * np.log1p(-p) + np.log(_heights(prior, p))

    return BinomialPosterior(bayes.by_quadrature(log_density, vectorized=True), most)


def multinomial_posterior(
    observed: ArrayLike, max_offspring: int, prior: Dirichlet | None = None
) -> MultinomialPosterior:
    """Learn the whole offspring vector, from each individual's number of children. The default prior is flat.

    >>> multinomial_posterior([1, 0, 2, 1, 3, 0, 1, 2, 0, 2], max_offspring=3).parameter
    Dirichlet(4, 4, 4, 2)
    """
    counts = offspring_counts(observed, max_offspring)
    prior = Dirichlet(np.ones(len(counts))) if prior is None else prior
    if not isinstance(prior, Dirichlet):
        raise TypeError(f"prior must be a conjugate.Dirichlet, but it is {checks.show(prior)}.")
    if len(prior.alpha) != len(counts):
        raise ValueError(
            f"prior has {len(prior.alpha)} pseudocounts, but needs max_offspring + 1 = {len(counts)}."
        )
    return MultinomialPosterior(_proper(prior.update(counts)))


def poisson_posterior(observed: ArrayLike, prior: Gamma = SCALE_FREE) -> PoissonPosterior:
    """Learn λ, where each individual has Poisson(λ) children. The default prior, Gamma(0, 0), is 1/λ.

    >>> poisson_posterior([1, 2, 3, 2, 0, 0, 1, 4, 2]).prob_supercritical()
    0.958534
    """
    if not isinstance(prior, Gamma):
        raise TypeError(f"prior must be a conjugate.Gamma, but it is {checks.show(prior)}.")
    return PoissonPosterior(_proper(prior.update(observed)))


def _observations(observed: ArrayLike, most: int) -> np.ndarray:
    children = checks.counts("observed", observed)
    rule = f"the most children allowed is N = max_offspring = {most:,}. Raise N, or mend the data"
    checks.require("observed", children, children <= most, rule)
    return children


def _proper(parameter: Any) -> Any:
    if not parameter.is_proper:
        raise ValueError(f"The prior {parameter} is improper, so alone it gives no answer. Use a proper one.")
    return parameter


def _heights(prior: Callable, p: np.ndarray) -> np.ndarray:
    heights = np.array(
        [y if isinstance(y := prior(x), float) else target.one_number("prior", y, x) for x in p.tolist()]
    )
    if (bad := ~((heights >= 0) & (heights < np.inf))).any():
        raise ValueError(
            f"prior gave {heights[bad][0]:.6g} at p = {p[bad][0]:.6g}, but a density is finite and never "
            "negative. Pass the density itself, not its log."
        )
    return heights
