import pytest

from lecture_lib import explore
from lecture_lib.explore.trimming import FRAMES


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"trim": 0}, "(0.25, 0.25, 0.25, 0.25), not the target"),
        ({"trim": FRAMES}, "1 → 0 from 0.2 to 0.1: accept that move with α = 0.5."),
        ({"trim": 2 * FRAMES}, "1 → 2 from 0.2 to 0.15: accept that move with α = 0.75."),
        ({"trim": 4 * FRAMES - 1}, "not the target"),
        ({"trim": 4 * FRAMES}, "(0.20, 0.40, 0.30, 0.10): exactly the target"),
        ({"trim": FRAMES, "clockwise": 0.8}, "0 → 1 from 0.16 to 0.08"),
        ({"trim": FRAMES, "h0": 8}, "between 0 and 1 are equal already"),
    ],
)
def test_the_caption_follows_the_trimming(values, words):
    explorer = explore.trimming_flows()
    explorer.set(**values)
    assert words in repr(explorer)


@pytest.mark.parametrize("weights", [[1, 2.5, 3], [1, 4, 6, 5, 3, 1], [0.15, 50, 100, 1, 1]])
def test_any_target_is_reached_under_a_lopsided_proposal(weights):
    explorer = explore.trimming_flows(weights)
    explorer.reset("A lopsided proposal")
    shares = ", ".join(f"{each / sum(weights):.2f}" for each in weights)
    assert f"({shares}): exactly the target" in repr(explorer)


@pytest.mark.parametrize("weights", [[1, 2], [1] * 7, [1, 0, 1], [1, -1, 1], [1, 1, 1e6]])
def test_weights_that_the_picture_cannot_show_are_refused(weights):
    with pytest.raises(ValueError, match="weights"):
        explore.trimming_flows(weights)
