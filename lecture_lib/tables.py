"""A user's own data file, as named columns of numbers."""

import difflib
import os
import re
from array import array
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np

from . import progress, table_layout
from .checks import show
from .table_numbers import marks, to_floats

MAX_BYTES = 50_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|summa|mean|average):?", re.IGNORECASE)


class Table(Mapping[str, np.ndarray]):
    """Column name → array of floats. A name may be given in any case, or a position from 0 in its place.

    A column is read when it is asked for, so words or gaps in the other columns do no harm.

    Attributes:
        has_header: If False, the columns are called x, y, z, column 4, and so on.
        rows: The number of rows of data.
    """

    def __init__(self, text: str, decimal: str | None = None) -> None:
        self._layout = layout = table_layout.find(text, decimal)
        self._lines, columns = _read_body(text, layout)
        self.has_header, self.rows = bool(layout.names), len(self._lines)
        names = layout.names or [""] * layout.width
        filled = [i for i, column in enumerate(columns) if names[i] or column.strip("\0")]
        # A first column without a name holds row names, as R and pandas write them.
        kept = [i for i in filled if i or names[0]] if self.has_header else range(filled[0], filled[-1] + 1)
        self._columns = [columns[i] for i in kept]
        self._names = [
            names[i] or ("xyz"[n] if n < 3 and not self.has_header else f"column {n + 1}")
            for n, i in enumerate(kept)
        ]

    def __getitem__(self, name: str | int) -> np.ndarray:
        index = self._index(name)
        column = show(self._names[index]) if self.has_header else range(1, len(self) + 1)[index]
        cells = self._columns[index].split("\0")
        return to_floats(cells, self._layout.mark, lambda i: f"Line {self._lines[i]}, column {column},")

    def _index(self, name: str | int) -> int:
        if isinstance(name, int | np.integer) and -len(self) <= name < len(self):
            return int(name)
        found = [i for i, each in enumerate(self._names) if each == name] or [
            i for i, each in enumerate(self._names) if _same(each, name)
        ]
        if len(found) > 1:
            raise ValueError(f"{len(found)} columns are called {show(name)}. Give each a name of its own.")
        if found:
            return found[0]
        for line, cells in self._layout.titles:
            if len(cells) == self._layout.width and any(_same(cell, name) for cell in cells):
                raise ValueError(
                    f"Line {self._layout.header_line}, column {show(name)}, is not a number. "
                    f"Only numbers may follow the header on line {line}: mend that row, or delete it."
                )
        raise NoSuchColumn(f"There is no column {show(name)}. The columns are {self._listed()}.")

    def __contains__(self, name: object) -> bool:
        try:
            self._index(str(name))
        except ValueError as error:
            return not isinstance(error, NoSuchColumn)
        return True

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def _listed(self) -> str:
        return ", ".join([*map(show, self._names[:20]), *["…"] * (len(self) > 20)])

    def __repr__(self) -> str:
        return f"Table of {self.rows:,} row{'s' * (self.rows != 1)}: {self._listed()}"


class NoSuchColumn(KeyError, ValueError):
    """A KeyError, as from any mapping, that prints as a sentence."""

    __str__ = ValueError.__str__


def read_table(source: Any, decimal: str | None = None) -> Table:
    r"""Read a table of numbers, or raise a ValueError that says what is wrong with it.

    Args:
        source: A path, pasted text, or an upload: bytes, or an `ipywidgets.FileUpload` or its value.
            At most 50 MB.
        decimal: "." or ",", for a file that leaves it open whether 1,234 is above a thousand.

    >>> table = read_table("Week 1\nX;y\n2;0,32\n3;0,57")
    >>> table
    Table of 2 rows: 'X', 'y'
    >>> table["x"], table["y"]
    (array([2., 3.]), array([0.32, 0.57]))
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", but it is {show(decimal)}.')
    return Table(as_text(contents(source)), decimal)


def contents(source: Any) -> str | bytes:
    """What a source holds: pasted text as it is, and the bytes of a file or an upload."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file_name(source)):
        return _read_file(Path(source))
    source = getattr(source, "value", source)
    if isinstance(source, tuple | list) and all(isinstance(each, Mapping) for each in source):
        if len(source) != 1:
            raise ValueError(f"Upload one file, then run this again; the upload holds {len(source)} files.")
        source = source[0]
    if isinstance(source, Mapping) and "content" in source:
        source = source["content"]
    if isinstance(source, bytearray | memoryview):
        return bytes(source)
    if not isinstance(source, str | bytes):
        raise TypeError(f"source must be a path, pasted text or an upload, but it is {show(source)}.")
    return source


