"""The explorers' quick moves, against exact draws and against the library's leapfrog."""

from dataclasses import replace

import numpy as np
import pytest

from lecture_lib import examples, moves
from lecture_lib.explore.plane_moves import COSTS, LEAP, LEAPS, MOVES, chain

BANANA = examples.banana()
WALKERS = 2_000


def exact_draws(shape, rng):
    a, b = rng.standard_normal((2, WALKERS))
    return {
        "correlated": np.c_[a, 0.95 * a + (1 - 0.95**2) ** 0.5 * b],
        "banana": np.c_[a, (a * a - 1) / 2 + 0.3 * b],
        "two modes": np.c_[rng.choice([-2, 2], WALKERS) + a / 2, b / 2],
    }[shape]


def keeps(move, target, shape, steps):
    """Independent walkers start from the target. Are their moments and mean log h the same afterwards?"""
    rng = np.random.default_rng(1)
    starts = exact_draws(shape, rng)
    ends = np.array([chain(move, target, start, steps, rng)[0][:, -1] for start in starts])
    before, after = (np.c_[x, x * x, target.log_density(x.T)] for x in (starts, ends))
    change = after - before
    assert change.any(axis=1).mean() > 0.5, "a chain that never moves would pass"
    return (abs(change.mean(axis=0)) < 4 * change.std(axis=0) / WALKERS**0.5).all()


@pytest.mark.parametrize("shape", examples.TARGETS)
@pytest.mark.parametrize("name", MOVES)
def test_each_move_keeps_each_target(name, shape):
    target = examples.TARGETS[shape]
    assert keeps(MOVES[name](target, 1), target, shape, 36 // COSTS[name])


def test_gibbs_keeps_a_target_whose_conditionals_it_does_not_know():
    assert keeps(MOVES["Gibbs"](BANANA, 1), BANANA, "banana", 36)


@pytest.mark.parametrize("name", ["independence", "Gibbs", "Hamiltonian"])
def test_the_same_check_rejects_a_move_without_its_ratio(name):
    target = examples.TARGETS["correlated"]
    move = MOVES[name](target, 1)
    assert not keeps(lambda *given: (move(*given)[0], 0.0), target, "correlated", 36 // COSTS[name])


def test_the_hamiltonian_move_follows_the_leapfrog_at_its_stated_cost():
    calls = []
    counted = replace(BANANA, gradient=lambda x: calls.append(x) or BANANA.gradient(x))
    route, log_ratio = MOVES["Hamiltonian"](counted, 1)(0.5, 0.2, 1.0, -2.0, 0.0)
    step = LEAP * min(BANANA.variance) ** 0.5
    x, p = moves.leapfrog(BANANA.gradient, [0.5, 0.2], [1, -2], step, LEAPS)
    assert np.array(route) == pytest.approx(x[1:])
    assert log_ratio == pytest.approx((5 - p[-1] @ p[-1]) / 2)
    assert COSTS["Hamiltonian"] == len(calls) + 1


@pytest.mark.parametrize("target", [*examples.TARGETS.values(), BANANA])
def test_a_path_that_blows_up_is_rejected(target):
    states, _ = chain(MOVES["Hamiltonian"](target, 1e4), target, np.ones(2), 20, np.random.default_rng(1))
    assert (states == 1).all()
