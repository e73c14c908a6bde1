"""The cards, and the order in which they come round."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path

import numpy as np

from ..checks import Seed, show

COURSE = Path(__file__).with_name("cards.toml")
GAP = 4  # a missed card waits behind this many others: long enough that the answer must be recalled


@dataclass(frozen=True)
class Card:
    """A question and its answer, in Markdown with mathematics between dollar signs.

    Attributes:
        topic: The part of the deck that it belongs to.
        section: Where to read more, as `02_stationarity.ipynb#The-limit-theorem`.
    """

    question: str
    answer: str
    topic: str = ""
    section: str = ""

    def __post_init__(self) -> None:
        for name, text in vars(self).items():
            if not isinstance(text, str):
                raise TypeError(f"A card's {name} must be text in quotes, but it is {show(text)}.")
        if not (self.question.strip() and self.answer.strip()):
            raise ValueError("A card needs some text in both its question and its answer.")

    @property
    def link(self) -> str:
        """The section as a Markdown link, or "" if there is none."""
        notebook, _, heading = self.section.partition("#")
        name = f"{notebook.split('_')[0]} {heading.replace('-', ' ')}" if heading else notebook
        return f"[{name}]({self.section.replace(' ', '%20')})" if self.section else ""


def load(path: str | PathLike = COURSE) -> list[Card]:
    """Read a TOML file that has one `[[card]]` table for each card, with the fields of `Card`.

    >>> load()[0].question
    "State Bayes' rule, and name its four parts."
    """
    try:
        tables = tomllib.loads(Path(path).read_text(encoding="utf-8-sig")).get("card")
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ValueError(
            f"{path} is not TOML in UTF-8: {error}. Text with a backslash goes in single quotes."
        ) from None
    if not tables or not isinstance(tables, list):
        raise ValueError(f"{path} has no cards. Start each one with the line [[card]].")
    names, cards = [field.name for field in fields(Card)], []
    for number, table in enumerate(tables, start=1):
        try:
            if not {"question", "answer"} <= set(table) <= set(names):
                raise ValueError(f"It has {list(table)}, but needs the first two of {names} and no others.")
            cards.append(Card(**table))
        except (TypeError, ValueError) as error:
            raise ValueError(f"Card {number} of {path}: {error}") from None
    return cards


class Pile:
    """One pass through some cards. A known card leaves the pile, and a missed one goes back into it.

    >>> pile = Pile([Card("1 + 1?", "2"), Card("2 + 2?", "4")])
    >>> pile.grade(known=False)
    >>> [card.question for card in pile.waiting]
    ['2 + 2?', '1 + 1?']

    Attributes:
        waiting: The cards that are not yet known, the top one first.
        size: How many cards there were at the start.
        misses: Card → how often it was missed.
    """

    def __init__(self, cards: Iterable[Card]) -> None:
        self.waiting = list(cards)
        self.size = len(self.waiting)
        self.misses: Counter[Card] = Counter()

    def grade(self, known: bool) -> None:
        """Say whether the top card was known."""
        if not self.waiting:
            raise ValueError("There is no card left to grade. Start a new Pile.")
        card = self.waiting.pop(0)
        if not known:
            self.misses[card] += 1
            self.waiting.insert(GAP, card)

    def shuffle(self, rng: Seed = None) -> None:
        """Put the waiting cards in a random order."""
        self.waiting = [self.waiting[i] for i in np.random.default_rng(rng).permutation(len(self.waiting))]
