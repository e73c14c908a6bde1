"""The explorers of a branching process with known offspring."""

import numpy as np
import pytest
import scipy

from lecture_lib import branching, explore
from lecture_lib.explore import families


@pytest.mark.parametrize("shape", families.SHAPES)
@pytest.mark.parametrize("mean", [0.5, 1.25, 2])
def test_each_shape_has_the_mean_on_the_slider(shape, mean):
    assert branching.mean_offspring(families.SHAPES[shape](mean)) == pytest.approx(mean)


def test_the_tree_has_a_dot_for_each_member_and_a_line_to_each_parent():
    explorer = explore.growing_family([0, 0, 1])
    explorer.set(generation=2)
    assert "4 alive in generation 2" in repr(explorer) and "4.00 members" in repr(explorer)
    branches, parents, childless, alive = (line.get_xydata() for line in explorer.figure.axes[1].lines)
    assert (len(parents), len(childless), len(alive)) == (3, 0, 4)
    branches = branches.reshape(6, -1, 2)
    assert np.allclose(branches[:, 0], parents.repeat(2, axis=0))
    assert np.allclose(branches[:, -2], np.r_[parents[1:], alive])
    explorer.set(generation=10)
    assert "128 alive in generation 7, and is too large" in repr(explorer)


def test_the_presets_with_a_chosen_seed_show_what_they_say():
    explorer = explore.growing_family()
    assert "alive in generation 10" in repr(explorer)
    explorer.reset("Same rule, bad luck")
    assert "extinct" in repr(explorer)


def test_many_families():
    explorer = explore.many_families()
    assert "exact probability is 0.553" in repr(explorer) and "mⁿ = 808" in repr(explorer)
    simulated, exact = (line.get_ydata() for line in explorer.figure.axes[1].lines)
    assert f"a share {simulated[-1]:.2f}" in repr(explorer)
    assert (abs(simulated - exact) <= 4 * np.sqrt(exact * (1 - exact) / families.FAMILIES)).all()


def test_the_cobweb():
    explorer = explore.extinction_cobweb()
    assert "generation 4 is 0.450" in repr(explorer) and "η = 0.553" in repr(explorer)
    explorer.reset("Critical: a slow squeeze")
    assert "extinction is certain" in repr(explorer)


def test_a_distribution_of_your_own():
    explorer = explore.extinction_cobweb(scipy.stats.poisson(1.4))
    assert "η = 0.489" in repr(explorer) and explorer.controls["mean"].disabled
    explorer.reset("Watson and Galton")
    assert "η = 0.553" in repr(explorer) and not explorer.controls["mean"].disabled
    assert "a share 1.00" in repr(explore.many_families([1]))


@pytest.mark.parametrize("name", ["extinction_cobweb", "growing_family", "many_families"])
def test_a_bad_vector_is_refused_at_once(name):
    with pytest.raises(ValueError, match="sum to 1"):
        getattr(explore, name)([0.5, 0.6])
