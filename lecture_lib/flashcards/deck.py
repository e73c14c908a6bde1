"""The deck on the screen."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import numpy as np

from ..checks import Seed, show
from .cards import Card, Pile, load

HERE = Path(__file__).parent
ALL = "All topics"
MOST_LINKS = 5  # the last card has room for no more


class Keys(anywidget.AnyWidget):
    """Sends the name of an action for each key pressed in the deck around it, and brings the deck's style."""

    _esm = (HERE / "keys.js").read_text(encoding="utf-8")
    _css = (HERE / "deck.css").read_text(encoding="utf-8")


class Deck(ipywidgets.VBox):
    """Flashcards to flip, grade and shuffle. Space flips, 1 is "missed", 2 is "knew it", and S shuffles.

    Args:
        cards: From `load`, or a list of `Card`. By default, the course's.
        rng: Seeds the shuffles.

    Attributes:
        pile: The `Pile` of the chosen topic.
        flipped: Whether the answer shows.
        topic: The dropdown that chooses the cards.
    """

    def __init__(self, cards: Iterable[Card] | None = None, rng: Seed = 0) -> None:
        super().__init__(_dom_classes=["flashcards"])
        self.cards, self._rng = _checked(load() if cards is None else cards), np.random.default_rng(rng)
        topics = dict.fromkeys([ALL, *(card.topic for card in self.cards if card.topic)])
        self.topic = ipywidgets.Dropdown(options=list(topics), description="Topic")
        self.topic.observe(lambda _: self.restart(), "value")
        self.status = ipywidgets.HTML(_dom_classes=["flashcards-status"])
        # Outputs are drawn as Markdown cells are. A link in an HTML widget would leave JupyterLab.
        self.front = ipywidgets.Output(_dom_classes=["flashcards-question"])
        self.back = ipywidgets.Output(_dom_classes=["flashcards-answer"])
        actions: dict[str, tuple[str, Callable[[], None]]] = {
            "shuffle": ("Shuffle (S)", self.shuffle),
            "restart": ("Start again", self.restart),
            "flip": ("Flip (Space)", self.flip),
            "missed": ("✗ Missed it (1)", lambda: self.grade(known=False)),
            "known": ("✓ Knew it (2)", lambda: self.grade(known=True)),
        }
        buttons = []
        for name, (label, action) in actions.items():
            buttons.append(ipywidgets.Button(description=label, _dom_classes=[f"flashcards-{name}"]))
            buttons[-1].on_click(lambda _, action=action: action())
        self.keyboard = Keys()
        self.keyboard.on_msg(lambda _, name, __: actions[name][1]())
        self.children = [
            ipywidgets.HBox([self.topic, *buttons[:2], self.status], _dom_classes=["flashcards-row"]),
            ipywidgets.VBox([self.front, self.back], _dom_classes=["flashcards-card"]),
            ipywidgets.HBox(buttons[2:], _dom_classes=["flashcards-row", "flashcards-grades"]),
            self.keyboard,
        ]
        self.restart()

    def restart(self) -> None:
        """Take up all the cards of the chosen topic, in their first order."""
        self.pile = Pile(card for card in self.cards if self.topic.value in (ALL, card.topic))
        self._show(flipped=False)

    def flip(self) -> None:
        """Show the answer, or hide it again."""
        if self.pile.waiting:
            self._show(flipped=not self.flipped)

    def grade(self, known: bool) -> None:
        """Go on to the next card. Nothing happens until the answer has been shown."""
        if self.flipped:
            self.pile.grade(known)
            self._show(flipped=False)

    def shuffle(self) -> None:
        """Shuffle the cards that are left, or all of them if none is."""
        if not self.pile.waiting:
            self.restart()
        self.pile.shuffle(self._rng)
        self._show(flipped=False)

    def _show(self, flipped: bool) -> None:
        self.flipped, pile = flipped, self.pile
        if pile.waiting:
            front, back = pile.waiting[0].question, _answer(pile.waiting[0]) if flipped else ""
        else:
            front, back = "That was the last card.", _what_to_reread(pile)
        self.back.outputs, self.front.outputs = _markdown(back), _markdown(front)
        (self.add_class if flipped else self.remove_class)("flashcards-flipped")
        known, again = pile.size - len(pile.waiting), sum(card in pile.misses for card in pile.waiting)
        self.status.value = (
            f"{f'{again} to come round again · ' if again else ''}{known} of {pile.size} known "
            f'<progress value="{known}" max="{pile.size}" aria-label="Cards known"></progress>'
        )

    def __repr__(self) -> str:
        return f"Flashcards: a deck of {len(self.cards)}"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict:
        """The live widget, and for readers who have no kernel a list whose answers fold out."""
        parts, topic = [], ""
        for card in self.cards:
            if card.topic and card.topic != topic:
                parts.append(f"**{(topic := card.topic)}**")
            parts += [card.question, "<details><summary>Answer</summary>", _answer(card), "</details><hr>"]
        still = {"text/plain": repr(self), "text/markdown": "\n\n".join(parts)}
        return {**super()._repr_mimebundle_(**kwargs), **still}


def _checked(cards: Any) -> list[Card]:
    listed: list = list(cards) if isinstance(cards, Iterable) else [None]
    if not all(isinstance(card, Card) for card in listed):
        raise TypeError(f'cards must be a list of Card, as from load("mine.toml"), but it is {show(cards)}.')
    if not listed:
        raise ValueError("cards is empty, but a deck needs at least one Card.")
    return listed


def _answer(card: Card) -> str:
    return card.answer.strip() + (f"\n\nSee {card.link}." if card.link else "")


def _what_to_reread(pile: Pile) -> str:
    if not pile.misses:
        return "You knew every one at the first try."
    links = list(dict.fromkeys(card.link for card, _ in pile.misses.most_common() if card.link))[:MOST_LINKS]
    score = f"You knew {pile.size - len(pile.misses)} of {pile.size} at the first try."
    return "\n- ".join([f"{score} Start your rereading here:\n", *links]) if links else score


def _markdown(text: str) -> tuple[dict, ...]:
    return ({"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}},) if text else ()
