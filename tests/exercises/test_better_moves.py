"""The Langevin exercise judges a move by how it behaves."""

import pytest
from monte_carlo import agrees

from lecture_lib import examples, exercises, mcmc, moves
from lecture_lib.exercises.questions.better_moves import langevin


def one_leap(x, gradient, step, rng):
    return moves.hamiltonian(gradient, step, 1)(x, rng)


def test_a_hamiltonian_move_of_one_leap_is_a_langevin_move():
    assert exercises.check("langevin-move", one_leap)


@pytest.mark.parametrize(("slip", "right"), [("", True), ("no ratio", False), ("upside down", False)])
def test_only_the_right_move_has_the_exact_moment(slip, right):
    ridge = examples.correlated(0.5)

    def move(x, rng):
        return langevin(x, ridge.gradient, 0.9, rng, slip)

    trace = mcmc.metropolis_hastings(ridge.log_density, [0.5, 0.5], 2_500, proposal=move, burn_in=100, rng=1)
    assert agrees(trace.expectation(lambda x: x[0] ** 2, vectorized=True), 1) == right


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda x, gradient, step, rng: one_leap(x, gradient, step, rng)[0], "Return a pair"),
        (lambda x, gradient, step, rng: (x, x), "summed over"),
        (lambda x, gradient, step, rng: (x + 5, 0), "centred on"),
        (lambda x, gradient, step, rng: (one_leap(x, gradient, step, rng)[0], 1.5), "yours is 1.5"),
    ],
)
def test_other_faults_are_described(f, message):
    assert message in str(exercises.check("langevin-move", f))


@pytest.mark.slow
def test_the_verdict_is_the_same_for_every_seed():
    mistakes = exercises.catalogue()["langevin-move"].mistakes
    for seed in range(200):
        assert exercises.check("langevin-move", one_leap, rng=seed)
        for message, mistake in mistakes.items():
            assert message in str(exercises.check("langevin-move", mistake, rng=seed))
