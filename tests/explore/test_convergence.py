import numpy as np
import pytest
import scipy
from monte_carlo import agrees, fits

from lecture_lib import diagnostics, explore
from lecture_lib.explore import convergence
from lecture_lib.trace import Estimate


@pytest.mark.parametrize("x", [0.0, 1.0, -2.0])
def test_the_conditional_has_area_one_and_the_joint_does_not(x):
    explorer = explore.transition_density()
    explorer.set(x=x)
    z, q = explorer.figure.axes[1].lines[0].get_data()
    assert np.trapezoid(q, z) == pytest.approx(1, abs=1e-3)
    assert f"π(x) = {scipy.stats.norm.pdf(x):.3f}" in repr(explorer)


def test_walkers_reach_the_target_only_when_every_condition_holds():
    def on_target(reach, hop, endless):
        last = convergence._walkers(reach, hop, endless, 1)[-1]
        counts = np.histogram(last, [-np.inf, -3, -2, -1, 1, 2, 3, np.inf])[0]
        return fits(counts, [0, 0.25, 0.25, 0, 0.25, 0.25, 0])

    assert on_target(4.0, False, False)
    assert not any(on_target(*each) for each in [(2.0, False, False), (4.0, True, False), (4.0, False, True)])


def test_hopping_walkers_alternate():
    explorer = explore.island_walkers()
    for n, share in [(60, 100), (61, 0)]:
        explorer.set(hop=True, n=n)
        assert f", {share}% of the walkers" in repr(explorer)


def test_without_the_hastings_ratio_the_mean_is_2_not_3():
    explorer = explore.broken_metropolis()
    assert "mean 3.00 and variance 3.00" in repr(explorer)
    explorer.reset("No Hastings ratio")
    assert "mean 2.00 and variance 2.00" in repr(explorer)


@pytest.mark.parametrize("no_ratio", [False, True])
@pytest.mark.parametrize("no_repeats", [False, True])
def test_each_broken_chain_follows_its_predicted_limit(no_repeats, no_ratio):
    states = convergence._gamma_chain(1.5, no_ratio, 1)
    if no_repeats:
        states = states[1:][np.diff(states) != 0]
    x, density = convergence._gamma_limit(1.5, no_repeats, no_ratio)
    spread = np.log(states / 2.5) ** 2
    estimate = Estimate(spread.mean(), diagnostics.mcse(spread))
    assert agrees(estimate, np.trapezoid(np.log(x / 2.5) ** 2 * density, x))
    right = scipy.stats.gamma(3).expect(lambda x: np.log(x / 2.5) ** 2)
    assert agrees(estimate, right) == (not no_repeats and not no_ratio)
