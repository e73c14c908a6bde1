"""A branching process whose offspring distribution is known. Reach it through `branching`.

Each individual has k children with probability aₖ, independently of all others. With the generating
function G(s) = Σ aₖ sᵏ, a family is extinct by generation n with probability G(G(…G(0))), n times over.
The limit η is the smallest root of G(s) = s in [0, 1], and is below 1 when the mean m = Σ k aₖ is above 1.

Wherever a function takes `offspring`, give the vector (a₀, a₁, …) or a frozen SciPy distribution.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, progress

MOST_CHILDREN = 2**20
MOST_GENERATIONS = 100_000
MOST_IN_TREE = 10_000_000
MOST_COUNTED = 1e12  # a larger generation is not counted exactly


def offspring_vector(offspring: Any) -> np.ndarray:
    """(a₀, a₁, …), checked. An endless distribution is cut where less than 1e-15 of it is left."""
    if not hasattr(offspring, "rvs"):
        return checks.distribution("offspring", offspring)
    if (
        not hasattr(offspring, "pmf")
        or getattr(offspring, "numargs", None)
        or not offspring.support()[0] >= 0
    ):
        raise ValueError(
            "offspring must be a distribution on 0, 1, 2, … with valid parameters filled in, "
            "such as scipy.stats.poisson(1.4)."
        )
    a = offspring.pmf(np.arange(64))
    while a.sum() < 1 - 1e-8 or a[len(a) // 2 :].sum() > 1e-15:
        if len(a) == MOST_CHILDREN:
            raise ValueError(
                f"offspring has too much probability outside 0, 1, …, {MOST_CHILDREN // 2:,} children. "
                "Cut off its tail, and pass the vector of probabilities."
            )
        a = offspring.pmf(np.arange(2 * len(a)))
    return a[: np.flatnonzero(a > 1e-25)[-1] + 1] / a.sum()


def mean_offspring(offspring: Any) -> float:
    """The mean number of children, m.

    >>> mean_offspring([0.25, 0.25, 0.5])
    1.25
    """
    a = offspring_vector(offspring)
    return float(a @ np.arange(len(a)))


def generating_function(offspring: Any, s: ArrayLike) -> Any:
    """G(s) = Σ aₖ sᵏ, for one s from 0 to 1 or an array."""
    points = checks.array("s", s)
    checks.require("s", points, (points >= 0) & (points <= 1), "s must be from 0 to 1")
    return np.polynomial.polynomial.polyval(points, offspring_vector(offspring))


def extinction_by_generation(offspring: Any, generations: int) -> np.ndarray:
    """Pr(Zₙ = 0) for n = 0, 1, …, `generations`, from one founder.

    >>> extinction_by_generation([0.25, 0.25, 0.5], 2).tolist()
    [0.0, 0.25, 0.34375]
    """
    a = offspring_vector(offspring)
    extinct, k = (
        np.zeros(checks.whole("generations", generations, high=MOST_GENERATIONS) + 1),
        np.arange(len(a)),
    )
    with progress.bar(len(extinct) - 1, "generations") as advance:
        for n in range(1, len(extinct)):
            extinct[n] = min(a @ extinct[n - 1] ** k, 1)
            advance(1)
    return extinct


def extinction_probability(offspring: Any, alive: int = 1) -> float:
    """The probability that a population of `alive` individuals ever dies out: η to that power.

    >>> round(extinction_probability([0.25, 0.25, 0.5]), 12)
    0.5
    """
    return float(extinction_of_rows(offspring_vector(offspring)[None])[0] ** checks.whole("alive", alive))


def extinction_of_rows(a: np.ndarray) -> np.ndarray:
    """η for each row of a matrix of offspring vectors.

    Iterating G would take millions of steps near m = 1, where the roots η and 1 nearly meet. Dividing
    G(s) − s by 1 − s removes the root at 1, and leaves a₀ = Σ Pr(more than k children) sᵏ over k ≥ 1.
    On a log-log scale that sum is convex, so Newton's method from s = 1 cannot overshoot.
    """
    tails = a[:, :1:-1].cumsum(axis=1)[:, ::-1]
    k = np.arange(1.0, a.shape[1] - 1)
    eta = (a[:, 0] > 0).astype(float)
    rows = np.flatnonzero((a[:, 0] > 0) & (tails.sum(axis=1) > a[:, 0] * (1 + 1e-15)))
    while len(rows):
        terms = tails[rows] * eta[rows, None] ** k
        total = terms.sum(axis=1)
        factor = (a[rows, 0] / total) ** (total / (terms @ k))
        eta[rows] *= factor
        rows = rows[(factor < 1 - 1e-13) & (eta[rows] > 1e-300)]
    return eta


def binomial_extinction(max_offspring: int, p: ArrayLike) -> Any:
    """η for Binomial(N, p) offspring, for one p or an array."""
    n, chance = checks.whole("max_offspring", max_offspring, low=1), checks.array("p", p)
    checks.require("p", chance, (chance >= 0) & (chance <= 1), "a probability must be from 0 to 1")
    # η = (1 − p + pη)ᴺ is easy to solve for p.
    eta = _invert(lambda log_eta: np.expm1(log_eta / n) / np.expm1(log_eta), chance)
    return np.where(n * chance > 1, eta, 1.0) * (chance < 1)


def poisson_extinction(mean: ArrayLike) -> Any:
    """η for Poisson(λ) offspring, for one λ or an array."""
    rate = checks.array("mean", mean)
    checks.require("mean", rate, rate >= 0, "a mean number of children cannot be negative")
    # η = exp(λ(η − 1)) is easy to solve for λ.
    return np.where(rate > 1, _invert(lambda log_eta: log_eta / np.expm1(log_eta), rate), 1.0)[()]


def _invert(parameter: Callable[[np.ndarray], np.ndarray], wanted: np.ndarray) -> np.ndarray:
    """The η at which parameter(log η) is `wanted`. Bisecting log(−log η) is accurate near both 0 and 1."""
    x, step = np.full(wanted.shape, -16.0), 12.0
    for _ in range(55):
        x += np.copysign(step, wanted - parameter(-np.exp(x)))
        step /= 2
    return np.exp(-np.exp(x))


def generation_sizes(
    offspring: Any, generations: int, size: int | None = None, *, alive: int = 1, rng: checks.Seed = None
) -> np.ndarray:
    """Simulate Z₀ = `alive`, Z₁, …, as floats: one run, or a row for each of `size` runs.

    The work does not grow with the population, since only the number of parents with 0, 1, … children is
    drawn. Past 10¹² individuals, a generation is drawn from the central limit theorem's normal instead.

    >>> generation_sizes([0, 0, 1], 3, rng=1).tolist()
    [1.0, 2.0, 4.0, 8.0]
    """
    a, generator = offspring_vector(offspring), np.random.default_rng(rng)
    generations = checks.whole("generations", generations, high=MOST_GENERATIONS)
    runs = 1 if size is None else checks.whole("size", size)
    alive = checks.whole("alive", alive, high=MOST_COUNTED)
    k = np.arange(len(a), dtype=float)
    mean = a @ k
    if mean > 1 and generations * math.log10(mean) > 280:
        raise ValueError(
            f"generations is {generations:,}, but with {mean:.3g} children each the population would outgrow "
            f"a float. Ask for at most {int(280 / math.log10(mean)):,}."
        )
    checks.fits_in_memory(f"{runs:,} runs", 8 * runs * (generations + 2 * len(a)), "Ask for a smaller size.")
    variance, sizes = a @ (k - mean) ** 2, np.zeros((generations + 1, runs))
    sizes[0] = alive
    with progress.bar(generations, "generations") as advance:
        for parents, children in pairwise(sizes):
            huge = parents > MOST_COUNTED
            counted = (parents > 0) & ~huge
            children[counted] = generator.multinomial(parents[counted].astype(np.int64), a) @ k
            if huge.any():
                children[huge] = generator.normal(
                    mean * parents[huge], np.sqrt(variance * parents[huge])
                ).round()
            if not children.any():
                break
            advance(1)
    return sizes[:, 0] if size is None else sizes.T


@dataclass(frozen=True, eq=False, repr=False)
class FamilyTree:
    """One simulated family.

    Attributes:
        children: For each generation but the last, how many children each of its members had.
        cut_short: Whether the family grew too large to be followed for all the generations asked for.
    """

    children: tuple[np.ndarray, ...]
    cut_short: bool = False

    @property
    def sizes(self) -> list[int]:
        """Z₀, Z₁, …; it ends at the first 0."""
        return [1, *(int(each.sum()) for each in self.children)]

    @property
    def observed(self) -> np.ndarray:
        """The offspring counts, as data for a posterior. The last generation's are not known yet."""
        return np.concatenate([np.empty(0, int), *self.children])

    def __repr__(self) -> str:
        note = ", where it grew too large to follow" if self.cut_short else ""
        sizes = [f"{size:,}" for size in self.sizes]
        shown = sizes if len(sizes) <= 16 else [*sizes[:12], "…", sizes[-1]]
        return f"A family tree with generation sizes {', '.join(shown)}{note}"


def family_tree(
    offspring: Any, generations: int, *, most: int = 1_000_000, rng: checks.Seed = None
) -> FamilyTree:
    """Simulate every member of one family. It is cut short once it has more than `most` members.

    >>> tree = family_tree([0, 0, 1], 2, rng=1)
    >>> tree.sizes, tree.observed.tolist()
    ([1, 2, 4], [2, 2, 2])
    """
    cumulative, generator = offspring_vector(offspring).cumsum()[:-1], np.random.default_rng(rng)
    generations = checks.whole("generations", generations, high=MOST_GENERATIONS)
    most = checks.whole("most", most, low=1, high=MOST_IN_TREE)
    children: list[np.ndarray] = []
    alive = members = 1
    while alive and members <= most and len(children) < generations:
        children.append(cumulative.searchsorted(generator.random(alive), side="right"))
        alive = int(children[-1].sum())
        members += alive
    return FamilyTree(tuple(children), cut_short=alive > 0 and len(children) < generations)
