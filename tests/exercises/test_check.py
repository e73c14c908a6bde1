import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_lib import exercises
from lecture_lib.exercises import answers

TEXT = {"hints": ["one", "two"], "explanation": "Because.", "code": "answer = 1"}
OWN = [
    exercises.Value(name="number", expected=lambda: 19 / 217, mistakes={"The prior.": lambda: 0.01}, **TEXT),
    exercises.Value(name="vector", expected=lambda: np.array([20, 2, 1]) / 23, **TEXT),
    exercises.Value(name="sixth", expected=lambda: 1 / 6, mistakes={"Squared.": lambda: 0.4**2}, **TEXT),
    exercises.Value(name="count", expected=lambda: 1024, **TEXT),
    exercises.Value(name="truth", expected=lambda: False, **TEXT),
    exercises.Function(
        name="log-h", reference=lambda x: -x * x, cases=[(1,), (2,)], up_to_constant=True, **TEXT
    ),
]


@pytest.fixture(autouse=True)
def own_exercises():
    for exercise in OWN:
        exercises.add(exercise)
    yield
    for exercise in OWN:
        del exercises.catalogue()[exercise.name]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        *(
            ("number", each)
            for each in (0.0876, 0.088, 0.087, Fraction(19, 217), np.float32(0.0876), [0.0876])
        ),
        *(("number", each) for each in ("19/217", "19 / 217", "8.8%", "8.76 %", "0,0876", np.array(0.08756))),
        *(
            ("vector", each)
            for each in ([0.87, 0.09, 0.04], "20/23, 2/23, 1/23", np.array([[20, 2, 1]]) / 23)
        ),
        ("vector", (Fraction(20, 23), "2/23", 0.0435)),
        ("count", 1024.0),
        ("sixth", 0.166),
        ("mean-generation-size", 2.0),
        *(("truth", each) for each in (False, np.False_, "No", "false")),
        ("log-h", lambda x: 7 - x**2),
    ],
)
def test_any_reasonable_form_passes(name, answer):
    assert exercises.check(name, answer)


def raises(x):
    return math.log(-x)


def forgets(x):
    x = -x * x


def unfinished(x):
    """A docstring, and no more."""
    return ...


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("number", 0.01, "The prior."),
        ("number", 0.089, "It is not 0.089"),
        ("number", 0.09, "rounded too far"),
        ("mean-generation-size", 2, "rounded too far"),
        ("population-extinction", 0.49**11, "round along the way"),
        ("population-extinction", 0.5**11, "not a slip that we recognise"),
        ("number", 8.76, "percentage"),
        ("number", math.nan, "It is not nan"),
        ("number", raises, "a function, but a number"),
        ("vector", [0.87, 0.13], "asks for 3 numbers, and you gave 2 numbers"),
        ("vector", [0.87, 0.04, 0.09], "It is not"),
        ("vector", [0.87, ..., ...], "Your turn"),
        ("sixth", 0.16, "Squared."),
        ("count", 1023, "It is not"),
        ("truth", True, "It is not"),
        ("log-h", raises, "raises(1) raised ValueError at line"),
        ("log-h", raises, "`return math.log(-x)`"),
        ("log-h", forgets, "lack a `return`"),
        ("log-h", unfinished, "Your turn"),
        ("log-h", lambda x: [x, x], "should return one number, but it returns 2 numbers"),
        ("log-h", lambda x: x * x, "f(2) − f(1) should be -3, but yours gives 3"),
        ("log-h", 3, "asks for a function"),
    ],
)
def test_a_wrong_answer_is_told_why(name, answer, message):
    verdict = exercises.check(name, answer)
    assert not verdict and message in str(verdict)


@given(value=st.floats(1e-9, 1e9), digits=st.integers(2, 10), sign=st.sampled_from([-1, 1]))
def test_every_rounding_matches_and_a_tenth_more_does_not(value, digits, sign):
    assert answers.matches(answers.numbers(f"{sign * value:.{digits}g}"), sign * value)
    assert not answers.matches(answers.numbers(sign * value * 1.1), sign * value)


def test_an_answer_is_shown_as_text():
    assert "&lt;b&gt;" in exercises.check("truth", "<b>")._repr_html_()


def test_an_unknown_name_lists_the_near_ones():
    with pytest.raises(ValueError, match="nearest names are 'vector'"):
        exercises.check("vectro", 1)


def test_hints_come_one_at_a_time():
    first, second = exercises.hint("count"), exercises.hint("count")
    assert "one" in first and "two" not in first and "two" in second
    assert exercises.solution("count") == "Because.\n\n```python\nanswer = 1\n```"


def test_a_loop_that_never_ends_is_stopped(monkeypatch):
    def endless(x):
        while True:
            x += 0

    monkeypatch.setattr(exercises, "SECONDS", 0.2)
    assert "never end" in str(exercises.check("log-h", endless))