def as_text(content: str | bytes) -> str:
    """Text whose lines all end alike."""
    _check_size(len(content))
    if isinstance(content, bytes):
        # A table does not look like prose, so do not judge its looks: what counts is that it decodes.
        best = charset_normalizer.from_bytes(
            content, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS
        ).best()
        content = "\0" if best is None else str(best)
    if "\0" in content:
        raise ValueError(
            "This is not text in UTF-8, UTF-16 or Windows-1252. If it is a spreadsheet, save it as CSV first."
        )
    return content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _is_file_name(text: str) -> bool:
    """One line is a file name, unless it is mostly numbers and has no ending such as .csv."""
    if "\n" in text or "\r" in text or not text.strip() or len(text) > 4096:
        return False
    words = re.findall(r"[^][\s,;]+", text)
    mostly_numbers = 2 * sum(bool(marks(word)) for word in words) > len(words)
    return not mostly_numbers or bool(re.search(r"\.[A-Za-z]{2,}$", text))


def _read_file(path: Path) -> bytes:
    path = Path(os.path.expanduser(path))
    if not os.path.exists(path):
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        near = difflib.get_close_matches(path.name, beside, n=1)
        mend = f"Did you mean {near[0]!r}?" if near else "Check its name and its folder."
        raise ValueError(f"The file {str(path)!r} is missing: not found in {path.absolute().parent}. {mend}")
    if not path.is_file():
        raise ValueError(f"{str(path)!r} is not a file. If it is a folder, name a file inside it.")
    _check_size(path.stat().st_size)
    try:
        return path.read_bytes()
    except OSError as error:
        raise ValueError(
            f"{str(path)!r} cannot be opened ({error.strerror}). Is it open elsewhere?"
        ) from None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"The table is {size / 1e6:,.1f} MB, and the limit is {MAX_BYTES / 1e6:g} MB. "
            "Save only the rows and columns that you need."
        )


def _read_body(text: str, layout: table_layout.Layout) -> tuple[array, list[str]]:
    """Each row's line number, and each column as one string, which is far smaller than a list of cells."""
    lines, width = array("i"), layout.width
    pieces: list[list[str]] = [[] for _ in range(width)]
    rows = (row for row in table_layout.rows(text, layout.separator) if row.line >= layout.first_line)
    with progress.bar(None, "rows") as advance:
        while block := list(islice(rows, 500)):
            for line, cells in block:
                if len(cells) != width:
                    _mend_width(line, cells, layout)
                lines.append(line)
            for piece, column in zip(pieces, zip(*(row.cells for row in block), strict=True), strict=True):
                piece.append("\0".join(column))
            advance(len(block))
    columns = ["\0".join(piece) for piece in pieces]
    earlier, _, last = columns[0].rpartition("\0")
    if SUMMARY.fullmatch(last) and last not in earlier:
        raise ValueError(f"Line {lines[-1]} says {last!r}, so it sums up the data. Delete that row.")
    return lines, columns


def _mend_width(line: int, cells: list[str], layout: table_layout.Layout) -> None:
    """Spare separators at the end of a row are harmless. Otherwise nobody can tell which cell is which."""
    if len(cells) > layout.width and not any(cells[layout.width :]):
        del cells[layout.width :]
        return
    raise ValueError(
        f"Line {line} has {len(cells)} cell{'s' * (len(cells) != 1)}, {show(cells)}, but the other rows have "
        f"{layout.width}. Mend that row, or delete it."
    )


def _same(name: str, other: object) -> bool:
    return name.casefold() == str(other).strip().casefold()
