"""Naming the fault in a student's coupling from the past, from what it returns and what it asks of `update`.

Only the distribution of the draws decides whether a sampler is right, so any schedule will do. The test
chains are chosen to make each familiar bias large. A sampler that starts far back would hide its bias on a
quick chain, so it also gets one slowed down to match. Once a sampler has failed, its calls say why.
"""

import math
import numbers
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, product
from typing import Any

import numpy as np

from ..checks import show
from ..markov import MarkovChain
from .kinds import Wrong, call
from .watchdog import Stopped, time_limit

LOOKS = (200, 1_500)  # numbers of draws; a gross fault shows at the first
FALSE_ALARM = 1e-7  # at most, for a right sampler at one look at one chain
MOST_CALLS = 1_500_000  # of update, on one chain
MOST_AT_ONCE = 2_000_000  # random numbers in one request
SECONDS = 5

FORWARD = (
    "Your chains run forward from time 0 until they meet, which favours the states where meeting is easy. "
    "Fix the end at time 0, and move the start back."
)
EARLY = (
    "You return the state in which the chains meet. They must carry on to time 0: the sample is their "
    "state there."
)
REDRAWN = (
    "You draw new U's for times that were already simulated, which favours states that are reached quickly. "
    "Keep the old U's, and draw only for the new, earlier times."
)
MISPLACED = (
    "You keep the old U's, but use them at the wrong times. The U for the step into time 0 must stay the "
    "last one used: the new U's go in front of the old ones."
)
CARRIED = (
    "A new attempt carries on from where the last one ended, so some starts are never tried. "
    "Begin every attempt with a chain in each of `states`."
)
SEPARATE = (
    "Each chain gets a U of its own, so chains that have met can part again. "
    "Draw one U for each time, and give it to every chain."
)
TOO_FEW = (
    "Some states never get a chain. `update` need not be monotone, so start one chain in each of `states`."
)
BIASED = (
    "Your draws do not follow π: on a test chain, state {} came up in {:.0%} of them, and should in {:.0%}. "
    "Return only when every chain is in the same state at time 0."
)
ENDLESS = (
    "Your sampler was stopped, as it did not seem to end. Check that each attempt starts further back, "
    "moves every chain to time 0, and returns when they agree."
)

# A chain is a list of (chance, where each state goes). In the wheel, chains first all meet in state 0, and
# then turn away from it together. Nothing leads to its last state, so a chain there has just been started.
WHEEL = [(0.3, (0, 0, 0, 0, 0, 0)), (0.7, (1, 2, 3, 4, 0, 0))]
WHEEL_AT_REST, START = (0, 1, 2, 3, 4, 0), 5
WALK = [(0.4, (0, 0, 1, 2)), (0.3, (1, 2, 3, 3)), (0.15, (2, 0, 3, 1)), (0.15, (3, 3, 3, 3))]
# Here a U used twice brings chains together, which exposes a sampler that does not restart them.
ECHO = [(0.54, (1, 2, 1, 1, 1, 1)), (0.36, (1, 0, 3, 1, 1, 1)), (0.1, (0, 0, 0, 0, 0, 0))]
AT_ONCE = [(1.0, (0, 0, 0))]


def diagnose(sampler: Callable, rng: np.random.Generator) -> None:
    """Try `sampler(update, states, rng)`, and raise `Wrong` with its fault."""
    rng = _Modest(np.random.PCG64(rng.integers(2**63)))
    with time_limit(SECONDS, ENDLESS):
        first_attempt = _Trial(AT_ONCE, sampler, rng).watch()
        if len({x for x, _ in first_attempt}) < 3:
            raise Wrong(TOO_FEW)
        uses = Counter(u for _, u in first_attempt)
        trials = [_Trial(moves, sampler, rng) for moves in (WHEEL, ECHO, WALK)]
        if len(uses) > 2:
            pace = min(1.5 / len(uses), 1)
            slow = [(pace * chance, moves) for chance, moves in WHEEL] + [(1 - pace, WHEEL_AT_REST)]
            trials.insert(0, _Trial(slow, sampler, rng))
        unshared = max(uses.values()) == 1  # such chains are slow to agree, and their bias is gross
        for trial, count in product(trials, (50, *LOOKS) if unshared else LOOKS):
            draws = trial.draw_up_to(count)
            fault = trial.misfit(draws) if len(draws) > 10 or trial.moves is WHEEL else ""
            if fault and unshared:
                raise Wrong(SEPARATE)
            if fault:
                raise Wrong(trial.explain(draws) or fault)


