"""Fitting y = tanh(θ₁x / 2) + noise: by hand, by a chain, its prediction, and the bound that it needs.

Each explorer takes `data`: a path, pasted text, an upload or a mapping, with columns x and y and 3 to 10,000
rows. The default is the course's five points.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from .. import curve, examples, plots, style
from . import controls
from .curve_model import Model, data_control, follow, model_of, nearest, set_notches
from .explorer import Explorer

STEPS, LATEST = 1_000, 100
BLUE = style.POSTERIOR["color"]
DATA_PANEL = {"xlabel": "x", "ylabel": "y"}
PLANE_PANEL = {"xlabel": "θ₁, steepness", "ylabel": "θ₂, noise", "yscale": "log"}
SOURCES = ("θ and the noise", "θ only", "the noise only")


def curve_by_hand(data: Any = None) -> Explorer:
    """Choose θ₁ and θ₂, and see the curve among the data and the point on the likelihood."""
    figure, (fit, plane) = style.panels(DATA_PANEL, PLANE_PANEL, height=3.7)
    table = data_control(data)
    table.layout.min_width, table.box.rows = "100%", 2  # its own row leaves the sliders long
    steepness = controls.notches("θ₁ steepness", 1, [1])
    noise = controls.notches("θ₂ noise", 1, [1])

    def rescale(model: Model) -> None:
        left, right, bottom, top = model.window
        theta1, theta2 = model.best
        # The stops crowd together near the best fit, where a small change matters.
        below, above = np.linspace(1, 0, 13) ** 2, np.linspace(0, 1, 21)[1:] ** 2
        stops = theta1 + np.r_[below * (left - theta1), above * (right - theta1)]
        set_notches(steepness, stops, 0.7 * left + 0.3 * right)
        stops = np.r_[np.geomspace(bottom, theta2, 9)[1:], np.geomspace(theta2, top, 18)[1:-1]]
        set_notches(noise, stops, math.sqrt(bottom * top))

    def draw(table: Any, theta1: float, theta2: float) -> str:
        model = model_of(table)
        shown = model.show_data(fit)
        x, y, line = model.x[shown], model.y[shown], examples.curve(model.grid, theta1)
        edges = np.r_[line - 2 * theta2, line[::-1] + 2 * theta2]
        plots.add_polygon(
            fit, np.r_[model.grid, model.grid[::-1]], edges, color=style.PALE, label="curve ± 2θ₂"
        )
        ends = np.c_[y, examples.curve(x, theta1), np.full(len(x), np.nan)]
        fit.plot(np.repeat(x, 3), ends.ravel(), color=style.INK, linewidth=1.2, label="errors")
        fit.plot(model.grid, line, color=style.CHAINS[0])
        model.show_plane(plane, style.LIKELIHOOD["color"], "likelihood")
        plane.plot(theta1, theta2, "D", color=style.CHAINS[0], markersize=8, label="your θ", clip_on=False)
        drop = model.log_posterior((theta1, theta2)) - model.log_posterior(model.best)
        return (
            f"The squared errors sum to SSE = {examples.curve_sse(theta1, model.x, model.y):.3g}. "
            f"The likelihood is {_share(drop)} of its highest value."
        )

    follow(table, rescale)
    model = model_of(table.value)
    far = model.window[1]
    points: dict[str, Any] = {
        "The best fit": model.best,
        "Too sure": (model.best[0], 0),
        "It is all noise": (far, math.sqrt(examples.curve_sse(far, model.x, model.y) / len(model.x))),
    }
    presets = {
        label: {"theta1": nearest(steepness, theta1), "theta2": nearest(noise, theta2)}
        for label, (theta1, theta2) in points.items()
    }
    return Explorer(figure, draw, {"table": table, "theta1": steepness, "theta2": noise}, presets)


def curve_chain(data: Any = None) -> Explorer:
    """A random walk over (θ₁, θ₂), and the curves that its latest states stand for."""
    figure, (fit, plane) = style.panels(DATA_PANEL, PLANE_PANEL, height=3.6)

    @lru_cache(maxsize=4)
    def run(model: Model, far: bool, size: float, seed: int) -> np.ndarray:
        left, right, bottom, _ = model.window
        start = [0.05 * left + 0.95 * right, 1.1 * bottom] if far else model.start
        return np.c_[start, model.sample(start, STEPS, size, chains=1, burn_in=0, rng=seed).pooled]

    def draw(table: Any, far: bool, size: float, step: int, seed: int) -> str:
        model = model_of(table)
        path = run(model, far, size, seed)[:, : step + 1]
        moved = np.r_[True, np.diff(path).any(axis=0)]
        moves = int(moved.sum()) - 1
        model.show_data(fit)
        latest = np.r_[model.grid[::2], np.nan]
        curves = examples.curve(latest, np.unique(path[0, -LATEST:])).T
        fit.plot(np.tile(latest, len(curves)), curves.ravel(), **style.SIMULATED, linewidth=0.9)
        fit.plot(model.grid, examples.curve(model.grid, path[0, -1]), color=style.CHAINS[0])
        fit.set_title(
            f"the curves of the latest {min(step + 1, LATEST)} states" if step else "the first curve"
        )
        model.show_plane(plane, BLUE, "posterior")
        plane.plot(*path[:, moved], color=style.INK, linewidth=0.6, alpha=0.7, label="path")
        plane.plot(*path[:, -1], "D", color=style.CHAINS[0], markersize=9, markeredgecolor="w", label="now")
        return (
            f"At step {step:,}, after {moves:,} move{'s' * (moves != 1)}, "
            f"θ = ({path[0, -1]:.3g}, {path[1, -1]:.2g}). "
            f"The average of θ₁ so far is {path[0].mean():.3g}; "
            f"its exact mean, given θ₁ < {model.bound:g}, is {model.exact.mean[0]:.3g}."
        )

    return Explorer(
        figure,
        draw,
        {
            "table": data_control(data),
            "size": controls.notches("step size ×", 1, [0.1, 0.3, 1, 3, 10]),
            "far": controls.switch("start far away"),
            "step": controls.Timeline("step n", 300, last=STEPS, interval=60),
            "seed": controls.NewDraw(),
        },
        {
            "The first steps": {"step": 10},
            "A bad start": {"far": True, "size": 3, "step": STEPS},
            "Timid steps": {"size": 0.1},
        },
    )


def curve_prediction(data: Any = None) -> Explorer:
    """Simulated new data at every x, and at one x against the exact predictive density."""
    figure, (fit, side) = style.panels(
        DATA_PANEL, {"xlabel": "density", "xticks": [], "yticks": []}, width_ratios=[5, 2], height=3.7
    )
    table, place = data_control(data), controls.notches("new x", 1, [1])

    @lru_cache(maxsize=2)
    def run(model: Model, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rng = np.random.default_rng(seed)
        options: dict = {"chains": 64, "burn_in": 200, "vectorized": True, "rng": rng}
        draws = model.sample(model.start, 300, 1, leaps=True, **options).draws  # leaps reach the long tail
        return draws[..., 0], draws[..., 1], rng.standard_normal(draws.shape[:2])

    def simulate(model: Model, source: str, seed: int, x: Any, every: int = 1) -> np.ndarray:
        theta1, theta2, noise = (each[:, ::every] for each in run(model, seed))
        if source == "the noise only":
            theta1, theta2 = np.full_like(theta1, model.best[0]), model.best[1]
        return examples.curve(x, theta1) + (0 if source == "θ only" else theta2 * noise)

    @lru_cache(maxsize=3)
    def band(model: Model, source: str, seed: int) -> np.ndarray:
        return np.quantile(simulate(model, source, seed, model.grid[::2], 3), [0.025, 0.975], axis=(1, 2))

    def draw(table: Any, x: float, source: str, seed: int) -> str:
        model = model_of(table)
        model.show_data(fit)
        (low, high), grid = band(model, source, seed), model.grid[::2]
        look = {**style.SIMULATED, "alpha": 0.4, "label": "95% of simulated values"}
        plots.add_polygon(fit, np.r_[grid, grid[::-1]], np.r_[low, high[::-1]], **look)
        y, exact = simulate(model, source, seed, x), model.exact.predictive(x)
        ends = exact.interval()
        fit.plot(
            [x, x], ends, color=style.INK, marker="_", markersize=12, markeredgewidth=2, label="exact 95%"
        )
        heights = np.linspace(*model.y_limits, 121)
        density = exact.pdf(heights)
        plots.add_histogram(side, y, heights, sideways=True)
        side.plot(density, heights, **style.EXACT, label="exact")
        side.set(ylim=model.y_limits, xlim=(0, 0.5 / model.best[1]), title=f"y at x = {x:g}")
        for ax in fit, side:
            ax.plot(ax.get_xlim(), [1, 1], **style.GUIDE)
        return (
            f"Varying {source}, 95% of the values are from {_between(*np.quantile(y, [0.025, 0.975]))} "
            f"and {np.mean(y > 1):.0%} are above 1. The exact prediction, given θ₁ < {model.bound:g}, "
            f"has {_between(*ends)} and {1 - exact.cdf(1):z.0%}."
        )

    follow(table, lambda model: set_notches(place, model.grid[::2], model.x_new))
    presets: dict[str, dict] = {
        "Forget the noise": {"source": "θ only"},
        "Trust the best fit": {"source": "the noise only"},
        "Among the data": {"x": nearest(place, float(np.median(model_of(table.value).x)))},
    }
    settings = {"table": table, "x": place, "source": controls.choice("vary", SOURCES)}
    return Explorer(figure, draw, {**settings, "seed": controls.NewDraw()}, presets)


def curve_bound(data: Any = None) -> Explorer:
    """The exact posterior of θ₁ and the exact prediction, as the bound on θ₁ is moved out."""
    figure, (tail, ahead) = style.panels(
        {"xlabel": "θ₁, on a log scale", "ylabel": "density ÷ its peak", "xscale": "log", "yscale": "log"},
        {"xlabel": "new y", "ylabel": "density", "yticks": []},
        width_ratios=[3, 2],
        height=3.6,
    )
    table, limit = data_control(data), controls.notches("bound on θ₁", 1, [1])

    def rescale(model: Model) -> None:
        power = 10.0 ** math.floor(math.log10(model.bound))
        set_notches(limit, np.outer(power * 10.0 ** np.arange(6), [1, 2, 5]).ravel()[:-2], model.bound)

    @lru_cache(maxsize=2)
    def backdrop(model: Model, last: float) -> tuple[np.ndarray, ...]:
        theta1 = np.sort(np.r_[np.geomspace(model.bound / 100, 3 * last, 400), model.start[0]])
        sse = examples.curve_sse(theta1, model.x, model.y)
        log_height = (len(model.x) - 1) / 2 * np.log(sse.min() / sse)
        new = model.exact.predictive(model.x_new)
        y = new.mean + 22 * model.best[1] * np.linspace(-1, 1, 121)
        return theta1, log_height, y, new.pdf(y)

    def draw(table: Any, bound: float) -> str:
        model = model_of(table)
        theta1, log_height, y, usual = backdrop(model, limit.options[-1][1])
        height, kept = np.exp(log_height.clip(-40)), np.r_[theta1[theta1 < bound], bound]
        outline = np.r_[kept[0], kept, bound], np.r_[1e-20, np.interp(kept, theta1, height), 1e-20]
        plots.add_polygon(tail, *outline, color=BLUE, alpha=0.25)
        tail.plot(theta1, height, color=style.GREY, linewidth=1.2, label="with no bound")
        tail.plot(outline[0][1:], outline[1][1:], **style.POSTERIOR, label="with your bound")
        limits = {"xlim": (theta1[0], theta1[-1]), "ylim": (max(height[-1] / 60, 1e-12), 3)}
        if tail.get_xlim() != limits["xlim"] or tail.get_ylim() != limits["ylim"]:
            ticks = 10.0 ** np.arange(math.ceil(math.log10(theta1[0])), math.log10(theta1[-1]))[1::2]
            tail.set_xticks(ticks, [_plain(each) for each in ticks])
            tail.set(**limits)
            tail.minorticks_off()
        exact = curve.Posterior(model.x, model.y, bound)
        new = exact.predictive(model.x_new)
        ahead.plot(y, new.pdf(y), **style.POSTERIOR)
        ahead.plot(y, usual, **style.EXACT, label=f"with θ₁ < {model.bound:g}")
        ahead.set(xlim=y[[0, -1]], ylim=(0, 1.1 * usual.max()), xlabel=f"new y at x = {model.x_new:g}")
        beyond = f", and {1 - exact.cdf(model.bound):z.1%} of the posterior is beyond {model.bound:g}"
        return (
            f"With θ₁ < {_plain(bound)}, the mean of θ₁ is {_plain(float(f'{exact.mean[0]:.3g}'))}"
            f"{beyond if bound > model.bound else ''}. "
            f"The new y has mean {new.mean:.3f} and 95% interval {_between(*new.interval())}."
        )

    follow(table, rescale)
    presets = {f"Bound {label}": {"bound": bound} for label, bound in limit.options[3::6]}
    return Explorer(figure, draw, {"table": table, "bound": limit}, presets)


def _share(log_ratio: float) -> str:
    """A ratio of at most 1, which may be far too small for a float."""
    if log_ratio > math.log(0.001):
        return f"{float(f'{100 * math.exp(log_ratio):.2g}'):g}%"
    raised = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    power, rest = divmod(log_ratio / math.log(10), 1)
    return f"{10**rest:.2g} × 10" + f"{power:.0f}".translate(raised)


def _between(low: float, high: float) -> str:
    decimals = max(1 - math.floor(math.log10(high - low or 1)), 2)
    return f"{low:z.{decimals}f} to {high:z.{decimals}f}".replace("-", "−")


def _plain(value: float) -> str:
    return f"{value:,.7g}"
