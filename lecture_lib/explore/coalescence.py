"""Coupled chains: the update function, going back in time, two shortcuts, and the monotone sandwich."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from .. import perfect, plots, shortcuts, style
from ..markov import MarkovChain
from . import controls
from .explorer import Explorer
from .matrix_input import matrix_box, matrix_text, read_matrix

TWO_STATES = ((0.5, 0.5), (1, 0))
SWAP = ((0, 1), (1, 0))
MOST_STATES = len(style.CHAINS)
STEPS, FURTHEST, DRAWS = 24, 32, 1_000

APART: dict[str, Any] = {"color": style.CHAINS[0], "linewidth": 1.6, "marker": "o", "markersize": 4}
TOGETHER: dict[str, Any] = {"color": style.CHAINS[1], "linewidth": 4.5, "solid_capstyle": "round"}
SAMPLE: dict[str, Any] = {**style.DATA, "marker": "*", "markersize": 19, "markeredgecolor": "white"}


def walk(count: int) -> np.ndarray:
    """The walk that steps down or up with probability ½, and stays put where it would leave the ends."""
    rows, stay = np.arange(count), np.eye(count)
    return (stay[np.maximum(rows - 1, 0)] + stay[np.minimum(rows + 1, count - 1)]) / 2


def coupled_paths(matrix: ArrayLike | MarkovChain | None = None) -> Explorer:
    """The update function of a chain of up to six states, and a path from each state under the same U's."""
    figure, (pieces, paths) = style.panels(
        {"xlim": (0, 1), "xlabel": "U", "ylabel": "state x", "title": "The next state, g(x, U)"},
        {"xlim": (-0.5, STEPS + 0.5), "xlabel": "step n", "title": "A chain from every state"},
        width_ratios=[1, 2],
        height=3.5,
    )

    def draw(matrix: str, step: int, seed: int) -> str:
        chain = read_matrix(matrix, MOST_STATES)
        us = np.random.default_rng(seed).random(STEPS)[:step].tolist()
        rows = [list(range(len(chain.states)))]
        for u in us:
            rows.append([chain.index(chain.update(chain.states[row], u)) for row in rows[-1]])
        _label_states(chain, pieces, paths)
        _add_pieces(pieces, chain)
        pieces.plot(us[-1:] * 2, [-1, MOST_STATES][: 2 * len(us)], color=style.INK, label="the latest U")
        met = _add_paths(paths, range(step + 1), np.array(rows))
        latest = (
            f"Step {step} used U = {us[-1]:.2f} for every chain." if us else "At step 0 no U has been drawn."
        )
        if met is None:
            return f"{latest} The {len(rows[0])} chains are in {len(set(rows[-1]))} different states."
        state = chain.states[rows[met][0]]
        return f"{latest} The chains all met at step {met}, in state {state}, and never part."

    return Explorer(
        figure,
        draw,
        {
            "matrix": matrix_box(walk(4) if matrix is None else matrix),
            "step": controls.Timeline("step n", 16, last=STEPS, interval=500),
            "seed": controls.NewDraw(3),
        },
        {
            "The first step": {"step": 1},
            "Two states": {"matrix": matrix_text(TWO_STATES)},
            "Chains that never meet": {"matrix": matrix_text(SWAP)},
        },
    )


