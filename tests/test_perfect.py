"""Coupling from the past against exact stationary distributions, beside two wrong versions of it."""

import tracemalloc
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monte_carlo import fits

from lecture_lib import examples, perfect, shortcuts
from lecture_lib.markov import MarkovChain

TWO = MarkovChain([[0.5, 0.5], [1, 0]])
WALK = MarkovChain([[0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]])
CIRCLE = MarkovChain(examples.CIRCLE_CHAIN)


def follows(draws, probabilities):
    return fits(np.bincount(draws, minlength=len(probabilities)), probabilities)


def walk_to(top):
    return lambda x, u: max(x - 1, 0) if u < 0.5 else min(x + 1, top)


@pytest.mark.parametrize(
    ("chain", "pi"), [(TWO, [2 / 3, 1 / 3]), (WALK, [1 / 3] * 3), (CIRCLE, np.array([20, 2, 1]) / 23)]
)
def test_draws_follow_pi(chain, pi):
    assert follows(perfect.sample(chain.update, chain.states, 5000, rng=1), pi)


@pytest.mark.parametrize("shortcut", [shortcuts.forward, shortcuts.fresh])
@pytest.mark.parametrize("chain", [TWO, WALK])
def test_the_same_test_rejects_each_shortcut(chain, shortcut):
    assert not follows(shortcut(chain, 5000, rng=1), chain.stationary_distributions[0])


def test_the_shortcuts_have_their_known_distributions():
    assert shortcuts.forward_distribution(TWO) == pytest.approx([1, 0])
    assert not shortcuts.forward(TWO, 1000, rng=1).any()
    assert shortcuts.forward_distribution(WALK) == pytest.approx([0.5, 0, 0.5])
    assert shortcuts.fresh_distribution(WALK) == pytest.approx([0.427165, 0.145671, 0.427165], abs=5e-7)
    for chain in (TWO, WALK, CIRCLE):
        assert follows(shortcuts.fresh(chain, 20_000, rng=2), shortcuts.fresh_distribution(chain))
    for chain in (WALK, CIRCLE):
        assert follows(shortcuts.forward(chain, 20_000, rng=2), shortcuts.forward_distribution(chain))


def test_draws_are_independent():
    draws = perfect.sample(WALK.update, WALK.states, 6000, rng=2)
    assert follows(3 * draws[::2] + draws[1::2], [1 / 9] * 9)


@settings(max_examples=40, deadline=None)
@given(top=st.integers(0, 7), seed=st.integers(0, 2**32))
def test_two_chains_and_the_history_give_what_all_chains_give(top, seed):
    update, states = walk_to(top), range(top + 1)
    state = perfect.sample(update, states, rng=seed)
    assert perfect.monotone_sample(update, 0, top, rng=seed) == state
    made = perfect.history(update, states, rng=seed)
    assert [each.met for each in made] == [False] * (len(made) - 1) + [True]
    assert set(perfect.history(update, states, len(made) + 2, rng=seed)[-1].paths[-1]) == {state}


def test_a_history_doubles_and_keeps_each_uniform_at_its_time():
    update = walk_to(9)
    made = perfect.history(update, range(10), attempts=9, rng=3)
    assert [each.start for each in made] == [-(2**k) for k in range(9)]
    for shorter, longer in pairwise(made):
        assert longer.uniforms[len(shorter.uniforms) :] == shorter.uniforms
        assert longer.times == list(range(longer.start, 1))
        for u, (before, after) in zip(longer.uniforms, pairwise(longer.paths), strict=True):
            assert after == [update(x, u) for x in before]


def test_a_partial_order_and_an_update_that_works_in_place():
    def update(x, u):
        place, v = divmod(2 * u, 1)
        x[int(place)] = v < 0.25
        return x

    lowest, highest = np.zeros(2, int), np.ones(2, int)
    draws = perfect.monotone_sample(update, lowest, highest, 600, rng=1)
    assert follows(draws @ [2, 1], np.array([9, 3, 3, 1]) / 16)
    assert lowest.tolist() == [0, 0] and highest.tolist() == [1, 1]


def test_states_come_back_as_they_went_in():
    for states in (["a", "b"], [1, "a"], list(product("ab", repeat=2))):
        draws = perfect.sample(lambda x, u, s=states: s[int(u * len(s))], iter(states), 60, rng=1)
        assert set(draws.tolist()) == set(states)
    assert perfect.sample(walk_to(2), np.arange(3), 50, rng=1).dtype == int
    assert len(perfect.sample(WALK.update, WALK.states, 0)) == 0


def test_chains_that_never_meet_raise_at_the_limit():
    with pytest.raises(RuntimeError, match="1,000 steps back, which is the limit"):
        perfect.sample(lambda x, u: 1 - x, [0, 1], size=10**6, limit=1000)
    with pytest.raises(RuntimeError, match="8,000 calls of update, which is the limit"):
        perfect.sample(lambda x, u: x, range(500), limit=1000)
    with pytest.raises(RuntimeError, match="64 steps back"):
        perfect.monotone_sample(lambda x, u: x, 0, 1, limit=64)
    with pytest.raises(RuntimeError, match="limit"):
        shortcuts.fresh(MarkovChain([[0, 1], [1, 0]]), 10)


def test_a_slow_draw_among_many_is_not_silently_retried():
    with pytest.raises(RuntimeError):
        perfect.sample(WALK.update, WALK.states, size=1000, rng=1, limit=8)


def test_chains_that_cross_are_reported():
    with pytest.raises(ValueError, match=r"not monotone.*crossed"):
        perfect.monotone_sample(TWO.update, 0, 1, size=50, rng=1)
    with pytest.raises(ValueError, match="crossed"):
        perfect.monotone_sample(lambda x, u: (x[0], 1 - x[1]), (0, 0), (1, 1))


def test_memory_does_not_grow_with_the_past():
    peaks = []
    for limit in (2**8, 2**13):
        tracemalloc.start()
        with pytest.raises(RuntimeError):
            perfect.sample(lambda x, u: x, [0, 1], limit=limit)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 10_000


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (lambda: perfect.sample(3, [0]), "update must be a function"),
        (lambda: perfect.sample(walk_to(2), 3), r"such as range\(3\)"),
        (lambda: perfect.sample(walk_to(2), []), "from 1 to"),
        (lambda: perfect.sample(walk_to(2), range(10**12)), "monotone_sample"),
        (lambda: perfect.sample(walk_to(3), range(3), 50, rng=1), "is 3, which is not in states"),
        (lambda: perfect.sample(walk_to(2), range(3), size=-1), "size"),
        (lambda: perfect.monotone_sample(walk_to(2), 2, 0), "wrong way round"),
        (lambda: perfect.monotone_sample(walk_to(3), 0, 2, 50, rng=1), "gave 3, which is not between"),
        (lambda: perfect.history(walk_to(2), range(3), attempts=99), "attempts"),
    ],
)
def test_bad_input_is_named(bad, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bad()
