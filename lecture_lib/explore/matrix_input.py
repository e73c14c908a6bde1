"""A transition matrix that the reader types: a row to a line, each with an optional `name:` in front."""

import re
from fractions import Fraction

import ipywidgets
from numpy.typing import ArrayLike

from ..markov import MarkovChain, row_name
from . import controls

MOST_STATES = 12  # more cannot be told apart in a picture


def read_matrix(text: str, most: int = MOST_STATES) -> MarkovChain:
    """The chain that a text describes, with up to `most` states. Unnamed rows are states 0, 1, 2, ….

    Entries are decimals or fractions, with spaces or commas between. A semicolon also ends a row, and a
    pasted Python list is read as well.

    >>> read_matrix("sun: 3/4, 1/4 \\n\\n rain: 0.5 0.5")
    MarkovChain([[0.75, 0.25],
                 [0.5 , 0.5 ]], states=('sun', 'rain'))
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a string with a row on each line, not a {type(text).__name__}.")
    names, rows = [], []
    for line in text.splitlines():
        name, colon, entries = line.rpartition(":")
        for part in [entries] if colon else re.split(r"[;\]]", entries):
            if (words := _words(part)) or colon:
                names.append(name.strip())
                rows.append(words)
    if not rows:
        raise ValueError("Type a matrix with a row on each line, such as 0.9 0.1 and then 1/3 2/3.")
    if len(rows) > most:
        raise ValueError(f"This picture has room for {most} states, but the matrix has {len(rows):,} rows.")
    states = tuple(name or row for row, name in enumerate(names))
    matrix = [[_number(word, row_name(states, row)) for word in words] for row, words in enumerate(rows)]
    return MarkovChain(matrix, states)


def matrix_text(matrix: ArrayLike | MarkovChain) -> str:
    """A matrix or a chain as `read_matrix` reads it, in columns that line up."""
    chain = matrix if isinstance(matrix, MarkovChain) else MarkovChain(matrix)
    if len(chain.states) > MOST_STATES:
        raise ValueError(f"A picture has room for {MOST_STATES} states, not {len(chain.states):,}.")
    table = [[number_text(entry) for entry in row] for row in chain.matrix.tolist()]
    if chain.states != tuple(range(len(table))):
        table = [[f"{state}:", *row] for state, row in zip(chain.states, table, strict=True)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def matrix_box(matrix: ArrayLike | MarkovChain, label: str = "matrix P") -> ipywidgets.Widget:
    """A box to type in, filled with a matrix or a chain. Pass its value to `read_matrix`."""
    text = matrix_text(matrix)
    return controls.text(label, text, rows=max(4, text.count("\n") + 1))


def number_text(value: float) -> str:
    """A short decimal if there is one, or else a simple fraction, or else twelve digits."""
    decimal, fraction = f"{value:.12g}", Fraction(value).limit_denominator(1000)
    return str(fraction) if len(decimal) > 8 and abs(fraction - value) < 1e-12 * value else decimal


def _words(row: str) -> list[str]:
    row = "/".join(part.strip() for part in row.replace("−", "-").split("/"))
    row = re.sub(r"(np\.)?array|[\[\]();]", " ", row)
    spaced = row.split()
    if len(spaced) > 1 and all("," not in word or re.fullmatch(r"\d+,\d+", word) for word in spaced):
        return [word.replace(",", ".") for word in spaced]  # decimal commas, as in 0,5 0,5
    return row.replace(",", " ").split()


def _number(word: str, owner: str) -> float:
    top, slash, bottom = word.partition("/")
    try:
        return float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        raise ValueError(
            f"{owner} holds “{word[:20]}”, which is not a number. Write entries such as 0.25 or 1/3."
        ) from None
