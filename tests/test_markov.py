import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from monte_carlo import fits
from numpy.testing import assert_allclose

from lecture_lib import examples
from lecture_lib.markov import MarkovChain, metropolize

WEATHER = [[0.7, 0.2, 0.1], [0.5, 0.4, 0.1], [0, 0.4, 0.6]]
CYCLE = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]


@st.composite
def matrices(draw):
    """Small and sparse, so that many are reducible or periodic."""
    size = draw(st.integers(1, 7))
    counts = np.zeros((size, size))
    for row in counts:
        np.add.at(row, draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=3)), 1)
    return counts / counts.sum(axis=1, keepdims=True)


def line(up):
    """A walk that steps up from x with probability up[x] and otherwise down, and stays put at an end."""
    matrix = np.diag(up[:-1], 1) + np.diag(1 - up[1:], -1)
    matrix[0, 0], matrix[-1, -1] = 1 - up[0], up[-1]
    return matrix


@pytest.mark.parametrize(
    ("matrix", "stationary", "irreducible", "period", "has_limit", "reversible"),
    [
        (examples.CIRCLE_CHAIN, [np.array([20, 2, 1]) / 23], True, 1, True, False),
        (WEATHER, [[0.5, 0.3, 0.2]], True, 1, True, False),
        ([[0, 1], [1, 0]], [[0.5, 0.5]], True, 2, False, True),
        (np.eye(3), np.eye(3), False, 1, False, True),
        (CYCLE, [[1 / 3] * 3], True, 3, False, False),
        ([[0.5, 0.5], [0, 1]], [[0, 1]], False, 1, True, True),
        ([[1, 1e-17], [2e-17, 1]], [[2 / 3, 1 / 3]], True, 1, True, True),
        ([[1, 1e-17, 0], [0, 1, 1e-17], [1e-17, 0, 1]], [[1 / 3] * 3], True, 1, True, False),
        ([[0, 1, 0], [0, 0, 1], [0.5, 0.5, 0]], [[0.2, 0.4, 0.4]], True, 1, True, False),
        ([[0, 1, 0], [0.5, 0, 0.5], [0, 0, 1]], [[0, 0, 1]], False, 1, True, True),
        ([[0.5, 0.5, 0], [0, 0, 1], [0, 1, 0]], [[0, 0.5, 0.5]], False, 2, False, True),
        ([[1]], [[1]], True, 1, True, True),
    ],
)
def test_known_chains(matrix, stationary, irreducible, period, has_limit, reversible):
    chain = MarkovChain(matrix)
    assert chain.stationary_distributions.dtype == float
    assert_allclose(chain.stationary_distributions, stationary, rtol=1e-13)
    assert (chain.is_irreducible, chain.period, chain.is_reversible) == (irreducible, period, reversible)
    if has_limit:
        assert_allclose(chain.limiting_distribution, stationary[0], rtol=1e-13)
    else:
        assert chain.limiting_distribution is None
        assert chain.second_eigenvalue == 1


@given(matrices())
def test_structure_agrees_with_matrix_powers(matrix):
    chain, size = MarkovChain(matrix), len(matrix)
    powers = [np.linalg.matrix_power(matrix, n) > 0 for n in range(3 * size + 1)]
    leads = np.any(powers, axis=0)
    closed = sorted({tuple(np.flatnonzero(row)) for x, row in enumerate(leads) if leads[row, x].all()})
    assert chain.closed_classes == closed
    periods = [math.gcd(*(n for n, power in enumerate(powers) if power[x, x])) for x, *_ in closed]
    assert chain.period == math.lcm(*periods)
    pi = chain.stationary_distributions
    assert_allclose(pi @ matrix, pi, atol=1e-14)
    assert [tuple(np.flatnonzero(row)) for row in pi] == closed
    far = np.linalg.matrix_power(matrix, 2**20)
    assert (chain.limiting_distribution is not None) == np.allclose(far, far[0])


