"""What the curve's explorers share: the data, and the scales, axes and chains that suit them."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import checks, curve, examples, mcmc, plots, proposals, style
from . import controls, table_input

MOST_POINTS = 10_000
MOST_SHOWN = 300
ODDS = (1e6, 1e3, 10)  # the likelihood is shaded where it is within these factors of its peak


class Model:
    """The curve fitted to one table. The bound on θ₁ is a round number about five times its best value."""

    def __init__(self, x: np.ndarray, y: np.ndarray) -> None:
        checks.whole("In an explorer, the number of points", len(x), 3, MOST_POINTS)
        self.x, self.y = curve.check_data(x, y)
        sizes = abs(x[x != 0])
        best = curve.Posterior(x, y, 10 / sizes.min()).best
        self.bound = round_up(5 * max(best, 0.1 / sizes.max()))
        self.exact = curve.Posterior(x, y, self.bound)
        self.best = np.array([self.exact.best, math.sqrt(self.exact.sse / len(x))])
        self.start = np.array([np.clip(self.best[0], 1e-9 * self.bound, 0.999 * self.bound), self.best[1]])
        beyond = [float(f"{1.11 * end:.2g}") for end in (min(x.min(), 0), max(x.max(), 0))]
        self.x_new = max(beyond[::-1], key=abs)
        self.grid = 1.2 * np.linspace(beyond[0], beyond[1], 49)
        reach = np.r_[0, y, examples.curve(self.grid, self.best[0])]
        margin = max(0.1 * np.ptp(reach), 5 * self.best[1])
        self.y_limits = (reach.min() - margin, reach.max() + 2 * margin)

    def log_posterior(self, theta: Any) -> Any:
        return examples.curve_log_posterior(theta, self.x, self.y)

    def sample(self, start: Any, draws: int, size: float, leaps: bool = False, **options: Any) -> Any:
        """Run a random walk whose steps are `size` times `steps`."""
        walk, bounds = proposals.RandomWalk(size * self.steps, leaps), [(0, self.bound), (0, None)]
        return mcmc.metropolis_hastings(
            self.log_posterior, start, draws, proposal=walk, bounds=bounds, **options
        )

    @cached_property
    def steps(self) -> np.ndarray:
        """Good step sizes for θ₁ and θ₂, from the width of the posterior."""
        low, high = self._span(1.0)
        return np.array([high - low, 2 * self.best[1] / math.sqrt(len(self.x) - 2)])

    @cached_property
    def window(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top of the part of the (θ₁, θ₂) plane that is worth showing."""
        bottom, top = self.best[1] * _noise_ratios(np.array(17 / len(self.x)))
        return (*self._span(17.0), bottom, top)

    def show_data(self, ax: Axes) -> slice:
        """Draw the points, or an even selection of a great many, which is returned."""
        shown = slice(None, None, math.ceil(len(self.x) / MOST_SHOWN))
        size = 7 if len(self.x) < 30 else 3
        ax.plot(self.x[shown], self.y[shown], **style.DATA, markersize=size, zorder=4, label="data")
        ax.set(xlim=self.grid[[0, -1]], ylim=self.y_limits)
        return shown

    def show_plane(self, ax: Axes, colour: str, label: str) -> None:
        """Shade the likelihood over θ₁ and θ₂."""
        for i, outline in enumerate(self._outlines):
            plots.add_polygon(
                ax, *outline, color=colour, alpha=0.14 + 0.1 * i, label=label if i == 2 else "_"
            )
        left, right, bottom, top = self.window
        if (ax.get_xlim(), ax.get_ylim()) != ((left, right), (bottom, top)):
            powers = 10.0 ** np.arange(math.floor(math.log10(bottom)), math.log10(top))
            ticks = np.outer(powers, [1, 3]).ravel()
            if top < 30 * bottom:
                ticks = np.array(MaxNLocator(4).tick_values(bottom, top))
            ticks = ticks[(bottom <= ticks) & (ticks <= top)]
            ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
            ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            ax.set(xlim=(left, right), ylim=(bottom, top))
            ax.minorticks_off()

    @cached_property
    def _profile(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Values of θ₁, the best θ₂ for each, and how far the log likelihood there is below its peak."""
        near = self.bound * np.geomspace(1e-11, 1, 200)
        theta1 = np.r_[np.linspace(0, self.bound, 100), self.best[0] - near, self.best[0] + near]
        theta1 = np.unique(theta1.clip(0, self.bound))
        theta2 = np.sqrt(examples.curve_sse(theta1, self.x, self.y) / len(self.x))
        return theta1, theta2, len(self.x) * np.log(theta2 / self.best[1])

    def _span(self, drop: float) -> tuple[float, float]:
        theta1, _, drops = self._profile
        inside = np.flatnonzero(drops < drop)
        return theta1[max(inside[0] - 1, 0)], theta1[min(inside[-1] + 1, len(theta1) - 1)]

    @cached_property
    def _outlines(self) -> list[tuple[np.ndarray, np.ndarray]]:
        outlines = []
        for level in np.log(ODDS):
            low, high = self._span(level)
            theta1 = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 150))) / 2  # denser at the tips
            theta2 = np.sqrt(examples.curve_sse(theta1, self.x, self.y) / len(self.x))
            below, above = theta2 * _noise_ratios(level / len(self.x) - np.log(theta2 / self.best[1]))
            outlines.append((np.r_[theta1, theta1[::-1]], np.r_[below, above[::-1]]))
        return outlines


def data_control(data: Any) -> Any:
    """The control for a table with columns x and y; the course's five points if `data` is None."""
    return table_input.TableInput({"x": examples.CURVE_X, "y": examples.CURVE_Y} if data is None else data)


@lru_cache(maxsize=2)
def model_of(table: Any) -> Model:
    """The model for the value of a `data_control`."""
    return Model(*table_input.columns(table, "x", "y"))


def follow(table: Any, rescale: Callable[[Model], None]) -> None:
    """Call `rescale` now and for each new table, so that sliders keep a range that suits the data."""

    def changed(_: object) -> None:
        try:
            model = model_of(table.value)
        except ValueError:
            return  # the explorer's own redraw meets the same error, and shows it
        with controls.in_the_same_frame():
            rescale(model)

    rescale(model_of(table.value))
    table.observe(changed, "value")


def set_notches(slider: Any, values: np.ndarray, value: float) -> None:
    """Give a `controls.notches` slider new stops, with three digits, or enough to tell them apart.

    Keep their number the same: a browser answers a change of range by sending back its old position.
    """
    rounded: list[float] = []
    for digits in range(3, 15):
        rounded = [float(f"{each:.{digits}g}") for each in values]
        if len(set(rounded)) == len(set(values)):
            break
    slider.options = [(f"{each:,.14g}", each) for each in rounded]
    slider.value = nearest(slider, value)


def nearest(slider: Any, value: float) -> float:
    """The stop of such a slider that is nearest to `value`."""
    return min((stop for _, stop in slider.options), key=lambda stop: abs(stop - value))


def round_up(value: float) -> float:
    """The next of …, 0.5, 1, 2, 5, 10, …"""
    candidates = (float(f"{digit}e{math.floor(math.log10(value))}") for digit in (1, 2, 5, 10))
    return next(each for each in candidates if each >= value * (1 - 1e-9))


def _noise_ratios(drop: np.ndarray) -> np.ndarray:
    """The two multiples of the best θ₂ at which the log likelihood has fallen by `drop` for each point."""
    sides = [sign * np.r_[0, np.geomspace(1e-4, 20, 300)] for sign in (-1, 1)]
    return np.exp([np.interp(drop, s + np.expm1(-2 * s) / 2, s) for s in sides])
