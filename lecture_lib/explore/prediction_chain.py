"""The chain behind the toy prediction: what decides a step, and two ways to use the draws."""

import math

import numpy as np

from .. import bayes, style
from ..examples import TOY_NEW_TRIALS, TOY_SUCCESSES, TOY_TRIALS, toy_log_posterior
from . import controls
from .explorer import Explorer
from .prediction import PRIOR, STEP_SIZE, binomial_pmf, predictive_pmf, random_walks

RUNS = 200


def acceptance_factors() -> Explorer:
    """The acceptance ratio of a symmetric proposal, as a likelihood ratio times a prior ratio."""
    figure, (left, right) = style.panels(
        {
            "xlabel": "p",
            "ylabel": "each curve scaled to height 1",
            "xlim": (0, 1),
            "ylim": (0, 1.15),
            "yticks": [],
        },
        {"xlabel": "value at z ÷ value at x", "xlim": (-2, 2), "ylim": (0, 3), "yticks": []},
        height=3.7,
    )
    right.set_xticks(range(-2, 3), ["1/100", "1/10", "1", "10", "100"])
    right.spines["left"].set_visible(False)
    p = np.linspace(0, 1, 201)

    def draw(x: float, z: float, y: int) -> str:
        points = np.r_[x, z, p]
        likelihood, prior = binomial_pmf(y, TOY_TRIALS, points), PRIOR.pdf(points)
        factors = [
            ("likelihood", likelihood, style.LIKELIHOOD),
            ("prior", prior, style.PRIOR),
            ("likelihood × prior", likelihood * prior, style.POSTERIOR),
        ]
        ratios = [values[1] / values[0] for _, values, _ in factors]
        for (name, values, look), ratio, height in zip(factors, ratios, (2.3, 1.3, 0.3), strict=True):
            scaled = values / values.max()
            left.plot(p, scaled[2:], **look, label=name)
            left.plot([x, z], scaled[:2], "o", color=look["color"])
            right.barh(height, math.log10(ratio), 0.4, color=look["color"])
            right.text(0, height + 0.3, f"{name}: {_factor(ratio)}", ha="center")
        right.vlines([0] * 3, np.arange(3) + 0.03, np.arange(3) + 0.55, color=style.INK, linewidth=1)
        left.plot([x, x, np.nan, z, z], [0, 1.04, np.nan, 0, 1.04], **style.GUIDE)
        for name, place, other in (("x", x, z), ("z", z, x + 1e-9)):
            left.text(place, 1.06, name, ha="right" if place < other else "left", weight="bold")
        right.set_title(f"α = {min(1, ratios[2]):.3g}")
        return (
            f"From x = {x:.2f} to z = {z:.2f} the likelihood is multiplied by {_factor(ratios[0])} and the "
            f"prior by {_factor(ratios[1])}. The product is {_factor(ratios[2])}, so the move is "
            + ("always accepted." if ratios[2] >= 1 else "accepted with that probability.")
        )

    return Explorer(
        figure,
        draw,
        {
            "x": controls.slider("current x", 0.25, 0.05, 0.95, 0.01),
            "z": controls.slider("candidate z", 0.45, 0.05, 0.95, 0.01),
            "y": controls.slider("successes y", TOY_SUCCESSES, 0, TOY_TRIALS),
        },
        {
            "The way back": {"x": 0.45, "z": 0.25},
            "The prior objects": {"x": 0.65, "z": 0.8, "y": 14},
        },
    )


def average_or_simulate() -> Explorer:
    """Two estimates of Pr(y_new = 1 | y) from each of 200 chains, and how far they scatter."""
    posterior = PRIOR.update(TOY_SUCCESSES, TOY_TRIALS)
    exact, reach = predictive_pmf(posterior, 1, TOY_NEW_TRIALS), 0.11
    figure, ax = style.panels(
        {
            "xlabel": "estimate of the probability",
            "xlim": (exact - reach, exact + reach),
            "ylim": (-0.5, 1.5),
        },
        height=3.5,
    )
    ax.set_yticks([1, 0], ["average the\nprobabilities", "simulate\nand count"])
    ax.axvline(exact, **style.EXACT, label=f"exact: {exact:.5f}")
    smooth = bayes.by_quadrature(toy_log_posterior, vectorized=True)
    variances = (
        smooth.expectation(lambda p: (binomial_pmf(1, TOY_NEW_TRIALS, p) - exact) ** 2),
        exact * (1 - exact),
    )

    def draw(size: int, step: float, seed: int) -> str:
        rng = np.random.default_rng(seed)
        draws = random_walks(toy_log_posterior, posterior.sample(RUNS, rng), size, step, burn_in=0, rng=rng)
        chances = binomial_pmf(1, TOY_NEW_TRIALS, draws)
        # Only whether y_new is 1 matters, so one uniform for each draw simulates it.
        estimates = np.array([chances.mean(axis=1), (rng.random(chances.shape) < chances).mean(axis=1)])
        ideal, spread = np.sqrt(np.divide(variances, size)), estimates.std(axis=1, ddof=1)
        for row, half in zip((1, 0), 2 * ideal, strict=True):
            label = "where 95% would fall if draws were independent"
            look = {"facecolor": "none", "edgecolor": style.INK, "zorder": 3, "label": label}
            ax.fill_between([exact - half, exact + half], row - 0.42, row + 0.42, **look)
        x = estimates.clip(exact - 0.98 * reach, exact + 0.98 * reach).ravel()
        rows = np.add.outer([1, 0], np.linspace(-0.36, 0.36, RUNS)).ravel()
        beyond, dots = estimates.ravel() - x, {**style.SIMULATED, "markersize": 5, "markeredgewidth": 0}
        ax.plot(x[beyond == 0], rows[beyond == 0], "o", **dots, label="one run")
        for arrow, off_scale in (("<", beyond < 0), (">", beyond > 0)):
            ax.plot(x[off_scale], rows[off_scale], arrow, color=style.GREY, markersize=6)
        return (
            f"Over {RUNS} runs of {size:,} draws, the standard deviation is {spread[0]:#.2g} by averaging "
            f"and {spread[1]:#.2g} by simulating. "
            f"Independent draws would give {ideal[0]:#.2g} and {ideal[1]:#.2g}."
        )

    return Explorer(
        figure,
        draw,
        {
            "size": controls.notches("draws N", 400, (100, 200, 400, 800)),
            "step": controls.notches(
                "step size", STEP_SIZE, (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0)
            ),
            "seed": controls.NewDraw(),
        },
        {"Shorter runs": {"size": 100}, "Timid steps": {"step": 0.01}, "Wild steps": {"step": 5.0}},
    )


def _factor(ratio: float) -> str:
    return f"{ratio:,.0f}" if 100 < ratio < 1e7 else f"{ratio:.3g}"
