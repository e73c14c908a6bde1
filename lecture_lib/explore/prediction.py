"""The toy prediction: y ~ Binomial(17, p) is observed, and y_new ~ Binomial(3, p) is wanted."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import scipy

from .. import bayes, checks, diagnostics, mcmc, plots, proposals, style
from ..conjugate import Beta
from ..examples import TOY_NEW_TRIALS, TOY_PRIOR, TOY_SUCCESSES, TOY_TRIALS
from ..trace import Estimate
from . import controls
from .explorer import Explorer

PRIOR = Beta(*TOY_PRIOR)
PRIORS: dict[str, Any] = {
    **{str(each): each for each in (PRIOR, Beta(1, 1), Beta(20, 20))},
    "two humps": lambda p: 2 * np.sin(2 * np.pi * p) ** 2,
}
CHAINS, STEP_SIZE = 40, 0.2
BLUE = style.POSTERIOR["color"]


def predictive_mixture() -> Explorer:
    """The predictive distribution as an average of Binomials, beside the one Binomial of a best guess."""
    figure, (left, right) = style.panels(
        {"xlabel": "p", "ylabel": "density", "xlim": (0, 1), "ylim": (0, 1.06), "yticks": []},
        {"ylabel": "probability", "xlim": (-0.16, 1.16), "ylim": (0, 1.06), "yticks": []},
        width_ratios=[2, 3],
        height=3.7,
    )
    right.set_xticks(np.linspace(0, 1, 4), [""] * 4)
    right.set_xlabel("successes in the new trials", labelpad=10)
    p = np.linspace(0, 1, 501)

    def draw(n: int, m: int) -> str:
        y, k = n * TOY_SUCCESSES // TOY_TRIALS, np.arange(m + 1)
        posterior = PRIOR.update(y, n)
        density = posterior.pdf(p)
        typical = np.interp(np.arange(1, 18, 2) / 18, density.cumsum() / density.sum(), p)
        left.plot(p, density / density.max(), **style.POSTERIOR)
        left.vlines(typical, 0, posterior.pdf(typical) / density.max(), color=style.GREY, linewidth=1)
        left.set_title(f"p ~ {posterior}")
        exact = predictive_pmf(posterior, k, m)
        guess, parts = binomial_pmf(k, m, posterior.mean), binomial_pmf(k, m, typical[:, None])
        top = max(parts.max(), guess.max())
        plots.add_bars(right, k / m, exact / top, 0.8 / m, color=BLUE, alpha=0.5, label="predictive")
        lines = right.plot(k / m, parts.T / top, color=style.GREY, linewidth=0.8)
        lines[0].set_label("Binomial at each marked p")
        look = {"color": style.CHAINS[4], "marker": "D", "linestyle": "", "markersize": 3 + 15 / m}
        right.plot(k / m, guess / top, **look, label="plug-in")
        for third in range(4):
            right.text(third / 3, -0.035, third * m // 3, ha="center", va="top", fontsize=11)
        right.set_title(f"The next {m} trials")
        wide, narrow = (math.sqrt(each @ (k - m * posterior.mean) ** 2) for each in (exact, guess))
        return (
            f"After {y:,} successes in {n:,} trials, both expect {m * posterior.mean:.2f} in the next {m}. "
            f"The predictive has standard deviation {wide:.2f}, and the plug-in {narrow:.2f}."
        )

    return Explorer(
        figure,
        draw,
        {
            "n": controls.notches(
                "trials seen", TOY_TRIALS, [TOY_TRIALS * k for k in (0, 1, 3, 10, 30, 100)]
            ),
            "m": controls.notches("new trials", 15, (3, 6, 15, 30, 60, 90)),
        },
        {
            "Three new trials": {"m": 3},
            "Ninety new trials": {"m": 90},
            "Ninety, after much data": {"m": 90, "n": 100 * TOY_TRIALS},
        },
    )


def four_ways(prior: Beta | Callable | None = None) -> Explorer:
    """Pr(y_new | y) by four methods. Your own `prior` is a `Beta`, or a density that takes an array of p."""
    if prior is not None and not isinstance(prior, Beta):
        checks.function("prior", prior)
    priors = PRIORS if prior is None else {"your own": prior, **PRIORS}
    common = {"xlabel": "p", "xlim": (0, 1), "ylim": (0, 1.45), "yticks": []}
    names = ("Conjugacy", "Grid", "Quadrature", "MCMC")
    figure, axes = style.panels(*({**common, "title": name} for name in names), height=3.4)
    for ax in axes:
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    axes[0].set_ylabel("density")
    p, edges = np.linspace(0.001, 0.999, 200), np.linspace(0, 1, 41)

    def log_h(name: str, y: int) -> Callable:
        prior, failures = priors[name], TOY_TRIALS - y
        if isinstance(prior, Beta):  # its powers alone are far quicker than its pdf
            return lambda p: (prior.alpha - 1 + y) * np.log(p) + (prior.beta - 1 + failures) * np.log(1 - p)
        return lambda p: np.log(prior(p) * p**y * (1 - p) ** failures)

    @lru_cache(maxsize=2)
    def integrate(name: str, y: int) -> bayes.QuadraturePosterior:
        return bayes.by_quadrature(log_h(name, y), vectorized=True)

    @lru_cache(maxsize=2)
    def sample(name: str, y: int, size: int, seed: int) -> np.ndarray:
        start = p[integrate(name, y).pdf(p).argmax()]
        return random_walks(log_h(name, y), [start] * CHAINS, size // CHAINS, STEP_SIZE, burn_in=50, rng=seed)

    def draw(name: str, y: int, y_new: int, cells: int, size: int, seed: int) -> str:
        def f(p: np.ndarray) -> np.ndarray:
            return binomial_pmf(y_new, TOY_NEW_TRIALS, p)

        smooth, grid = integrate(name, y), bayes.on_grid(log_h(name, y), points=cells, vectorized=True)
        draws, density = sample(name, y, size, seed), smooth.pdf(p)
        values, top = f(draws), density.max()
        estimate = Estimate(values.mean(), diagnostics.mcse(values))
        answers = [
            "not conjugate",
            f"{grid.expectation(f):.5f}",
            f"{smooth.expectation(f):.5f}",
            str(estimate),
        ]
        light, dark = {"color": BLUE, "alpha": 0.25, "linewidth": 0}, {"color": BLUE, "linewidth": 0}
        if isinstance(priors[name], Beta):
            posterior = priors[name].update(y, TOY_TRIALS)
            answers[0] = f"{predictive_pmf(posterior, y_new, TOY_NEW_TRIALS):.5f}"
            curve = posterior.pdf(p) / top
            axes[0].fill_between(p, curve, **light)
            axes[0].fill_between(p, f(p) * curve, **dark)
        bars = grid.probabilities * cells / top
        bars *= min(1, 1.15 / bars.max())  # a coarse grid must not run into its answer
        plots.add_bars(axes[1], grid.points, bars, 0.85 / cells, **light)
        plots.add_bars(axes[1], grid.points, bars * f(grid.points), 0.85 / cells, **dark)
        axes[2].fill_between(p, density / top, **light, label="posterior: area 1")
        axes[2].fill_between(
            p, f(p) * density / top, **dark, label="posterior × f(p): its area is the answer"
        )
        bins = (draws.ravel() * (len(edges) - 1)).astype(int)
        for weights, look in ((None, light), (values.ravel(), dark)):
            heights = np.bincount(bins, weights, len(edges) - 1) / (size * edges[1] * top)
            plots.add_bars(axes[3], edges[1:] - edges[1] / 2, heights, edges[1], **look)
        for ax, answer in zip(axes, answers, strict=True):
            ax.text(0.52, 1.27, answer, ha="center", fontsize=15 if len(answer) < 16 else 12, weight="bold")
        return (
            f"The probability of {y_new} in the next {TOY_NEW_TRIALS}, after {y} in {TOY_TRIALS}. Conjugacy: "
            f"{answers[0]}. A grid of {cells}: {answers[1]}. Quadrature: {answers[2]}. "
            f"MCMC with {size:,} draws: {answers[3]}."
        )

    return Explorer(
        figure,
        draw,
        {
            "name": controls.choice("prior", priors),
            "y": controls.slider("successes y", TOY_SUCCESSES, 0, TOY_TRIALS),
            "y_new": controls.slider("new successes", 1, 0, TOY_NEW_TRIALS),
            "cells": controls.notches("grid points", 20, (3, 5, 10, 20, 50)),
            "size": controls.notches("draws N", 16_000, (4_000, 8_000, 16_000)),
            "seed": controls.NewDraw(2),
        },
        {
            "A coarse grid": {"cells": 5},
            "A short run": {"size": 4_000},
            "No conjugate prior": {"name": "two humps", "y": 7},
        },
    )


def binomial_pmf(k: Any, n: int, p: Any) -> Any:
    """Pr(k in n); k and p may be arrays."""
    return scipy.special.binom(n, k) * p**k * (1 - p) ** (n - k)


def predictive_pmf(belief: Beta, k: Any, m: int) -> Any:
    """Pr(k in m), as a ratio of Beta functions. Importing scipy.stats would take a second."""
    a, b, log_beta = belief.alpha, belief.beta, scipy.special.betaln
    return scipy.special.binom(m, k) * np.exp(log_beta(a + k, b + m - k) - log_beta(a, b))


def random_walks(log_h: Callable, starts: Any, draws: int, step: float, **options: Any) -> np.ndarray:
    """The draws of one chain on (0, 1) from each start."""
    walk = proposals.RandomWalk(step)
    return mcmc.metropolis_hastings(
        log_h, starts=starts, draws=draws, proposal=walk, bounds=(0, 1), vectorized=True, **options
    ).draws
