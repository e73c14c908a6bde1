"""The explorers of the Dirichlet posterior."""

import re

import numpy as np
import pytest
from monte_carlo import agrees

from lecture_lib import explore
from lecture_lib.trace import Estimate


def test_the_critical_line_divides_the_draws_and_only_children_do_not_matter():
    explorer = explore.offspring_simplex()
    exact = 219 / 256  # Beta(3, 6) is below ½ when at least 3 of 8 uniforms are
    for only_children in (3, 60):
        explorer.set(c1=only_children)
        assert f"Dirichlet(3, {only_children + 1}, 6)" in repr(explorer)
        assert f"exact probability is {exact:.3f}" in repr(explorer)
        left, right = (line.get_xdata() for line in explorer.figure.axes[0].lines[1:3])
        assert left.max() < 0 < right.min()
        assert agrees(Estimate.from_sample(np.r_[left, right] > 0), exact)


def test_the_two_models():
    explorer = explore.offspring_models()
    assert "0.797 under the Binomial" in repr(explorer)
    value, error = map(float, re.search(r"([\d.]+) ± ([\d.]+)", repr(explorer)).groups())
    assert agrees(Estimate(value, error), 0.857510288)


def test_a_matrix_of_your_own():
    explorer = explore.learning_a_matrix([[0, 1, 0], [0, 0, 1], [1, 0, 0]])
    explorer.set(steps=5)
    assert [ax.get_title() for ax in explorer.figure.axes] == [
        "from 0: counts 0, 2, 0",
        "from 1: counts 0, 0, 2",
        "from 2: counts 1, 0, 0",
    ]
    assert "2, 2 and 1" in repr(explorer) and "row 2, by 0.500" in repr(explorer)
    with pytest.raises(ValueError, match="3 × 3"):
        explore.learning_a_matrix([[0, 1], [1, 0]])
