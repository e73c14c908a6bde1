"""Metropolis-Hastings by hand: trim the larger of each two opposite flows, and the target is stationary."""

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, style
from ..markov import MarkovChain, metropolize
from . import controls
from .balance import BALANCED, EXCESS, FLOW, ring
from .explorer import Explorer
from .state_diagram import MOST_STATES, PANEL, Diagram, balanced, key, shares, tint, vector

FRAMES = 8  # in the trimming of one pair
OFFCUT = tint(EXCESS, 0.42)


def trimming_flows(weights: ArrayLike = (4, 8, 6, 2)) -> Explorer:
    """Trim a walk on a ring, a pair of flows at a time, to fit a target of three to six `weights`."""
    first = checks.weights("weights", weights)
    size = checks.whole("The number of weights", len(first), 3, MOST_STATES)
    checks.require("weights", first, (first >= 0.1) & (first <= 100), "the sliders go from 0.1 to 100")
    figure, (left, right) = style.panels(
        PANEL, {"ylim": (0, 1), "ylabel": "probability"}, width_ratios=[2.6, 1], height=4.1
    )
    key(left, "out of balance", color=FLOW)
    key(left, "balanced", color=BALANCED)
    key(left, "trimmed off, stays put", color=OFFCUT)
    key(left, "long-run share", color=tint(style.CHAINS[0], 0.42))
    key(left, "target π", **style.EXACT)
    diagram, pairs = Diagram(left, range(size)), [(x, (x + 1) % size) for x in range(size)]

    def draw(clockwise: float, trim: int, **h: float) -> str:
        pi = np.array(list(h.values())) / sum(h.values())
        g = ring(size, clockwise)
        done = np.zeros((size, size))  # how far the trimming of each pair has got
        for turn, (x, z) in enumerate(pairs):
            done[x, z] = done[z, x] = np.clip(trim / FRAMES - turn, 0, 1)
        moves = g - done * (g - metropolize(pi, g).matrix)
        matrix = moves + np.diag((g - moves).sum(axis=1))
        proposed, flows = pi[:, None] * g, pi[:, None] * matrix
        scale = max(proposed.max(), flows.max() / 1.1)
        colours = np.where(balanced(flows), BALANCED, FLOW).tolist()
        for x in range(size):
            colours[x][x] = OFFCUT
        cut = flows < proposed * (1 - 1e-9)
        diagram.arrows(np.where(cut, proposed, 0) / scale, OFFCUT, zorder=0.5)
        diagram.arrows(flows / scale, colours)
        diagram.numbers(flows, np.maximum(proposed, flows) / scale, ".3f")
        diagram.discs(pi, [style.CHAINS[0]] * size)
        settled = MarkovChain(matrix).stationary_distributions[0]
        shares(right, range(size), settled, pi, color=tint(style.CHAINS[0], 0.42))
        right.set_title(f"{trim // FRAMES} of {size} pairs done")
        action = _action(proposed, *pairs[(trim - 1) // FRAMES]) if trim else "Nothing is trimmed yet."
        if np.allclose(settled, pi, rtol=1e-9, atol=0):
            return f"{action} The long-run shares are {vector(settled)}: exactly the target."
        return f"{action} The long-run shares are {vector(settled)}, not the target."

    low, high = (1, 10) if first.min() >= 1 and first.max() <= 10 else (0.1, float(max(10, first.max())))
    whole = low == 1 and (first == first.round()).all()
    sliders = {
        f"h{x}": controls.slider(f"weight h({x})", int(h) if whole else h, low, high, 1 if whole else 0.1)
        for x, h in enumerate(first.tolist())
    }
    end = size * FRAMES
    trim = controls.Timeline("trimming", FRAMES, last=end, interval=110, stride=FRAMES)
    trim.readout = False  # it would count frames, not pairs
    return Explorer(
        figure,
        draw,
        {
            **sliders,
            "clockwise": controls.slider("g, chance of clockwise", 0.5, 0.1, 0.9, 0.05),
            "trim": trim,
        },
        {
            "Before trimming": {"trim": 0},
            "All trimmed": {"trim": end},
            "A lopsided proposal": {"clockwise": 0.8, "trim": end},
            "One tall peak": {**dict.fromkeys(sliders, 1), "h1": 10, "trim": end},
        },
    )


def _action(proposed: np.ndarray, x: int, z: int) -> str:
    """What the trimming does to one pair."""
    if balanced(proposed)[x, z]:
        return f"The flows between {x} and {z} are equal already."
    if proposed[x, z] < proposed[z, x]:
        x, z = z, x
    more, less = proposed[x, z], proposed[z, x]
    return (
        f"Trim the flow {x} → {z} from {more:.3g} to {less:.3g}: accept that move with α = {less / more:.3g}."
    )
