"""Run notebooks and store them as they are committed: with pictures, and without live widgets.

A stored widget has lost its kernel, and would show as an error when the notebook is next opened.

Usage: uv run python tools/refresh.py [NOTEBOOK ...]
"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lecture_lib import course

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> bool:
    """Returns whether the file changed. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}, **options).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in ("slideshow", "tags") if cell.metadata.get(key)}
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    text = (nbformat.writes(notebook) + "\n").encode()
    if text == path.read_bytes():
        return False
    path.write_bytes(text)
    return True


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    for path in [course.find(name) for name in sys.argv[1:]] or course.notebooks():
        print(path.name, "changed" if refresh(path) else "unchanged")