def test_a_large_dense_chain_is_solved_across_blocks():
    matrix = np.random.default_rng(1).dirichlet(np.full(300, 0.1), 300)
    pi = MarkovChain(matrix).limiting_distribution
    assert_allclose(pi @ matrix, pi, rtol=1e-12)


@pytest.mark.parametrize("shuffled", [False, True])
def test_two_wells_with_a_valley_too_deep_for_a_float(shuffled):
    matrix = line(np.repeat([0.001, 0.999], 150))
    order = np.random.default_rng(1).permutation(300) if shuffled else np.arange(300)
    chain = MarkovChain(matrix[np.ix_(order, order)])
    assert chain.limiting_distribution[order < 150].sum() == pytest.approx(0.5)
    assert chain.is_reversible


def test_second_eigenvalue():
    assert MarkovChain(WEATHER).second_eigenvalue == pytest.approx(0.5)
    assert MarkovChain([[0.1, 0.9], [0.8, 0.2]]).second_eigenvalue == pytest.approx(0.7)
    assert MarkovChain([[1]]).second_eigenvalue == 0
    lopsided = MarkovChain(line(np.full(200, 0.9)))
    assert lopsided.second_eigenvalue == pytest.approx(2 * math.sqrt(0.9 * 0.1) * math.cos(math.pi / 200))


def test_distributions_are_rows_of_matrix_powers():
    mu = MarkovChain(WEATHER, "abc").distributions(5, start="c")
    assert_allclose(mu, [np.linalg.matrix_power(WEATHER, n)[2] for n in range(6)])


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.transpose(WEATHER), "Row 0 .* 1.2.*transpose"),
        ([[1, 0, 0], [0.333] * 3, [0, 0, 1]], "Row 1 .* sums to 0.999.*1/3"),
        ([[1, 0], [-0.5, 1.5]], "Row 1 .* -0.5.*negative"),
        ([[1, 0], [np.nan, 1]], "Row 1 .* nan"),
        ([[np.inf, 0], [0, 1]], "Row 0 .* inf"),
        ([[0.5, 0.5, 0], [0, 0.5, 0.5]], "Row 0 .* length 3.*square"),
        ([[1, 0], [1]], "Row 1 .* length 1.*square"),
        ([[1, 0], ["a", 1]], "Row 1 .* only numbers"),
        ([0.5, 0.5], "Row 0 .* flat list"),
        ([], "number of rows"),
        ([[1]] * 5_001, "5,000"),
        (0.5, "list of rows"),
        ("1 0\n0 1", "list of rows"),
    ],
)
def test_a_bad_matrix_is_explained(matrix, message):
    with pytest.raises((ValueError, TypeError), match=message):
        MarkovChain(matrix)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MarkovChain(WEATHER, "ab"), "each of the 3 rows"),
        (lambda: MarkovChain(WEATHER, "aba"), "named “a”"),
        (lambda: MarkovChain(WEATHER, [[1], [2], [3]]), "states must list"),
        (lambda: MarkovChain([[1, 0], [1, 1]], ["sun", "rain"]), "Row “rain” sums to 2"),
        (lambda: MarkovChain(WEATHER, "abc").simulate(5, start=0), "start must be one of"),
        (lambda: MarkovChain(WEATHER).simulate(-1), "steps"),
        (lambda: MarkovChain(WEATHER).simulate(10**10), "GB"),
        (lambda: MarkovChain(WEATHER).distributions(10**10), "GB"),
        (lambda: MarkovChain(WEATHER).update(0, 1.5), "u must be"),
        (lambda: MarkovChain(WEATHER).update(0, np.nan), "u must be"),
        (lambda: MarkovChain(WEATHER).update(-1, 0.5), "x must be one of"),
        (lambda: metropolize([1, 2], WEATHER), "one weight for each of the 3"),
        (lambda: metropolize([1, -2, 1], WEATHER), r"weights\[1\]"),
        (lambda: metropolize([1, 2], [[1, 1], [0, 1]]), "proposal_matrix: Row 0"),
    ],
)
def test_other_bad_arguments_are_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_chain_shares_nothing_with_its_caller():
    matrix = np.array(WEATHER)
    chain = MarkovChain(matrix)
    matrix[0] = 0
    assert chain.matrix[0, 0] == pytest.approx(0.7)
    for values in (chain.matrix, chain.stationary_distributions, chain.limiting_distribution):
        with pytest.raises(ValueError, match="read-only"):
            values[0] = 0


