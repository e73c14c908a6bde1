"""Four moves on a target in the plane: one proposal at a time, one Hamiltonian path, and a race."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import diagnostics, examples, mcmc, moves, plots, proposals, style
from ..checks import show
from ..examples import Target2D
from . import controls
from .explorer import Explorer
from .plane import shade

MOVES = ("random walk", "independence", "Gibbs", "Hamiltonian")
LEAP, LEAPS = 0.22, 10  # the Hamiltonian step, in standard deviations, and how many are taken
# Evaluations a proposal: of h, of a conditional, or of the gradient (L + 1 of those, and then one of h).
COSTS = dict(zip(MOVES, (1, 1, 1, LEAPS + 2), strict=True))
SIZES = (0.1, 0.25, 0.5, 1, 1.5, 2, 4)
PROPOSALS, BUDGET = 100, 1_500
PLANE = {"xlabel": "x₁", "ylabel": "x₂"}
WINDOW = (-4, 4, -4, 4.5)  # room for each of the course's targets, so that the axes hold still

# How to draw each coordinate given the other. On the banana x₁ has no standard distribution, so it walks.
CONDITIONALS: dict[Target2D, list] = {
    examples.TARGETS["correlated"]: [
        lambda x, rng: rng.normal(0.95 * x[1], math.sqrt(1 - 0.95**2)),
        lambda x, rng: rng.normal(0.95 * x[0], math.sqrt(1 - 0.95**2)),
    ],
    examples.TARGETS["banana"]: [None, lambda x, rng: rng.normal((x[0] ** 2 - 1) / 2, 0.3)],
    examples.TARGETS["two modes"]: [
        lambda x, rng: rng.normal(2 if rng.random() < 0.5 else -2, 0.5),
        lambda x, rng: rng.normal(0, 0.5),
    ],
}


def make_move(name: str, target: Target2D, size: float, gradient: Callable | None = None) -> Any:
    """One of `MOVES`, scaled to the target's spread and then by `size`."""
    sd = np.sqrt(target.variance)
    if name == "random walk":
        return proposals.RandomWalk(size * sd)
    if name == "independence":
        return moves.independent_normal(target.mean, 1.5 * size * sd)
    if name == "Gibbs":
        known = CONDITIONALS.get(target, [None, None])
        return moves.gibbs(target.log_density, [known[i] or 1.5 * size * sd[i] for i in range(2)])
    return moves.hamiltonian(gradient or target.gradient, LEAP * size * sd.min(), LEAPS)


def move_by_move(target: Target2D | None = None) -> Explorer:
    """Step through the proposals of each move. `target` adds an `examples.Target2D` of your own."""
    figure, (plane, history) = style.panels(
        PLANE, {"xlabel": "step n", "ylabel": "x₁", "xlim": (0, PROPOSALS)}, width_ratios=[5, 6], height=3.6
    )
    targets = _targets(target)

    @lru_cache(maxsize=8)
    def run(name: str, target: Target2D, size: float, seed: int) -> tuple[np.ndarray, list]:
        route: list = []
        record: list = []

        def gradient(x: np.ndarray) -> np.ndarray:
            route.append(x)
            return target.gradient(x)

        move = make_move(name, target, size, gradient)

        def recorded(x: np.ndarray, rng: np.random.Generator) -> tuple:
            route.clear()
            z, log_ratio = move(x, rng)
            log_alpha = target.log_density(z) - target.log_density(x) + log_ratio
            record.append((np.array(route or [x, z]).T, math.exp(min(log_alpha, 0))))
            return z, log_ratio

        start = _starts(target)[0]
        trace = mcmc.metropolis_hastings(
            target.log_density, start, PROPOSALS, proposal=recorded, chains=1, burn_in=0, rng=seed
        )
        return np.c_[start, trace.pooled], record[-PROPOSALS:]

    def draw(move: str, target: str, size: float, step: int, seed: int) -> str:
        states, record = run(move, targets[target], size, seed)
        (route, alpha), path = record[step - 1], states[:, : step + 1]
        moved = abs(np.diff(path)).sum(axis=0) > 0
        _show_target(plane, targets[target])
        plane.plot(*path[:, :-1], ".", color=style.GREY, markersize=5, label="earlier states")
        if move != "Hamiltonian":  # its paths are not straight
            plane.plot(*path[:, -21:-1], color=style.GREY, linewidth=0.7)
        plane.plot(*_near(route), ".-", color=style.INK, linewidth=1.6, markersize=6, label="the proposal")
        plane.plot(*route[:, 0], "s", color=style.INK, markersize=8)
        history.plot(path[0], color=style.GREY, linewidth=1.4, drawstyle="steps-post")
        history.set_ylim(plane.get_xlim())
        candidates = np.array([each[0, -1] for each, _ in record[:step]])
        for which, look, label in (moved, style.ACCEPTED, "accepted"), (~moved, style.REJECTED, "rejected"):
            history.plot(
                np.flatnonzero(which) + 1, _near(candidates[which]), **look, markersize=5, label=label
            )
        plane.plot(*_near(route[:, -1]), **style.ACCEPTED if moved[-1] else style.REJECTED, markersize=11)
        return (
            f"Proposal {step}, from the square, has α = {alpha:.2f} and is "
            f"{'accepted' if moved[-1] else 'rejected'}. So far the chain has moved {moved.sum()} of {step} "
            f"times, at a cost of {step * COSTS[move]:,} evaluation{'s' * (step * COSTS[move] > 1)}."
        )

    return Explorer(
        figure,
        draw,
        {
            "move": controls.choice("move", MOVES),
            "target": controls.choice("target", targets),
            "size": controls.notches("step size ×", 1, SIZES),
            "step": controls.Timeline("proposal", 40, first=1, last=PROPOSALS, interval=500),
            "seed": controls.NewDraw(),
        },
        {
            "Independence": {"move": "independence"},
            "Gibbs": {"move": "Gibbs", "step": 37},
            "Hamiltonian": {"move": "Hamiltonian", "step": 38},
        },
    )


