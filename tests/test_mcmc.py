import math
import pickle

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from monte_carlo import agrees

from lecture_lib import examples, proposals
from lecture_lib.mcmc import metropolis_hastings

both_ways = pytest.mark.parametrize("vectorized", [False, True])


def log_gamma(x):
    return 2 * np.log(x) - x


def log_normal(x):
    return -0.5 * np.sum(np.square(x), axis=0) if np.ndim(x) else -0.5 * x * x


def one_success_in_three(p):
    return 3 * p * (1 - p) ** 2


@both_ways
def test_toy_prediction(vectorized):
    def predict(log_density):
        trace = metropolis_hastings(log_density, 0.5, bounds=(0, 1), vectorized=vectorized, rng=1)
        assert trace.draws.shape == (4, 10_000) and not trace.warning
        return trace.expectation(one_success_in_three)

    assert agrees(predict(examples.toy_log_posterior), 0.403363957264)
    assert not agrees(predict(lambda p: 4 * np.log(p) + 13 * np.log(1 - p)), 0.403363957264)  # no prior


@pytest.mark.parametrize(("power", "mean"), [(1, 3), (0, 2)])
def test_log_normal_steps_need_their_hastings_ratio(power, mean):
    def proposal(x, rng):
        z = x * math.exp(rng.normal())
        return z, power * math.log(z / x)

    estimate = metropolis_hastings(log_gamma, 1, 5000, proposal=proposal, rng=2).expectation()
    assert agrees(estimate, mean) and not agrees(estimate, 5 - mean)


@pytest.mark.parametrize(
    "proposal",
    [
        proposals.from_density(
            lambda x, rng: x * math.exp(rng.normal()), lambda z, x: -math.log(z) - math.log(z / x) ** 2 / 2
        ),
        proposals.independence(scipy.stats.expon(scale=4)),
        lambda x, rng: proposals.RandomWalk(3, leaps=True)(x, rng),
    ],
)
def test_each_kind_of_proposal(proposal):
    trace = metropolis_hastings(log_gamma, 1, 1500, proposal=proposal, bounds=(0, None), burn_in=50, rng=3)
    assert agrees(trace.expectation(), 3) and not agrees(trace.expectation(), 2)


@both_ways
def test_curve_converges_from_where_the_likelihood_underflows(vectorized):
    assert np.exp(examples.curve_log_posterior([1.9, 0.01])) == 0
    trace = metropolis_hastings(
        examples.curve_log_posterior, (1.9, 0.01), bounds=examples.CURVE_BOUNDS, vectorized=vectorized, rng=4
    )
    assert not trace.warning
    assert agrees(trace.expectation(lambda theta: np.tanh(5 * theta[0])), 0.954907)


def gaussian(sd, rho, mean):
    sd, mean = np.array(sd), np.array(mean)
    precision = np.linalg.inv(rho ** abs(np.subtract.outer(range(len(sd)), range(len(sd)))))
    return lambda x: -0.5 * (z := (x - mean) / sd) @ precision @ z, np.zeros(len(sd)), None, mean, sd


def regression():
    """A straight line through uncentred years, with unknown noise: its exact posterior is Student's t."""
    design = np.column_stack([np.ones(30), np.arange(30) * 10.0 + 480])
    y = design @ [2e4, 30] + np.random.default_rng(0).normal(0, 2e3, 30)
    fit, (sse,), *_ = np.linalg.lstsq(design, y)
    sigma = math.sqrt(sse / 2) * math.exp(math.lgamma(13.5) - math.lgamma(14))
    sd = np.sqrt([*(sse / 26 * np.diag(np.linalg.inv(design.T @ design))), sse / 26 - sigma**2])

    def log_density(theta):
        return -31 * math.log(theta[2]) - ((y - design @ theta[:2]) ** 2).sum() / (2 * theta[2] ** 2)

    return log_density, [0, 0, 1], [None, None, (0, None)], [*fit, sigma], sd


def gammas(shape, scale):
    shape, scale = np.array(shape), np.array(scale)
    sd = np.sqrt(shape) * scale
    return (
        lambda x: (shape - 1) @ np.log(x) - (x / scale).sum(),
        np.ones(len(sd)),
        (0, None),
        shape * scale,
        sd,
    )


