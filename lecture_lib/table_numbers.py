"""Cells as numbers, whether the decimal mark is a point or a comma.

Most cells can be read in one way only. A cell such as 1,234 has two readings, a thousand times apart, so
it is read as the rest of its table is written, or else refused.
"""

import contextlib
import re
from collections.abc import Callable, Iterable

import numpy as np

from .checks import show

SPACERS = " '’\u00a0\u202f\u2009"  # what may stand between thousands, besides the other mark


def _pattern(mark: str, other: str) -> re.Pattern:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}{SPACERS}][0-9]{{3}})+)"
    fraction = rf"[{mark}][0-9]+"
    bare = r"|[0-9]+\." if mark == "." else ""  # NumPy prints 2.0 as 2.
    return re.compile(rf"[-+−–]?(?:{whole}(?:{fraction})?|{fraction}{bare})(?:[eE][-+−]?[0-9]+)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
TO_PYTHON = {
    mark: str.maketrans(mark + "−–", ".--", other + SPACERS) for mark, other in [(".", ","), (",", ".")]
}


def marks(cell: str) -> str:
    """The decimal marks with which this cell is a number: none, one or both."""
    return "".join(mark for mark, pattern in PATTERNS.items() if pattern.fullmatch(cell))


def usual_mark(cells: Iterable[str], separator: str) -> str:
    """The decimal mark that these cells reveal, or "" if they leave it open."""
    found = {cell: marks(cell) for cell in cells}
    if certain := set(found.values()) & set(PATTERNS):
        return certain.pop() if len(certain) == 1 else ""
    # Semicolons are what a spreadsheet separates with when its decimal mark is the comma.
    usual, other = (",", ".") if separator == ";" else (".", ",")
    return "" if any(other in cell and fits for cell, fits in found.items()) else usual


def to_floats(cells: list[str], usual: str, place: Callable[[int], str]) -> np.ndarray:
    """One column as finite floats. `place(i)` says where cell i stands, for a message."""
    if usual and re.fullmatch(f"[-+0-9eE{usual}]*", "".join(cells)):  # the usual case, and much quicker
        with contextlib.suppress(ValueError):
            values = np.array([float(cell.replace(",", ".")) for cell in cells])
            if np.isfinite(values).all():
                return values

    def refuse(cell: str, problem: str) -> ValueError:
        return ValueError(f"{place(cells.index(cell))} {problem}")

    examples: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if not (fits := marks(cell)):
            problem = f"is {show(cell)}, which is not a number" if cell else "is empty"
            raise refuse(cell, f"{problem}. Put a plain number there, or delete the row.")
        if len(fits) == 1 or "." in cell or "," in cell:
            examples.setdefault(fits, cell)
    certain = [mark for mark in examples if len(mark) == 1]
    if len(certain) == 2:
        first, second = (examples[mark] for mark in certain)
        raise refuse(second, f"is {second}, but an earlier cell is {first}. Use one decimal mark throughout.")
    mark = certain[0] if certain else usual
    if examples and not mark:
        cell = examples[".,"]
        readings = " or ".join(cell.translate(table) for table in TO_PYTHON.values())
        raise refuse(
            cell,
            f"is {cell}, which is ambiguous: {readings}? Save the numbers with no mark between "
            'thousands and a point for decimals, or pass decimal="." or decimal="," to read_table.',
        )
    table = TO_PYTHON[mark or "."]
    values = np.array([float(cell.translate(table)) for cell in cells])
    if not np.isfinite(values).all():
        raise refuse(cell := cells[np.isfinite(values).argmin()], f"is {show(cell)}, which is too large.")
    return values
