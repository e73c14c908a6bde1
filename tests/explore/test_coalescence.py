"""The captions of the coupling explorers say what the mathematics says."""

import re

import numpy as np
import pytest

from lecture_lib import explore, perfect
from lecture_lib.explore.coalescence import walk
from lecture_lib.markov import MarkovChain


def test_two_states_always_meet_in_the_first():
    explorer = explore.coupled_paths()
    explorer.reset("Two states")
    for seed in range(5):
        explorer.set(seed=seed)
        step = 1 + np.argmax(np.random.default_rng(seed).random(16) < 0.5)
        assert f"met at step {step}, in state 0" in explorer.caption.value


def test_going_further_back_keeps_the_sample():
    explorer, chain = explore.going_back(), MarkovChain(walk(5))
    state = perfect.sample(chain.update, chain.states, rng=explorer.values["seed"])
    assert f"in state {state} at time 0. That is the sample" in explorer.caption.value
    explorer.reset("Further still")
    assert f"in state {state} at time 0. A start at −16" in explorer.caption.value
    explorer.reset("Not far enough")
    assert "2 different states" in explorer.caption.value


def test_only_the_third_way_is_right():
    caption = explore.two_shortcuts().caption.value
    assert "State 1 has π = 0.333" in caption
    shares = [float(each) for each in re.search(r"draws is (\S+), (\S+), (\S+)\. ", caption).groups()]
    assert shares == pytest.approx([0, 0.145671, 1 / 3], abs=4 * np.sqrt(2 / 9 / 1000))


@pytest.mark.parametrize("name", ["coupled_paths", "going_back", "two_shortcuts"])
def test_a_chain_of_ones_own_and_a_bad_matrix(name):
    explorer = getattr(explore, name)(MarkovChain([[0.5, 0.5], [0.5, 0.5]], ["$x_$", "<b>&"]))
    assert "$x_$" in explorer.caption.value or "&lt;b&gt;&amp;" in explorer.caption.value
    explorer.set(matrix="0.5 0.6\n1 0")
    assert isinstance(explorer.error, ValueError)
    explorer.set(matrix="1")
    assert explorer.error is None


def test_chains_that_never_meet_get_a_message():
    explorer = explore.two_shortcuts()
    explorer.set(matrix="0 1\n1 0")
    assert "do not always meet" in explorer.caption.value


def test_the_sandwich_ends_in_the_sample():
    explorer = explore.monotone_sandwich()
    state = perfect.monotone_sample(MarkovChain(walk(14)).update, 0, 13, rng=1)
    assert f"is at {state} and the top one at {state}. They have met" in explorer.caption.value
    explorer.reset("Not far enough")
    assert "lie in the 3 states" in explorer.caption.value and "No sample" in explorer.caption.value