POSTERIORS = {
    "one narrow rate": gammas([2], [1e-4]),
    "skewed, of all sizes": gammas([1, 2, 5, 30], [1e4, 1e-4, 1, 1e-2]),
    "a ridge": gaussian([1e-4, 1e4], -0.99, [0.01, -5e4]),
    "regression": regression(),
    "eight, each against a wall": gammas([1] * 8, np.logspace(-4, 4, 8)),
    "ten, started 10,000 sd away": gaussian(np.logspace(-4, 4, 10), 0.99, np.ones(10)),
    "ten, correlated": gaussian(np.logspace(-4, 4, 10), 0.99, np.logspace(-4, 4, 10) * np.arange(-5, 5)),
}


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8))])
@pytest.mark.parametrize("name", POSTERIORS)
def test_defaults_are_right_on_awkward_posteriors(name, seed):
    log_density, start, bounds, means, sds = POSTERIORS[name]
    trace = metropolis_hastings(log_density, start, bounds=bounds, rng=seed)
    assert not trace.warning
    for i, (mean, sd) in enumerate(zip(means, sds, strict=True)):
        estimate = trace.expectation(lambda theta, i=i: theta[i], vectorized=True)
        assert agrees(estimate, mean) and estimate.error < 0.05 * sd


@pytest.mark.slow
@pytest.mark.parametrize(
    ("log_density", "start", "bounds", "f", "exact"),
    [
        (examples.toy_log_posterior, 0.5, (0, 1), one_success_in_three, 0.403363957264),
        (
            examples.curve_log_posterior,
            (0.5, 0.1),
            examples.CURVE_BOUNDS,
            lambda t: np.tanh(5 * t[0]),
            0.954907,
        ),
    ],
    ids=["toy", "curve"],
)
def test_intervals_cover_at_their_stated_rate(log_density, start, bounds, f, exact):
    covered = 0
    for seed in range(200):
        trace = metropolis_hastings(log_density, start, bounds=bounds, vectorized=True, rng=seed)
        low, high = trace.expectation(f).interval
        covered += low < exact < high
    print(f"{covered} of 200 intervals cover")
    assert scipy.stats.binomtest(covered, 200, 0.95).pvalue > 0.01


@both_ways
@given(low=st.floats(-100, 100), width=st.floats(1e-3, 100), seed=st.integers(0, 99))
def test_density_is_never_asked_on_or_outside_bounds(vectorized, low, width, seed):
    def log_density(x):
        assert np.all((low < x[0]) & (x[0] < low + width) & (x[1] < 0))
        return x[1]

    options = {"bounds": [(low, low + width), (None, 0)], "burn_in": 0, "vectorized": vectorized, "rng": seed}
    start = [low + width / 2, -1]
    trace = metropolis_hastings(log_density, start, 50, proposal=proposals.RandomWalk(width), **options)
    log_density(trace.pooled)


@pytest.mark.parametrize("step", [lambda rng: rng.choice([-1, 1]), lambda rng: rng.choice([-1.0, 1.0])])
def test_whole_number_states_include_their_ends(step):
    weights = np.log([1, 2, 3, 4])
    trace = metropolis_hastings(
        lambda x: weights[int(x)], 0, 4000, proposal=lambda x, rng: (x + step(rng), 0), bounds=(0, 3), rng=5
    )
    assert agrees(trace.expectation(lambda x: x == 0), 0.1) and agrees(trace.expectation(), 2)


def test_whole_number_states_can_index():
    table, neighbour = np.log([[1, 2], [3, 4]]), [1, 0]

    def flip(x, rng):
        i = rng.integers(2)
        x[i] = neighbour[x[i]]
        return x, 0.0

    trace = metropolis_hastings(lambda x: table[x[0], x[1]], [0, 0], 3000, proposal=flip, rng=6)
    assert trace.draws.dtype.kind == "i" and agrees(trace.expectation(lambda x: x[0]), 0.7)


def shift_in_place(x, rng):
    x[rng.integers(2)] += 2 * rng.normal() + 0.5
    return x


@pytest.mark.parametrize(
    "proposal",
    [
        lambda x, rng: (np.add(x, rng.normal(size=2), out=x), 0.0),
        proposals.from_density(shift_in_place, lambda z, x: -((np.sum(z - x) - 0.5) ** 2) / 8),
    ],
)
def test_functions_may_change_their_argument_in_place(proposal):
    def log_density(x):
        x **= 2
        return -x.sum() / 2

    start = np.array([0, 0])
    trace = metropolis_hastings(log_density, start, 3000, proposal=proposal, rng=7)
    assert agrees(trace.expectation(lambda x: x[0]), 0) and agrees(trace.expectation(lambda x: x[1] ** 2), 1)
    assert start.tolist() == [0, 0]


def test_a_vectorized_density_works_with_a_users_proposal():
    def proposal(x, rng):
        return x + rng.normal(size=2), 0.0

    trace = metropolis_hastings(log_normal, [0, 0], 2000, proposal=proposal, vectorized=True, rng=8)
    assert agrees(trace.expectation(lambda x: x[0] ** 2), 1)


