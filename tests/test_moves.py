"""Each move against exact moments, beside a wrong version that the same test rejects."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from monte_carlo import agrees

from lecture_lib import examples, mcmc, moves

RIDGE, BANANA = examples.correlated(0.8), examples.banana()


def has_exact_moments(target, move, draws):
    trace = mcmc.metropolis_hastings(target.log_density, [0.5, 0.2], draws, proposal=move, burn_in=100, rng=1)
    return all(
        agrees(trace.expectation(lambda x, i=i, power=power: x[i] ** power, vectorized=True), exact)
        for i in range(2)
        for power, exact in ((1, target.mean[i]), (2, target.variance[i] + target.mean[i] ** 2))
    )


def without_ratio(move):
    return lambda x, rng: (move(x, rng)[0], 0.0)


def ridge_gibbs(sd=0.6):
    conditionals = [lambda x, rng, i=i: rng.normal(0.8 * x[1 - i], sd) for i in range(2)]
    return moves.gibbs(RIDGE.log_density, conditionals)


def banana_gibbs():
    return moves.gibbs(BANANA.log_density, [1.5, lambda x, rng: rng.normal((x[0] ** 2 - 1) / 2, 0.3)])


@pytest.mark.parametrize(
    ("target", "move", "draws"),
    [
        (RIDGE, moves.independent_normal([0.3, 0], [1.5, 1.3]), 3_000),
        (examples.two_modes(), moves.independent_normal(0, [2.5, 0.7]), 6_000),
        (RIDGE, ridge_gibbs(), 3_000),
        (BANANA, banana_gibbs(), 10_000),
        (RIDGE, moves.hamiltonian(RIDGE.gradient, 0.5, 4), 1_500),
        (BANANA, moves.hamiltonian(BANANA.gradient, 0.17, 10), 1_000),
    ],
)
def test_a_move_has_exact_moments_and_needs_its_ratio(target, move, draws):
    assert has_exact_moments(target, move, draws)
    assert not has_exact_moments(target, without_ratio(move), draws)


def test_gibbs_always_accepts_so_a_wrong_conditional_gives_a_wrong_answer():
    trace = mcmc.metropolis_hastings(RIDGE.log_density, [0, 0], 200, proposal=ridge_gibbs(), rng=1)
    assert trace.acceptance_rate == 1
    assert not has_exact_moments(RIDGE, ridge_gibbs(sd=0.36), 3_000)


def test_a_wrong_gradient_still_gives_the_right_answer():
    assert has_exact_moments(RIDGE, moves.hamiltonian(lambda x: [-x[0], -x[1]], 0.4, 3), 3_000)


@pytest.mark.parametrize(
    "move", [moves.independent_normal(3, 4), moves.hamiltonian(lambda x: 2 / x - 1, 0.5, 5)]
)
def test_a_state_may_be_one_bounded_number(move):
    trace = mcmc.metropolis_hastings(
        lambda x: 2 * math.log(x) - x, 1, 2_000, proposal=move, bounds=(0, None), burn_in=100, rng=1
    )
    assert agrees(trace.expectation(), 3)


@given(st.lists(st.floats(-1.5, 1.5), min_size=4, max_size=4), st.floats(0.01, 0.1), st.integers(1, 20))
def test_the_leapfrog_retraces_its_path(start, step, leaps):
    out, momenta = moves.leapfrog(BANANA.gradient, start[:2], start[2:], step, leaps)
    back, _ = moves.leapfrog(BANANA.gradient, out[-1], -momenta[-1], step, leaps)
    assert back[::-1] == pytest.approx(out, abs=1e-7)


def test_half_the_step_gives_a_quarter_of_the_error():
    errors = [moves.leapfrog(lambda x: -x, 1, 0, 1 / n, n)[0][-1] - math.cos(1) for n in (20, 40)]
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.01)


def test_a_hamiltonian_move_takes_one_more_gradient_than_leaps_and_leaves_its_argument():
    calls, x = [], np.array([0.5, 0.2])
    moves.hamiltonian(lambda x: calls.append(x) or -x, 0.1, 7)(x, np.random.default_rng(1))
    assert len(calls) == 8 and x.tolist() == [0.5, 0.2]


def test_a_path_that_overflows_is_rejected():
    move = moves.hamiltonian(BANANA.gradient, 5, 50)
    trace = mcmc.metropolis_hastings(BANANA.log_density, [0.5, 0.2], 10, proposal=move, burn_in=0, rng=1)
    assert trace.acceptance_rate == 0 and "stuck" in trace.warning


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: moves.independent_normal(0, [1, 0]), r"sd\[1\] is 0"),
        (lambda: moves.independent_normal([0, 0, 0], 1), "one for each coordinate"),
        (lambda: moves.gibbs(RIDGE.log_density, [1.0]), "1 entries"),
        (lambda: moves.gibbs(RIDGE.log_density, [1.0, None]), r"conditionals\[1\]"),
        (lambda: moves.gibbs(RIDGE.log_density, abs), "must be a list"),
        (lambda: moves.hamiltonian([1, 2], 0.1, 5), "gradient must be a function"),
        (lambda: moves.hamiltonian(RIDGE.log_density, 0.1, 5), "one number for each coordinate"),
        (lambda: moves.hamiltonian(RIDGE.gradient, 0, 5), "step must be above 0"),
        (lambda: moves.hamiltonian(RIDGE.gradient, 0.1, 0), "leaps must be from 1"),
        (lambda: moves.leapfrog(RIDGE.gradient, [0, 0], 1, 0.1, 5), "shape of x"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()(np.zeros(2), np.random.default_rng(1))