@pytest.mark.parametrize(
    "states", [[2, 0, 1], ["<b>&", "$x_$", "c"], [1, "a", 2.5], [(0, 0), (0, 1), (1, 1)]]
)
def test_states_go_in_and_out_by_label(states):
    chain = MarkovChain(CYCLE, states)
    assert chain.simulate(3, start=states[1]).tolist() == [*states[1:], *states[:2]]
    assert chain.simulate(0).tolist() == states[:1]
    assert chain.update(states[2], 0.5) == states[0]


def test_update_never_makes_a_barred_move():
    chain = MarkovChain([[0, *[0.1] * 10, 0]] * 12)
    assert [chain.update(0, u) for u in (0, 0.15, 1 - 1e-16, 1)] == [1, 2, 10, 10]


@pytest.mark.parametrize(("size", "steps"), [(3, 70_000), (250, 1_000)])
def test_a_path_is_update_applied_to_the_seeded_uniforms(size, steps):
    chain, path = MarkovChain(np.random.default_rng(0).dirichlet(np.ones(size), size)), [1]
    for u in np.random.default_rng(5).random(steps).tolist():
        path.append(chain.update(path[-1], u))
    assert chain.simulate(steps, start=1, rng=5).tolist() == path


def test_moves_follow_the_rows_and_the_test_rejects_a_near_miss():
    def follows_weather(matrix):
        path = MarkovChain(matrix).simulate(100_000, rng=1)
        return all(fits(np.bincount(path[1:][path[:-1] == x], minlength=3), WEATHER[x]) for x in range(3))

    assert follows_weather(WEATHER)
    assert not follows_weather([[0.68, 0.22, 0.1], *WEATHER[1:]])


@given(matrices(), st.data())
def test_metropolize_trims_each_flow_to_the_smaller(proposal, data):
    size = len(proposal)
    h = np.array(data.draw(st.lists(st.floats(1e-6, 1e6), min_size=size, max_size=size)))
    chain, proposed, between = metropolize(h, proposal), h[:, None] * proposal, ~np.eye(size, dtype=bool)
    assert_allclose((h[:, None] * chain.matrix)[between], np.minimum(proposed, proposed.T)[between])
    assert_allclose(h @ chain.matrix, h)
    assert chain.is_reversible


@pytest.mark.parametrize("h", [[1, 0, 3], [0, 0, 1], [1e-300, 1, 1e300], [1e308, 1e308, 1e307]])
def test_metropolize_with_zero_and_extreme_weights(h):
    scaled = np.divide(h, max(h))
    assert_allclose(metropolize(h, np.full((3, 3), 1 / 3)).limiting_distribution, scaled / scaled.sum())


def test_rounding_does_not_hide_the_period_of_a_proposal_already_in_balance():
    proposal = [[0, 1, 0], [0.3, 0, 0.7], [0, 1, 0]]
    assert all(metropolize(np.multiply([0.3, 1, 0.7], k), proposal).period == 2 for k in range(1, 30))


def test_solving_and_simulating_load_nothing_heavy():
    code = (
        "import sys; from lecture_lib import markov; chain = markov.MarkovChain([[.5, .5], [1, 0]]);"
        "chain.limiting_distribution; chain.simulate(10); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"scipy", "matplotlib", "ipywidgets"} & set(loaded.split())
