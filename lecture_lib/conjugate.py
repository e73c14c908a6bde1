"""Priors whose posterior is in the same family, so that Bayes' rule comes down to adding counts.

- Beta(α, β), after y successes in n trials, becomes Beta(α + y, β + n − y).
- Dirichlet(α), after the counts c of each outcome, becomes Dirichlet(α + c).
- Gamma(α, β), after n Poisson counts with sum S, becomes Gamma(α + S, β + n). Here β is a rate.

None of them ever changes: `update` returns a new one. A parameter of 0 makes an improper prior, one with an
infinite integral. It can be updated, but it has no mean, density or draws.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from . import checks


class _Family:
    """What the three families share."""

    def _parameters(self) -> list[float]:
        raise NotImplementedError

    @property
    def is_proper(self) -> bool:
        """Is the integral finite, so that this is a probability distribution?"""
        return min(self._parameters()) > 0

    def _require_proper(self) -> None:
        if not self.is_proper:
            raise ValueError(
                f"{self} is improper: a parameter is 0, so its integral is infinite. "
                "Use a prior whose parameters are all above 0, or more data."
            )

    def _start_sampling(self, size: int | None, width: int = 1) -> int | None:
        self._require_proper()
        if size is not None:
            size = checks.whole("size", size)
            checks.fits_in_memory(f"{size:,} draws", 8 * size * width, "Ask for a smaller size.")
        return size

    def _arguments(self) -> str:
        return ", ".join(f"{each:.10g}" for each in self._parameters())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._arguments()})"

    def _repr_latex_(self) -> str:
        return rf"$\operatorname{{{type(self).__name__}}}({self._arguments()})$"

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and other._parameters() == self._parameters()

    def __hash__(self) -> int:
        return hash((type(self), *self._parameters()))


@dataclass(frozen=True, repr=False, eq=False)
class Beta(_Family):
    """A belief about a probability p, with density proportional to p^(α − 1) (1 − p)^(β − 1).

    >>> posterior = Beta(2.3, 4.1).update(successes=4, trials=17)
    >>> posterior
    Beta(6.3, 17.1)
    >>> print(f"{posterior.predictive(trials=3).pmf(1):.5f}")
    0.40336
    """

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        for name in ("alpha", "beta"):
            object.__setattr__(self, name, checks.number(name, getattr(self, name), low=0))

    def _parameters(self) -> list[float]:
        return [self.alpha, self.beta]

    def update(self, successes: int, trials: int) -> "Beta":
        """The posterior after `successes` in `trials`."""
        trials = checks.whole("trials", trials)
        successes = checks.whole("successes", successes, high=trials)
        posterior = Beta(self.alpha + successes, self.beta + (trials - successes))
        if trials:
            posterior._require_proper()
        return posterior

    @property
    def mean(self) -> float:
        """α / (α + β)."""
        self._require_proper()
        return self.alpha / (self.alpha + self.beta)

    @property
    def dist(self) -> Any:
        """The frozen `scipy.stats.beta`, for its cdf, quantiles and the rest."""
        self._require_proper()
        return scipy.stats.beta(self.alpha, self.beta)

    def pdf(self, p: ArrayLike) -> Any:
        """The density at one p or at an array."""
        self._require_proper()
        a, b, p = self.alpha, self.beta, checks.array("p", p)
        log_constant = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
        return np.exp(log_constant + _log_power(p, a - 1) + _log_power(1 - p, b - 1))

    def sample(self, size: int | None = None, rng: checks.Seed = None) -> Any:
        """One draw of p, or an array of `size` independent draws."""
        return np.random.default_rng(rng).beta(self.alpha, self.beta, self._start_sampling(size))

    def predictive(self, trials: int = 1) -> Any:
        """The number of successes in `trials` more: a frozen `scipy.stats.betabinom`."""
        self._require_proper()
        return scipy.stats.betabinom(checks.whole("trials", trials), self.alpha, self.beta)


@dataclass(frozen=True, repr=False, eq=False, init=False)
class Dirichlet(_Family):
    """A belief about a probability vector p, with density proportional to the product of pᵢ^(αᵢ − 1).

    >>> posterior = Dirichlet([1, 1, 1]).update(counts=[3, 0, 4])
    >>> posterior, posterior.mean.tolist()
    (Dirichlet(4, 1, 5), [0.4, 0.1, 0.5])
    """

    alpha: np.ndarray

    def __init__(self, alpha: ArrayLike) -> None:
        values = checks.array("alpha", alpha, ndim=1)
        checks.whole("The length of alpha", len(values), low=1)
        checks.require("alpha", values, values >= 0, "no entry may be negative")
        values.flags.writeable = False
        object.__setattr__(self, "alpha", values)

    def _parameters(self) -> list[float]:
        return self.alpha.tolist()

    def update(self, counts: ArrayLike) -> "Dirichlet":
        """The posterior after outcome i was seen `counts[i]` times."""
        seen = checks.counts("counts", counts)
        if not len(seen):
            return self
        if len(seen) != len(self.alpha):
            raise ValueError(
                f"counts must have one entry for each of the {len(self.alpha)} outcomes, but it is "
                f"{checks.show(seen)}. To count a list of outcomes, use "
                f"np.bincount(outcomes, minlength={len(self.alpha)})."
            )
        posterior = Dirichlet(self.alpha + seen)
        if seen.any():
            posterior._require_proper()
        return posterior

    @property
    def mean(self) -> np.ndarray:
        """α divided by its sum."""
        self._require_proper()
        return self.alpha / self.alpha.sum()

    @property
    def dist(self) -> Any:
        """The frozen `scipy.stats.dirichlet`."""
        self._require_proper()
        return scipy.stats.dirichlet(self.alpha)

    def sample(self, size: int | None = None, rng: checks.Seed = None) -> np.ndarray:
        """One probability vector, or `size` of them as rows."""
        return np.random.default_rng(rng).dirichlet(self.alpha, self._start_sampling(size, len(self.alpha)))

    def predictive(self, trials: int = 1) -> Any:
        """The counts in `trials` more: a frozen `scipy.stats.dirichlet_multinomial`."""
        self._require_proper()
        return scipy.stats.dirichlet_multinomial(self.alpha, checks.whole("trials", trials, low=1))


@dataclass(frozen=True, repr=False, eq=False)
class Gamma(_Family):
    """A belief about a Poisson mean λ, with density proportional to λ^(shape − 1) exp(−rate λ).

    `Gamma(0, 0)` is the improper prior 1/λ.

    >>> Gamma(shape=0, rate=0).update(observed=[12, 21, 12, 13, 11, 19])
    Gamma(88, 6)
    """

    shape: float
    rate: float

    def __post_init__(self) -> None:
        for name in ("shape", "rate"):
            object.__setattr__(self, name, checks.number(name, getattr(self, name), low=0))

    def _parameters(self) -> list[float]:
        return [self.shape, self.rate]

    def update(self, observed: ArrayLike) -> "Gamma":
        """The posterior after a list of Poisson counts."""
        seen = checks.counts("observed", observed)
        posterior = Gamma(self.shape + seen.sum(dtype=float), self.rate + len(seen))
        if len(seen):
            posterior._require_proper()
        return posterior

    @property
    def mean(self) -> float:
        """shape / rate."""
        self._require_proper()
        return self.shape / self.rate

    @property
    def dist(self) -> Any:
        """The frozen `scipy.stats.gamma`, whose scale is 1 / rate."""
        self._require_proper()
        return scipy.stats.gamma(self.shape, scale=1 / self.rate)

    def pdf(self, x: ArrayLike) -> Any:
        """The density at one λ or at an array."""
        self._require_proper()
        x = checks.array("x", x)
        log_constant = self.shape * math.log(self.rate) - math.lgamma(self.shape)
        return np.exp(log_constant + _log_power(x, self.shape - 1) - self.rate * x)

    def sample(self, size: int | None = None, rng: checks.Seed = None) -> Any:
        """One draw of λ, or an array of `size` independent draws."""
        size = self._start_sampling(size)
        return np.random.default_rng(rng).gamma(self.shape, 1 / self.rate, size)

    def predictive(self) -> Any:
        """The next count: a frozen `scipy.stats.nbinom`."""
        self._require_proper()
        return scipy.stats.nbinom(self.shape, self.rate / (self.rate + 1))


def _log_power(x: np.ndarray, power: float) -> np.ndarray:
    """log(x^power), with 0^0 = 1, and −inf for a negative x, where a density is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(x < 0, -np.inf, power * np.log(x) if power else 0.0)
