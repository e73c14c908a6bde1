"""The form in which notebooks are committed. nbval runs them; these tests close the gaps that it leaves."""

import re
from collections import Counter

import nbformat
import pytest

from lecture_lib import course, exercises, explore

NOTEBOOKS = {path.stem: nbformat.read(path, as_version=4) for path in course.notebooks()}
LESSONS = [name for name in NOTEBOOKS if name[:2] not in ("00", "13")]


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def found_in_code(name, pattern):
    return set(re.findall(pattern, "\n".join(cell.source for cell in cells(name, "code"))))


def checked(name):
    return found_in_code(name, r'exercises\.check\(\s*"([^"]+)"')


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_cell_ran_in_order_and_cleanly(name):
    nbformat.validate(NOTEBOOKS[name])
    assert "widgets" not in NOTEBOOKS[name].metadata
    for count, cell in enumerate(cells(name, "code"), start=1):
        assert cell.execution_count == count
        assert not re.search("nbval|raises-exception", f"{cell.source} {cell.metadata}", re.IGNORECASE)
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            data = output.get("data", {})
            assert not any("widget" in kind for kind in data)
            assert not re.search(
                r"np\.(float|int|True|False)| at 0x", data.get("text/plain", output.get("text", ""))
            )
            if "image/png" in data:
                assert output.metadata["image/png"]["alt"]


def assert_links_lead_somewhere(markdown):
    for target, anchor in re.findall(r"(\w+)\.ipynb#?([^)\s]*)\)", markdown):
        text = "\n".join(each.source for each in cells(target, "markdown"))
        headings = [heading.replace(" ", "-") for heading in re.findall(r"^#+ (.+)$", text, re.MULTILINE)]
        assert not anchor or anchor in headings


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_links_lead_to_a_notebook_and_its_heading(name):
    for cell in cells(name, "markdown"):
        assert_links_lead_somewhere(cell.source)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_explorers_exercises_and_slides(name):
    assert len(found_in_code(name, r"explore\.(\w+)\(")) >= 2
    assert len(checked(name)) >= 4
    assert any(not isinstance(exercises.catalogue()[each], exercises.Value) for each in checked(name))
    assert sum(cell.metadata.slideshow.slide_type == "slide" for cell in NOTEBOOKS[name].cells) >= 6


def test_every_exercise_is_in_exactly_one_notebook():
    assert Counter(each for name in NOTEBOOKS for each in checked(name)) == Counter(
        list(exercises.catalogue())
    )


def test_every_explorer_is_in_a_notebook():
    used = {each for name in NOTEBOOKS for each in found_in_code(name, r"explore\.([a-z]\w+)\(")}
    assert used == set(explore.__all__) - {"Explorer"}
