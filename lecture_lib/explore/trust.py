"""Judging a run: its step size, whether its chains agree, and whether its error bars hold."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from .. import diagnostics, examples, mcmc, proposals, style
from ..chains import Chains
from ..target import Target
from ..trace import HIGHEST_RHAT
from . import controls, plane, walks
from .explorer import Explorer

STEPS, LAGS, RUNS = 2_000, 100, 100
SIZES = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0)
CORNERS = np.array([[-1, 1], [1, -1], [-1, -1], [1, 1]])
MYSTERY = examples.two_modes(3.0)  # under a name that does not give it away
# Every target is drawn in this one frame, so that the axes hold still.
PLANE = {"xlim": (-5, 5), "ylim": (-5, 5), "aspect": 1, "xlabel": "θ₁", "ylabel": "θ₂"}


@cache
def _typical_points(name: str) -> np.ndarray:
    """Four points spread over the bulk of a target, from which chains need no burn-in."""
    grid = np.mgrid[-4:4:81j, -4:4:81j].reshape(2, -1)
    mass = np.exp(examples.TARGETS[name].log_density(grid)).cumsum()
    return grid.T[np.searchsorted(mass / mass[-1], [0.375, 0.875, 0.125, 0.625])]


@cache
def _sweep(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The acceptance rate, and the ESS of θ₁ per 1,000 draws, at each of SIZES: eight chains for each."""
    rng, starts = np.random.default_rng(0), np.tile(_typical_points(name).T, 2 * len(SIZES))
    chains = Chains(Target(examples.TARGETS[name].log_density, (2,), None, vectorized=True), starts, rng)
    states = chains.walk(np.repeat(SIZES, 8) * rng.standard_normal((STEPS, *starts.shape)))
    runs = states[:, 0].T.reshape(len(SIZES), 8, STEPS)
    ess = np.array([diagnostics.ess(run) for run in runs])
    return np.array([walks.acceptance_rate(run) for run in runs]), 1_000 * ess / runs[0].size


def step_size_tradeoff() -> Explorer:
    """What the step size does to a path, its autocorrelation, the acceptance rate and the ESS."""
    by_size = {"xscale": "log", "xlim": (0.04, 25)}
    figure, (ground, path, accepts, spare, memory, worth) = style.panels(
        PLANE,
        {"xlim": (0, 400), "ylim": (-4, 4), "xlabel": "step n", "ylabel": "θ₁"},
        {**by_size, "ylim": (-5, 105), "xlabel": "step size", "ylabel": "% accepted"},
        {},
        {"xlim": (0, LAGS), "ylim": (-0.15, 1.05), "xlabel": "lag k", "ylabel": "autocorrelation"},
        {**by_size, "ylim": (-4, 60), "xlabel": "step size", "ylabel": "ESS per 1,000"},
        rows=2,
        height=4.2,
        width_ratios=[1.35, 1.1, 1],
    )
    spare.remove()
    ground.set_subplotspec(ground.get_gridspec()[:, 0])
    memory.axhline(0, **style.GUIDE)
    for ax in (accepts, worth):
        ax.set_xticks([0.1, 1, 10], ["0.1", "1", "10"])
        ax.xaxis.set_minor_locator(NullLocator())
    sweeps = {name: _sweep(name) for name in examples.TARGETS}
    ink = style.CHAINS[0]

    def draw(name: str, size: float, seed: int) -> str:
        x, y = walks.in_plane(examples.TARGETS[name], _typical_points(name), size, STEPS - 1, seed)
        rate, ess = walks.acceptance_rate(x), diagnostics.ess(x)
        plane.shade(ground, examples.TARGETS[name])
        ground.plot(x[0, :401], y[0, :401], ".-", color=ink, lw=0.6, ms=3, label="400 steps of one chain")
        path.plot(x[0, :401], color=ink, linewidth=1)
        memory.plot(diagnostics.autocorrelation(x, LAGS), color=ink)
        for ax, curve, now in (
            (accepts, 100 * sweeps[name][0], 100 * rate),
            (worth, sweeps[name][1], 1_000 * ess / x.size),
        ):
            ax.plot(SIZES, curve, color=style.GREY, linewidth=1.5, label="other runs, at every step size")
            ax.plot(size, now, **style.DATA, markersize=9, label="this run")
        return (
            f"With step size {size:g}, {rate:.1%} of proposals are accepted. For θ₁, four chains of "
            f"{STEPS:,} draws are worth about {_two_digits(ess)} independent draws in all."
        )

    return Explorer(
        figure,
        draw,
        {
            "name": controls.choice("target", examples.TARGETS),
            "size": controls.notches("step size", 0.1, SIZES),
            "seed": controls.NewDraw(),
        },
        {
            "About right": {"size": 1.5},
            "Too large": {"size": 10.0},
            "A bent ridge": {"name": "banana", "size": 1.0},
            "Across the valley": {"name": "two modes", "size": 3.0},
        },
    )


