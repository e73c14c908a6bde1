"""The notebooks in real JupyterLab, started by the real command."""

import re
import urllib.error
import urllib.request

import browser
import pytest
from playwright.sync_api import expect

from lecture_lib import course

QUICK = "05_toy_prediction.ipynb"
NAMES = [pytest.param(p.name, marks=[] if p.name == QUICK else pytest.mark.slow) for p in course.notebooks()]


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    with browser.serving(*browser.LAB_OPTIONS, cwd=tmp_path_factory.mktemp("student")) as (
        address,
        process,
        _,
    ):
        yield address, process


@pytest.fixture
def page(chromium):
    page = browser.new_page(chromium)
    yield page
    page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
    page.close()
    assert not page.strays


def running(page, lab, name):
    browser.open_notebook(page, lab[0], name)
    assert browser.run_all(page) == []
    return browser.explorers(page)


def test_it_opens_on_the_first_notebook_on_loopback_behind_a_token(page, lab):
    address, process = lab
    assert browser.listens_on(process) <= {"127.0.0.1", "::1"}
    with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
        urllib.request.urlopen(re.sub(r"/lab.*", "/api/contents", address))
    refusal.value.close()
    page.goto(address)
    browser.wait_for_kernel(page, "00_start_here.ipynb")
    expect(page.locator(".jp-RenderedImage img").first).to_be_visible()  # a picture, before anything has run
    assert "model not found" not in page.locator(".jp-Notebook").inner_text()


@pytest.mark.parametrize("name", NAMES)
def test_after_run_all_every_explorer_answers_a_control(page, lab, name):
    moved = 0
    for explorer in running(page, lab, name):
        browser.move_a_control(explorer)
        assert "explorer-failed" not in explorer.get_attribute("class")
        moved += 1
    assert moved == course.find(name).read_text(encoding="utf-8").count('"Explorer: ')


@pytest.mark.slow
def test_quick_moves_play_and_a_second_run(page, lab):
    explorer = next(running(page, lab, "00_start_here.ipynb"))
    caption, place = explorer.locator(".explorer-caption"), explorer.bounding_box()
    explorer.locator(".explorer-time .noUi-handle").focus()
    for _ in range(30):
        page.keyboard.press("ArrowLeft")
    expect(caption).to_contain_text("In 17,000 steps", timeout=browser.PATIENCE)
    assert explorer.bounding_box() == place
    explorer.locator(".widget-play button").first.click()
    expect(caption).to_contain_text("In 20,000 steps", timeout=browser.PATIENCE)
    explorer.locator(".widget-play button").nth(1).click()
    expect(caption).to_contain_text("In 0 steps", timeout=browser.PATIENCE)
    assert browser.run_all(page) == []
    browser.move_a_control(next(browser.explorers(page)))


@pytest.mark.slow
def test_an_uploaded_file_changes_the_posterior(page, lab, tmp_path):
    file = tmp_path / "families.csv"
    file.write_bytes("Offspring\r\n3\r\n3\r\n2\r\n3\r\n".encode("utf-8-sig"))
    explorers = running(page, lab, "09_branching_binomial.ipynb")
    explorer = next(each for each in explorers if each.locator(".widget-upload").count())
    with page.expect_file_chooser() as chooser:
        explorer.locator(".widget-upload").click()
    with browser.picture_changes(explorer):
        chooser.value.set_files(file)
    caption, undo = explorer.locator(".explorer-caption"), explorer.locator(".explorer-undo")
    expect(caption).to_contain_text("Beta(12, 2)", timeout=browser.PATIENCE)
    expect(undo).to_be_hidden()
    explorer.locator(".explorer-reset").click()
    expect(caption).not_to_contain_text("Beta(12, 2)", timeout=browser.PATIENCE)
    undo.click()
    expect(caption).to_contain_text("Beta(12, 2)", timeout=browser.PATIENCE)
