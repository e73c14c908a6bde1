import re

import numpy as np
import pytest
import scipy

from lecture_lib import explore
from lecture_lib.explore.prediction_chain import RUNS

EXACT = 0.403363957264


@pytest.mark.parametrize(("x", "z", "y"), [(0.25, 0.45, 4), (0.45, 0.25, 4), (0.65, 0.8, 14), (0.3, 0.3, 0)])
def test_the_two_factors_make_the_ratio_of_posterior_densities(x, z, y):
    explorer = explore.acceptance_factors()
    explorer.set(x=x, z=z, y=y)
    posterior = scipy.stats.beta(2.3 + y, 4.1 + 17 - y)
    ratio = posterior.pdf(z) / posterior.pdf(x)
    assert f"The product is {ratio:.3g}," in repr(explorer)
    assert explorer.figure.axes[1].get_title() == f"α = {min(1, ratio):.3g}"


def test_both_estimates_are_centred_and_averaging_scatters_less():
    explorer = explore.average_or_simulate()
    averaging, simulating, *independent = map(float, re.findall(r"\d\.\d+", repr(explorer)))
    posterior = scipy.stats.beta(6.3, 17.1)
    variances = posterior.expect(lambda p: (3 * p * (1 - p) ** 2 - EXACT) ** 2), EXACT * (1 - EXACT)
    assert independent == pytest.approx(np.sqrt(np.divide(variances, 400)), rel=0.03)
    assert 4 < simulating / averaging < 6
    (dots,) = (line for line in explorer.figure.axes[0].lines if line.get_label() == "one run")
    rows = np.reshape(dots.get_xdata(), (2, RUNS))
    assert (abs(rows.mean(axis=1) - EXACT) < 4 * rows.std(axis=1) / np.sqrt(RUNS)).all()
    assert 0.6 < np.mean(abs(rows[0] - EXACT) < 2 * independent[0]) < 0.75


@pytest.mark.parametrize("preset", ["Timid steps", "Wild steps"])
def test_a_bad_step_size_scatters_far_more_than_independent_draws(preset):
    explorer = explore.average_or_simulate()
    explorer.reset(preset)
    averaging, _, independent, _ = map(float, re.findall(r"\d\.\d+", repr(explorer)))
    assert averaging > 5 * independent