class _Modest(np.random.Generator):
    """A loop that doubles T for ever would fill the memory well before the time ran out."""

    def random(self, size: Any = None, *rest: Any, **named: Any) -> Any:
        return super().random(_modest(size), *rest, **named)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return super().uniform(low, high, _modest(size))


def _modest(size: Any) -> Any:
    if size is not None and (math.prod(size) if isinstance(size, tuple | list) else size) > MOST_AT_ONCE:
        raise Stopped
    return size


class _Trial:
    """A sampler at work on one test chain."""

    def __init__(self, moves: list, sampler: Callable, rng: np.random.Generator) -> None:
        self.moves, self.sampler, self.rng = moves, sampler, rng
        self.states = range(len(moves[0][1]))
        self.calls = 0
        self.draws: list[int] = []

    def update_function(self, log: list | None = None) -> Callable:
        cuts = list(accumulate(chance for chance, _ in self.moves))[:-1]
        table = {x: [goes[x] for _, goes in self.moves] for x in self.states}

        def update(x: int, u: float) -> int:
            self.calls += 1
            if self.calls > MOST_CALLS:
                raise Stopped
            try:
                if 0 <= u <= 1:
                    if log is not None:
                        log.append((x, float(u)))
                    return table[x][bisect_right(cuts, u)]
            except (KeyError, TypeError, ValueError):
                pass
            raise Wrong(
                f"You called `update({show(x)}, {show(u)})`. It takes one state, then one number from 0 to 1."
            )

        return update

    def draw(self, update: Callable) -> int:
        state = call(self.sampler, update, list(self.states), self.rng)
        if isinstance(state, np.ndarray) and state.ndim == 0:
            state = state.item()
        if not isinstance(state, numbers.Real) or state not in self.states:
            raise Wrong(f"Your sampler returned {show(state)}. It should return one of `states`.")
        return int(float(state))

    def watch(self) -> list[tuple[int, float]]:
        """The arguments of every call of `update` in one draw."""
        log: list[tuple[int, float]] = []
        self.draw(self.update_function(log))
        return log

    def draw_up_to(self, count: int) -> list[int]:
        """The draws so far and more, as far as the calls allow."""
        update, draws = self.update_function(), self.draws
        try:
            while len(draws) < count:
                draws.append(self.draw(update))
        except Stopped:
            if self.calls <= MOST_CALLS:
                raise
        return draws

    def misfit(self, draws: list[int]) -> str:
        """What is wrong with the draws, if anything, by the Dvoretzky-Kiefer-Wolfowitz inequality."""
        if len(draws) < 100 and self.moves is WHEEL and self.calls > MOST_CALLS:
            return ENDLESS
        matrix = sum(chance * np.eye(len(goes))[list(goes)] for chance, goes in self.moves)
        exact = MarkovChain(matrix).stationary_distributions[0]
        seen = np.bincount(draws, minlength=len(exact)) / len(draws)
        if abs(np.cumsum(seen - exact)).max() < math.sqrt(math.log(2 / FALSE_ALARM) / (2 * len(draws))):
            return ""
        worst = abs(seen - exact).argmax()
        return BIASED.format(worst, seen[worst], exact[worst])

    def explain(self, draws: list[int]) -> str:
        """The familiar fault that the calls on a chain with a START show, if they show one."""
        if START not in self.states or len(draws) <= 10:
            return ""
        self.calls, restarted, reused, same_start, lengths = 0, False, False, True, set()
        for _ in range(100):
            log = self.watch()
            starts = [u for x, u in log if x == START]
            uses = Counter(u for _, u in log)
            restarted |= len(starts) > 1
            reused |= max(uses.values(), default=0) > len(self.states)
            same_start &= len(set(starts)) <= 1
            lengths.add(len(uses))
            if self.calls > MOST_CALLS / 4:
                break
        where_they_meet = not any(draws)
        if len(lengths) == 1:
            return ""  # a run of fixed length
        if reused and not restarted:
            return CARRIED
        if reused and (same_start or not where_they_meet):
            return MISPLACED
        if where_they_meet:
            return EARLY if reused else FORWARD
        return REDRAWN if restarted else FORWARD
