"""Right samplers in many styles pass, and each fault gets its own name."""

from functools import partial, reduce

import numpy as np
import pytest

from lecture_lib import exercises, perfect
from lecture_lib.exercises import diagnose_cftp as cftp


def with_list(update, states, rng, first=1, grow=lambda back: back, join=lambda new, old, rng: new + old):
    us = rng.random(first).tolist()
    while True:
        occupied = set(states)
        for u in us:
            occupied = {update(x, u) for x in occupied}
        if len(occupied) == 1:
            return occupied.pop()
        us = join(rng.random(grow(len(us))).tolist(), us, rng)


def chain_by_chain(update, states, rng, order=reversed):
    us = np.array([rng.uniform()])
    while True:
        ends = np.array([reduce(update, order(us), x) for x in states])
        if (ends == ends[0]).all():
            return ends[0]
        us = np.append(us, rng.uniform(0, 1, size=len(us)))


def composing(update, states, rng):
    end = {x: x for x in states}
    while len(set(end.values())) > 1:
        u = rng.random()
        end = {x: end[update(x, u)] for x in states}
    return end[states[0]]


def composing_forward(update, states, rng):
    end = {x: x for x in states}
    while len(set(end.values())) > 1:
        u = rng.random()
        move = {x: update(x, u) for x in states}
        end = {x: move[end[x]] for x in states}
    return end[states[0]]


def seed_for_each_time(update, states, rng):
    base, back = int(rng.integers(2**40)), 2
    while True:
        us = [np.random.default_rng([base, time]).random() for time in range(back, 0, -1)]
        if len(ends := {reduce(update, us, x) for x in states}) == 1:
            return ends.pop()
        back *= 2


def read_once(update, states, rng, block=4):
    def next_map():
        us = rng.random(block).tolist()
        return {x: reduce(update, us, x) for x in states}

    while len(set((move := next_map()).values())) > 1:
        pass
    state = move[states[0]]
    while len(set((move := next_map()).values())) > 1:
        state = move[state]
    return state


def uniform_for_each_state(update, states, rng):
    """Chains in the same state share a U, so they never part: this is a right coupling too."""
    us = rng.random((1, len(states))).tolist()
    while len(ends := {reduce(lambda x, u: update(x, u[x]), us, start) for start in states}) > 1:
        us = rng.random((len(us), len(states))).tolist() + us
    return ends.pop()


def forward(update, states, rng, block=1):
    while len(set(states)) > 1:
        for u in rng.random(block).tolist():
            states = [update(x, u) for x in states]
    return states[0]


def separate_forward(update, states, rng):
    while len(set(states)) > 1:
        states = [update(x, rng.random()) for x in states]
    return states[0]


def stops_at_meeting(update, states, rng):
    us = [rng.random()]
    while True:
        occupied = set(states)
        for u in us:
            if len(occupied := {update(x, u) for x in occupied}) == 1:
                return occupied.pop()
        us = rng.random(len(us)).tolist() + us


def never_restarts(update, states, rng):
    us = [rng.random()]
    while len(states := {reduce(update, us, x) for x in states}) > 1:
        us = rng.random(len(us)).tolist() + us
    return states.pop()


def fixed_length(update, states, rng):
    us = rng.random(40).tolist()
    return min(reduce(update, us, x) for x in states)


def redraw(new, old, rng):
    return new + rng.random(len(old)).tolist()


def append(new, old, rng):
    return old + new


