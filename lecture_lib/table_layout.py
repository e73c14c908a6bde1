"""How a text is laid out as a table: what separates its cells, which line names them, where the data begin.

The first lines decide. `tables` then holds every row to that decision.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from .checks import show
from .table_numbers import marks, usual_mark

SAMPLE_ROWS = 200
MISSING = re.compile(r"n/?a|nan|null|none|missing|inf|#n/a|#.*[!?]", re.IGNORECASE)
COMMENT = re.compile(r"\s*#+(\s|$)")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Layout:
    """`names` is empty if there is no header. `titles` are the rows above the header."""

    separator: str
    first_line: int
    width: int
    mark: str
    names: list[str] = field(default_factory=list)
    header_line: int = 0
    titles: list[Row] = field(default_factory=list)


def rows(text: str, separator: str, strict: bool = True) -> Iterator[Row]:
    """Each row that is neither blank nor a comment, with its line number."""
    padding = " \t\n" if separator == " " else " \n"
    lines = (
        "" if "#" in line and COMMENT.match(line) else line.strip(padding) + "\n"
        for line in io.StringIO(text.replace("\t", " ") if separator == " " else text)
    )
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) or row == [""]:  # a lone "" is how pandas writes a gap in a single column
                yield Row(done + 1, cells)
            done = reader.line_num
    except csv.Error as error:
        if strict:
            raise ValueError(
                f"Line {done + 1} cannot be read ({error}). Check its quotation marks."
            ) from None


def find(text: str, decimal: str | None) -> Layout:
    """The layout of `text`, or a ValueError if it has none or has two."""
    separator = _separator(text, decimal)
    sample = _sample(text, separator)
    body = [row for row in sample if any(map(marks, row.cells))]
    if not body:
        raise ValueError(
            "No numbers were found. Give a row for each observation, with commas, semicolons, "
            "tabs or spaces between its cells, and no units in them."
        )
    width = _commonest([len(row.cells) for row in body])
    body = [row for row in body if len(row.cells) == width]
    numeric = [i for i in range(width) if 2 * sum(bool(marks(row.cells[i])) for row in body) > len(body)]
    clean = next((row for row in body if all(marks(row.cells[i]) for i in numeric)), body[0])
    above = [row for row in sample if row.line < clean.line and _is_heading(row.cells)]
    header_line = above[-1].line if above else 0
    data = [row for row in sample if row.line > header_line]
    mark = decimal or usual_mark((cell for row in data for cell in row.cells), separator)
    layout = Layout(separator, data[0].line, width, mark, header_line=header_line, titles=above[:-1])

    lines = text.split("\n", data[0].line)[: data[0].line - 1]
    # numpy.savetxt writes its header as a comment.
    comments = [COMMENT.sub("", line) for line in lines[header_line:] if COMMENT.match(line)]
    if above:
        layout.names = _fit(above[-1].cells, lines[header_line - 1], data, layout, lines)
    elif comments and len(cells := _split(comments[-1], separator)) == width and _is_heading(cells):
        layout.names = cells
    elif words := [cell for i, cell in enumerate(data[0].cells) if i in numeric and not marks(cell)]:
        raise ValueError(
            f"Line {data[0].line} has {show(words[0])} among numbers, so it is neither a header nor data. "
            "Start each column's name with a letter, or mend that cell."
        )
    return layout


def _sample(text: str, separator: str) -> list[Row]:
    return list(islice(rows(text[:1_000_000], separator, strict=False), SAMPLE_ROWS))


def _split(line: str, separator: str) -> list[str]:
    return next((row.cells for row in rows(line, separator, strict=False)), [])


def _commonest(values: list[int]) -> int:
    """Of equally common values the later wins, as titles come first."""
    return Counter(reversed(values)).most_common(1)[0][0]


def _is_heading(cells: list[str]) -> bool:
    """Words and no numbers, or a sentence. NA, 5% and a mistyped 1O are bad data, not names."""
    words = [cell for cell in cells if re.match(r"[^\w]*[^\W\d]|.*[^\W\d]{3}", cell)]
    return any(not MISSING.fullmatch(word) for word in words) and (
        not any(map(marks, cells)) or len(words) > len(cells) / 2
    )


def _separator(text: str, decimal: str | None) -> str:
    for separator in "\t;|,":
        sample = _sample(text, separator)
        body = [row for row in sample if any(map(marks, row.cells))]
        spaced = [row for row in _sample(text, " ") if any(map(marks, row.cells))]
        split = sum(len(row.cells) > 1 for row in body)
        if body and 2 * split >= len(body) and (2 * split >= len(spaced) or 2 * split >= len(sample) - 2):
            break
    else:
        return " "
    if separator != "," or decimal == ".":
        return separator
    # Commas that stand only between digits may be decimal marks. The header tells which.
    data = [row for row in _sample(text, " ") if row.line >= body[0].line]
    if not all(marks(cell) and cell.count(",") == 1 for row in data for cell in row.cells if "," in cell):
        return ","
    headings = [row for row in sample if row.line < body[0].line and _is_heading(row.cells)]
    if headings:
        return "," if len(headings[-1].cells) > 1 and decimal != "," else " "
    if decimal == "," or any(len(row.cells) > 1 for row in data):
        return " "
    comments = [line for line in text.split("\n", body[0].line)[: body[0].line - 1] if COMMENT.match(line)]
    if comments and comments[-1].count(",") == 1:
        return ","
    line, (cell,) = next(row for row in data if "," in row.cells[0])
    raise ValueError(
        f"Line {line} is {cell}, which is ambiguous: one number with a decimal comma, or two numbers? "
        "Add a first line that names the columns, such as x or x,y."
    )


def _fit(names: list[str], line: str, data: list[Row], layout: Layout, lines: list[str]) -> list[str]:
    """One name for each column; row names get an empty one."""
    width, spaces = layout.width, layout.separator == " "
    if spaces and width == 1 and len(names) > 1:
        return [line.strip()]
    # R leaves out the name above its row names, which are words or 1, 2, 3, … or are quoted.
    firsts = [row.cells[0] for row in data]
    counted = layout.separator != "," and firsts == [str(i + 1) for i in range(len(data))]
    quoted = line.startswith('"') and (layout.separator != "," or len(names) > 1)
    if len(names) == width - 1 and (counted or quoted or not any(map(marks, firsts))):
        return ["", *names]
    if spaces and len(names) > width:
        names = re.split(r"\s{2,}", line.strip())
    used = max(max(i for i, cell in enumerate(row.cells) if cell) for row in data if any(row.cells)) + 1
    if len(names) < used or (len(names) > width and any(names[width:])):
        raise ValueError(
            f"Line {layout.header_line}, {show(line.strip())}, does not give one name to each of the {used} "
            "columns below it. Separate the names as the numbers are separated, or start a title with '# '."
        )
    return [*names, *[""] * width][:width]
