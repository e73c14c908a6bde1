"""Notebook 00: one exercise, to show how they work."""

from ..kinds import Value

HERE, THERE = 0.8, 0.2

EXERCISES = [
    Value(
        name="first-step",
        expected=lambda: min(1, THERE / HERE),
        mistakes={
            "That is the ratio upside down, and no probability is above 1. The new place goes on top.": (
                lambda: HERE / THERE
            ),
            "That is the ink at the new place. Compare it with the ink where the walker stands.": lambda: (
                THERE
            ),
            "That is the chance of staying. The question asks for the chance of moving.": lambda: (
                1 - THERE / HERE
            ),
            "The walker is sure to move only if the new place is at least as dark.": lambda: 1.0,
        },
        hints=[
            "The new place is paler, so the move is not certain.",
            "Divide the ink there by the ink here.",
        ],
        explanation="The new place is paler, so the walker moves with probability $0.2 / 0.8 = 1/4$.",
        code="answer = 0.2 / 0.8",
        praise="You have just computed your first Metropolis acceptance probability.",
    ),
]
