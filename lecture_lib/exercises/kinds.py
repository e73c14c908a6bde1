"""The three kinds of exercise: a value, a function with one right output, and a function that is random."""

import copy
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..checks import show
from . import answers


class Unanswered(Exception):
    """The student has not replaced the `...` yet."""


class Wrong(Exception):
    """The answer is wrong, and the message says how."""


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """What all kinds share. The question itself stands in the notebook.

    Attributes:
        name: What the student passes to `check`.
        hints: Markdown, from a nudge to nearly the answer.
        explanation: The worked answer, in Markdown.
        code: A solution that runs alone and leaves its result in `answer`.
        mistakes: Message → a function that makes the mistake which earns it.
        praise: What to add to "Right.": the point of the exercise, in a sentence.
    """

    name: str
    hints: Sequence[str]
    explanation: str
    code: str
    mistakes: Mapping[str, Callable] = field(default_factory=dict)
    praise: str = ""

    def judge(self, answer: Any, rng: np.random.Generator) -> None:
        """Raise `Wrong` or `Unanswered` unless the answer is right."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Value(Exercise):
    """The answer is `expected()`: a number, an array, a bool or a word. Each mistake is called the same way.

    Ints must be met exactly. `tolerance` is absolute, for an answer that comes from a simulation.
    """

    expected: Callable[[], Any]
    tolerance: float = 0.0

    def judge(self, answer: Any, rng: np.random.Generator) -> None:
        expected = self.expected()
        is_word = isinstance(expected, str | bool | np.bool_)
        given: Any = answers.word(answer) if is_word else _read(answer, "Your answer is")

        digits = 3 if isinstance(answer, int) and abs(answer) < 10 else 2  # 2.0 is 1.95 rounded; 2 is a guess

        def equals(value: Any) -> bool:
            if is_word:
                return given == answers.word(value)
            return answers.matches(given, value, self.tolerance, digits)

        slips = {message: value for message, mistake in self.mistakes.items() if equals(value := mistake())}
        # 0.16 might be 1/6 cut short, but not if a known mistake gives just 0.16.
        if equals(expected) and not any(
            is_word or np.allclose(given, each, atol=0) for each in slips.values()
        ):
            return
        if slips:
            raise Wrong(next(iter(slips)))
        if is_word:
            raise Wrong(f"It is not {show(answer)}. Answer with one of the choices in the question.")
        exact = answers.numbers(expected)
        if given.size != exact.size:
            raise Wrong(f"The question asks for {_describe(exact)}, and you gave {_describe(given)}.")
        if answers.matches(given / 100, exact, self.tolerance):
            raise Wrong("That looks like a percentage. Divide it by 100.")
        if answers.matches(given, expected, self.tolerance, digits=1):
            raise Wrong("That is close, but rounded too far to tell. Give three significant digits.")
        if np.asarray(expected).dtype.kind == "f" and np.allclose(given.ravel(), exact.ravel(), 0.03, 0):
            raise Wrong(
                f"It is not {_brief(given)}, but close. Did you round along the way? Keep more digits."
            )
        raise Wrong(f"It is not {_brief(given)}, and that is not a slip that we recognise.")


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """The answer is a function that agrees with `reference` on each tuple of arguments in `cases`.

    A log density is right `up_to_constant`. Each mistake is a wrong version of the function.
    """

    reference: Callable
    cases: Sequence[tuple]
    up_to_constant: bool = False

    def judge(self, answer: Any, rng: np.random.Generator) -> None:
        given, expected = self._outputs(answer), self._outputs(self.reference)
        case = self._first_difference(given, expected)
        if case is None:
            return
        for message, mistake in self.mistakes.items():
            if self._first_difference(given, self._outputs(mistake)) is None:
                raise Wrong(message)
        asked, yours, right = _as_call(answer, self.cases[case]), given[case], expected[case]
        if yours.shape != right.shape:
            raise Wrong(f"{asked} should return {_describe(right)}, but it returns {_describe(yours)}.")
        if self.up_to_constant and np.isfinite([yours, right]).all():
            asked += f" − {_as_call(answer, self.cases[0])}"
            yours, right = yours - given[0], right - expected[0]
        raise Wrong(f"{asked} should be {_brief(right)}, but yours gives {_brief(yours)}.")

    def _outputs(self, f: Callable) -> list[np.ndarray]:
        return [_read(call(f, *copy.deepcopy(case)), f"{_as_call(f, case)} returns") for case in self.cases]

    def _first_difference(self, given: list[np.ndarray], expected: list[np.ndarray]) -> int | None:
        for case, (yours, right) in enumerate(zip(given, expected, strict=True)):
            if yours.shape != right.shape:
                return case
            if self.up_to_constant and np.isfinite([given[0], expected[0]]).all():
                yours, right = yours - given[0], right - expected[0]
            if not np.allclose(yours, right, rtol=1e-4, atol=1e-8, equal_nan=True):
                return case
        return None


@dataclass(frozen=True, kw_only=True)
class Behaviour(Exercise):
    """The answer is a function that `diagnose(f, rng)` tries out, through `call`, raising `Wrong` at a fault.

    Each mistake is a wrong version of the function.
    """

    diagnose: Callable[[Callable, np.random.Generator], None]

    def judge(self, answer: Any, rng: np.random.Generator) -> None:
        self.diagnose(answer, rng)


def call(f: Any, *arguments: Any) -> Any:
    """Run a student's function. If it fails, point at their line, not at ours."""
    if not callable(f):
        raise Wrong(f"This exercise asks for a function, and you gave {show(f)}. Pass its name, without ( ).")
    try:
        result = f(*arguments)
    except Wrong:
        raise
    except Exception as error:
        code = getattr(f, "__code__", None)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if code and frame.filename == code.co_filename]
        if own and "ellipsis" in str(error):
            raise Unanswered from error
        place = f" at line {own[-1].lineno}, `{own[-1].line}`" if own and own[-1].line else ""
        said = re.sub(r"\b_\w+\.(?=\w+\(\))", "", str(error))  # "propose()", not "_Trial.propose()"
        raise Wrong(f"{_as_call(f, arguments)} raised {type(error).__name__}{place}: {said}") from error
    if (
        result is None
        and getattr(f, "__code__", None)
        and f.__code__.co_code != (lambda: None).__code__.co_code
    ):
        raise Wrong(f"{_as_call(f, arguments)} returns nothing. Does it lack a `return`?")
    if result is None or result is ... or (isinstance(result, tuple) and answers.is_blank(result)):
        raise Unanswered
    return result


def _read(answer: Any, subject: str) -> np.ndarray:
    try:
        return answers.numbers(answer)
    except (TypeError, ValueError, ArithmeticError):
        what = "a function" if callable(answer) else show(answer)
        raise Wrong(f"{subject} {what}, but a number or a list of numbers is needed.") from None


def _as_call(f: Any, arguments: tuple) -> str:
    def name(each: Any) -> str:
        if isinstance(each, np.random.Generator):
            return "rng"
        return getattr(each, "__name__", "f").replace("<lambda>", "f") if callable(each) else show(each)

    return f"{name(f)}({', '.join(map(name, arguments))})"


def _describe(values: np.ndarray) -> str:
    if values.ndim > 1:
        return f"a {' × '.join(map(str, values.shape))} array"
    return "one number" if values.ndim == 0 else f"{values.size} numbers"


def _brief(values: np.ndarray) -> str:
    return np.array2string(values, separator=", ", threshold=12, formatter={"float_kind": "{:.5g}".format})
