"""A game: from the plots of an unnamed run, say what is wrong with it, if anything."""

import math
from functools import lru_cache

import numpy as np

from .. import diagnostics, style
from ..trace import HIGHEST_RHAT, LOWEST_ESS
from . import controls, walks
from .explorer import Explorer

DRAWS, LAGS, UNDECIDED = 800, 60, "choose…"

# Diagnosis → how it looks, and what to do about it.
CASES = {
    "no visible fault": (
        "one even band, and an autocorrelation that soon dies",
        "Use it, and quote the error",
    ),
    "steps too small": ("slow, smooth wandering within fixed bounds", "Take larger steps"),
    "steps too large": ("long flat stretches between sudden jumps", "Take smaller steps"),
    "burn-in left in": ("an approach from far away, then one steady band", "Discard the approach"),
    "separate modes": ("steady bands at different levels", "Find a proposal that crosses between them"),
    "no finite integral": (
        "long excursions, far from a busy band, with no sign of a limit",
        "Mend the model",
    ),
}


def case_of(seed: int) -> str:
    """Every six runs hold each case once, in a shuffled order."""
    deal, place = divmod(seed - 1, len(CASES))
    return list(CASES)[np.random.default_rng(deal).permutation(len(CASES))[place]]


@lru_cache(maxsize=4)
def mystery_run(seed: int) -> np.ndarray:
    """Four chains, shaped (chain, draw), that show `case_of(seed)`. Runs that hide it are passed over."""
    case, rng = case_of(seed), np.random.default_rng(seed)
    while not _shows(case, run := _simulate(case, rng)):
        pass
    return run


def _simulate(case: str, rng: np.random.Generator) -> np.ndarray:
    gap, side = rng.uniform(7, 10), float(rng.choice([-1, 1]))
    starts, size = rng.standard_normal(4), rng.uniform(2, 3)

    def log_h(x: float) -> float:
        if case == "separate modes":  # the nearer mode's term is all but the whole of the mixture
            return -0.5 * (abs(x) - gap) ** 2
        if case == "no finite integral":  # a peak, and on one side a plain that never ends
            return math.log(math.exp(-0.5 * x * x) + 0.02) if side * x > 0 else -0.5 * x * x
        return -0.5 * x * x

    if case == "steps too small":
        size = rng.uniform(0.15, 0.25)
    elif case == "steps too large":
        size = rng.uniform(40, 90)
    elif case == "burn-in left in":
        starts, size = side * rng.uniform(15, 35, 4), rng.uniform(0.8, 1.1)
        starts[0] *= rng.choice([-1, 1])
    elif case == "separate modes":
        starts += gap * rng.permutation([1, -1, side, rng.choice([-1, 1])])
    return np.array([walks.on_line(log_h, start, size, DRAWS - 1, rng) for start in starts])


def _shows(case: str, run: np.ndarray) -> bool:
    if case == "no visible fault":
        return diagnostics.rhat(run) < HIGHEST_RHAT and diagnostics.ess(run) > LOWEST_ESS
    if case == "no finite integral":
        return bool(abs(run[:, -1]).max() > 50 and (abs(run[:, : DRAWS // 4]) < 3).mean() > 0.6)
    return True


def diagnosis_game() -> Explorer:
    """Traces, a histogram and the autocorrelation of a run, and a menu of diagnoses."""
    bare = {"ylim": (-0.04, 1.04), "yticks": []}  # units would give the case away
    figure, (paths, side, memory) = style.panels(
        {**bare, "xlim": (0, DRAWS), "xlabel": "draw", "ylabel": "θ"},
        {**bare, "xlim": (0, 1.05), "xticks": [], "xlabel": "histogram"},
        {"xlim": (0, LAGS), "ylim": (-0.2, 1.05), "xlabel": "lag k", "ylabel": "autocorrelation"},
        width_ratios=[4.4, 0.8, 1.7],
        height=3.7,
    )
    memory.axhline(0, **style.GUIDE)
    for chain in range(4):
        paths.plot([], [], label=f"chain {chain + 1}")
    deal, menu = controls.NewDraw(label="Next run"), controls.choice("your diagnosis", [UNDECIDED, *CASES])
    deal.observe(lambda _: setattr(menu, "value", UNDECIDED), "value")

    def draw(seed: int, guess: str, numbers: bool) -> str:
        run, case = mystery_run(seed), case_of(seed)
        scaled, edges = (run - run.min()) / np.ptp(run), np.linspace(0, 1, 41)
        for chain, colour in zip(scaled, style.CHAINS, strict=False):
            paths.plot(chain, color=colour, linewidth=0.7)
        counts = np.histogram(scaled, edges)[0]
        side.fill(np.r_[0, np.repeat(counts / counts.max(), 2), 0], np.repeat(edges, 2), **style.SIMULATED)
        memory.plot(diagnostics.autocorrelation(run, LAGS), color=style.INK)
        paths.set_title(f"Run {seed}" + (f": {case}" if guess == case else ""))
        if guess == UNDECIDED:
            reply = f"What is wrong with run {seed}, if anything?"
        elif guess == case:
            reply = "Right: run {} shows {}. {}.".format(seed, *CASES[case])
        else:
            reply = f"Not that: it would show as {CASES[guess][0]}. Look at run {seed} again."
        if not numbers:
            return reply
        return (
            f"{reply} Accepted: {walks.acceptance_rate(run):.0%}; ESS {diagnostics.ess(run):.0f}; "
            f"R-hat {diagnostics.rhat(run):.3f}."
        )

    return Explorer(
        figure,
        draw,
        {"seed": deal, "guess": menu, "numbers": controls.switch("show the numbers")},
        {
            "A solved run": {"seed": 7, "guess": case_of(7), "numbers": True},
            "An unsolved run": {"seed": 8},
        },
    )
