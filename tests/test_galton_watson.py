"""A branching process with a known offspring distribution."""

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from monte_carlo import agrees, fits

from lecture_lib import branching
from lecture_lib.trace import Estimate

HALF = [0.25, 0.25, 0.5]
weights = st.lists(st.integers(0, 20), min_size=1, max_size=7).filter(any)


@pytest.mark.parametrize(
    ("offspring", "eta"),
    [
        (HALF, 0.5),
        ([0, 1], 0),
        ([1], 1),
        ([0.5, 0, 0.5], 1),
        ([0.001, 0.999], 1),
        ([0, 0.5, 0.5], 0),
        ([0.5 - 1e-9, 0, 0.5 + 1e-9], 1 - 4e-9),
        ([1e-200, 0, 1], 1e-200),
        ([1e-18, 1, 4e-18], 0.25),
        ([0.9, *[0] * 999, 0.1], 0.9),
    ],
)
def test_extinction_of_a_vector(offspring, eta):
    assert branching.extinction_probability(offspring) == pytest.approx(eta, rel=1e-12, abs=0)


def test_extinction_of_a_frozen_distribution():
    eta, stats = branching.extinction_probability, scipy.stats
    assert eta(stats.binom(5, 0.25)) == pytest.approx(0.552718670, abs=1e-9)
    assert eta(stats.poisson(1.4)) == pytest.approx(0.488988821, abs=1e-9)
    assert eta(stats.poisson(1.4), alive=11) == pytest.approx(0.000382198, abs=1e-9)
    assert 1 - eta(stats.poisson(1.000001)) == pytest.approx(2.0e-6, rel=1e-5)
    assert eta(stats.poisson(1)) == pytest.approx(1, abs=1e-14)
    assert eta(stats.poisson(200)) == pytest.approx(np.exp(-200), rel=1e-9, abs=0)
    assert eta(stats.geom(0.001, loc=-1)) == pytest.approx(1 / 999)
    assert eta(stats.rv_discrete(values=([0, 1, 2], HALF))) == pytest.approx(0.5)


def test_watson_and_galtons_table():
    table = [0.237, 0.346, 0.410, 0.450, 0.477, 0.496, 0.510, 0.520, 0.527, 0.533]
    assert branching.extinction_by_generation(scipy.stats.binom(5, 0.25), 10)[1:] == pytest.approx(
        table, abs=0.0013
    )


def test_extinction_by_the_second_generation():
    assert branching.extinction_by_generation(HALF, 2)[2] == 11 / 32


@given(weights)
def test_eta_is_the_smallest_fixed_point(w):
    a = np.divide(w, sum(w))
    eta = branching.extinction_probability(a)
    assert branching.generating_function(a, eta) == pytest.approx(eta, abs=1e-12)
    assert branching.extinction_by_generation(a, 50).max() <= eta + 1e-12
    if w[0]:
        assert (eta < 1) == (np.arange(len(w)) @ w > sum(w))


@given(st.integers(1, 12), st.integers(0, 100), st.integers(0, 300))
def test_the_formulas_for_binomial_and_poisson_agree_with_the_general_one(n, percent, tenths):
    p, rate = percent / 100, tenths / 10
    general = branching.extinction_probability
    assert branching.binomial_extinction(n, p) == pytest.approx(general(scipy.stats.binom(n, p)), abs=1e-12)
    assert branching.poisson_extinction(rate) == pytest.approx(general(scipy.stats.poisson(rate)), rel=1e-11)


def test_generation_sizes_have_the_exact_distribution():
    second = np.polynomial.Polynomial(HALF)(np.polynomial.Polynomial(HALF)).coef
    sizes = branching.generation_sizes(HALF, 2, size=20_000, rng=1).astype(int)
    from_trees = [branching.family_tree(HALF, 2, rng=seed).sizes[-1] for seed in range(2_000)]
    assert fits(np.bincount(sizes[:, 2]), second)
    assert fits(np.bincount(from_trees), second)
    siblings_copy_each_other = sizes[:, 1] * np.random.default_rng(2).choice(3, len(sizes), p=HALF)
    assert not fits(np.bincount(siblings_copy_each_other), second)


def test_a_supercritical_process_runs_for_200_generations():
    last = branching.generation_sizes(HALF, 200, size=2_000, alive=2, rng=1)[:, -1]
    assert last.max() > 2**63
    assert agrees(Estimate.from_sample(last == 0), 0.25)
    assert agrees(Estimate.from_sample(last / 1.25**200), 2)
    assert 1e190 < branching.generation_sizes(scipy.stats.poisson(10), 200, rng=1)[-1] < np.inf


def test_a_tree_too_large_to_follow_says_so():
    tree = branching.family_tree([0, 0, 1], 200, rng=1)
    assert tree.cut_short and "too large" in repr(tree)
    assert tree.sizes[-1] == 2**19


@given(weights, st.integers(0, 5), st.integers(0, 99))
def test_a_tree_gives_one_count_for_each_member_before_the_last_generation(w, generations, seed):
    tree = branching.family_tree(np.divide(w, sum(w)), generations, rng=seed)
    assert len(tree.observed) == sum(tree.sizes[:-1])
    assert tree.observed.sum() == sum(tree.sizes[1:])
    assert np.take(w, tree.observed).all() and not tree.cut_short


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: branching.extinction_probability([0.3, 0.3]), "offspring must sum to 1"),
        (lambda: branching.extinction_probability([1.5, -0.5]), r"offspring\[1\] is -0.5"),
        (lambda: branching.extinction_probability(HALF, alive=1.5), "alive must be a whole number"),
        (lambda: branching.extinction_probability(scipy.stats.norm()), "distribution on 0, 1, 2"),
        (lambda: branching.extinction_probability(scipy.stats.poisson), "parameters filled in"),
        (lambda: branching.extinction_probability(scipy.stats.poisson(-1)), "valid parameters"),
        (lambda: branching.extinction_probability(scipy.stats.geom(1e-9)), "Cut off its tail"),
        (lambda: branching.generating_function(HALF, 2), "s is 2"),
        (lambda: branching.binomial_extinction(3, [0.5, 2]), r"p\[1\] is 2"),
        (lambda: branching.poisson_extinction(-1), "mean is -1"),
        (lambda: branching.generation_sizes([0, 0, 1], 2_000), "at most 930"),
        (lambda: branching.generation_sizes(HALF, 100, size=10**9), "GB"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
