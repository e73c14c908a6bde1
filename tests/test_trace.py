import copy
import math
import pickle

import numpy as np
import pytest

from lecture_lib import examples, proposals
from lecture_lib.mcmc import metropolis_hastings
from lecture_lib.trace import Estimate


def log_normal(x):
    return -x * x / 2


@pytest.fixture(scope="module")
def healthy():
    return metropolis_hastings(log_normal, 0, 2000, names=["<b>&"], rng=1)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.403364, 0.00041, "0.4034 ± 0.0004"),
        (0.403364, 0.00097, "0.403 ± 0.001"),
        (12345.6, 230, "12300 ± 200"),
        (-0.0001, 0.02, "0.00 ± 0.02"),
        (0.5, 0, "0.5"),
        (0.5, math.inf, "0.5 ± ?"),
    ],
)
def test_an_estimate_shows_the_digits_that_its_error_supports(value, error, text):
    estimate = Estimate(value, error)
    assert repr(estimate) == str(estimate) == f"{estimate}" == text
    assert estimate.value == estimate + 0 == value


def test_an_estimate_survives_copying():
    estimate = Estimate(1.5, 0.1, "why")
    assert repr(pickle.loads(pickle.dumps(estimate))) == repr(copy.deepcopy(estimate)) == "1.5 ± 0.1 (why)"


def test_independent_values_have_error_sd_over_root_n():
    assert Estimate.from_sample([1, 2, 3]).error == pytest.approx(1 / math.sqrt(3))


def test_the_summary_shows_names_as_typed(healthy):
    assert "<b>&" in repr(healthy) and "&lt;b&gt;&amp;" in healthy._repr_html_()
    assert "trust" not in repr(healthy)


def test_a_stuck_chain_says_so():
    trace = metropolis_hastings(log_normal, 0.3, 500, proposal=proposals.RandomWalk(1e9), rng=1)
    estimate = trace.expectation()
    assert trace.ess == 1 and estimate.error == math.inf
    assert "stuck" in repr(trace) and "stuck" in trace._repr_html_() and "stuck" in repr(estimate)


@pytest.mark.parametrize(
    ("log_density", "options"),
    [
        (examples.two_modes(30).log_density, {"starts": [[-30, 0], [30, 0]]}),
        (lambda x: x, {"start": 0, "proposal": proposals.RandomWalk(1)}),
        (lambda x: x, {"start": 0}),
        (lambda x: 0.0, {"start": [0, 0]}),
    ],
    ids=["two modes", "drifting", "drifting while tuned", "flat"],
)
def test_chains_that_disagree_say_so_in_every_estimate(log_density, options):
    trace = metropolis_hastings(log_density, draws=2000, rng=1, **options)
    assert "not converged" in repr(trace)
    assert "not converged" in repr(trace.expectation(lambda x: np.sin(np.ravel(x)[-1])))


def test_an_event_that_never_happened_has_no_small_error(healthy):
    estimate = healthy.expectation(lambda x: x > 10)
    assert estimate == 0 and estimate.error == math.inf and "rare" in estimate.warning


def test_f_is_checked(healthy):
    with pytest.raises(TypeError, match="f must return one real number"):
        healthy.expectation(lambda x: [x, x])
    with pytest.raises(ValueError, match="f gave nan at"):
        healthy.expectation(lambda x: math.nan)
    with pytest.raises(ValueError, match="axis="):
        healthy.expectation(lambda x: x - x.mean(), vectorized=True)
