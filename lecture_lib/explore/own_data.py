"""Offspring models for a real outbreak: checking them, fitting one by hand, and comparing their answers."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import examples, outbreak, plots, style
from ..conjugate import Dirichlet, Gamma
from . import controls
from .explorer import Explorer
from .table_input import TableInput, columns

CASES = [str(j) for j, c in enumerate(examples.HONG_KONG_COUNTS) for _ in range(c)][::-1]
HONG_KONG, TEN_CASES = " ".join(CASES), " ".join(CASES[14::29])  # the ten are evenly spaced in rank
REPLICATES, DRAWS = 1_000, 4_000
DISPERSIONS = (0.03, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.36, 0.43, 0.5, 0.6, 0.8, 1, 1.5, 2, 3, 5, 10, 30, 100)
OBSERVED = {**style.DATA, "markersize": 6, "label": "observed", "clip_on": False}


def outbreak_check(data: Any = HONG_KONG) -> Explorer:
    """Posterior predictive checks of three models. `data` holds how many people each case infected."""
    figure, (cases, zeros, most) = style.panels(
        {"xlabel": "people infected", "ylabel": "cases (square-root scale)"},
        {"xlabel": "cases that infected nobody", "yticks": [], "ylim": (0, 1.08)},
        {"xlabel": "most infected by one case", "yticks": [], "ylim": (0, 1.08)},
        width_ratios=[4, 3, 3],
    )
    for ax in (zeros, most):
        ax.spines["left"].set_visible(False)
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))

    def draw(data: Any, model: str, seed: int) -> str:
        counts = _counts(data)
        n, top = counts.sum(), len(counts) - 1
        copies = outbreak.replicate(model, counts, REPLICATES, rng=seed)
        low, high = np.sqrt(np.quantile(copies[:, : top + 1], [0.025, 0.975], axis=0, method="nearest"))
        j = np.arange(top + 1)
        corners = j[:, None] + [-0.35, -0.35, 0.35, 0.35, -0.35, np.nan]
        heights = np.array([low, high, high, low, low, low]).T
        cases.fill(corners.ravel(), heights.ravel(), **style.SIMULATED, label="replicated data sets")
        cases.set_title("Bars hold 95% of replicates")
        _show_counts(cases, counts)

        # The window has room for what any of the models expects, so that it holds still.
        expected = [counts[0], n * np.exp(-(counts @ j) / n), n * (counts[0] + 1) / (n + top + 1)]
        unit = np.sqrt(_room(n))
        left, right = unit * (
            np.round(np.array([min(expected), max(expected)]) / unit) + np.array([-2.5, 2.5])
        )
        p_zeros = _compare(zeros, copies[:, 0], counts[0], max(left, 0), min(right, _room(n)))
        p_most = _compare(most, outbreak.largest(copies), top, 0, top + 10)
        verdict = (
            "The data would be a surprise if this model were true."
            if min(*p_zeros, *p_most) < 0.025 * REPLICATES
            else "Neither check finds fault with the model."
        )
        return (
            f"Of {REPLICATES:,} data sets from the {model} model, {p_zeros[0]:,} have {counts[0]:,} or more "
            f"zeros, and {p_most[0]:,} have a case that infected {top} or more. {verdict}"
        )

    return Explorer(
        figure,
        draw,
        {
            "data": TableInput(data, "infected"),
            "model": controls.choice("model", outbreak.MODELS),
            "seed": controls.NewDraw(),
        },
        {
            "Let cases differ": {"model": "negative binomial"},
            "Assume no shape": {"model": "Dirichlet"},
            "Only ten cases": {"data": TEN_CASES},
        },
    )


def superspreading(data: Any = HONG_KONG) -> Explorer:
    """A negative binomial fitted by hand, and how unequally it shares the infections among the cases."""
    percent = {"xlim": (0, 100), "ylim": (0, 102)}
    figure, (cases, shares) = style.panels(
        {"xlabel": "people infected", "ylabel": "cases (square-root scale)"},
        {"xlabel": "% of cases, those who infected most first", "ylabel": "% of all infections", **percent},
    )
    shares.axhline(80, **style.GUIDE, label="80% of infections")

    def draw(data: Any, mean: float, dispersion: float) -> str:
        counts = _counts(data)
        pmf = np.exp(outbreak.log_pmf(2_000, mean, dispersion))
        look = {**style.LIKELIHOOD, "label": "negative binomial"}
        j = np.arange(len(counts))
        cases.plot(j, np.sqrt(counts.sum() * pmf[j]), **look, marker="s", markersize=5)
        _show_counts(cases, counts)
        model, seen = _shares(pmf), _shares(counts)
        shares.plot(*model, **look)
        shares.plot(*seen, **{**style.DATA, "linestyle": "-"}, linewidth=1, markersize=4)
        cases.set_title(f"log likelihood −{-outbreak.log_likelihood(mean, dispersion, counts):,.1f}")
        variance = mean + mean**2 / dispersion
        return (
            f"With R = {mean:.2f} and k = {dispersion:.3g} the variance is {variance:.2f}, "
            f"and {np.interp(80, *model[::-1]):.0f}% of cases cause 80% of infections. "
            f"In the data it is {np.interp(80, *seen[::-1]):.0f}% of cases."
        )

    return Explorer(
        figure,
        draw,
        {
            "data": TableInput(data, "infected"),
            "mean": controls.slider("mean R", 0.58, 0.05, 3.0, 0.01),
            "dispersion": controls.notches("dispersion k", 3, DISPERSIONS),
        },
        {
            "Nearly Poisson": {"dispersion": 100},
            "Best for Hong Kong": {"data": HONG_KONG, "dispersion": 0.43},
            "A few do it all": {"dispersion": 0.05},
        },
    )


def three_posteriors(data: Any = HONG_KONG) -> Explorer:
    """The posterior of R under each model, beside what the Dirichlet prior says about R."""
    figure, (before, after) = style.panels(
        {
            "xlabel": "R",
            "ylabel": "density, scaled",
            "title": "Dirichlet prior",
            "yticks": [],
            "ylim": (0, 1.08),
        },
        {"xlabel": "R", "title": "Posteriors", "yticks": [], "ylim": (0, 1.08)},
        width_ratios=[1, 2],
    )
    for ax in (before, after):
        ax.axvline(1, **style.GUIDE, label="R = 1")

    @lru_cache(maxsize=2)
    def parametric(data: Any) -> tuple[Gamma, outbreak.Grid]:
        counts = _counts(data)
        return Gamma(0, 0).update(columns(data, "infected")[0]), outbreak.grid_posterior(counts, 100)

    def draw(data: Any, spare: int, alpha: float, seed: int) -> str:
        counts, (gamma, grid) = np.pad(_counts(data), (0, spare)), parametric(data)
        j, prior = np.arange(len(counts)), Dirichlet(np.full(len(counts), alpha))
        posterior = prior.update(counts)
        draws, mean = posterior.sample(DRAWS, seed) @ j, posterior.mean @ j

        right = max(1.5, np.ceil(2 * grid.quantile(0, 0.99)) / 2) + 0.5
        right *= 2 ** max(np.ceil(np.log2(np.quantile(draws, 0.9) / right)), 0)  # it moves only if it must
        after.set_xlim(0, right)
        before.set_xlim(0, len(counts) - spare + 9)
        _histogram(
            before, prior.sample(DRAWS // 2, seed) @ j, before.get_xlim()[1], color=style.PRIOR["color"]
        )
        r = np.union1d(outbreak.middles(grid.mean_edges), np.linspace(0, right, 200)[1:])
        marginal = grid.mass.sum(axis=1) / np.diff(grid.mean_edges)
        densities = gamma.pdf(r), np.interp(r, outbreak.middles(grid.mean_edges), marginal, 0, 0)
        for i, (density, dash) in enumerate(zip(densities, ("--", "-"), strict=True)):
            after.plot(r, density / density.max(), dash, color=style.CHAINS[i], label=outbreak.MODELS[i])
        _histogram(after, draws, right, color=style.CHAINS[2], label="Dirichlet")
        return (
            f"Posterior mean of R: Poisson {gamma.mean:.2f}, negative binomial {grid.means[0]:.2f}, "
            f"Dirichlet {mean:.2f}. With N = {j[-1]} the Dirichlet adds {alpha * len(j):.3g} imagined cases, "
            f"who infect {j.mean():g} each on average, and gives Pr(R > 1) {_about((draws > 1).mean())}."
        )

    return Explorer(
        figure,
        draw,
        {
            "data": TableInput(data, "infected"),
            "spare": controls.slider("raise N by", 0, 0, 10),
            "alpha": controls.notches("pseudocount α", 1, (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2)),
            "seed": controls.NewDraw(),
        },
        {
            "Allow nine more": {"spare": 9},
            "A lighter prior": {"alpha": 0.1},
            "Only ten cases": {"data": TEN_CASES},
        },
    )


def _counts(data: Any) -> np.ndarray:
    return outbreak.tally(*columns(data, "infected"))


def _room(cases: int) -> float:
    """Up to a quarter more than this, so that the axes hold still while a few cases are typed in."""
    return 1.25 ** np.ceil(np.log(cases) / np.log(1.25))


def _show_counts(ax: Axes, counts: np.ndarray) -> None:
    """On a square-root scale, where both 199 and 1 can be seen."""
    j, n = np.arange(len(counts)), _room(counts.sum())
    ax.plot(j, np.sqrt(counts), **OBSERVED)
    ticks = [0]
    for tick in (digit * 10**power for power in range(8) for digit in (1, 2, 5)):
        if tick <= n and np.sqrt(tick) - np.sqrt(ticks[-1]) > 0.11 * np.sqrt(n):
            ticks.append(tick)
    ax.set_yticks(np.sqrt(ticks), [f"{tick:,}" for tick in ticks])
    ax.set(xlim=(-0.6, j[-1] + 0.6), ylim=(-0.03 * np.sqrt(n), 1.02 * np.sqrt(n)))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _compare(ax: Axes, values: np.ndarray, observed: int, low: float, high: float) -> tuple[int, int]:
    """Draw a statistic's replicates. Returns how many are at least, and at most, the observed value."""
    width = max(round((high - low) / 40), 1)
    edges = np.arange(np.floor(low) - 0.5, high + width, width)
    heights = np.histogram(values, edges)[0]
    plots.add_bars(ax, outbreak.middles(edges), heights / max(heights.max(), 1), width, **style.SIMULATED)
    ax.plot([observed] * 2, [0, 1.03], **{**style.DATA, "linestyle": "-"}, markevery=[1], linewidth=1.6)
    ax.set_xlim(edges[0], edges[-1])
    above = int((values >= observed).sum())
    ax.set_title(f"p {_about(above / len(values))}")
    return above, int((values <= observed).sum())


def _about(chance: float) -> str:
    return "< 0.01" if chance < 0.01 else "> 0.99" if chance > 0.99 else f"≈ {chance:.2f}"


def _shares(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Running percentages of cases and of infections, from the most infectious case down."""
    sums = np.array([weights, weights * np.arange(len(weights))])[:, weights > 1e-12][:, ::-1].cumsum(axis=1)
    cases, infections = np.pad(100 * sums / sums[:, -1:], [(0, 0), (1, 0)])
    return cases, infections


def _histogram(ax: Axes, draws: np.ndarray, right: float, **look: Any) -> None:
    """A histogram from 0 to `right`, scaled to height 1."""
    heights, edges = np.histogram(draws, 60, (0, right))
    plots.add_bars(
        ax, outbreak.middles(edges), heights / max(heights.max(), 1), right / 60, alpha=0.4, **look
    )