def _two_digits(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.0f}"


def _chain_panels(steps: int) -> tuple:
    figure, (ground, paths) = style.panels(
        PLANE,
        {"xlim": (0, steps), "ylim": (-5, 5), "xlabel": "step n", "ylabel": "θ₁"},
        width_ratios=[1, 1.9],
        height=3.8,
    )
    for chain in range(4):
        paths.plot([], [], label=f"chain {chain + 1}")
    return figure, ground, paths


def _draw_chains(ground: Axes, paths: Axes, run: np.ndarray) -> None:
    """At most 500 points of each chain: more would only overprint."""
    n = np.arange(0, run.shape[-1], -(-run.shape[-1] // 501))
    for x, y, colour in zip(*run[..., n], style.CHAINS, strict=False):
        ground.plot(x[:15], y[:15], color=colour, linewidth=0.8)
        ground.plot(x, y, ".", color=colour, markersize=2.5, markeredgewidth=0)
        ground.plot(x[0], y[0], "s", color=colour, markersize=8, markeredgecolor="white", zorder=3)
        paths.plot(n, x, color=colour, linewidth=0.8)


def _rhat_text(rhat: float) -> str:
    return f"{rhat:.{3 if rhat < 1.1 else 2}f}" if np.isfinite(rhat) else "infinite"


def scattered_chains() -> Explorer:
    """Four chains from the corners of the plane, and R-hat as they forget where they began."""
    last = 5_000
    figure, ground, paths = _chain_panels(last)

    @lru_cache(maxsize=4)
    def whole_run(name: str, size: float, seed: int) -> np.ndarray:
        return walks.in_plane(examples.TARGETS[name], 4.5 * CORNERS, size, last, seed)

    def draw(name: str, size: float, hundreds: int, seed: int) -> str:
        n = 100 * hundreds
        run = whole_run(name, size, seed)[..., : n + 1]
        rhat = diagnostics.rhat(run[0, :, n // 5 :])
        plane.shade(ground, examples.TARGETS[name])
        paths.axvspan(0, n // 5, color=style.PALE, linewidth=0, label="burn-in")
        _draw_chains(ground, paths, run)
        paths.set_title(f"R-hat: {_rhat_text(rhat)}")
        verdict = "fails: the chains disagree" if rhat > HIGHEST_RHAT else "passes: the chains agree"
        return (
            f"After {n:,} steps, with the first fifth discarded, R-hat for θ₁ is {_rhat_text(rhat)}. "
            f"Against the limit of {HIGHEST_RHAT}, the run {verdict}."
        )

    return Explorer(
        figure,
        draw,
        {
            "name": controls.choice("target", examples.TARGETS),
            "size": controls.notches("step size", 0.1, SIZES),
            "hundreds": controls.Timeline("steps, in hundreds", 20, last=last // 100, first=1),
            "seed": controls.NewDraw(2),
        },
        {
            "Well mixed": {"size": 1.5, "hundreds": 50},
            "Separate modes": {"name": "two modes", "size": 0.2, "hundreds": 50},
            "Steps that cross": {"name": "two modes", "size": 3.0, "hundreds": 50},
        },
    )


def missed_mode() -> Explorer:
    """A run that passes every check, on a target that stays hidden until you ask."""
    figure, ground, paths = _chain_panels(STEPS)

    @lru_cache(maxsize=4)
    def whole_run(spread: float, size: float, seed: int) -> np.ndarray:
        starts = (1 - spread) * (np.array([3, 0]) + CORNERS) + spread * 4.5 * CORNERS
        return walks.in_plane(MYSTERY, starts, size, STEPS, seed)

    def draw(spread: float, size: float, reveal: bool, seed: int) -> str:
        run = whole_run(spread, size, seed)
        kept = run[0, :, 200:]
        rhat, ess = diagnostics.rhat(kept), diagnostics.ess(kept)
        if reveal:
            plane.shade(ground, MYSTERY)
        _draw_chains(ground, paths, run)
        paths.set_title(f"R-hat: {_rhat_text(rhat)}     ESS: {_two_digits(ess)}")
        truth = f"The exact mean is {MYSTERY.mean[0]}: half of the target lies in each of two modes."
        return (
            f"After a burn-in of 200 steps, θ₁ averages {kept.mean():z.1f}, with R-hat "
            f"{_rhat_text(rhat)} and an ESS of about {_two_digits(ess)}. "
            + (truth if reveal else "Would you trust it?")
        )

    return Explorer(
        figure,
        draw,
        {
            "spread": controls.slider("scatter of starts", 0.0, 0.0, 1.0, 0.1),
            "size": controls.slider("step size", 0.6, 0.2, 6.0, 0.2),
            "reveal": controls.switch("show the target"),
            "seed": controls.NewDraw(),
        },
        {
            "Reveal": {"reveal": True},
            "Scatter the starts": {"reveal": True, "spread": 1.0},
            "Longer steps": {"reveal": True, "size": 4.0},
        },
    )


@lru_cache(maxsize=8)
def _repeated_runs(draws: int, size: float, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each of RUNS chains on a standard normal: its mean, and its error by N and by the ESS."""
    rng = np.random.default_rng(seed)
    runs = mcmc.metropolis_hastings(
        lambda x: -0.5 * x * x,
        starts=rng.standard_normal(RUNS),  # exact draws, so no burn-in is needed
        draws=draws,
        proposal=proposals.RandomWalk(size),
        burn_in=0,
        vectorized=True,
        rng=rng,
    ).draws
    naive = runs.std(axis=1, ddof=1) / np.sqrt(draws)
    return runs.mean(axis=1), naive, np.array([diagnostics.error_of_mean(run[None]) for run in runs])


def error_bar_coverage() -> Explorer:
    """A hundred runs' 95% intervals for the mean of a standard normal, computed in two ways."""
    common = {"xlim": (-1, RUNS + 2), "ylim": (-1, 1), "xlabel": "run"}
    figure, axes = style.panels({**common, "ylabel": "estimate of the mean"}, common, height=3.6)

    def draw(draws: int, size: float, seed: int) -> str:
        means, *errors = _repeated_runs(draws, size, seed)
        run, covered = np.arange(1, RUNS + 1), []
        for ax, error, formula in zip(axes, errors, ("sd / √N", "sd / √ESS"), strict=True):
            hit, half = abs(means) < 1.96 * error, np.minimum(1.96 * error, 10)
            for chosen, look, label in ((hit, style.ACCEPTED, "covers"), (~hit, style.REJECTED, "misses")):
                ends = np.array([means - half, means + half, means * np.nan])[:, chosen]
                ax.plot(np.repeat(run[chosen], 3), ends.T.ravel(), color=look["color"], linewidth=1.2)
                ax.plot(run[chosen], means[chosen].clip(-0.98, 0.98), **look, markersize=5, label=label)
            ax.axhline(0, **style.EXACT, label="exact mean")
            ax.set_title(f"Error = {formula}: {hit.sum()} cover")
            covered.append(hit.sum())
        return (
            f"Of {RUNS} runs of {draws:,} draws, {covered[0]} cover the exact mean when the draws are taken "
            f"as independent, and {covered[1]} when the ESS is used. An honest interval covers about 95."
        )

    return Explorer(
        figure,
        draw,
        {
            "draws": controls.notches("draws N", 1_000, [100, 200, 500, 1_000]),
            "size": controls.notches("step size", 1.0, [0.3, 0.5, 1.0, 2.4, 8.0]),
            "seed": controls.NewDraw(),
        },
        {"Best steps": {"size": 2.4}, "Small steps": {"size": 0.3}, "Too short": {"size": 0.3, "draws": 100}},
    )
