"""Whether a chain settles, and how fast: a walk on all the integers, and two rooms joined by a door."""

from functools import lru_cache

import numpy as np

from .. import plots, style
from ..markov import MarkovChain
from . import controls
from .explorer import Explorer
from .state_diagram import ARROW, PANEL, Diagram

WALK_STEPS, SHOWN = 400, 40
ROOM_STEPS = 200
DOORS = (0, 0.003, 0.01, 0.03, 0.1, 0.2, 0.5)
ROOMS = (-1.55 + 0.9j, -1.55 - 0.9j, -0.6 + 0j, 0.6 + 0j, 1.55 + 0.9j, 1.55 - 0.9j)


def walk_on_integers() -> Explorer:
    """A walk that rests half the time, and otherwise steps towards 0 with a given probability."""
    figure, (left, right) = style.panels(
        {
            "xlim": (-SHOWN, SHOWN),
            "ylim": (0, 0.22),
            "xlabel": "state x",
            "ylabel": "probability",
            "yticks": [0, 0.1, 0.2],
        },
        {
            "xlim": (0, WALK_STEPS),
            "ylim": (0, 0.22),
            "xlabel": "step n",
            "ylabel": "Pr(Xₙ = 0)",
            "yticks": [0, 0.1, 0.2],
        },
        width_ratios=[1.7, 1],
        height=3.5,
    )
    x, colour = np.arange(-SHOWN, SHOWN + 1), style.CHAINS[1]

    def draw(p: float, n: int) -> str:
        p = round(p, 2)
        mu = _walk(p)
        plots.add_bars(left, x, mu[n], 0.8, color=colour, label="distribution μₙ at step n")
        right.plot(mu[: n + 1, SHOWN], color=colour)
        right.plot(n, mu[n, SHOWN], "o", color=colour, clip_on=False)
        pi = _walk_stationary(p, x) if p > 0.5 else np.full(len(x), np.nan)
        left.plot(x, pi, **style.EXACT, label="stationary π, if there is one")
        right.axhline(pi[SHOWN], **style.EXACT)
        if p > 0.5:
            fate = (
                f"Positive recurrent: it tends to π(0) = {pi[SHOWN]:.3f}, "
                f"and a return to 0 takes {1 / pi[SHOWN]:.1f} steps on average."
            )
        elif p == 0.5:
            fate = "Null recurrent: a return to 0 is certain, but the mean wait is infinite. There is no π."
        else:
            fate = "Transient: sooner or later the walk leaves 0 for good. There is no π."
        return f"At step {n}, the probability of being at 0 is {mu[n, SHOWN]:.3f}. {fate}"

    return Explorer(
        figure,
        draw,
        {
            "p": controls.slider("p, chance that a move is towards 0", 0.55, 0.42, 0.58, 0.01),
            "n": controls.Timeline("step n", 40, first=20, last=WALK_STEPS, interval=50),
        },
        {
            "A fair walk": {"p": 0.5, "n": WALK_STEPS},
            "Pulled in": {"p": 0.56, "n": WALK_STEPS},
            "Pushed out": {"p": 0.44, "n": WALK_STEPS},
        },
    )


def two_rooms() -> Explorer:
    """The distance to π against the second eigenvalue, for two groups of states with one door between."""
    distances = {"xlim": (0, ROOM_STEPS), "yscale": "log", "ylim": (1e-4, 1.5), "xlabel": "step n"}
    figure, (left, right) = style.panels(
        {**PANEL, "xlim": (-2.3, 2.3)}, {**distances, "ylabel": "distance from π"}, width_ratios=[1.3, 1]
    )
    right.set_yticks([1, 0.1, 0.01, 0.001, 0.0001], ["1", "0.1", "0.01", "0.001", "0.0001"])
    right.minorticks_off()
    diagram, colour = Diagram(left, range(6), ROOMS), style.CHAINS[0]
    colours = np.full((6, 6), ARROW)
    colours[2, 3] = colours[3, 2] = style.INK

    def draw(door: float, n: int) -> str:
        chain, mu, distance = _rooms(door)
        rate = chain.second_eigenvalue
        diagram.arrows(0.8 * chain.matrix * (1 - np.eye(6)), colours)
        diagram.discs(np.minimum(3 * mu[n], 1), [colour] * 3 + [style.CHAINS[1]] * 3)
        for side, share in ((-1, mu[n, :3].sum()), (1, mu[n, 3:].sum())):
            diagram.write(complex(1.3 * side, -1.4), f"{share:.0%} in this room", size=12)
        right.plot(rate ** np.arange(ROOM_STEPS + 1), **style.GUIDE, label="|λ₂|ⁿ")
        right.plot(distance[: n + 1], color=colour, label="distance of μₙ from the uniform π")
        right.plot(n, distance[n], "o", color=colour)
        now = f"{distance[n]:.2g}" if distance[n] >= 1e-4 else "below 0.0001"
        if door == 0:
            return (
                f"At step {n} the distance is {now}. With the door shut |λ₂| = 1: "
                "the chain is reducible, and never reaches the other room."
            )
        return (
            f"At step {n} the distance is {now}. Here |λ₂| = {rate:.4f}, so in the long run "
            f"the distance falls tenfold every {np.log(0.1) / np.log(rate):,.0f} steps."
        )

    return Explorer(
        figure,
        draw,
        {
            "door": controls.notches("chance of using the door", 0.1, DOORS),
            "n": controls.Timeline("step n", 30, last=ROOM_STEPS, interval=80),
        },
        {
            "A wide door": {"door": 0.5, "n": 45},
            "A narrow door": {"door": 0.003, "n": ROOM_STEPS},
            "A shut door": {"door": 0, "n": ROOM_STEPS},
        },
    )


@lru_cache(maxsize=4)
def _walk(p: float) -> np.ndarray:
    """μₙ on the states shown. It is exact, since no path gets as far as the ends of the array."""
    x = np.arange(-WALK_STEPS - 1, WALK_STEPS + 2)
    up = (0.5 - np.sign(x) * (p - 0.5)) / 2
    mu, rows = (x == 0).astype(float), np.empty((WALK_STEPS + 1, 2 * SHOWN + 1))
    for row in rows:
        row[:] = mu[WALK_STEPS + 1 - SHOWN : WALK_STEPS + 2 + SHOWN]
        rising, falling = mu * up, mu * (0.5 - up)
        mu /= 2
        mu[1:] += rising[:-1]
        mu[:-1] += falling[1:]
    return rows


def _walk_stationary(p: float, x: np.ndarray) -> np.ndarray:
    """π for p > ½: the flows across each gap must cancel, so it falls geometrically on both sides."""
    return (1 - 1 / (2 * p)) * np.where(x == 0, 1, ((1 - p) / p) ** (abs(x) - 1.0) / (2 * p))


@lru_cache(maxsize=len(DOORS))
def _rooms(door: float) -> tuple[MarkovChain, np.ndarray, np.ndarray]:
    """The chain, its distributions from state 0, and their total variation distances from uniform."""
    moves = np.kron(np.eye(2), (1 - np.eye(3)) / 4)
    moves[2, 3] = moves[3, 2] = door
    chain = MarkovChain(moves + np.diag(1 - moves.sum(axis=1)))
    mu = chain.distributions(ROOM_STEPS)
    return chain, mu, abs(mu - 1 / 6).sum(axis=1) / 2
