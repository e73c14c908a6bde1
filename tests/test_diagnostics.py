import warnings

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from lecture_lib import diagnostics

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # ArviZ announces its next version on import
    import arviz


def autoregressive(rho, shape, seed=0):
    return scipy.signal.lfilter([1], [1, -rho], np.random.default_rng(seed).normal(size=shape))


CASES = {
    "independent": autoregressive(0, (4, 1000)),
    "sticky": autoregressive(0.95, (4, 2001)),
    "antithetic": autoregressive(-0.6, (2, 500)),
    "heavy tails": np.exp(3 * autoregressive(0.5, (4, 1000))),
    "ties": autoregressive(0.8, (4, 1000)).round(),
    "apart": autoregressive(0.5, (4, 500)) + np.arange(4)[:, None],
    "unequal spread": autoregressive(0.5, (4, 500)) * np.arange(1, 5)[:, None],
    "short": autoregressive(0.3, (2, 20)),
}


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_arviz(name):
    draws = CASES[name]
    assert diagnostics.ess(draws) == pytest.approx(arviz.ess(draws), rel=1e-6)
    assert diagnostics.rhat(draws) == pytest.approx(arviz.rhat(draws), rel=1e-6)
    assert diagnostics.mcse(draws) == pytest.approx(np.asarray(arviz.mcse(draws)).item(), rel=1e-6)


def test_known_autocorrelation_and_ess():
    draws = autoregressive(0.8, (4, 50_000))
    assert diagnostics.autocorrelation(draws, 3) == pytest.approx(0.8 ** np.arange(4), abs=0.01)
    assert diagnostics.ess(draws) == pytest.approx(draws.size * 0.2 / 1.8, rel=0.06)


@given(seed=st.integers(0, 999), scale=st.floats(1e-6, 1e6), chains=st.integers(1, 5))
def test_ess_depends_on_ranks_alone_and_the_error_on_scale(seed, scale, chains):
    draws = autoregressive(0.5, (chains, 100), seed)
    assert diagnostics.ess(np.exp(draws)) == pytest.approx(diagnostics.ess(draws))
    assert diagnostics.mcse(scale * draws) == pytest.approx(scale * diagnostics.mcse(draws))


def test_one_answer_for_each_coordinate():
    draws = np.stack([CASES["independent"], CASES["ties"]], axis=-1)
    assert diagnostics.ess(draws).tolist() == [diagnostics.ess(draws[..., i]) for i in (0, 1)]
    assert diagnostics.autocorrelation(draws, 5).shape == (6, 2)


@pytest.mark.parametrize("stuck", [1, 4])
def test_a_chain_that_never_moved(stuck):
    draws = CASES["independent"].copy()
    draws[:stuck] = 0.1
    assert (diagnostics.ess(draws), diagnostics.rhat(draws), diagnostics.mcse(draws)) == (1, np.inf, np.inf)


def test_a_rare_event_that_one_chain_missed_is_not_stuck():
    events = CASES["independent"] > 2.7
    events[0] = False
    assert diagnostics.mcse(events) == pytest.approx(np.sqrt(events.mean() / events.size), rel=0.2)


@pytest.mark.parametrize("measure", [diagnostics.ess, diagnostics.rhat, diagnostics.mcse])
@pytest.mark.parametrize(
    ("draws", "message"),
    [
        (CASES["sticky"].T, "transpose"),
        ([1, 2], "at least 4"),
        ([1, 2, np.nan, 4], r"draws\[2\] is nan"),
        ([], "must be"),
    ],
)
def test_bad_draws_are_named(measure, draws, message):
    with pytest.raises(ValueError, match=message):
        measure(draws)


def test_a_trace_goes_into_arviz():
    from lecture_lib import examples, mcmc

    trace = mcmc.metropolis_hastings(examples.banana().log_density, [0, 0], 500, names=["a", "b"], rng=1)
    ess = arviz.ess(arviz.convert_to_dataset(trace.as_dict()))
    assert [float(ess["a"]), float(ess["b"])] == pytest.approx(trace.ess)
