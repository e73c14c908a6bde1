"""Flashcards: `Deck()` shows the course's cards, and `Deck(load("mine.toml"))` shows your own."""

from .cards import Card, Pile, load
from .deck import Deck

__all__ = ["Card", "Deck", "Pile", "load"]
