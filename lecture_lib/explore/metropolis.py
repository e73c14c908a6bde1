"""The Metropolis algorithm, one proposal at a time, and its burn-in."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from .. import checks, plots, style
from ..target import Target
from . import controls, walks
from .explorer import Explorer

FLASHES = (-2.4, -1.4, 1.7, 2.1)
PROPOSE, COMPARE, TOSS, RECORD = range(4)
STEPS, BINS = 10_000, 25
BRICKS = 60  # this many states fill the area under the target; after that each brick shrinks

# (step, stage): ten steps in slow motion, thirty at one to a frame, and then ever faster.
FRAMES = [
    *((n, stage) for n in range(1, 11) for stage in range(4)),
    *((n, RECORD) for n in range(11, 41)),
    *((round(n), RECORD) for n in np.geomspace(44, STEPS, 50).tolist()),
]
GREEN, RED, AMBER = style.ACCEPTED["color"], style.REJECTED["color"], style.LIKELIHOOD["color"]


def lighthouse(x: float) -> float:
    """log h for the position of a lighthouse, one unit offshore, whose flashes hit the shore at FLASHES."""
    product = 1.0
    for y in FLASHES:
        product *= 1 + (y - x) * (y - x)
    return -math.log(product)


def metropolis_steps(log_h: Callable = lighthouse, window: tuple[float, float] = (-5, 5)) -> Explorer:
    """Candidate, α, coin, move or stay, and the histogram that grows from them.

    Args:
        log_h: The log of the target, up to a constant, at one number; -inf where the target is 0.
        window: The left and right ends of the picture. They should hold nearly all of the target.
    """
    grid, heights = _curve(log_h, window)
    safe_log_h = log_h if log_h is lighthouse else Target(log_h, (), None, False).at
    left, right = grid[0], grid[-1]
    sizes = [float(f"{share * (right - left):.2g}") for share in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)]
    decimals = max(0, 3 - math.floor(math.log10(right - left)))
    h, start = np.exp(heights - heights.max()), float(grid[heights.argmax()])
    density, edges = h / np.trapezoid(h, grid), np.linspace(left, right, BINS + 1)
    figure, (hill, recipe, pile, coin) = style.panels(
        {"xlim": (left, right), "ylim": (-0.35, 1.12), "yticks": [], "xticks": [], "ylabel": "target h"},
        {"xlim": (0, 1), "ylim": (3.6, -1.5)},
        {"xlim": (left, right), "ylim": (0, 1.6 * density.max()), "yticks": [], "ylabel": "states so far"},
        {"xlim": (-0.06, 1.06), "ylim": (-1.5, 2.3)},
        rows=2,
        height=4.2,
        width_ratios=[1.75, 1],
        height_ratios=[1.45, 1],
    )
    hill.fill_between(grid, h, color=style.PALE, alpha=0.6, linewidth=0)
    hill.plot(grid, h, color=style.INK, linewidth=1.8)
    hill.spines["bottom"].set_position(("data", 0))
    hill.spines["left"].set_bounds(0, 1.12)
    hill.fill([], [], color=AMBER, alpha=0.35, linewidth=0, label="proposal g")
    hill.plot([], [], **style.ACCEPTED, markersize=9, label="accepted")
    hill.plot([], [], **style.REJECTED, markersize=9, label="rejected")
    pile.fill([], [], **style.SIMULATED, label="the chain's states")
    pile.plot([], [], **style.EXACT, label="exact density")
    recipe.axis("off")
    coin.axis("off")
    coin.fill([0, 1, 1, 0], [0, 0, 0.8, 0.8], color=style.PALE, linewidth=0)
    for end in (0, 1):
        coin.text(end * 1.06 - 0.03, 0.36, str(end), ha="center", va="center", fontsize=11)

    @lru_cache(maxsize=4)
    def run(size: float, seed: int, steps: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rng = np.random.default_rng(seed)
        jumps, uniforms = size * rng.standard_normal(STEPS)[:steps], rng.random(STEPS)[:steps]
        return walks.walk(safe_log_h, start, jumps, uniforms), jumps, uniforms

    def draw(size: float, step: int, seed: int) -> str:
        n, stage = FRAMES[step]
        states, jumps, uniforms = run(size, seed, 100 if n <= 100 else STEPS)
        x, z, u = float(states[n - 1]), float(states[n - 1] + jumps[n - 1]), uniforms[n - 1]
        log_hx, log_hz = safe_log_h(x), safe_log_h(z)
        alpha, moved = math.exp(min(0, log_hz - log_hx)), bool(states[n] != x)
        hx, hz = np.exp(np.minimum([log_hx - heights.max(), log_hz - heights.max()], 1))
        colour = AMBER if stage < RECORD else GREEN if moved else RED

        bell = 0.3 * np.exp(-0.5 * ((grid - x) / size) ** 2)
        hill.fill_between(grid, bell, color=AMBER, alpha=0.35, linewidth=0)
        _draw_proposal(hill, x, hx, z, hz, stage, colour)
        _draw_coin(coin, alpha, u, stage)
        _draw_pile(pile, states[: n + (stage == RECORD)], edges, colour if stage == RECORD else None)
        pile.plot(grid, density, **style.EXACT)

        verdict = "U < α: move to z" if moved else "U > α: stay, count x again"
        ratio = f"α = h(z) / h(x) = {alpha:.3f}" if alpha < 1 else "h(z) ≥ h(x), so α = 1"
        here, there = (f"{each:z.{decimals}f}".replace("-", "−") for each in (x, z))
        _draw_recipe(recipe, n, [f"Propose z = {there}", ratio, f"Draw U = {u:.3f}", verdict], stage, colour)
        return (
            f"Step {n:,}: from x = {here} the proposal offers z = {there}. "
            + _story(alpha, u, moved, stage)
            + (f" So far {walks.acceptance_rate(states[: n + 1]):.0%} accepted." if stage == RECORD else "")
        )

    return Explorer(
        figure,
        draw,
        {
            "size": controls.notches("step size", sizes[4], sizes),
            "step": controls.Timeline("frame", 53, last=len(FRAMES) - 1, interval=500),
            "seed": controls.NewDraw(19),
        },
        {
            "From the start": {"step": 0},
            "10,000 steps": {"step": len(FRAMES) - 1},
            "Timid steps": {"size": sizes[0], "step": 95},
            "Wild steps": {"size": sizes[-1], "step": 95},
        },
    )


def _curve(log_h: Callable, window: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    """Points across the window, and log h at each."""
    checks.function("log_h", log_h)
    ends = checks.array("window", window, ndim=1)
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError(f"window must be (left, right) with left < right, but it is {checks.show(window)}.")
    grid, target = np.linspace(ends[0], ends[1], 301), Target(log_h, (), None, False)
    with np.errstate(all="ignore"):
        heights = np.array([target.at(x) for x in grid.tolist()])
    if heights.max() == -math.inf:
        raise ValueError(f"log_h is -inf all over the window {checks.show(window)}. Move the window.")
    return grid, heights


def _story(alpha: float, u: float, moved: bool, stage: int) -> str:
    slope = "It is uphill, so α = 1." if alpha == 1 else f"It is downhill, with α = {alpha:.3f}."
    return [
        "Is the target higher or lower there?",
        f"{slope} The chain will move if a uniform U falls below α.",
        f"{slope} The uniform draw is U = {u:.3f}. Move or stay?",
        f"{slope} U = {u:.3f} is "
        + ("below α: the chain moves to z." if moved else "above α: the chain stays, and x counts again."),
    ][stage]


def _draw_proposal(ax: Axes, x: float, hx: float, z: float, hz: float, stage: int, colour: str) -> None:
    """The state and the candidate as posts under the curve, with an arrow from one to the other."""
    left, right = ax.get_xlim()
    margin = (right - left) / 60
    at, to = np.clip([x, z], left + margin, right - margin)  # what is beyond the window is shown at its edge
    ax.plot([at, to], [-0.12] * 2, "->" if z > x else "-<", color=colour, lw=2.5, ms=9, markevery=[1])
    ax.plot([at, at], [0, hx], color=style.INK, linewidth=3, solid_capstyle="butt")
    if stage >= COMPARE:
        ax.plot([at, to, to], [hx, hx, hz], **style.GUIDE)
        ax.plot([to, to], [0, hz], color=colour, linewidth=5, solid_capstyle="butt")
    big: dict = {"markersize": 13, "zorder": 4}
    ax.plot(at, hx, **style.DATA, **big, markerfacecolor="white" if colour == GREEN else style.INK)
    if stage == RECORD:
        ax.plot(to, hz, **(style.ACCEPTED if colour == GREEN else style.REJECTED), **big)
    else:
        ax.plot(to, hz * (stage >= COMPARE), "o", color=AMBER, markerfacecolor="white", **big, mew=2.5)
    nudge = math.copysign(max(0, margin - abs(to - at) / 2), z - x)
    for name, place in (("x", at - nudge), ("z", to + nudge)):
        ax.text(place, -0.32, name, ha="center", fontsize=14, fontstyle="italic", clip_on=True)


def _draw_coin(ax: Axes, alpha: float, u: float, stage: int) -> None:
    """The unit interval, cut at α into "move" and "stay", and where U fell."""
    if stage >= COMPARE:
        for word, low, high, colour in (("move", 0, alpha, GREEN), ("stay", alpha, 1, RED)):
            plots.add_bars(ax, [(low + high) / 2], [0.8], high - low, color=colour)
            if high - low > 0.19:
                ax.text((low + high) / 2, 0.37, word, color="white", ha="center", va="center", weight="bold")
        ax.plot([alpha, alpha], [-0.2, 0.8], color=style.INK, linewidth=1.5, solid_capstyle="butt")
        ax.text(alpha, -0.3, "α", ha="center", va="top", fontsize=14)
    if stage >= TOSS:
        ax.plot(u, 1.05, "v", color=style.INK, markersize=12)
        ax.text(u, 1.4, "U", ha="center", fontsize=14)


def _draw_pile(ax: Axes, states: np.ndarray, edges: np.ndarray, newest: str | None) -> None:
    """A histogram with one brick for each state, the last in the colour `newest`."""
    width, centres = edges[1] - edges[0], (edges[:-1] + edges[1:]) / 2
    brick, counts = 1 / (max(len(states), BRICKS) * width), np.histogram(states, edges)[0]
    plots.add_bars(ax, centres, counts * brick, 0.92 * width, **style.SIMULATED)
    if len(states) > 2 * BRICKS:
        return
    if newest:
        last = np.histogram(states[-1:], edges)[0]
        plots.add_bars(ax, centres, counts * last * brick, 0.92 * width, color=newest)
        plots.add_bars(ax, centres, (counts - 1) * last * brick, 0.92 * width, **style.SIMULATED)
    joints = np.repeat(np.arange(1, counts.max() + 1) * brick, 3)
    across = np.resize([edges[0] + width / 20, edges[-1], np.nan], len(joints))
    ax.plot(across, joints, color="white", linewidth=0.8)


def _draw_recipe(ax: Axes, n: int, lines: list[str], stage: int, colour: str) -> None:
    """The four lines of the algorithm, filled in as far as this stage."""
    ax.text(0.03, -1, f"Step {n:,}", va="center", fontsize=15, weight="bold")
    ax.fill([0, 1, 1, 0], stage + np.array([-1, -1, 1, 1]) * 0.45, color=colour, alpha=0.22, linewidth=0)
    to_come = ["", "Compare the heights", "Draw a uniform U", "Move or stay"]
    for row, line in enumerate(lines):
        text, ink = (line, style.INK) if row <= stage else (to_come[row], style.GREY)
        ax.text(0.03, row, f"{row + 1}  {text}", va="center", fontsize=13, color=ink)


def metropolis_burn_in() -> Explorer:
    """A chain that starts far from the lighthouse, and what its first states do to the average."""
    steps, grid = 2_000, np.linspace(-60, 60, 1201)
    h = np.exp([lighthouse(x) for x in grid])
    density, exact, limits = h / np.trapezoid(h, grid), grid @ h / h.sum(), (-8, 55)
    figure, (path, side) = style.panels(
        {"xlim": (0, steps), "ylim": limits, "xlabel": "step n", "ylabel": "state x"},
        {"xlim": (0, 0.33), "ylim": limits, "xlabel": "density", "yticks": []},
        width_ratios=[3.5, 1],
        height=3.6,
    )

    @lru_cache(maxsize=4)
    def run(start: int, size: float, seed: int) -> np.ndarray:
        return walks.on_line(lighthouse, start, size, steps, np.random.default_rng(seed))

    def draw(start: int, size: float, burn_in: int, seed: int) -> str:
        states, n = run(start, size, seed), np.arange(steps + 1)
        kept = states[burn_in:]
        path.plot(n[: burn_in + 1], states[: burn_in + 1], color=style.GREY, linewidth=1, label="discarded")
        path.plot(n[burn_in:], kept, **style.SIMULATED, linewidth=1, label="kept")
        path.axvline(burn_in, **style.GUIDE)
        path.plot([burn_in, steps], [kept.mean()] * 2, **style.POSTERIOR, label="average of those kept")
        plots.add_histogram(side, kept, np.arange(-8, 56, 0.8), label="_", sideways=True)
        side.plot(density, grid, **style.EXACT, label="exact density")
        near = np.flatnonzero(abs(states) < 3)
        arrival = f"first gets between −3 and 3 at step {near[0]:,}" if near.size else "never comes near 0"
        return (
            f"The chain {arrival}. With {burn_in:,} states discarded, the other {len(kept):,} average "
            f"{kept.mean():.1f}; the exact mean is {exact:.2f}."
        )

    return Explorer(
        figure,
        draw,
        {
            "start": controls.slider("start X₀", 40, 0, 50),
            "size": controls.slider("step size", 1.0, 0.2, 4.0, 0.1),
            "burn_in": controls.slider("burn-in", 0, 0, 1_500, 25),
            "seed": controls.NewDraw(),
        },
        {
            "Discard the approach": {"burn_in": 500},
            "A good start": {"start": 2},
            "Burn-in too short": {"burn_in": 500, "size": 0.4},
        },
    )
