"""Bayes' rule in pictures: as areas, and as a density that narrows while data arrive."""

from functools import lru_cache

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .. import bayes, checks, style
from ..conjugate import Beta
from . import controls
from .explorer import Explorer

ILL, HEALTHY = style.CHAINS[:2]
RESULTS = {
    "positive": "a positive test",
    "negative": "a negative test",
    "two positives": "two positive tests",
}
PREVALENCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
SIMULATED_TRIALS, MOST_TRIALS = 100, 1_000


def diagnostic_test() -> Explorer:
    """A population as a square, the part that gets a test result, and the share of that which is ill."""
    figure, (square, rows) = style.panels(
        {
            "title": "Everyone; dark if they get this result",
            "xlabel": "prior: share of the population",
            "ylabel": "likelihood of the result",
            "xlim": (-0.02, 1),
            "ylim": (0, 1),
        },
        {"title": "Bayes' rule, line by line", "xlabel": "probability", "xlim": (0, 1), "ylim": (0, 3)},
        width_ratios=[1, 1.35],
        height=3.8,
    )
    rows.set_yticks([])
    rows.spines["left"].set_visible(False)

    def draw(prevalence: float, sensitivity: float, false_positives: float, result: str) -> str:
        prior, positive = np.array([prevalence, 1 - prevalence]), np.array([sensitivity, false_positives])
        likelihood = {"positive": positive, "negative": 1 - positive, "two positives": positive**2}[result]
        posterior, evidence = bayes.update(prior, likelihood)
        joint = prior * likelihood
        lines = {
            f"prior: {prevalence:.3g} are ill": prior,
            f"× likelihood: {joint[0]:.4g} + {joint[1]:.4g} = {evidence:.4g}": joint,
            f"÷ evidence: {_probability(posterior[0])} are ill": posterior,
        }
        bottoms, lengths = np.array([2.1, 1.1, 0.1]), np.array(list(lines.values()))
        for i, (name, colour) in enumerate([("ill (left)", ILL), ("healthy (right)", HEALTHY)]):
            look = {"color": colour, "linewidth": 0}
            square.fill(*_boxes(i * prevalence, prior[i], 0, 1), **look, alpha=0.15)
            square.fill(*_boxes(i * prevalence, prior[i], 0, likelihood[i]), **look, label=name)
            rows.fill(*_boxes(i * lengths[:, 0], lengths[:, i], bottoms, 0.42), **look)
        for text, bottom in zip(lines, bottoms, strict=True):
            rows.text(0, bottom + 0.51, text)
        ill, healthy = (f"{100_000 * each:,.0f}" for each in joint)
        return (
            f"Of 100,000 people, about {ill} ill and {healthy} healthy ones get {RESULTS[result]}. "
            f"So the probability of illness goes from {prevalence:.3g} to {_probability(posterior[0])}."
        )

    return Explorer(
        figure,
        draw,
        {
            "prevalence": controls.notches("prevalence", 0.01, PREVALENCES),
            "sensitivity": controls.slider("sensitivity", 0.95, 0.5, 0.99, 0.01),
            "false_positives": controls.slider("false positives", 0.1, 0.01, 0.5, 0.01),
            "result": controls.choice("result", RESULTS),
        },
        {
            "A common illness": {"prevalence": 0.3},
            "Fewer false alarms": {"false_positives": 0.01},
            "Test twice": {"result": "two positives"},
            "A useless test": {"prevalence": 0.3, "sensitivity": 0.5, "false_positives": 0.5},
        },
    )


