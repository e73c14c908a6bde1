import re

import pytest

from lecture_lib import explore


@pytest.mark.parametrize(
    ("preset", "words"),
    [
        (None, "0.05 flows from sun to rain and 0 flows back, so detailed balance fails"),
        ("The machine", f"{20 / 23 * 0.01:.3g} flows from good to worn and 0 flows back"),
        ("Half turned round", "detailed balance holds"),
        ("States in a line", "detailed balance holds"),
        ("The flip", "holds. Yet the chain has no limiting distribution"),
    ],
)
def test_the_verdict_on_the_flows(preset, words):
    explorer = explore.probability_flows()
    explorer.reset(preset)
    assert words in repr(explorer)


def test_the_forward_film_is_the_one_with_the_drift_and_may_be_either():
    explorer, answers = explore.played_backwards(), set()
    assert "Which runs forwards?" in repr(explorer)
    for seed in range(8):
        explorer.set(seed=seed, clockwise=0.9, reveal=True)
        in_a, answer = re.search(r"A has (\d+) .* Film (.) runs forwards", repr(explorer)).groups()
        assert (int(in_a) > 30) == (answer == "A")
        answers.add(answer)
    assert answers == {"A", "B"}