def leapfrog_path(target: Target2D | None = None) -> Explorer:
    """One Hamiltonian path and its energies. `target` adds an `examples.Target2D` of your own."""
    most = 60
    figure, (plane, energy) = style.panels(
        PLANE,
        {"xlabel": "leap", "ylabel": "energy", "xlim": (0, most), "ylim": (-0.2, 5)},
        width_ratios=[5, 6],
        height=3.6,
    )
    targets = _targets(target)

    def draw(target: str, step: float, angle: int, leaps: int) -> str:
        chosen, radians = targets[target], math.radians(angle)
        push = 2 * np.array([math.cos(radians), math.sin(radians)])
        x, p = (each.T for each in moves.leapfrog(chosen.gradient, _starts(chosen)[0], push, step, leaps))
        with np.errstate(all="ignore"):
            height, motion = -chosen.log_density(x) + _peak(chosen), (p * p).sum(axis=0) / 2
            total = height + motion
        change = total[-1] - total[0]
        _show_target(plane, chosen)
        x = x[:, : np.argmax(np.r_[~(total < 1e3), True]) + 1]  # stop drawing once it has flown off
        plane.plot(*_near(x), ".-", color=style.INK, linewidth=1, markersize=5)
        plane.plot(*x[:, 0], "s", color=style.INK, markersize=8, label="start")
        plane.plot(*_near(x[:, -1]), "D", color=style.CHAINS[3], markersize=9, label="candidate")
        energy.plot(_near(height), color=style.CHAINS[1], linewidth=1.5, label="height, −log h")
        energy.plot(_near(motion), "--", color=style.CHAINS[2], linewidth=1.5, label="motion, p·p / 2")
        energy.plot(_near(total), color=style.CHAINS[0], linewidth=2.8, label="total, H")
        if not change < 100:
            return f"With ε = {step:.2f} the path has blown up: H has grown by more than 100, and α = 0.00."
        return (
            f"After L = {leaps} the candidate is {math.dist(x[:, 0], x[:, -1]):.1f} from the start. "
            f"H has changed by {change:+z.2f}, so α = {math.exp(min(-change, 0)):.2f}."
        ).replace("-", "−")

    return Explorer(
        figure,
        draw,
        {
            "target": controls.choice("target", targets),
            "step": controls.slider("ε step size", 0.1, 0.02, 0.7, 0.01),
            "angle": controls.slider("push, in degrees", 10, -180, 180, 5),
            "leaps": controls.Timeline("L leaps", 28, first=1, last=most, interval=80),
        },
        {
            "Round the bend": {"target": "banana", "angle": -50, "leaps": 18},
            "There and back": {"leaps": 54, "step": 0.11},
            "Too long a step": {"step": 0.46},
            "Over the pass?": {"target": "two modes", "leaps": 20},
        },
    )


