import math

import numpy as np
import pytest

from lecture_lib import explore
from lecture_lib.markov import MarkovChain


def test_the_fair_walk_is_at_zero_as_often_as_twice_as_many_coins_tie():
    explorer = explore.walk_on_integers()
    for n in (20, 400):
        explorer.set(p=0.5, n=n)
        assert f"is {math.comb(2 * n, n) / 4**n:.3f}. Null recurrent" in repr(explorer)
    explorer.reset("Pushed out")
    assert "Transient" in repr(explorer)


def test_the_pulled_walk_has_the_stationary_distribution_of_a_long_finite_one():
    up = np.r_[np.full(150, 0.28), 0.25, np.full(150, 0.22)]
    moves = np.diag(up[:-1], 1) + np.diag(0.5 - up[1:], -1)
    pi = MarkovChain(moves + np.diag(1 - moves.sum(axis=1))).limiting_distribution
    explorer = explore.walk_on_integers()
    explorer.reset("Pulled in")
    assert explorer.figure.axes[0].lines[0].get_ydata() == pytest.approx(pi[110:191])
    assert f"π(0) = {pi[150]:.3f}, and a return to 0 takes {1 / pi[150]:.1f} steps" in repr(explorer)


@pytest.mark.parametrize("door", [0.003, 0.03, 0.1])
def test_the_distance_falls_at_the_rate_in_the_caption(door):
    explorer = explore.two_rooms()
    explorer.set(door=door, n=100)
    distance = explorer.figure.axes[1].lines[1].get_ydata()
    assert distance[0] == pytest.approx(5 / 6)
    assert f"|λ₂| = {distance[100] / distance[99]:.4f}" in repr(explorer)
    explorer.reset("A shut door")
    assert "distance is 0.5." in repr(explorer)
