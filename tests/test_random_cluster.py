"""The wall-following sweep, held to a plain one that searches the whole graph for each edge."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_lib import random_cluster
from lecture_lib.random_cluster import RandomCluster


def joined(start, goal, edges):
    reached = {start}
    while new := {w for edge in edges for v, w in (edge, edge[::-1]) if v in reached} - reached:
        reached |= new
    return goal in reached


@settings(max_examples=60, deadline=None)
@given(st.integers(1, 6), st.integers(1, 6), st.integers(1, 2), st.floats(0.2, 0.8), st.integers(0, 2**32))
def test_the_fast_sweep_is_the_plain_sweep(rows, columns, copies, beta, seed):
    fast, p = RandomCluster((rows, columns), beta, copies), 1 - np.exp(-2 * beta)
    fast.restart()
    plain = np.array([[False], [True]]).repeat(len(fast.ends), axis=1)
    for us in fast.randomness(4, np.random.default_rng(seed)):
        fast.step(us)
        for is_open in plain:
            for edge, u in enumerate(us):
                is_open[edge] = False
                without = joined(*fast.ends[edge].tolist(), fast.ends[is_open].tolist())
                is_open[edge] = u < (p if without else p / (2 - p))
        assert [list(fast.chains[i][0]) for i in (0, -1)] == plain.tolist()


def test_a_cluster_shares_one_sign():
    labels = random_cluster.clusters(6, np.array([[0, 1], [1, 4], [2, 5]]))
    assert labels.tolist() == [0, 0, 1, 2, 0, 1]
    rng = np.random.default_rng(1)
    seen = {tuple(random_cluster.give_signs(labels, rng).tolist()) for _ in range(100)}
    assert seen == {(a, a, b, c, a, b) for a in (-1, 1) for b in (-1, 1) for c in (-1, 1)}
