"""The shipped notebooks, and a student's copies of them."""

import json
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# By default a Jupyter server drops an upload above 10 MB in silence. The table reader has its own limit.
SERVER_SETTINGS = {"websocket_max_message_size": 1_000_000_000}


def notebooks() -> list[Path]:
    """The course in order. A wheel holds it inside the package, and a checkout beside it."""
    folder = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def find(name: str) -> Path:
    """A notebook from its path, or a shipped one from its number or name."""
    path = Path(name)
    if path.suffix == ".ipynb" and path.is_file():
        return path
    for notebook in notebooks():
        if name.zfill(2) in (notebook.name[:2], notebook.stem[3:], notebook.stem, notebook.name):
            return notebook
    listing = "".join(f"\n  {notebook.stem}" for notebook in notebooks())
    raise ValueError(f"There is no notebook {name!r}. Give the path of an .ipynb file, or a number:{listing}")


def copy_missing(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the notebooks that `folder` lacks. Returns those, and the copies there that differ from ours."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, differing = [], []
    for notebook in notebooks():
        copy = folder / notebook.name
        try:
            file = copy.open("xb")  # "x" fails rather than overwrite
        except FileExistsError:
            if _cells(copy) != _cells(notebook):
                differing.append(copy)
            continue
        try:
            with file:
                file.write(notebook.read_bytes())
        except OSError:
            copy.unlink()  # half a notebook would be kept for ever as the student's work
            raise
        copied.append(copy)
    return copied, differing


def _cells(path: Path) -> list[str] | None:
    """The text of the cells: running a notebook changes its file, but not this."""
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return [source for source in sources if source.strip()]
