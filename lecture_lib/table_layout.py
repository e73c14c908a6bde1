"""How a text is laid out as a table: what separates its cells, which line names them, where the data begin.

The first lines decide. `tables` then holds every row to that decision.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from .checks import show
from .table_numbers import marks, usual_mark

SAMPLE_ROWS, LONGEST_LINE = 200, 500_000
MISSING = re.compile(r"n/?a|nan|null|none|missing|-?inf(inity)?|<na>|#n/a|#.*[!?]", re.IGNORECASE)
NAME = re.compile(r"\W*[^\W\d]|.*[^\W\d]{3}")  # it starts with a letter, or has a word in it
# Under a header, these stand where a number should. With nothing above them, they may well be names.
IN_WORDS = re.compile(r"zero|one|two|three|four|five|six|seven|eight|nine|ten|nil|unknown", re.IGNORECASE)
YEAR = re.compile(r"(19|20)\d\d")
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
    lines = text[: 2 * LONGEST_LINE].split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        raise ValueError(f"A line has over {LONGEST_LINE:,} characters. Give each observation its own line.")
    start = "\n".join(lines if len(text) <= 2 * LONGEST_LINE else lines[:-1])
    separator = _separator(start, decimal)
    sample = _sample(start, separator)
    body = _with_numbers(sample)
    if not body:
        raise ValueError(
            f"No numbers were found in {show(start.strip())}. Give a row of plain numbers for each "
            "observation, with commas, semicolons, tabs or spaces between them."
        )
    # Of equally common widths the later wins, as titles come first.
    width = Counter(len(row.cells) for row in reversed(body)).most_common(1)[0][0]
    body = [row for row in body if len(row.cells) == width]
    numeric = [i for i in range(width) if 2 * sum(bool(marks(row.cells[i])) for row in body) > len(body)]
    clean = next((row for row in body if all(marks(row.cells[i]) for i in numeric)), body[0])
    above = [row for row in sample if row.line < clean.line]
    headings = [row for row in above if _is_heading(row.cells, numeric if len(row.cells) == width else [])]
    if not headings and width == 1:  # a name such as Trial 1
        headings = [row for row in above if len(row.cells) > 1 and _is_name(row.cells[0])]
    while len(headings) > 1 and all(map(IN_WORDS.fullmatch, headings[-1].cells)):
        headings.pop()
    header_line = headings[-1].line if headings else 0
    data = [row for row in sample if row.line > header_line]
    mark = decimal or usual_mark((cell for row in data for cell in row.cells), separator)
    layout = Layout(separator, data[0].line, width, mark, header_line=header_line, titles=headings[:-1])

    if headings:
        layout.names = _fit(headings[-1].cells, data, layout, lines)
    elif len(names := _commented_header(lines[: data[0].line - 1], separator)) == width:
        layout.names = names
    elif words := [cell for i, cell in enumerate(data[0].cells) if i in numeric and not marks(cell)]:
        raise ValueError(
            f"Line {data[0].line} has {show(words[0])} above a column of numbers, but is not a row of names. "
            "Mend that cell, or start each column's name with a letter."
        )
    elif _may_be_labels(data[0].cells, [cell for row in data[1:] for cell in row.cells]):
        raise ValueError(
            f"Line {data[0].line}, {show(data[0].cells)}, is ambiguous: the columns' names, or data? If it "
            "is data, add a line of names above it, such as x or x,y. If not, start each name with a letter."
        )
    return layout


def _may_be_labels(first: list[str], below: list[str]) -> bool:
    """Years above other numbers, or the 0, 1, … that pandas calls unnamed columns, above decimals."""
    if all(map(YEAR.fullmatch, first)):
        return bool(below) and not any(map(YEAR.fullmatch, below))
    counts_up = first == [str(i) for i in range(len(first))]
    return counts_up and bool(below) and all("." in cell for cell in below)


def _sample(text: str, separator: str) -> list[Row]:
    return list(islice(rows(text, separator, strict=False), SAMPLE_ROWS))


def _with_numbers(sample: list[Row]) -> list[Row]:
    return [row for row in sample if any(map(marks, row.cells))]


def _is_name(cell: str) -> bool:
    """NA, 5% and a mistyped 1O are bad data, not names."""
    return bool(NAME.match(cell)) and not MISSING.fullmatch(cell)


def _is_heading(cells: list[str], numeric: Sequence[int] = ()) -> bool:
    """No numbers, and a name above at least one of the numeric columns, where those are known."""
    return not any(map(marks, cells)) and any(_is_name(cells[i]) for i in numeric or range(len(cells)))


def _commented_header(lines: list[str], separator: str) -> list[str]:
    """The names in the last comment, which is where numpy.savetxt puts them."""
    comments = "\n".join(COMMENT.sub("", line) for line in lines if COMMENT.match(line))
    return next((row.cells for row in _sample(comments, separator)[-1:] if _is_heading(row.cells)), [])


def _separator(text: str, decimal: str | None) -> str:
    """The first separator that splits most rows with numbers in them; failing all, spaces."""
    spaced = _sample(text, " ")
    for separator in "\t;|,":
        sample = _sample(text, separator)
        body = _with_numbers(sample)
        split = sum(len(row.cells) > 1 for row in body)
        splits_most = split and 2 * split >= max(len(body), len(_with_numbers(spaced)))
        if splits_most and (separator != "," or decimal == "."):
            return separator
    # Commas that stand only between digits may be decimal marks. The header tells which.
    data = [row for row in spaced if split and row.line >= body[0].line]
    commas = [(row.line, cell) for row in data for cell in row.cells if "," in cell]
    if not commas or not all(marks(cell) and cell.count(",") == 1 for _, cell in commas):
        return "," if splits_most else " "
    above = text.split("\n")[: body[0].line - 1]
    headings = [row for row in sample if row.line < body[0].line and _is_heading(row.cells)]
    names = headings[-1].cells if headings else _commented_header(above, ",")
    # A program that separates with commas writes them alike in every line, so `length, cm` may be one name.
    pair = ", ".join(names) if headings and len(names) == 2 else ""
    spaced_out = pair.casefold() not in ("", "x, y") and pair in above[headings[-1].line - 1]
    if decimal or (not spaced_out and (names or any(len(row.cells) > 1 for row in data))):
        return "," if len(names) > 1 and decimal != "," else " "
    line, cell = commas[0]
    mend = (
        f"In line {headings[-1].line}, delete the comma for one column, or the space after it for two."
        if spaced_out
        else "Add a first line that names the columns, such as x or x,y."
    )
    raise ValueError(
        f"Line {line} is {cell}, which is ambiguous: one number with a decimal comma, or two numbers? {mend}"
    )


def _fit(names: list[str], data: list[Row], layout: Layout, lines: list[str]) -> list[str]:
    """One name for each column; row names get an empty one."""
    header, width = lines[layout.header_line - 1].strip(), layout.width
    used = max(i + 1 for row in data for i, cell in enumerate(row.cells[:width]) if cell)
    if layout.separator == " " and len(names) > width:  # names with spaces in them
        names = [header] if width == 1 else re.split(r"\s{2,}", header)
    # R writes no name above its row names. They are quoted, or else they are words or 1, 2, 3, …
    firsts = [row.cells[0] for row in data]
    quoted = header.startswith('"') and lines[data[0].line - 1].startswith('"')
    labels = firsts == [str(i + 1) for i in range(len(data))] or not any(map(marks, firsts))
    if len(names) == used - 1 and (quoted or (labels and layout.separator != ",")):
        names = ["", *names]
    if len(names) < used or any(names[width:]):
        raise ValueError(
            f"Line {layout.header_line}, {show(header)}, does not give one name to each of the {used} cells "
            f"of line {data[0].line}. Separate names and numbers alike, or start a title with '# '."
        )
    return [*names, *[""] * width][:width]