def beta_updating(outcomes: ArrayLike | None = None) -> Explorer:
    """A Beta prior meets trials one at a time: simulated ones, or your own `outcomes`, a list of 0 and 1."""
    own = None if outcomes is None else checks.counts("outcomes", outcomes, most=1)
    last = (
        SIMULATED_TRIALS if own is None else checks.whole("The number of outcomes", len(own), 1, MOST_TRIALS)
    )
    figure, (now, history) = style.panels(
        {"xlabel": "p", "ylabel": "each curve scaled to height 1", "xlim": (0, 1), "ylim": (0, 1.06)},
        {
            "title": "Posterior mean and 95% interval",
            "xlabel": "trials n (ticks: successes above, failures below)",
            "ylabel": "p",
            "xlim": (-0.02 * last, 1.02 * last),
            "ylim": (-0.07, 1.07),
        },
        height=3.7,
    )
    now.set_yticks([])
    p = np.linspace(1e-6, 1 - 1e-6, 401)

    @lru_cache(maxsize=2)
    def run(alpha: int, beta: int, truth: float, seed: int) -> tuple[np.ndarray, ...]:
        results = (np.random.default_rng(seed).random(last) < truth).astype(int) if own is None else own
        successes = np.r_[0, np.cumsum(results)]
        a, b = alpha + successes, beta + np.arange(last + 1) - successes
        return results, a / (a + b), *scipy.special.betaincinv(a, b, [[0.025], [0.975]])

    def draw(alpha: int, beta: int, n: int, truth: float = 0, seed: int = 0) -> str:
        results, mean, low, high = run(alpha, beta, truth, seed)
        y, prior, steps = int(results[:n].sum()), Beta(alpha, beta), np.arange(n + 1)
        posterior = prior.update(y, n)
        curves = [each.pdf(p) for each in (prior, Beta(1 + y, 1 + n - y), posterior)]
        before, likelihood, after = (each / each.max() for each in curves)
        shade = {"color": style.POSTERIOR["color"], "alpha": 0.18, "linewidth": 0}
        now.fill_between(p, after, where=(low[n] <= p) & (p <= high[n]), **shade)
        now.plot(p, before, **style.PRIOR, label="prior", zorder=3)
        now.plot(p, likelihood, **style.LIKELIHOOD, label="likelihood", zorder=3)
        now.plot(p, after, **style.POSTERIOR, label="posterior")
        now.set_title(f"Posterior {posterior}")
        history.fill_between(steps, low[: n + 1], high[: n + 1], **shade)
        history.plot([n, n], [low[n], high[n]], **style.POSTERIOR, linewidth=1.2)
        history.plot(steps, mean[: n + 1], **style.POSTERIOR, marker="o", markevery=[n])
        history.plot(steps[1:], 1.06 * results[:n] - 0.03, "|", color=style.INK, markersize=7)
        if own is None:
            now.plot([truth, truth], [0, 1.06], **style.GUIDE, label="true p")
            history.plot([0, last], [truth, truth], **style.GUIDE)
        return (
            f"With {y} of {n} {'simulated ' * (own is None)}trials successful, {prior} becomes {posterior}. "
            f"The mean is {mean[n]:.2f}, and the shaded 95% interval runs from {low[n]:.2f} to {high[n]:.2f}."
        )

    settings = {
        "alpha": controls.slider("prior α", 2, 1, 40),
        "beta": controls.slider("prior β", 2, 1, 40),
        "n": controls.Timeline("trials n", min(10, last), last=last),
    }
    if own is None:
        settings |= {"truth": controls.slider("true p", 0.7, 0.05, 0.95, 0.05), "seed": controls.NewDraw()}
    presets = {
        "No data yet": {"n": 0},
        "A flat prior": {"alpha": 1, "beta": 1},
        "A stubborn prior": {"alpha": 10, "beta": 40},
        "Plenty of data": {"n": last},
    }
    return Explorer(figure, draw, settings, presets)


def _probability(value: float) -> str:
    """Three digits, or as many more as keep it from reading as certain."""
    return f"{value:.3g}" if value < 0.999 else f"{value:.5f}"


def _boxes(left: ArrayLike, width: np.ndarray, bottom: ArrayLike, height: float) -> tuple[np.ndarray, ...]:
    """The x and y of the corners of rectangles, one in each column."""
    return np.add(left, np.outer([0, 1, 1, 0], width)), np.add(bottom, np.outer([0, 0, 1, 1], height))
