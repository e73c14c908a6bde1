"""How much a set of chains has told us.

Draws from a chain are correlated, so N of them are worth only ESS = N / τ independent ones, where
τ = 1 + 2(ρ₁ + ρ₂ + …) sums the autocorrelations. The error of their mean is sd / √ESS. R-hat compares the
spread of all chains together with the spread within each, and is near 1 when the chains agree.

`ess` and `rhat` are the rank-normalised split versions of Vehtari, Gelman, Simpson, Carpenter and Bürkner
(2021). Each function takes draws shaped (draw,), (chain, draw) or (chain, draw, dim).
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from . import checks

FEWEST_DRAWS = 4


def autocorrelation(draws: ArrayLike, max_lag: int | None = None) -> np.ndarray:
    """ρ₀ = 1, ρ₁, …, ρ at `max_lag`, averaged over the chains; one column for each coordinate.

    >>> autocorrelation([1, -1, 1, -1], max_lag=1).round(2).tolist()
    [1.0, -0.75]
    """
    lags = None if max_lag is None else checks.whole("max_lag", max_lag) + 1

    def of_one(chains: np.ndarray) -> np.ndarray:
        covariance = _autocovariance(chains)[:lags]
        return covariance / covariance[0] if np.ptp(chains, axis=1).any() else np.ones_like(covariance)

    return _each_coordinate(of_one, draws)


def ess(draws: ArrayLike) -> Any:
    """The effective sample size: how many independent draws these are worth.

    >>> ess(np.zeros((4, 1000)))  # chains that never moved
    1.0
    """
    return _each_coordinate(lambda chains: Ranked(chains).ess(), draws)


def rhat(draws: ArrayLike) -> Any:
    """R-hat: above 1.01, the chains (or the two halves of one) disagree in location or in spread."""
    return _each_coordinate(lambda chains: Ranked(chains).rhat(), draws)


def mcse(draws: ArrayLike) -> Any:
    """The Monte Carlo standard error of the mean of the draws; infinite if a chain is stuck."""
    return _each_coordinate(error_of_mean, draws)


def error_of_mean(chains: np.ndarray) -> float:
    """`mcse` for an array that is known to be (chain, draw)."""
    if is_stuck(chains):
        return math.inf
    return float(chains.std(ddof=1) / math.sqrt(_ordinary_ess(_split(chains))))


def rank_efficiency(chains: np.ndarray) -> float:
    """Roughly ESS / N for (chain, draw) values, with logistic scores: normal ones would load SciPy."""
    return _ordinary_ess(Ranked(chains, lambda u: np.log(u / (1 - u))).scores) / chains.size


def is_stuck(chains: np.ndarray) -> bool:
    """Has a chain never moved? One that missed an event that is rare in the others does not count."""
    moves = np.count_nonzero(chains[:, 1:] != chains[:, :-1], axis=1)
    return bool(moves.min() == 0 and (moves.max() == 0 or moves.mean() > 20))


class Ranked:
    """(chain, draw) values, each replaced by the normal quantile of its rank, which tames heavy tails."""

    def __init__(self, chains: np.ndarray, quantile: Callable = lambda u: scipy.special.ndtri(u)) -> None:
        self.stuck, self.quantile = is_stuck(chains), quantile
        halves = _split(chains)
        self.order = halves.argsort(axis=None)
        self.ascending = halves.ravel()[self.order]
        self.scores = _scores(self.ascending, self.order, quantile).reshape(halves.shape)

    def ess(self) -> float:
        return 1.0 if self.stuck else _ordinary_ess(self.scores)

    def rhat(self) -> float:
        if self.stuck:
            return math.inf
        # Distances from the median show up chains that share a centre but not a spread.
        middle = len(self.ascending) // 2
        distances = abs(self.ascending - self.ascending[middle - 1 : middle + 1].mean())
        by_distance = distances.argsort(kind="stable")  # quick: it merges two sorted runs
        folded = _scores(distances[by_distance], self.order[by_distance], self.quantile)
        return max(_ordinary_rhat(self.scores), _ordinary_rhat(folded.reshape(self.scores.shape)))


def _each_coordinate(measure: Callable[[np.ndarray], Any], draws: ArrayLike) -> Any:
    values = np.atleast_2d(checks.array("draws", draws))
    if values.ndim > 3 or values.size == 0:
        raise ValueError(f"draws must be (chain, draw) or (chain, draw, dim), but it is {values.shape}.")
    chains, length = values.shape[:2]
    if chains > length:
        raise ValueError(
            f"draws has shape {values.shape}, which reads as {chains:,} chains of {length} draws each. "
            "If the columns are your chains, pass the transpose, draws.swapaxes(0, 1). For one chain of "
            "vectors pass draws[None]. For a run with more chains than draws, use trace.ess and trace.rhat."
        )
    checks.whole("The number of draws in a chain", length, low=FEWEST_DRAWS)
    if values.ndim == 2:
        return measure(values)
    return np.stack([measure(values[..., i]) for i in range(values.shape[2])], axis=-1)


def _split(chains: np.ndarray) -> np.ndarray:
    """Treat each half of a chain as a chain, so that drift shows as disagreement."""
    half = chains.shape[1] // 2
    return np.ascontiguousarray(np.concatenate([chains[:, :half], chains[:, -half:]]))


def _scores(ascending: np.ndarray, places: np.ndarray, quantile: Callable) -> np.ndarray:
    """Put the quantile of each value's rank at its place. Ties share their mean rank."""
    n = len(ascending)
    edges = np.flatnonzero(np.r_[True, ascending[1:] != ascending[:-1], True])
    ranks = (edges[:-1] + edges[1:] + 1) / 2
    scores = np.empty(n)
    scores[places] = np.repeat(quantile((ranks - 3 / 8) / (n + 1 / 4)), np.diff(edges))
    return scores


def _autocovariance(chains: np.ndarray) -> np.ndarray:
    """At every lag, averaged over chains. The FFT takes N log N steps where the sums would take N²."""
    n = chains.shape[1]
    grain = 2 ** max(n.bit_length() - 3, 0)
    size = -(-2 * n // grain) * grain  # at least 2n, so that no lag wraps round, and quick to transform
    spectrum = np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), size)
    return np.fft.irfft((spectrum.real**2 + spectrum.imag**2).mean(axis=0), size)[:n] / n


def _ordinary_ess(chains: np.ndarray) -> float:
    n = chains.shape[1]
    covariance = _autocovariance(chains)
    within = covariance[0] * n / (n - 1)
    overall = covariance[0] + chains.mean(axis=1).var(ddof=1)
    if overall == 0:
        return 1.0
    rho = 1 - (within - covariance) / overall
    rho[0] = 1
    # Geyer's rule: sums of neighbouring lags are positive and falling, so stop where noise takes over.
    pairs = rho[: max((n - 1) // 2, 1) * 2].reshape(-1, 2).sum(axis=1)
    stop = int(np.argmax(np.r_[pairs[:-1], 0] <= 0))
    tau = -1 + 2 * np.minimum.accumulate(pairs[:stop]).sum() + max(rho[2 * stop], 0)
    return float(chains.size / max(tau, 1 / math.log10(chains.size)))


def _ordinary_rhat(chains: np.ndarray) -> float:
    n = chains.shape[1]
    if not np.ptp(chains, axis=1).any():
        return math.inf if np.ptp(chains) else 1.0
    return math.sqrt((n - 1) / n + chains.mean(axis=1).var(ddof=1) / chains.var(axis=1, ddof=1).mean())