def going_back(matrix: ArrayLike | MarkovChain | None = None) -> Explorer:
    """The attempts of coupling from the past, from T = 1 to 32, with the U's that they share."""
    window = {"xlim": (-FURTHEST - 0.7, 0.9), "xticks": [-32, -16, -8, -4, -2, -1, 0]}
    figure, (uniforms, paths) = style.panels(
        {**window, "ylim": (-0.15, 1.15), "yticks": [0, 0.5, 1], "ylabel": "U", "xticklabels": []},
        {**window, "xlabel": "time", "ylabel": "state"},
        rows=2,
        height_ratios=[1, 2.6],
    )
    paths.axvline(0, **style.GUIDE)
    uniforms.axhline(0.5, color=style.PALE, linewidth=1)

    def draw(matrix: str, attempt: int, seed: int) -> str:
        chain = read_matrix(matrix, MOST_STATES)
        made = perfect.history(chain.update, chain.states, attempt, seed)
        last, back = made[-1], -made[-1].start
        _label_states(chain, paths)
        middles, new = np.array(last.times[1:]) - 0.5, back - back // 2
        uniforms.plot(
            middles[:new], last.uniforms[:new], **style.DATA, markerfacecolor="white", label="new U"
        )
        uniforms.plot(middles[new:], last.uniforms[new:], **style.DATA, label="reused U")
        rows = np.array([[chain.index(x) for x in frame] for frame in last.paths])
        _add_paths(paths, last.times, rows)
        paths.plot([0] * last.met, rows[-1, : int(last.met)], **SAMPLE, label="the sample")
        if not last.met:
            return (
                f"Started at time −{back}, the chains end in {len(set(rows[-1]))} different states. "
                "The start still matters, so go twice as far back."
            )
        enough = -next(each.start for each in made if each.met)
        ending = "That is the sample." if enough == back else f"A start at −{enough} gave the same sample."
        return f"Started at time −{back}, all the chains are in state {last.paths[-1][0]} at time 0. {ending}"

    return Explorer(
        figure,
        draw,
        {
            "matrix": matrix_box(walk(5) if matrix is None else matrix),
            "attempt": controls.Timeline("attempt", 5, last=FURTHEST.bit_length(), first=1, interval=1200),
            "seed": controls.NewDraw(2),
        },
        {
            "The first attempt": {"attempt": 1},
            "Not far enough": {"attempt": 4},
            "Further still": {"attempt": 6},
        },
    )


def two_shortcuts(matrix: ArrayLike | MarkovChain | None = None) -> Explorer:
    """Coupling from the past beside two wrong versions of it, each against π."""
    titles = ["Forward until they meet", "Back, with fresh U's", "Back, reusing the U's"]
    figure, axes = style.panels(
        *({"title": t, "ylim": (0, 1.03), "xlabel": "state"} for t in titles), height=3.4
    )
    axes[0].set_ylabel("probability")

    @lru_cache(maxsize=4)
    def run(matrix: str, seed: int) -> tuple[MarkovChain, list]:
        chain = read_matrix(matrix, MOST_STATES)
        try:
            wrong = [shortcuts.forward(chain, DRAWS, seed), shortcuts.fresh(chain, DRAWS, seed)]
            right = perfect.sample(chain.update, chain.states, DRAWS, seed, limit=512)
        except RuntimeError:
            raise ValueError(
                "These chains do not always meet within 512 steps. Try another matrix."
            ) from None
        return chain, [*wrong, [chain.index(x) for x in right.tolist()]]

    def draw(matrix: str, draws: int, seed: int) -> str:
        chain, results = run(matrix, seed)
        pi, x = chain.stationary_distributions[0], np.arange(len(chain.states))
        shares = np.array([np.bincount(rows[:draws], minlength=len(x)) / draws for rows in results])
        for ax, share in zip(axes, shares, strict=True):
            plots.add_bars(ax, x, share, 0.7, **style.SIMULATED, label="share of the draws")
            ax.hlines(pi, x - 0.44, x + 0.44, color=style.INK, label="exact π")
            ax.set_xticks(x, _names(chain))
            ax.set_xlim(-0.6, len(x) - 0.4)
        worst = (shares[:2] - pi).sum(axis=0).argmin()  # the state that the shortcuts rob most
        error = np.sqrt(pi[worst] * (1 - pi[worst]) / draws)
        return (
            f"State {chain.states[worst]} has π = {pi[worst]:.3f}. From left to right, its share of "
            f"{draws:,} draws is {', '.join(f'{each:.2f}' for each in shares[:, worst])}. "
            f"For a right sampler the Monte Carlo error is {error:.2g}."
        )

    return Explorer(
        figure,
        draw,
        {
            "matrix": matrix_box(walk(3) if matrix is None else matrix),
            "draws": controls.notches("draws N", DRAWS, [10, 30, 100, 300, DRAWS]),
            "seed": controls.NewDraw(),
        },
        {
            "Two states": {"matrix": matrix_text(TWO_STATES)},
            "A longer walk": {"matrix": matrix_text(walk(5))},
            "Only ten draws": {"draws": 10},
        },
    )


