"""Exercises that say what went wrong: `check` an answer, ask for a `hint`, or read the `solution`."""

import difflib
import html
import importlib
import inspect
import pkgutil
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..checks import Seed
from . import answers, questions
from .kinds import Behaviour, Exercise, Function, Unanswered, Value, Wrong
from .watchdog import time_limit

__all__ = ["Behaviour", "Function", "Value", "Verdict", "add", "catalogue", "check", "hint", "solution"]

SECONDS = 8  # of processor time, for one check

_hints_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the answer was right. As text it says why not."""

    message: str
    right: bool = False
    answered: bool = True

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        sign, colour = (
            ("✓", "#009E73") if self.right else ("✗", "#D55E00") if self.answered else ("✎", "#6B7280")
        )
        text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(self.message, quote=False))
        return (
            f'<div class="mathjax_ignore tex2jax_ignore" style="border-left:4px solid {colour};'
            f'background:{colour}14;padding:6px 10px"><b style="color:{colour}">{sign}</b> {text}</div>'
        )


class Markdown(str):
    """Text that a notebook renders."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return str(self)


def check(name: str, answer: Any, rng: Seed = 0) -> Verdict:
    """Judge a number, fraction, list, array, word or function. `rng` seeds the trials of a sampler."""
    exercise = _find(name)
    try:
        if answers.is_blank(answer):
            raise Unanswered
        with np.errstate(all="ignore"), time_limit(SECONDS, "Your code was stopped. Does a loop never end?"):
            exercise.judge(answer, np.random.default_rng(rng))
    except Unanswered:
        message = (
            f'Your turn: replace the `...` and run the cell. For a nudge, run `exercises.hint("{name}")`.'
        )
        return Verdict(message, answered=False)
    except Wrong as fault:
        return Verdict(f"Not yet. {fault}")
    return Verdict(f"Right. {exercise.praise}".strip(), right=True)


def hint(name: str) -> Markdown:
    """The next hint; after the last, the first again."""
    hints = _find(name).hints
    given = _hints_given[name] % len(hints)
    _hints_given[name] += 1
    more = (
        "Run this again for another."
        if given + 1 < len(hints)
        else f'`exercises.solution("{name}")` has the rest.'
    )
    return Markdown(f"**Hint {given + 1} of {len(hints)}.** {inspect.cleandoc(hints[given])}\n\n{more}")


def solution(name: str) -> Markdown:
    """The worked answer, with code that runs."""
    exercise = _find(name)
    return Markdown(
        f"{inspect.cleandoc(exercise.explanation)}\n\n```python\n{inspect.cleandoc(exercise.code)}\n```"
    )


def add(exercise: Exercise) -> None:
    """Make an exercise of your own known to `check`, `hint` and `solution`, in place of any of that name."""
    catalogue()[exercise.name] = exercise


@cache
def catalogue() -> dict[str, Exercise]:
    """Name → exercise, from the EXERCISES list of each file in `questions`."""
    names = (topic.name for topic in pkgutil.iter_modules(questions.__path__))
    topics = [importlib.import_module(f"{questions.__name__}.{name}") for name in names]
    return {exercise.name: exercise for topic in topics for exercise in topic.EXERCISES}


def _find(name: str) -> Exercise:
    if not isinstance(name, str):
        raise TypeError('The name of the exercise comes first, in quotes: exercises.check("name", answer).')
    if name not in catalogue():
        near = difflib.get_close_matches(name, catalogue(), n=3, cutoff=0)
        raise ValueError(
            f"There is no exercise {name!r}. The nearest names are {', '.join(map(repr, near))}."
        )
    return catalogue()[name]
