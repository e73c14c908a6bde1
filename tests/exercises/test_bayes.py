import pytest

from lecture_lib import exercises


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("spam-posterior", "3/4"),
        ("beta-posterior-mean", 0.6),
        ("price-of-precision", 90_000),
        ("gamma-unequal-times", (13, 5.5)),
    ],
)
def test_answers_worked_on_paper_pass(name, answer):
    assert exercises.check(name, answer)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("spam-posterior", 0.2),
        ("beta-posterior-mean", 0.25),
        ("grid-posterior", lambda p, prior, y, n: prior),
        ("gamma-unequal-times", [4, 2]),
    ],
)
def test_the_prior_given_for_the_posterior_is_named(name, answer):
    assert "prior, not" in str(exercises.check(name, answer))
