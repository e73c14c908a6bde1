"""Build the web site from the README, the docs and the committed notebooks. No notebook is run.

Usage: uv run --group site python tools/build_site.py [FOLDER]    (default: build/site)
"""

import inspect
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from lecture_lib import course, exercises

ROOT = Path(__file__).parents[1]


def folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>"


def with_web_anchors(markdown: str) -> str:
    """JupyterLab keeps a heading's capitals and punctuation in its anchor, and MyST does not."""
    return re.sub(r"(?<=\.ipynb#)[^)]+", lambda anchor: re.sub(r"[^\w-]", "", anchor[0].lower()), markdown)


def for_the_web(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """A page cannot check an answer, so each exercise gets its hints and solution to fold out."""
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = with_web_anchors(cell.source)
            continue
        if cell.source == "flashcards.Deck()":  # as an output, its mathematics would not be typeset
            cards = cell.outputs.pop().data["text/markdown"]
            cells.append(nbformat.v4.new_markdown_cell(with_web_anchors(cards)))
        for output in cell.outputs:
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}
                if output.data["text/plain"].startswith("Explorer"):
                    caption = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", alt)  # plain text, not Markdown
                    cell.metadata["mystnb"]["figure"] = {"caption": caption}
        for name in re.findall(r'exercises\.check\(\s*"([^"]+)"', cell.source):
            cell.outputs = []
            hints = enumerate(exercises.catalogue()[name].hints, start=1)
            parts = [folded(f"Hint {number}", inspect.cleandoc(hint)) for number, hint in hints]
            parts.append(folded("Solution", exercises.solution(name)))
            cells.append(nbformat.v4.new_markdown_cell("\n\n".join(parts)))
    notebook.cells = cells
    return notebook


def build(target: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder)
        shutil.copytree(ROOT / "docs", source / "docs", ignore=shutil.ignore_patterns("site"))
        for page in source.glob("docs/*.md"):
            page.write_text(with_web_anchors(page.read_text(encoding="utf-8")), encoding="utf-8")
        shutil.copy(ROOT / "CHANGELOG.md", source)
        parts = ROOT / "README.md", ROOT / "docs/site/contents.md"
        (source / "index.md").write_bytes(b"\n".join(part.read_bytes() for part in parts))
        (source / "notebooks").mkdir()
        for path in course.notebooks():
            notebook = for_the_web(nbformat.read(path, as_version=4))
            notebook.cells[0].source = notebook.cells[0].source.replace("# ", f"# {path.name[:2]} ", 1)
            nbformat.write(notebook, source / "notebooks" / path.name)
        options = ["--conf-dir", ROOT / "docs/site", "--doctree-dir", source / ".doctrees"]
        return build_main([*map(str, [*options, "--fail-on-warning", "--quiet", source, target])])


if __name__ == "__main__":
    site = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "build/site"
    failed = build(site)
    print("The site has the faults above." if failed else f"Open {site / 'index.html'}")
    sys.exit(failed)
