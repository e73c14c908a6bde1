"""Both Ising samplers against enumeration and a transfer matrix, with three wrong samplers as controls."""

import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monte_carlo import agrees, fits

from lecture_lib import ising, shortcuts
from lecture_lib.heat_bath import HeatBath
from lecture_lib.trace import Estimate

both_methods = pytest.mark.parametrize("method", ising.METHODS)


def matches_enumeration(samples, beta):
    probabilities = ising.enumerate_all(samples.shape[1:], beta)[1]
    digits = (samples > 0).reshape(len(samples), -1)
    numbers = digits @ 2 ** np.arange(digits.shape[1])[::-1]
    return fits(np.bincount(numbers, minlength=len(probabilities)), probabilities)


def matches_transfer_matrix(samples, beta):
    return agrees(
        Estimate.from_sample(ising.edge_sum(samples)), ising.transfer_matrix(samples.shape[1:], beta)[1]
    )


def without_a_past(shape, beta, size, rng, restart):
    """Keep the first agreement: after any sweep, or else after fresh runs of 1, 2, 4, … sweeps."""
    chains, generator = HeatBath(shape, beta, size), np.random.default_rng(rng)
    samples, running = np.zeros((size, *shape), np.int8), np.ones(size, bool)
    for attempt in itertools.count():
        if restart or attempt == 0:
            chains.restart()
        for u in chains.randomness(2**attempt if restart else 1, generator):
            chains.step(u)
        bottom, top = chains.grids()
        met = running & (bottom == top).all(axis=(1, 2))
        samples[met], running = bottom[met], running & ~met
        if not running.any():
            return samples


WRONG = {
    "swapped signs": shortcuts.swapped_signs,
    "forward": lambda *arguments: without_a_past(*arguments, restart=False),
    "fresh randomness": lambda *arguments: without_a_past(*arguments, restart=True),
}
# The two shortcuts bias the mean of a larger grid so little that it takes a million samples to catch them.
SMALL, LARGE = ((2, 2), 0.4, 30_000), ((1, 25), 0.6, 1_000_000)


@pytest.mark.parametrize(
    ("shape", "beta", "log_z", "edge_sum", "size_of_sum"),
    [
        ((2, 2), 0.4, 3.105028638, 1.703690245, 2.493259244),
        ((3, 3), 0.4, 7.267652770, 5.440897733, 4.873564038),
        ((4, 4), 0.4, 13.186573417, 11.307870754, 7.645609617),
        ((4, 4), 1.0, 24.817644410, 23.372831986, 15.647671112),
    ],
)
def test_known_answers(shape, beta, log_z, edge_sum, size_of_sum):
    grids, probabilities = ising.enumerate_all(shape, beta)
    assert ising.transfer_matrix(shape, beta) == pytest.approx((log_z, edge_sum), abs=1e-9)
    assert probabilities @ ising.edge_sum(grids) == pytest.approx(edge_sum, abs=1e-9)
    assert probabilities @ abs(grids.sum(axis=(1, 2))) == pytest.approx(size_of_sum, abs=1e-9)


@settings(max_examples=30, deadline=None)
@given(st.integers(1, 4), st.integers(1, 3), st.floats(0, 1000))
def test_the_transfer_matrix_agrees_with_enumeration(rows, columns, beta):
    grids, probabilities = ising.enumerate_all((rows, columns), beta)
    sums = ising.edge_sum(grids)
    expected = np.logaddexp.reduce(beta * sums), probabilities @ sums
    assert ising.transfer_matrix((rows, columns), beta) == pytest.approx(expected, abs=1e-9)


@both_methods
@pytest.mark.parametrize(
    ("shape", "beta", "size"),
    [
        SMALL,
        ((3, 2), 0.7, 8000),
        ((2, 3), 0.3, 4000),
        ((1, 5), 0.5, 4000),
        ((4, 1), 0.3, 2000),
        ((1, 1), 2, 500),
    ],
)
def test_whole_configurations_match_enumeration(shape, beta, size, method):
    assert matches_enumeration(ising.perfect_sample(shape, beta, size, method, rng=1), beta)


@both_methods
@pytest.mark.parametrize(("shape", "beta", "size"), [((7, 10), 0.44, 1500), ((12, 5), 0.55, 500)])
def test_larger_grids_match_the_transfer_matrix(shape, beta, size, method):
    assert matches_transfer_matrix(ising.perfect_sample(shape, beta, size, method, rng=2), beta)


@pytest.mark.slow
@both_methods
def test_many_samples_match_both_exact_answers(method):
    assert matches_enumeration(ising.perfect_sample((3, 3), 0.3, 200_000, method, rng=3), 0.3)
    assert matches_transfer_matrix(ising.perfect_sample(*LARGE, method, rng=3), LARGE[1])
    assert matches_transfer_matrix(ising.perfect_sample((5, 6), 0.45, 30_000, method, rng=3), 0.45)
    assert matches_transfer_matrix(ising.perfect_sample((16, 20), 0.44, 500, method, rng=3), 0.44)


