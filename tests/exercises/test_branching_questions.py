"""Answers to the branching exercises that were worked out apart from the package."""

import pytest

from lecture_lib import exercises


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("mean-generation-size", "125/64"),
        ("extinct-by-generation-two", "11/32"),
        ("extinction-by-hand", "1/2"),
        ("poisson-extinction", 0.489),
        ("population-extinction", 0.000382),
        ("binomial-offspring-update", (9, 16)),
        ("binomial-supercritical", 0.879),
        ("poisson-supercritical", 0.959),
        ("poisson-posterior-extinction", 0.4),
        ("dirichlet-offspring-mean", [0.3, 0.2, 0.4, 0.1]),
        ("supercritical-in-the-triangle", "3/4"),
        ("transition-matrix-posterior", "3/8 4/8 1/8; 1/7 2/7 4/7; 4/7 1/7 2/7"),
        ("two-more-steps", "1/6"),
    ],
)
def test_the_worked_answer_is_right(name, answer):
    verdict = exercises.check(name, answer)
    assert verdict, verdict
