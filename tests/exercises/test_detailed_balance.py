import math

import pytest

from lecture_lib import exercises


def balanced_by_loops(pi, P):
    states = range(len(pi))
    return all(math.isclose(pi[x] * P[x][z], pi[z] * P[z][x]) for x in states for z in states)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("two-opposite-flows", [0.1, 0], "Right"),
        ("two-opposite-flows", [0, 0.05], "columns for rows"),
        ("balance-along-a-line", "3/31 21/31 7/31", "Right"),
        ("balance-along-a-line", [0.097, 0.677, 0.226], "Right"),
        ("balance-along-a-line", [7 / 11, 1 / 11, 3 / 11], "ratio upside down"),
        ("trim-one-flow", [0.6, 1], "Right"),
        ("trim-one-flow", [1, 0.6], "ratio upside down"),
        ("is-balanced", balanced_by_loops, "Right"),
        ("loaded-die-row", [0.25, 0.25, 0.5, 0, 0, 0], "Right"),
        ("loaded-die-row", [1 / 2, 1 / 6, 1 / 3, 0, 0, 0], "ratio upside down"),
        ("loaded-die-row", [1 / 8, 3 / 8, 1 / 2, 0, 0, 0], "Face 1 always proposes"),
    ],
)
def test_answers_worked_on_paper(name, answer, words):
    assert words in str(exercises.check(name, answer))
