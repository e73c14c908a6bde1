"""The Ising heat bath: one site, two grids closing in, a check against enumeration, and the wall."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes

from .. import ising, plots, shortcuts, style
from ..spin_pictures import GOLD, GRID, MINUS, PLUS, PLUS_APART, add_grid, add_key
from . import controls
from .explorer import Explorer

SIDE, FRAMES, LONGEST = 64, 128, 2048


def ising_site() -> Explorer:
    """One heat-bath update of the same site in the bottom and the top chain."""
    around = {"xlim": (-1.6, 1.6), "ylim": (-1.6, 1.6), "aspect": 1, "xticks": [], "yticks": []}
    figure, (left, line, right) = style.panels(
        {**around, "title": "Bottom chain", "frame_on": False},
        {
            "xlim": (0, 1),
            "ylim": (-0.75, 2),
            "xlabel": "U",
            "yticks": [0, 1],
            "yticklabels": ["bottom", "top"],
        },
        {**around, "title": "Top chain", "frame_on": False},
        width_ratios=[1, 2.2, 1],
        height=3.2,
    )
    line.set_title("The new spin, for each U")
    line.spines["left"].set_visible(False)
    add_key(line)

    def draw(beta: float, bottom: int, top: int, u: float) -> str:
        held, counts = top < bottom, (bottom, max(top, bottom))
        chances = ising.plus_probability([2 * count - 4 for count in counts], beta)
        new = np.where(u < chances, 1, -1)
        for row, (ax, count, p) in enumerate(zip((left, right), counts, chances, strict=True)):
            spins = [*np.where(np.arange(4) < count, 1, -1), new[row]]
            ax.plot([-1, 1, np.nan, 0, 0], [0, 0, np.nan, -1, 1], color=style.GREY, zorder=0)
            x, y = [0, 1.1, 0, -1.1, 0], [1.1, 0, -1.1, 0, 0]
            colours = [PLUS if spin > 0 else MINUS for spin in spins]
            ax.scatter(x, y, [750] * 4 + [1400], colours, edgecolors=style.INK, linewidths=[1] * 4 + [3])
            for *place, spin in zip(x, y, spins, strict=True):
                _add_spin(ax, place, spin)
            for start, end, spin in ((0, p, 1), (p, 1, -1)):
                corners = [start, end, end, start], row + np.array([-0.3, -0.3, 0.3, 0.3])
                line.fill(*corners, color=PLUS if spin > 0 else MINUS, linewidth=0)
                if end - start > 0.1:
                    _add_spin(line, [(start + end) / 2, row], spin)
            name = ("$p_m$", "$p_M$")[row]
            line.text(np.clip(p, 0.04, 0.96), (-0.52, 1.5)[row], name, ha="center", va="center", size=14)
        line.plot([u, u], [-0.75, 1.8], color=GOLD, linewidth=3, label="the shared U")
        verdict = {
            2: "below both, so both chains get +1",
            0: "between them, so the chains differ here: the bottom gets −1 and the top +1",
            -2: "not below either, so both chains get −1",
        }[new.sum()]
        note = f" (The top is held at {bottom}, to keep the order.)" if held else ""
        return f"The chances of +1 are {chances[0]:.3f} and {chances[1]:.3f}. U = {u:.2f} is {verdict}.{note}"

    return Explorer(
        figure,
        draw,
        {
            "beta": controls.slider("inverse temperature β", 0.4, 0, 1, 0.05),
            "u": controls.slider("uniform U", 0.3, 0.01, 0.99, 0.01),
            "bottom": controls.slider("+1 neighbours, bottom", 1, 0, 4),
            "top": controls.slider("+1 neighbours, top", 3, 0, 4),
        },
        {
            "A small U": {"u": 0.03},
            "A large U": {"u": 0.97},
            "The same neighbours": {"bottom": 3},
            "Cold and far apart": {"beta": 0.8, "bottom": 0, "top": 4},
        },
    )


def _add_spin(ax: Axes, place: list, spin: int) -> None:
    text, colour = ("+1", style.INK) if spin > 0 else ("−1", "white")
    ax.text(place[0], place[1], text, color=colour, ha="center", va="center", clip_on=True)


def ising_sandwich() -> Explorer:
    """The grids from all −1 and all +1, closing in on each other until they are one exact sample."""
    figure, (left, right, chart) = style.panels(
        {**GRID, "title": "Bottom chain, from all −1"},
        {**GRID, "title": "Top chain, from all +1"},
        {"title": "Mean spin", "xlabel": "time, in sweeps", "ylim": (-1.05, 1.05), "yticks": [-1, 0, 1]},
        width_ratios=[1, 1, 0.72],
        height=4.1,
    )
    chart.set(xlim=(-4, FRAMES + 5), xticks=[0, FRAMES / 2, FRAMES], xticklabels=["−T", "−T/2", "0"])
    add_key(left, "the chains differ")

    @lru_cache(maxsize=3)
    def run(beta: float, back: int, seed: int) -> tuple[list[int], np.ndarray, np.ndarray]:
        count = (back // FRAMES).bit_length()
        last = ising.history((SIDE, SIDE), beta, count, rng=seed, first=FRAMES, frames=FRAMES)[-1]
        grids = np.array(last.paths)
        return last.times, grids, grids.mean(axis=(2, 3))

    def draw(beta: float, back: int, marked: bool, frame: int, seed: int) -> str:
        times, grids, means = run(beta, back, seed)
        apart = grids[frame, 0] != grids[frame, 1]
        add_grid(left, grids[frame, 0], apart & marked)
        add_grid(right, grids[frame, 1], apart & marked)
        time, shown, (bottom, top) = times[frame], range(frame + 1), means[: frame + 1].T
        chart.plot(means, color=style.PALE, linewidth=1.3, zorder=0)
        chart.fill_between(shown, bottom, top, color=PLUS_APART, linewidth=0)
        chart.plot(shown, top, color=style.CHAINS[3], linewidth=2.8, label="top chain")
        chart.plot(shown, bottom, color=MINUS, linewidth=1.3, label="bottom chain")
        chart.plot([frame] * 2, [bottom[-1], top[-1]], **style.DATA, markersize=5)
        now = f"Time {time:,}:".replace("-", "−")
        if apart.any():
            ending = "Every other start is squeezed between them." if time else "No sample: go further back."
            return f"{now} the two grids differ at {apart.sum():,} of {SIDE**2:,} sites. {ending}"
        ending = "Now they must carry on to time 0." if time else "This grid is an exact sample."
        return f"{now} the grids agree at all {SIDE**2:,} sites, and so would any other start. {ending}"

    return Explorer(
        figure,
        draw,
        {
            "beta": controls.slider("inverse temperature β", 0.4, 0, 0.6, 0.01),
            "back": controls.notches("sweeps back T", 256, [128, 256, 512, 1024]),
            "marked": controls.switch("mark differences", True),
            "frame": controls.Timeline("frame, from −T to 0", 28, last=FRAMES, interval=90),
            "seed": controls.NewDraw(3),
        },
        {
            "The start": {"frame": 0},
            "An exact sample": {"frame": FRAMES},
            "Not far enough back": {"back": 128, "frame": FRAMES},
            "Too cold": {"beta": 0.5, "frame": FRAMES},
        },
    )


def ising_against_enumeration() -> Explorer:
    """The edge sums of exact samples against their exact distribution, with the rule right or swapped."""
    figure, ax = style.panels({"xlabel": "edge sum A(σ)", "ylabel": "probability"}, height=3.4)

    def draw(beta: float, side: int, draws: int, swapped: bool, seed: int) -> str:
        sampler = shortcuts.swapped_signs if swapped else ising.perfect_sample
        sums = ising.edge_sum(sampler((side, side), beta, size=draws, rng=seed))
        values, counts = _levels(side)
        weights = counts * np.exp(beta * values)
        chances = weights / weights.sum()
        shares = (sums[:, None] == values).mean(axis=0)
        plots.add_bars(ax, values, shares, 1.3, **style.SIMULATED, label="share of the samples")
        ax.hlines(chances, values - 0.85, values + 0.85, color=style.INK, label="exact, by enumeration")
        ax.set(xlim=(values[0] - 1.5, values[-1] + 1.5), xticks=values[values % 4 == 0])
        ax.set(yticks=[0, 0.2, 0.4, 0.6, 0.8], ylim=(0, {2: 0.85, 3: 0.4, 4: 0.25}[side]))
        mean, error = values @ chances, sums.std(ddof=1) / np.sqrt(draws)
        return (
            f"Over {draws:,} samples the mean edge sum is {sums.mean():.2f} ± {error:.2f}. "
            f"The sum over all {2**side**2:,} configurations gives {mean.round(2) + 0:.2f}."
        ).replace("-", "−")

    return Explorer(
        figure,
        draw,
        {
            "beta": controls.slider("inverse temperature β", 0.4, 0, 0.44, 0.02),
            "side": controls.slider("side", 3, 2, 4),
            "draws": controls.notches("samples N", 2000, [200, 500, 2000, 5000]),
            "swapped": controls.switch("swap the signs"),
            "seed": controls.NewDraw(),
        },
        {"Signs swapped": {"swapped": True}, "Fair coins": {"beta": 0}, "A 4 × 4 grid": {"side": 4}},
    )


@cache
def _levels(side: int) -> tuple[np.ndarray, np.ndarray]:
    """Each edge sum that can occur, and the number of configurations that have it."""
    return np.unique(ising.edge_sum(ising.enumerate_all((side, side), 0)[0]), return_counts=True)


def ising_wall() -> Explorer:
    """The sweeps that the heat bath needs, against β, for grids of three sizes."""
    sides, markers = (8, 16, 32), "os^"
    figure, (chart, grid) = style.panels(
        {
            "xlabel": "inverse temperature β",
            "ylabel": "sweeps until the chains meet",
            "yscale": "log",
            "xlim": (0, 0.72),
        },
        {**GRID, "title": f"Top chain at sweep {LONGEST:,}"},
        width_ratios=[1.9, 1],
    )
    chart.set(ylim=(0.8, 2.2 * LONGEST), yticks=[1, 10, 100, 1000], yticklabels=["1", "10", "100", "1,000"])
    chart.minorticks_off()
    chart.axvline(ising.CRITICAL_BETA, **style.GUIDE)
    chart.text(ising.CRITICAL_BETA + 0.008, 1.1, "critical β = 0.4407", color=style.GREY, size=11)
    chart.axhspan(LONGEST, 3 * LONGEST, color=style.PALE, linewidth=0)
    chart.text(0.01, 1.45 * LONGEST, f"not met after {LONGEST:,} sweeps", va="center", size=11)
    for side, marker, colour in zip(sides, markers, style.CHAINS, strict=False):
        label = f"{side} × {side}, median of 5"
        chart.plot(*_medians(side), marker=marker, markersize=5, color=colour, linewidth=1.6, label=label)

    def draw(beta: float, side: int, seed: int) -> str:
        sweeps = ising.meeting_time((side, side), beta, rng=seed, limit=LONGEST)
        # The first stretch of a history draws the same numbers as a forward run with that seed.
        run = ising.history((side, side), beta, 1, rng=seed, first=LONGEST, frames=1)
        bottom, top = run[0].paths[-1]
        add_grid(grid, top, bottom != top)
        star = {**style.DATA, "marker": "*", "markersize": 20, "markeredgecolor": "white"}
        chart.plot(beta, min(sweeps, 1.45 * LONGEST), **star, label="this run")
        setting = f"With {side} × {side} sites and β = {beta:.2f}, the chains"
        if sweeps <= LONGEST:
            return f"{setting} met at sweep {sweeps:,}."
        return (
            f"{setting} still differ at {(bottom != top).sum():,} sites, in gold, after {LONGEST:,} sweeps."
        )

    return Explorer(
        figure,
        draw,
        {
            "beta": controls.slider("inverse temperature β", 0.35, 0, 0.7, 0.01),
            "side": controls.notches("side", 32, sides),
            "seed": controls.NewDraw(),
        },
        {
            "Hot": {"beta": 0.1},
            "Nearly critical": {"beta": 0.44},
            "Too cold": {"beta": 0.55},
            "Cold but small": {"beta": 0.55, "side": 8},
        },
    )


@cache
def _medians(side: int) -> tuple[list[float], list[float]]:
    """The median meeting time as β rises, until it passes the limit."""
    betas, medians, rng = [], [], np.random.default_rng(side)
    for beta in (0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7):
        median = np.median([ising.meeting_time((side, side), beta, rng=rng, limit=LONGEST) for _ in range(5)])
        betas.append(beta)
        medians.append(min(float(median), 1.45 * LONGEST))
        if median > LONGEST:
            break
    return betas, medians
