import numpy as np
import pytest

from lecture_lib import exercises, mcmc


@pytest.mark.parametrize(
    ("name", "answer"),
    [("next-trial-succeeds", 0.269), ("posterior-acceptance", 0.32), ("poisson-prediction", 0.063204)],
)
def test_answers_worked_on_paper_pass(name, answer):
    assert exercises.check(name, answer)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("next-trial-succeeds", 0.359, "prior, not the posterior"),
        ("posterior-acceptance", 0.872, "likelihood ratio alone"),
        ("posterior-acceptance", 3.12, "upside down"),
        ("poisson-prediction", 0.0657, "plug-in"),
        ("bounded-prior-prediction", 0.7**3 / 4, "prior, not the posterior"),
    ],
)
def test_a_misconception_is_named(name, answer, words):
    assert words in str(exercises.check(name, answer))


@pytest.mark.slow
def test_a_default_run_meets_the_tolerance_whatever_its_seed():
    for seed in range(50):
        trace = mcmc.metropolis_hastings(
            lambda p: 4 * np.log(p) + 13 * np.log(1 - p), start=0.5, bounds=(0.3, 1), rng=seed
        )
        assert exercises.check("bounded-prior-prediction", trace.expectation(lambda p: (1 - p) ** 3))