def monotone_sandwich() -> Explorer:
    """Every path of a walk, held between those from its two ends as long as g is monotone."""
    back, most = 128, 16
    figure, ax = style.panels({"xlim": (-back - 1, 2), "xlabel": "time", "ylabel": "state"}, height=3.6)
    ax.set(xticks=range(-back, 1, 32), ylim=(-0.6, most - 0.4), yticks=range(0, most, 3))

    @lru_cache(maxsize=4)
    def run(count: int, mirrored: bool, seed: int) -> np.ndarray:
        def update(x: int, u: float) -> int:
            down = (u < 0.5) != (mirrored and x >= count / 2)
            return max(x - 1, 0) if down else min(x + 1, count - 1)

        return np.array(perfect.history(update, range(count), back.bit_length(), seed)[-1].paths)

    def draw(count: int, mirrored: bool, time: int, seed: int) -> str:
        rows = run(count, mirrored, seed)[: time + back + 1]
        times, bottom, top = np.arange(-back, time + 1), rows[:, 0], rows[:, -1]
        ax.fill_between(times, bottom, top, color=style.PALE, linewidth=0)
        ax.plot(*_segments(times, rows[:, 1:-1]), color=style.GREY, linewidth=0.8, label="the other chains")
        ax.plot(times, top, color=style.CHAINS[3], linewidth=3.4, label="top chain")
        ax.plot(times, bottom, color=style.CHAINS[0], linewidth=1.8, label="bottom chain")
        left = len(set(rows[-1]))
        now = f"At time {time} the bottom chain is at {bottom[-1]} and the top one at {top[-1]}."
        now = now.replace("-", "−")
        if mirrored:
            outside = ((rows < bottom[:, None]) | (rows > top[:, None])).any(axis=1).sum()
            return f"{now} This g is not monotone: the order failed at {outside} of {len(times)} times."
        if left == 1:
            return f"{now} They have met, so all {count} chains have: the other {count - 2} were not needed."
        ending = "" if time else " No sample: the start must go further back."
        return f"{now} All {count} chains lie in the {left} states from one to the other.{ending}"

    return Explorer(
        figure,
        draw,
        {
            "count": controls.slider("states k", 14, 4, most),
            "mirrored": controls.switch("upper half uses 1 − U"),
            "time": controls.Timeline("time", 0, last=0, first=-back, interval=80),
            "seed": controls.NewDraw(),
        },
        {
            "Closing in": {"time": -96},
            "Not far enough": {"count": most, "seed": 6},
            "Not monotone": {"mirrored": True},
        },
    )


def _names(chain: MarkovChain) -> list[str]:
    return [style.literal(str(state)[:8]) for state in chain.states]


def _label_states(chain: MarkovChain, *axes: Axes) -> None:
    for ax in axes:
        ax.set_yticks(range(len(chain.states)), _names(chain))
        ax.set_ylim(-0.5, len(chain.states) - 0.5)


def _add_pieces(ax: Axes, chain: MarkovChain) -> None:
    """Each row of the matrix as a bar from 0 to 1, cut into pieces that are named for the next state."""
    ends, names, boxes, colours = chain.matrix.cumsum(axis=1), _names(chain), [], []
    for x, z in np.argwhere(chain.matrix):
        left, right = ends[x, z] - chain.matrix[x, z], ends[x, z]
        boxes.append([(left, x - 0.36), (right, x - 0.36), (right, x + 0.36), (left, x + 0.36)])
        colours.append(style.CHAINS[z])
        if right - left > 0.05 * len(names[z]):
            ax.text((left + right) / 2, x, names[z], ha="center", va="center", clip_on=True)
    ax.add_collection(PolyCollection(boxes, facecolors=colours, edgecolors="white", linewidths=2, alpha=0.35))


def _segments(times: Sequence | np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Paths as one line with breaks. Each ends where it joins its neighbour, so none is drawn many times."""
    y = rows.astype(float)
    y[1:, 1:][rows[:-1, 1:] == rows[:-1, :-1]] = np.nan
    return np.tile([*times, np.nan], rows.shape[1]), np.vstack([y, np.full(rows.shape[1], np.nan)]).T.ravel()


def _add_paths(ax: Axes, times: Sequence, rows: np.ndarray) -> int | None:
    """Draw a path for each column, in bold once they have all met. Returns the row where they did."""
    together = np.flatnonzero(np.ptp(rows, axis=1) == 0)
    met = int(together[0]) if len(together) else None
    until = len(rows) if met is None else met + 1
    ax.plot(*_segments(times[:until], rows[:until]), **APART, label="chains apart")
    ax.plot(np.array(times)[together], rows[together, 0], **TOGETHER, label="all together")
    return met
