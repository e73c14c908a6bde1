"""The slides, in real Voilà."""

import os
import signal
import socket

import browser
import nbformat
import pytest
from playwright.sync_api import expect

from lecture_lib import course

SCREENS = [{"width": 1920, "height": 1080}, {"width": 1280, "height": 720}]


@pytest.fixture(scope="module")
def address(chromium):
    with browser.serving("present", "0") as (address, _, _):
        yield address


@pytest.mark.slow
@pytest.mark.parametrize("name", [path.name for path in course.notebooks()])
def test_every_slide_fits_and_a_control_works(chromium, address, name):
    page = browser.new_page(chromium)
    count, moved = browser.open_slides(page, address, name), False
    for screen in SCREENS:
        page.set_viewport_size(screen)
        page.evaluate("new Promise(requestAnimationFrame)")  # the stage is rescaled just before a frame
        page.evaluate("location.hash = '#1'")
        for number in range(1, count + 1):
            expect(page.locator("#counter")).to_have_text(f"{number} / {count}")
            while page.locator(".current .waiting").count():
                page.keyboard.press("PageDown")
            assert browser.slide_faults(page) == [], f"slide {number} at {screen}"
            if not moved and page.locator(".current .explorer").count():
                browser.move_a_control(page.locator(".current .explorer").first)
                moved = True
            if not moved and page.locator(".current .flashcards").count():
                browser.flip_a_card(page.locator(".current .flashcards"))
                moved = True
            if number < count:
                page.keyboard.press("PageDown")
    assert moved and not page.strays
    page.close()


@pytest.mark.slow
def test_a_clicker_turns_slides_not_sliders_and_goes_on_to_the_next_notebook(chromium, address):
    page = browser.new_page(chromium)
    page.goto(address)
    assert "00_start_here.ipynb" in page.url
    count = browser.open_slides(page, address, "00_start_here.ipynb")
    page.keyboard.press("ArrowRight")
    handle = page.locator(".current .noUi-handle").first.element_handle()
    handle.focus()
    value = handle.get_attribute("aria-valuenow")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#counter")).to_have_text(f"3 / {count}")
    assert handle.get_attribute("aria-valuenow") == value
    for _ in range(count - 2):
        page.keyboard.press("PageDown")
    page.wait_for_url("**/01_bayes_rule.ipynb*")
    page.close()


def test_an_instructors_own_notebook_on_a_busy_port_until_ctrl_c(chromium, tmp_path):
    def cell(text, kind):
        return nbformat.v4.new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}})

    cells = [cell("Mine: $x^2$", "slide"), cell("Aside", "notes"), cell("Later", "fragment")]
    cells += [cell("No", "skip"), cell("A long line\n\n" * 30, "slide")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "my talk.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with browser.serving("present", tmp_path / "my talk.ipynb", "--port", port) as (
            address,
            process,
            log,
        ):
            assert f":{port}/" not in address and browser.listens_on(process) == {"127.0.0.1"}
            page = browser.new_page(chromium)
            assert browser.open_slides(page, address, "my talk.ipynb") == 2
            slide = page.locator(".slide.current")
            expect(slide.locator("mjx-container")).to_be_visible()
            assert not any(word in slide.inner_text() for word in ("Aside", "Later", "No"))
            page.keyboard.press("PageDown")
            assert "Later" in slide.inner_text() and browser.slide_faults(page) == []
            page.keyboard.press("PageDown")
            assert "too tall" in browser.slide_faults(page)[0]
            page.close()
            if os.name == "posix":  # Windows cannot send Ctrl-C to one process
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 0 and "Traceback" not in log()
