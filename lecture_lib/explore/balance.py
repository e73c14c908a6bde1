"""Detailed balance seen in two ways: as flows that cancel, and as a film that can be played backwards."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .. import style
from ..markov import MarkovChain
from . import controls
from .explorer import Explorer
from .matrix_input import matrix_box, matrix_text
from .state_diagram import PANEL, Diagram, balanced, key, ring_places, tint, vector
from .stationarity import WEATHER, machine, typed_chain

FLOW, BALANCED, EXCESS = "#8794A8", style.ACCEPTED["color"], style.REJECTED["color"]
LINE = "1/2  1/2  0    0\n1/4  1/4  1/2  0\n0    1/4  1/4  1/2\n0    0    1/2  1/2"
FLIP = "0  1\n1  0"
RING, FILM = 5, 60  # states, and steps


def ring(size: int, clockwise: float) -> np.ndarray:
    """The matrix of a walk that moves to one of its two neighbours on a ring."""
    forward = np.roll(np.eye(size), 1, axis=1)
    return clockwise * forward + (1 - clockwise) * forward.T


def probability_flows(matrix: ArrayLike | MarkovChain | None = None) -> Explorer:
    """The flows π(x)P(x, z) of a chain with up to six states, and what is left when opposite ones cancel."""
    narrow = {**PANEL, "xlim": (-2.35, 2.35), "ylim": (-1.65, 1.8)}
    figure, (left, right) = style.panels(narrow, narrow, height=4.0)
    for ax, title in ((left, "flows between states"), (right, "what is left when opposite flows cancel")):
        ax.text(0, 1.58, title, size=13, ha="center")
    key(left, "flow π(x)P(x, z)", color=FLOW)
    key(left, "flow equal to its opposite", color=BALANCED)
    key(left, "net flow", color=EXCESS)

    def draw(matrix: str, turned: float) -> str:
        chain = typed_chain(matrix)
        pi = chain.stationary_distributions.mean(axis=0)
        flows = pi[:, None] * chain.matrix
        np.fill_diagonal(flows, 0)
        scale = 1.25 * flows.max() or 1
        flows = (1 - turned) * flows + turned * flows.T
        equal = balanced(flows)
        net = np.where(equal, 0, np.maximum(flows - flows.T, 0))
        for ax, values, colours in ((left, flows, np.where(equal, BALANCED, FLOW)), (right, net, EXCESS)):
            diagram = Diagram(ax, chain.states, ring_places(len(pi), top=1.0))
            diagram.arrows(values / scale, colours)
            diagram.flows(values, values / scale)
            diagram.discs(pi)
        said = f"π = {vector(pi)} is stationary: each state gains as much as it loses."
        if not net.any():
            diagram.write(-0.42j if len(pi) % 2 else 0j, "nothing", size=15, color=BALANCED)
            said += " Every flow equals its opposite, so detailed balance holds."
            if chain.limiting_distribution is None:
                said += " Yet the chain has no limiting distribution."
            return said
        x, z = np.unravel_index((net / net.max()).round(9).argmax(), net.shape)
        return (
            f"{said} But {flows[x, z]:.3g} flows from {chain.states[x]} to {chain.states[z]} "
            f"and {flows[z, x]:.3g} flows back, so detailed balance fails."
        )

    return Explorer(
        figure,
        draw,
        {
            "matrix": matrix_box(typed_chain(WEATHER) if matrix is None else matrix),
            "turned": controls.slider("share of each flow turned round", 0.0, 0.0, 1.0, 0.05),
        },
        {
            "The machine": {"matrix": matrix_text(machine())},
            "Half turned round": {"matrix": matrix_text(machine()), "turned": 0.5},
            "States in a line": {"matrix": LINE},
            "The flip": {"matrix": FLIP},
        },
    )


def played_backwards() -> Explorer:
    """A stationary walk round a ring, shown forwards and backwards. Which is which?"""
    rows = [*range(RING), *range(RING + 2, 2 * RING + 2)]
    films = {"xlim": (0, FILM), "ylim": (-0.5, 2 * RING + 2.6), "xlabel": "frame", "ylabel": "state"}
    figure, (left, right) = style.panels(
        {**PANEL, "xlim": (-1.75, 1.75), "ylim": (-1.6, 1.8)}, films, width_ratios=[1, 1.7]
    )
    right.set_yticks(rows, [str(state) for state in range(RING)] * 2)
    diagram = Diagram(left, range(RING), tuple(1.3j * np.exp(-2j * np.pi * np.arange(RING) / RING)))
    diagram.discs()
    bottoms = {"A": RING + 2, "B": 0}
    for bottom in bottoms.values():
        right.axhspan(bottom - 0.5, bottom + RING - 0.5, color=tint(style.SIMULATED["color"], 0.12))

    def draw(clockwise: float, reveal: bool, seed: int) -> str:
        path, true = _film(clockwise, seed)
        diagram.arrows(0.7 * ring(RING, clockwise))
        left.set_title(f"clockwise with probability {clockwise:.2f}")
        for name, bottom in bottoms.items():
            film = path if name == true else path[::-1]
            x, y = _steps_round_the_ring(film)
            right.plot(x, bottom + y, **style.SIMULATED)
            right.plot(bottom + film, **style.DATA, markersize=2.5)
            answer = f": {'forwards' if name == true else 'backwards'}" if reveal else ""
            right.text(0.7, bottom + RING - 0.35, f"Film {name}{answer}", weight="bold")
        up = int((np.diff(path if true == "A" else path[::-1]) % RING == 1).sum())
        said = f"Film A has {up} clockwise steps out of {FILM}, and film B has {FILM - up}."
        if np.isclose(clockwise, 0.5):
            said += " The chain is in detailed balance, so both films are exactly as likely."
        else:
            said += f" Played forwards, a film has {clockwise * FILM:.0f} on average."
        return f"{said} Film {true} runs forwards." if reveal else f"{said} Which runs forwards?"

    return Explorer(
        figure,
        draw,
        {
            "clockwise": controls.slider("chance of a clockwise step", 0.8, 0.0, 1.0, 0.05),
            "reveal": controls.switch("show the answer"),
            "seed": controls.NewDraw(),
        },
        {
            "One way only": {"clockwise": 1.0},
            "A slight drift": {"clockwise": 0.55},
            "In balance": {"clockwise": 0.5},
        },
    )


@lru_cache(maxsize=2)
def _film(clockwise: float, seed: int) -> tuple[np.ndarray, str]:
    """A path that starts from π, which is uniform, and the name of the film that shows it forwards."""
    rng = np.random.default_rng([seed, round(100 * clockwise)])
    path = MarkovChain(ring(RING, clockwise)).simulate(FILM, int(rng.integers(RING)), rng)
    return path, "AB"[rng.integers(2)]


def _steps_round_the_ring(film: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each step as two halves, so that one from the last state to the first leaves at the top edge and
    comes in at the bottom."""
    half = np.where(np.diff(film) % RING == 1, 0.5, -0.5)
    before, after, gap = film[:-1], film[1:], np.full(FILM, np.nan)
    x = np.arange(FILM)[:, None] + [0, 0.5, 0.5, 0.5, 1]
    return x.ravel(), np.column_stack([before, before + half, gap, after - half, after]).ravel()