def move_race(target: Target2D | None = None) -> Explorer:
    """Four moves on one budget of evaluations. `target` adds an `examples.Target2D` of your own.

    Each runs two chains from opposite sides, so that a move that stays in one mode gets a low ESS.
    """
    figure, axes = style.panels(*[{"title": name, "xticks": [], "yticks": []} for name in MOVES], height=3.7)
    grid = figure.add_gridspec(2, len(MOVES), height_ratios=[5, 2])
    for i, ax in enumerate(axes):
        ax.set_subplotspec(grid[0, i])
        ax.spines[:].set(visible=True, color=style.PALE)
    bars = figure.add_subplot(grid[1, :], xlim=(-0.5, 3.5), ylim=(0, 1.4), xticks=[], yticks=[], ylabel="ESS")
    targets = _targets(target)

    @lru_cache(maxsize=16)
    def run(name: str, target: Target2D, size: float, seed: int) -> np.ndarray:
        move, draws = make_move(name, target, size), BUDGET // 2 // COSTS[name]
        return mcmc.metropolis_hastings(
            target.log_density, None, draws, starts=_starts(target), proposal=move, burn_in=0, rng=seed
        ).draws

    @lru_cache(maxsize=256)
    def score(name: str, target: Target2D, size: float, seed: int, draws: int) -> float:
        return diagnostics.ess(run(name, target, size, seed)[:, :draws]).min()

    def draw(target: str, size: float, spent: int, seed: int) -> str:
        scores, full, chosen = [], [], targets[target]
        for name, ax in zip(MOVES, axes, strict=True):
            chains, draws = run(name, chosen, size, seed), 100 * spent // 2 // COSTS[name]
            _show_target(ax, chosen)
            for i, (states, marker) in enumerate(zip(chains[:, :draws], "o^", strict=True)):
                places = states[np.r_[True, np.diff(states, axis=0).any(axis=1)]]
                look = {"color": style.CHAINS[3 * i], "markersize": 2.5, "markeredgewidth": 0}
                ax.plot(*places.T, marker, **look, label=f"chain {i + 1}")
            scores.append(score(name, chosen, size, seed, draws))
            full.append(score(name, chosen, size, seed, chains.shape[1]))
        heights = np.array(scores) / max(*full, *scores)
        plots.add_bars(bars, range(len(MOVES)), heights, 0.5, **style.SIMULATED)
        for i, (height, ess) in enumerate(zip(heights, scores, strict=True)):
            bars.text(i, height + 0.06, _rough(ess), ha="center")
        sizes = [f"{name} {_rough(ess)}" for name, ess in zip(MOVES, scores, strict=True)]
        return f"After {100 * spent:,} evaluations each, the ESS is roughly: {', '.join(sizes)}."

    return Explorer(
        figure,
        draw,
        {
            "target": controls.choice("target", targets),
            "size": controls.notches("step size ×", 1, SIZES),
            "spent": controls.Timeline(
                "evaluations, in hundreds", BUDGET // 100, first=1, last=BUDGET // 100
            ),
            "seed": controls.NewDraw(),
        },
        {"Banana": {"target": "banana"}, "Two modes": {"target": "two modes"}, "Badly tuned": {"size": 4}},
    )


def _targets(own: Target2D | None) -> Mapping[str, Target2D]:
    if own is not None and not isinstance(own, Target2D):
        raise TypeError(
            f"target must be an examples.Target2D, like examples.banana(), but it is {show(own)}."
        )
    return examples.TARGETS if own is None else {"yours": own, **examples.TARGETS}


@lru_cache(maxsize=8)
def _starts(target: Target2D) -> np.ndarray:
    """The highest points a standard deviation to the left and to the right of the mean."""
    heights = np.linspace(*target.window[2:], 401)
    sides = target.mean[0] + math.sqrt(target.variance[0]) * np.array([-1, 1])
    lines = [np.array([np.full_like(heights, x), heights]) for x in sides]
    return np.array([line[:, target.log_density(line).argmax()] for line in lines])


@lru_cache(maxsize=8)
def _peak(target: Target2D) -> float:
    left, right, bottom, top = target.window
    return target.log_density(np.mgrid[left:right:81j, bottom:top:81j]).max()


def _show_target(ax: Axes, target: Target2D) -> None:
    shade(ax, target)
    window = WINDOW if target in examples.TARGETS.values() else target.window
    ax.set(xlim=window[:2], ylim=window[2:])


def _near(values: np.ndarray) -> np.ndarray:
    """A path that has blown up, pulled in to where it can still be drawn."""
    return np.nan_to_num(values, nan=1e6).clip(-1e6, 1e6)


def _rough(value: float) -> str:
    """Two significant digits: an ESS is itself only an estimate."""
    return f"{float(f'{value:.2g}'):,g}"