def test_a_seed_fixes_the_run_and_global_state_is_untouched():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    first, again, other = (metropolis_hastings(log_normal, 0, 50, rng=seed).draws for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_starts_burn_in_and_acceptance_rate():
    walk = proposals.RandomWalk(0.1)
    trace = metropolis_hastings(log_normal, starts=[-50, 50], draws=2000, proposal=walk, burn_in=0, rng=9)
    assert trace.draws[:, 0] == pytest.approx([-50, 50], abs=0.5)
    assert trace.acceptance_rate == pytest.approx(np.mean(np.diff(trace.draws) != 0), abs=1e-3)
    later = metropolis_hastings(log_normal, 50, 10, proposal=walk, burn_in=3000, rng=9)
    assert abs(later.draws).max() < 5


@both_ways
@pytest.mark.parametrize(
    ("log_density", "options", "message"),
    [
        (log_gamma, {"start": 0}, "start 0.0 has density zero"),
        (log_gamma, {"start": -1, "bounds": (0, None)}, "start -1.0 is not inside bounds"),
        (log_gamma, {"start": 0, "bounds": (0, None)}, "not inside bounds"),
        (log_gamma, {"start": 1}, r"nan at -\d.*-inf.*bounds="),
        (lambda x: np.where(x > 1, np.inf, 0.0), {"start": 0}, r"gave inf at \d.*bounds="),
        (log_gamma, {}, "either start"),
        (log_gamma, {"start": 1, "starts": [1, 2]}, "either start"),
        (log_gamma, {"starts": [1, 2], "chains": 3}, "2 points but chains is 3"),
        (log_gamma, {"start": [[1, 2], [3, 4]]}, "flat list"),
        (log_gamma, {"start": math.nan}, "finite"),
        (log_gamma, {"start": 1, "draws": 10.5}, "draws must be a whole number"),
        (log_gamma, {"start": 1, "draws": 10**10}, "320.0 GB, and the limit is 2 GB"),
        (log_gamma, {"start": 1, "bounds": (2, 0)}, "low < high"),
        (log_normal, {"start": [1, 1, 1], "bounds": [(0, 2), (0, 2)]}, r"each coordinate \(3 here\)"),
        (log_normal, {"start": [1, 1], "names": ["a"]}, "2 different names"),
        (log_normal, {"start": [1, 1], "proposal": proposals.RandomWalk([1, 2, 3])}, "state has 2"),
        (log_normal, {"start": [1.5], "proposal": lambda x, rng: (x + 1, math.nan)}, "ratio of nan"),
        (log_normal, {"start": np.zeros(101)}, "number of coordinates"),
    ],
)
def test_bad_values_are_named(log_density, options, message, vectorized):
    with pytest.raises(ValueError, match=message):
        metropolis_hastings(log_density, **options, vectorized=vectorized, rng=1)


@pytest.mark.parametrize(
    ("log_density", "proposal", "message"),
    [
        (log_normal, lambda x, rng: x + rng.normal(size=2), "must return a pair"),
        (log_normal, lambda x, rng: (x[0], x[1]), "z shaped like x"),
        (lambda x: -x * x, None, "sum over the data"),
        (lambda x: None, None, "lack a return"),
        (0.5, None, "must be a function"),
    ],
)
def test_bad_functions_are_named(log_density, proposal, message):
    with pytest.raises(TypeError, match=message):
        metropolis_hastings(log_density, [0, 0], proposal=proposal, rng=1)


@pytest.mark.parametrize(
    "log_density",
    [lambda x: -(x**2).sum(), lambda x: -(x[0] ** 2) - (x[1] ** 2).sum(), lambda x: -(x**2).sum(1)],
)
def test_a_stray_sum_does_not_pass(log_density):
    with pytest.raises(ValueError, match="axis="):
        metropolis_hastings(log_density, [0, 0], 100, chains=2, vectorized=True, rng=1)


@pytest.mark.parametrize("chains", [3, proposals.MANY_CHAINS + 1])
def test_random_walk_steps_are_normal_with_the_covariance_asked_for(chains):
    root = np.array([[2, 0], [1, 1]])
    jumps = proposals.RandomWalk(root).jumps((100_000 // chains, 2, chains), np.random.default_rng(1))
    x, y = np.linalg.solve(root, jumps.swapaxes(0, 1).reshape(2, -1))
    for values in (x, y, (x - y) / math.sqrt(2)):
        assert scipy.stats.kstest(values, "norm").pvalue > 1e-3
        assert scipy.stats.kstest(1.05 * values, "norm").pvalue < 1e-3


def test_many_chains_at_once():
    options = {"proposal": proposals.RandomWalk(3), "chains": 300, "bounds": (0, None), "vectorized": True}
    estimate = metropolis_hastings(log_gamma, 1, 1000, **options, rng=1).expectation()
    assert agrees(estimate, 3) and not agrees(estimate, 3.1)


@pytest.mark.parametrize("log_density", [lambda x: math.log(x) - x, lambda x: -(x**0.5)])
def test_plain_python_outside_its_domain_names_the_point_and_the_mend(log_density):
    with pytest.raises((ValueError, TypeError), match=r"at -\d.*bounds="):
        metropolis_hastings(log_density, 1, rng=1)
