"""Two views of a chain that the reader types: one token that hops, and a whole distribution that flows."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .. import examples, style
from ..markov import MarkovChain
from . import controls
from .explorer import Explorer
from .matrix_input import matrix_box, matrix_text, read_matrix
from .state_diagram import ARROW, MOST_STATES, PANEL, Diagram, key, shares, short, tint, vector

WEATHER = "sun:    0.7  0.2  0.1\ncloud:  0.5  0.4  0.1\nrain:   0    0.4  0.6"
CYCLE = "0  1  0\n0  0  1\n1  0  0"
TWO_TRAPS = "play:  0.7  0.2  0.1\nwon:   0    1    0\nlost:  0    0    1"
HOPS, FRAMES = 2_000, 4  # the length of the token's run, and the frames in each hop
STEPS = 20
PAPER = {"facecolor": "white", "linewidth": 0, "pad": 0.5, "alpha": 0.85}
STARTS = ("first state", "last state", "evenly spread", "stationary π")


@lru_cache(maxsize=4)
def typed_chain(text: str) -> MarkovChain:
    """The chain in a box, if a diagram has room for it."""
    return read_matrix(text, MOST_STATES)


def machine() -> MarkovChain:
    """The chain that goes round in a circle, as a machine that wears out and is mended."""
    return MarkovChain(examples.CIRCLE_CHAIN, ["good", "worn", "down"])


def hopping_token(matrix: ArrayLike | MarkovChain | None = None) -> Explorer:
    """One path of a chain with up to six states, and the share of its time in each."""
    figure, (left, right) = style.panels(
        PANEL, {"ylim": (0, 1.02), "ylabel": "share of the visits"}, width_ratios=[2.2, 1]
    )
    key(left, "the token, and its visits so far", **style.SIMULATED)
    key(left, "exact long-run share", **style.EXACT)

    @lru_cache(maxsize=2)
    def run(text: str, seed: int) -> np.ndarray:
        return MarkovChain(typed_chain(text).matrix).simulate(HOPS, rng=seed)

    def draw(matrix: str, time: int, seed: int) -> str:
        chain, path = typed_chain(matrix), run(matrix, seed)
        n, hop = time // FRAMES, -(-time // FRAMES)  # the hops finished, and those begun
        x, z = path[max(hop - 1, 0)], path[hop]
        colours, room = np.full(chain.matrix.shape, ARROW), 0.6 * chain.matrix
        if hop:
            colours[x, z], room[x, z] = style.INK, 1.2  # its number steps aside for the token
        diagram = Diagram(left, chain.states)
        diagram.arrows(0.6 * chain.matrix, colours)
        diagram.numbers(chain.matrix, room)
        diagram.discs()
        diagram.token(x, z, time / FRAMES - hop + 1)
        visits = np.bincount(path[: n + 1], minlength=len(chain.states)) / (n + 1)
        pi, *others = chain.stationary_distributions
        shares(right, chain.states, visits, None if others else pi, **style.SIMULATED)
        right.set_title(f"after {n:,} step{'s' * (n != 1)}")
        here, there = chain.states[x], chain.states[z]
        move = f"stays at {here}" if x == z else f"hops from {here} to {there}"
        move = f"{move}, which has probability {chain.matrix[x, z]:.3g}" if hop else f"starts at {here}"
        future = "they depend on where it gets trapped" if others else f"they tend to {vector(pi)}"
        return f"Step {hop:,}: the token {move}. The shares so far are {vector(visits)}; {future}."

    end = HOPS * FRAMES
    time = controls.Timeline("time", 12 * FRAMES + 2, last=end, interval=90, stride=FRAMES)
    time.readout = False  # it would count frames, not steps
    return Explorer(
        figure,
        draw,
        {
            "matrix": matrix_box(typed_chain(WEATHER) if matrix is None else matrix),
            "time": time,
            "seed": controls.NewDraw(),
        },
        {
            "From the start": {"time": 0},
            "2,000 steps later": {"time": end},
            "A machine that wears out": {"matrix": matrix_text(machine()), "time": end},
        },
    )


def flowing_distribution(matrix: ArrayLike | MarkovChain | None = None) -> Explorer:
    """The exact distribution μₙ = μ₀Pⁿ of a chain with up to six states, step by step."""
    history = {"xlim": (-0.5, STEPS + 0.5), "ylim": (-0.03, 1.03), "xticks": range(0, STEPS + 1, 5)}
    figure, (left, right) = style.panels(
        {**PANEL, "xlim": (-2.45, 2.45)},
        {**history, "xlabel": "step n", "ylabel": "probability μₙ"},
        width_ratios=[1.4, 1],
    )
    key(left, "probability about to move", color=tint(style.CHAINS[0], 0.5))
    key(left, "stationary π", **style.EXACT)

    def draw(matrix: str, start: str, n: int) -> str:
        chain = typed_chain(matrix)
        mu = _history(chain, start)
        moving = mu[n][:, None] * chain.matrix
        diagram = Diagram(left, chain.states)
        diagram.arrows(1e-9 * chain.matrix, tint(ARROW, 0.6))
        colours = [[tint(each, 0.5)] * len(moving) for each in style.CHAINS]
        diagram.arrows(np.minimum(2.5 * moving, 0.5 + moving / 2), colours)
        diagram.discs(mu[n])
        pi, *others = chain.stationary_distributions
        if not others:
            right.plot(
                [-1, STEPS + 1, np.nan] * len(pi), np.repeat(pi, 3), **{**style.EXACT, "linewidth": 0.9}
            )
        places = _apart(mu[n])
        for row, (state, colour) in enumerate(zip(chain.states, style.CHAINS, strict=False)):
            right.plot(mu[: n + 1, row], color=colour, marker="osD^vP"[row], markersize=4.5, linewidth=1.6)
            beside = min(n + 0.7, STEPS + 0.5 - 0.62 * len(short(state)))
            right.text(beside, places[row], short(state), color=colour, size=11, weight="bold", bbox=PAPER)
        return f"At step {n} the distribution is {vector(mu[n])}. {_fate(chain)}"

    return Explorer(
        figure,
        draw,
        {
            "matrix": matrix_box(typed_chain(WEATHER) if matrix is None else matrix),
            "start": controls.choice("start μ₀", STARTS),
            "n": controls.Timeline("step n", 3, last=STEPS, interval=450),
        },
        {
            "Start in the last state": {"start": "last state", "n": 12},
            "Start from π": {"start": "stationary π", "n": 12},
            "A cycle": {"matrix": CYCLE, "n": 6},
            "Two traps": {"matrix": TWO_TRAPS, "n": 12},
        },
    )


@lru_cache(maxsize=4)
def _history(chain: MarkovChain, start: str) -> np.ndarray:
    one = np.eye(len(chain.states))
    first = (one[0], one[-1], one.mean(axis=0), chain.stationary_distributions.mean(axis=0))
    from_each = [chain.distributions(STEPS, state) for state in chain.states]
    return np.tensordot(first[STARTS.index(start)], from_each, axes=1)


def _fate(chain: MarkovChain) -> str:
    pi, *others = chain.stationary_distributions
    if others:
        return (
            f"The chain has {len(others) + 1} closed classes, so many distributions are stationary, "
            "and where it ends up depends on the start."
        )
    if chain.period > 1:
        return f"π = {vector(pi)} is stationary but not limiting: the chain has period {chain.period}."
    return f"From every start it tends to π = {vector(pi)}, which is both stationary and limiting."


def _apart(heights: np.ndarray, gap: float = 0.075) -> np.ndarray:
    """Places for labels just above these heights, moved so that none covers another or leaves the panel."""
    order, steps = np.argsort(heights.round(6), kind="stable"), gap * np.arange(len(heights))
    places = np.empty(len(heights))
    lifted = np.maximum.accumulate(heights[order] + 0.025 - steps)
    places[order] = np.minimum(lifted, 0.97 - steps[-1]) + steps
    return places
