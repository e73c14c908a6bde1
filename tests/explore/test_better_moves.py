"""The explorers of the better moves: their captions, and the moves that they race."""

import re

import numpy as np
import pytest
from monte_carlo import agrees

from lecture_lib import examples, explore, mcmc
from lecture_lib.explore import better_moves


def sizes(explorer):
    return {name: float(re.search(rf"{name} (\d+\.?\d*)", repr(explorer))[1]) for name in better_moves.MOVES}


def test_gibbs_is_always_accepted_and_the_gradient_is_paid_for():
    explorer = explore.move_by_move()
    explorer.reset("Gibbs")
    explorer.set(step=40)
    assert "α = 1.00 and is accepted" in repr(explorer) and "40 of 40 times" in repr(explorer)
    explorer.set(move="Hamiltonian", step=40)
    assert "480 evaluations" in repr(explorer)
    explorer.set(size=4)
    assert "α = 0.00 and is rejected" in repr(explorer) and " 0 of 40" in repr(explorer)


def test_the_path_blows_up_past_twice_the_width_of_the_ridge():
    explorer = explore.leapfrog_path()
    assert "α = 1.00" in repr(explorer)
    explorer.set(step=0.43)
    assert "blown up" not in repr(explorer)
    explorer.set(step=0.45)
    assert "blown up" in repr(explorer)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_who_wins_the_race(seed):
    explorer = explore.move_race()
    explorer.set(seed=seed)
    ridge = sizes(explorer)
    assert min(ridge["independence"], ridge["Hamiltonian"]) > ridge["Gibbs"]
    explorer.set(target="two modes")
    modes = sizes(explorer)
    assert modes["Hamiltonian"] < 7 < modes["random walk"] < modes["Gibbs"]


@pytest.mark.parametrize("name", ["move_by_move", "leapfrog_path", "move_race"])
def test_a_target_of_your_own(name):
    explorer = getattr(explore, name)(examples.correlated(-0.5))
    assert explorer.values["target"] == "yours"
    assert explorer.image.value != getattr(explore, name)().image.value
    for preset in explorer.presets:
        explorer.reset(preset)
        assert explorer.error is None
    with pytest.raises(TypeError, match="Target2D"):
        getattr(explore, name)(lambda x: -x @ x)


@pytest.mark.parametrize("name", examples.TARGETS)
def test_the_conditionals_belong_to_their_targets(name):
    target = examples.TARGETS[name]
    move = better_moves.make_move("Gibbs", target, 1)
    trace = mcmc.metropolis_hastings(target.log_density, [0.5, 0.5], 12_000, proposal=move, rng=1)
    for i in range(2):
        assert agrees(trace.expectation(lambda x, i=i: x[i] ** 2, vectorized=True), target.variance[i])


def test_the_stated_cost_of_a_hamiltonian_move_is_what_it_uses():
    calls = []
    move = better_moves.make_move("Hamiltonian", examples.banana(), 1, lambda x: calls.append(x) or -x)
    move(np.zeros(2), np.random.default_rng(1))
    assert better_moves.COSTS["Hamiltonian"] == len(calls) + 1
