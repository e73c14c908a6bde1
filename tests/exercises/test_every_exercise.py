"""What holds for every exercise."""

import inspect

import numpy as np
import pytest

from lecture_lib import exercises

CATALOGUE = exercises.catalogue()


@pytest.mark.parametrize("name", CATALOGUE)
def test_its_own_solution_passes(name):
    space = {}
    exec(inspect.cleandoc(CATALOGUE[name].code), space)
    verdict = exercises.check(name, space["answer"])
    assert verdict, verdict
    if isinstance(CATALOGUE[name], exercises.Value):
        exact = np.asarray(CATALOGUE[name].expected())
        for digits in (2, 3, 4) if exact.dtype.kind == "f" else ():
            assert exercises.check(name, " ".join(f"{each:.{digits}g}" for each in exact.ravel())), digits


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_misconception_gets_its_own_message(name):
    exercise = CATALOGUE[name]
    assert exercise.mistakes and len(exercise.hints) >= 2
    for message, mistake in exercise.mistakes.items():
        verdict = exercises.check(name, mistake() if isinstance(exercise, exercises.Value) else mistake)
        assert not verdict, message
        assert message in str(verdict)


@pytest.mark.parametrize("name", CATALOGUE)
def test_blank_and_absurd_answers_get_a_verdict(name):
    assert not exercises.check(name, ...).answered
    if not isinstance(CATALOGUE[name], exercises.Value):
        assert not exercises.check(name, lambda *_: ...).answered
    for absurd in (
        "banana",
        [[1], [2, 3]],
        {},
        lambda *_: "banana",
        lambda *_: 1 / 0,
        lambda *_: [[7.5] * 9] * 2,
    ):
        verdict = exercises.check(name, absurd)
        assert not verdict and verdict.answered


def test_no_two_exercises_share_a_name():
    topics = [each for each in vars(exercises.questions).values() if hasattr(each, "EXERCISES")]
    assert sum(len(topic.EXERCISES) for topic in topics) == len(CATALOGUE)
