import html

import numpy as np
import pytest

from lecture_lib import explore
from lecture_lib.explore.matrix_input import read_matrix
from lecture_lib.markov import MarkovChain

TYPED = ["hopping_token", "flowing_distribution", "probability_flows"]


@pytest.mark.parametrize("name", TYPED)
def test_a_bad_matrix_names_its_row_and_a_good_one_leaves_no_trace(name):
    explorer = getattr(explore, name)()
    before = explorer.values["matrix"], explorer.image.value, explorer.caption.value
    explorer.set(matrix="a: 1 0\n<b>&: 0.5 0.4")
    assert "Row “&lt;b&gt;&amp;” sums to 0.9" in explorer.caption.value
    explorer.set(matrix=before[0])
    assert explorer.error is None
    assert (explorer.image.value, explorer.caption.value) == before[1:]


@pytest.mark.parametrize("name", TYPED)
def test_odd_state_names_are_shown_as_typed(name):
    explorer = getattr(explore, name)(MarkovChain(np.roll(np.eye(3), 1, axis=1), ["<b>&", "$x_$", "c"]))
    assert {"<b>&", r"\$x_\$"} <= {text.get_text() for text in explorer.figure.axes[0].texts}
    if name != "flowing_distribution":
        assert html.escape("from <b>& to $x_$") in explorer.caption.value


@pytest.mark.parametrize("name", TYPED)
def test_every_size_of_matrix_draws_and_a_larger_one_is_refused(name):
    explorer = getattr(explore, name)()
    for size in range(1, 7):
        explorer.set(matrix=f"{f'1/{size} ' * size}\n" * size)
        assert explorer.error is None
    explorer.set(matrix="1 0\n0 1")
    assert explorer.error is None
    with pytest.raises(ValueError, match="room for 6 states"):
        getattr(explore, name)(np.eye(7))


def test_the_token_follows_a_path_of_the_chain():
    explorer = explore.hopping_token()
    explorer.reset("2,000 steps later")
    path = read_matrix(explorer.values["matrix"]).simulate(2_000, rng=1)
    shares = ", ".join(f"{np.mean(path == state):.2f}" for state in ("sun", "cloud", "rain"))
    assert f"from {path[-2]} to {path[-1]}" in repr(explorer) or f"stays at {path[-1]}" in repr(explorer)
    assert f"({shares}); they tend to (0.50, 0.30, 0.20)" in repr(explorer)


@pytest.mark.parametrize(
    ("preset", "changes", "words"),
    [
        (None, {"n": 2}, "is (0.59, 0.26, 0.15). From every start it tends to π = (0.50, 0.30, 0.20)"),
        ("Start in the last state", {"n": 1}, "is (0.00, 0.40, 0.60)"),
        ("Start from π", {"n": 1}, "is (0.50, 0.30, 0.20)"),
        ("A cycle", {"n": 4}, "(0.00, 1.00, 0.00). π = (0.33, 0.33, 0.33) is stationary but not limiting"),
        ("Two traps", {"n": 20}, "(0.00, 0.67, 0.33). The chain has 2 closed classes"),
    ],
)
def test_the_flowing_distribution_and_its_fate(preset, changes, words):
    explorer = explore.flowing_distribution()
    explorer.reset(preset)
    explorer.set(**changes)
    assert words in repr(explorer)
