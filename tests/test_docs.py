"""The manual against the product: its examples run, and the presets and sections that it names exist."""

import re
from pathlib import Path

import pytest
from test_notebooks import assert_links_lead_somewhere

from lecture_lib import exercises, explore

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def run_examples(page):
    space = {}
    for code in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(code, space)
    return space


def test_the_librarys_examples():
    space = run_examples("library.md")
    assert not space["trace"].warning and space["evidence"] == pytest.approx(0.1085)


def test_the_data_files_example():
    assert run_examples("data-files.md")["y"].tolist() == [0.32, 0.57]


def test_an_instructors_own_explorer_and_exercise():
    space = run_examples("instructors.md")
    try:
        assert exercises.check("two-heads", "1/4") and "Multiply" in str(exercises.check("two-heads", 1))
    finally:
        del exercises.catalogue()["two-heads"]
    explorer = space["poisson_counts"]()
    explorer.reset("Rare")
    assert explorer.error is None and "0.607" in explorer.caption.value


@pytest.mark.parametrize(
    "row", re.findall(r"\| `(\w+)`: ([^|]+)\|", PAGES["instructors.md"]), ids=lambda row: row[0]
)
def test_the_plans_name_real_presets(row):
    explorer = getattr(explore, row[0])()
    assert set() < set(re.findall(r"\*\*(.+?)\*\*", row[1])) <= {*explorer.presets, "Step", "New draw"}
    explorer.close()


@pytest.mark.parametrize("page", PAGES)
def test_links_to_notebooks(page):
    assert_links_lead_somewhere(PAGES[page])
