import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monte_carlo import agrees

from lecture_lib import diagnostics, examples
from lecture_lib.explore import walks
from lecture_lib.trace import Estimate


def mean_of(draws):
    return Estimate(draws.mean(), diagnostics.mcse(draws))


def test_a_walk_has_the_normal_variance_only_with_its_repeats():
    states = walks.on_line(lambda x: -x * x / 2, 0, 4, 50_000, np.random.default_rng(1))
    assert agrees(mean_of(states**2), 1)
    assert not agrees(mean_of(states[1:][np.diff(states) != 0] ** 2), 1)


@pytest.mark.parametrize("name", examples.TARGETS)
def test_chains_in_the_plane_have_the_exact_second_moments(name):
    target = examples.TARGETS[name]
    run = walks.in_plane(target, np.zeros((4, 2)), 2.0, 20_000, seed=1)
    assert run.shape == (2, 4, 20_001)
    assert all(agrees(mean_of(x**2), variance) for x, variance in zip(run, target.variance, strict=True))


@settings(max_examples=30, deadline=None)
@given(st.floats(-5, 5), st.floats(-5, 5), st.floats(0.001, 0.999))
def test_a_step_moves_just_when_its_coin_is_below_the_ratio(x, jump, u):
    ratio = np.exp(abs(x) - abs(x + jump))
    _, after = walks.walk(lambda x: -abs(x), x, np.array([jump]), np.array([u]))
    assert after == (x + jump if u < ratio else x) or u == pytest.approx(ratio)
