import pytest

from lecture_lib import exercises


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("joint-or-conditional", 0.15, "Right"),
        ("joint-or-conditional", 0.5, "conditional probability"),
        ("rain-in-two-days", "3/20", "Right"),
        ("rain-in-two-days", 0.4, "columns for rows"),
        ("stationary-by-hand", "2/5, 2/5, 1/5", "Right"),
        ("stationary-by-hand", [0.333] * 3, "columns for rows"),
        ("stationary-by-hand", [2, 2, 1], "Divide them by their sum"),
        ("which-has-a-limit", "c", "Right"),
        ("limit-of-a-reducible-chain", [0, 0, 0.25, 0.75], "Right"),
        ("limit-of-a-reducible-chain", [0, 0, 0.75, 0.25], "upside down"),
    ],
)
def test_answers_worked_on_paper(name, answer, words):
    assert words in str(exercises.check(name, answer))