@pytest.mark.parametrize("name", WRONG)
def test_enumeration_rejects_a_wrong_sampler(name):
    assert not matches_enumeration(WRONG[name](*SMALL, 1), SMALL[1])


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG)
def test_the_transfer_matrix_rejects_a_wrong_sampler(name):
    shape, beta, size = LARGE
    batches = [WRONG[name](shape, beta, size // 200, seed) for seed in range(200)]
    assert not matches_transfer_matrix(np.concatenate(batches), beta)


def test_swapped_signs_sample_the_model_at_minus_beta():
    assert agrees(
        Estimate.from_sample(ising.edge_sum(shortcuts.swapped_signs((3, 3), 0.4, 20_000, 1))), -5.4409
    )


@both_methods
def test_beta_zero_gives_independent_fair_coins(method):
    samples = ising.perfect_sample((2, 2), 0, 4000, method, rng=1)
    assert matches_enumeration(samples, 0)
    assert matches_enumeration(samples[:, 0, 0].reshape(-1, 2, 2), 0)


@pytest.mark.parametrize("beta", [1000, 1e308])
def test_a_frozen_grid_has_all_spins_equal_with_either_sign(beta):
    means = ising.perfect_sample((9, 12), beta, 400, rng=1).mean(axis=(1, 2))
    assert set(means) == {-1, 1}
    assert fits([(means < 0).sum(), (means > 0).sum()], [0.5, 0.5])


def test_a_long_cold_line():
    unlike = np.diff(ising.perfect_sample((1, 50_000), 3, rng=1)) != 0
    assert fits(np.bincount(unlike.ravel()), np.array([np.exp(3), np.exp(-3)]) / (2 * np.cosh(3)))


@both_methods
def test_shapes_and_seeds(method):
    one = ising.perfect_sample((3, 5), 0.3, method=method, rng=1)
    assert one.shape == (3, 5) and one.dtype == np.int8
    assert (one == ising.perfect_sample([3, 5], 0.3, method=method, rng=np.random.default_rng(1))).all()
    for size in (0, 1, 7):
        assert ising.perfect_sample((3, 5), 0.3, size, method).shape == (size, 3, 5)


def test_the_method_suits_the_grid():
    choices = [((128, 128), 0.4), ((4, 4), 0.44), ((128, 128), 0.44), ((1, 1000), 3), ((64, 64), 0.47)]
    assert [ising.best_method(*each) for each in choices] == ["heat-bath"] * 2 + ["random-cluster"] * 3


@both_methods
def test_a_history_keeps_its_order_and_its_sample(method):
    made = ising.history((6, 5), 0.4, method=method, rng=4)
    further = ising.history((6, 5), 0.4, len(made) + 3, method, rng=4, frames=5)
    assert [each.met for each in made] == [False] * (len(made) - 1) + [True]
    assert all((bottom <= top).all() for each in made for bottom, top in each.paths)
    assert (further[-1].paths[-1] == made[-1].paths[-1]).all()
    assert len(further[-1].times) <= 6 and further[-1].times[-1] == 0


def test_the_heat_bath_on_a_cold_grid_stops_at_its_limit_in_flat_memory():
    peaks = []
    for limit in (500, 8000):
        tracemalloc.start()
        with pytest.raises(RuntimeError, match=r"limit.*random-cluster"):
            ising.perfect_sample((32, 32), 1, method="heat-bath", rng=1, limit=limit)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_meeting_times():
    assert ising.meeting_time((16, 16), 0, rng=1) == 1
    assert ising.meeting_time((16, 16), 1, rng=1, limit=100) == np.inf
    assert ising.meeting_time((16, 16), 1, "random-cluster", rng=1) < 8


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (lambda: ising.perfect_sample((4, 4), -0.1), "beta must be at least 0"),
        (lambda: ising.perfect_sample((4, 4), np.nan), "beta must be a finite number"),
        (lambda: ising.perfect_sample(8, 0.4), r"\(rows, columns\)"),
        (lambda: ising.perfect_sample((0, 4), 0.4), "rows must be at least 1"),
        (lambda: ising.perfect_sample((2000, 2000), 0.4), "1,048,576"),
        (lambda: ising.perfect_sample((64, 64), 0.4, size=10**7), "GB"),
        (lambda: ising.perfect_sample((4, 4), 0.4, method="gibbs"), '"heat-bath" or "random-cluster"'),
        (lambda: ising.enumerate_all((5, 5), 0.4), "to 20"),
        (lambda: ising.transfer_matrix((17, 17), 0.4), "to 16"),
        (lambda: ising.edge_sum([[0, 1]]), r"\+1 or -1"),
    ],
)
def test_bad_input_is_named(bad, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bad()