RIGHT = {
    "doubling": with_list,
    "one at a time": partial(with_list, grow=lambda back: 1),
    "tenfold": partial(with_list, grow=lambda back: 9 * back),
    "blocks of 16": partial(with_list, first=16, grow=lambda back: 16),
    "from 100": partial(with_list, first=100),
    "chain by chain": chain_by_chain,
    "composing": composing,
    "seed for each time": seed_for_each_time,
    "read once": read_once,
    "read once, single steps": partial(read_once, block=1),
    "read once, long blocks": partial(read_once, block=30),
    "uniform for each state": uniform_for_each_state,
    "library": lambda update, states, rng: perfect.sample(update, states, rng=rng),
}
WRONG = {
    "forward": (forward, cftp.FORWARD),
    "forward in blocks": (partial(forward, block=10), cftp.FORWARD),
    "forward by maps": (composing_forward, cftp.FORWARD),
    "redrawn": (partial(with_list, join=redraw), cftp.REDRAWN),
    "redrawn one at a time": (partial(with_list, grow=lambda back: 1, join=redraw), cftp.REDRAWN),
    "redrawn tenfold": (partial(with_list, grow=lambda back: 9 * back, join=redraw), cftp.REDRAWN),
    "redrawn from 32": (partial(with_list, first=32, join=redraw), cftp.REDRAWN),
    "redrawn from 100": (partial(with_list, first=100, join=redraw), cftp.REDRAWN),
    "appended": (partial(with_list, join=append), cftp.MISPLACED),
    "appended one at a time": (partial(with_list, grow=lambda back: 1, join=append), cftp.MISPLACED),
    "appended from 32": (partial(with_list, first=32, join=append), cftp.MISPLACED),
    "appended chain by chain": (partial(chain_by_chain, order=list), cftp.MISPLACED),
    "separate": (exercises.catalogue()["cftp"].mistakes[cftp.SEPARATE], cftp.SEPARATE),
    "separate forward": (separate_forward, cftp.SEPARATE),
    "stops at meeting": (stops_at_meeting, cftp.EARLY),
    "never restarts": (never_restarts, cftp.CARRIED),
    "two chains": (lambda update, states, rng: with_list(update, [states[0], states[-1]], rng), cftp.TOO_FEW),
    "fixed length": (
        fixed_length,
        "do not follow π",
    ),
}
MAIN_RIGHT = ["doubling", "composing", "read once, single steps"]
MAIN_WRONG = ["forward", "redrawn", "appended", "separate", "never restarts"]


def assert_judged_rightly(name, seeds):
    for seed in seeds:
        verdict = exercises.check("cftp", RIGHT.get(name) or WRONG[name][0], rng=seed)
        assert verdict if name in RIGHT else WRONG[name][1] in str(verdict), (seed, verdict)


@pytest.mark.parametrize("name", [*MAIN_RIGHT, *MAIN_WRONG, "stops at meeting", "two chains"])
def test_the_common_samplers(name):
    assert_judged_rightly(name, [0])


@pytest.mark.slow
@pytest.mark.parametrize("name", [*RIGHT, *WRONG])
def test_every_style(name):
    assert_judged_rightly(name, range(1, 3))


@pytest.mark.slow
@pytest.mark.parametrize("name", [*MAIN_RIGHT, *MAIN_WRONG])
def test_200_seeds(name):
    assert_judged_rightly(name, range(200))


def spins_idle(update, states, rng):
    while True:
        try:
            len(states)
        except Exception:
            continue


def doubles_without_moving(update, states, rng):
    back = 1
    while len(states) > 1:
        rng.random(back := 2 * back)


def never_returns(update, states, rng):
    while True:
        update(states[0], 0.5)


@pytest.mark.parametrize("sampler", [spins_idle, doubles_without_moving, never_returns])
def test_an_endless_loop_is_stopped(sampler, monkeypatch):
    monkeypatch.setattr(cftp, "SECONDS", 0.3)
    assert cftp.ENDLESS in str(exercises.check("cftp", sampler))


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (lambda update, states, rng: update(0.5, states[2]), "one state, then one number"),
        (lambda update, states, rng: update(states, 0.5), "one state, then one number"),
        (lambda update, states, rng: {update(x, 0.5) for x in states}, "should return one of `states`"),
    ],
)
def test_a_misuse_is_described(sampler, message):
    assert message in str(exercises.check("cftp", sampler))
