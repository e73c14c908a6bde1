"""Real JupyterLab and Voilà on loopback, driven through Chromium."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

COMMAND = [sys.executable, "-c", "from lecture_lib.cli import main; main()"]
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 120_000  # milliseconds
LAB_OPTIONS = [
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def serving(*arguments, cwd=None):
    """Run mcmc-lecture with settings of its own. Gives its address, its process and its log."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        log = Path(home, "log")
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
        env = {**os.environ, **{name: str(Path(home, name)) for name in folders}}
        with log.open("wb") as output:
            command = [*COMMAND, *map(str, arguments), "--no-browser"]
            process = psutil.Popen(
                command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not (found := re.search(r"http://(127\.0\.0\.1|localhost):\d+/\S*(?=\s)", _text(log))):
                assert process.poll() is None and time.monotonic() < deadline, _text(log)
                time.sleep(0.05)
            yield found.group(), process, lambda: _text(log)
        finally:
            if process.poll() is None:
                children = process.children(recursive=True)
                process.terminate()
                for survivor in psutil.wait_procs([process, *children], timeout=10)[1]:
                    survivor.kill()


def listens_on(process):
    return {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}


def _text(log):
    return log.read_text(encoding="utf-8", errors="replace")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


def new_page(browser, width=1400, height=1000):
    """A page that stops every request beyond loopback, and lists them in `page.strays`."""
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(PATIENCE)
    page.strays = []

    def stop(route):
        page.strays.append(route.request.url)
        route.abort()

    page.route(re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])"), stop)
    return page


def open_notebook(page, address, name):
    parts = urlsplit(address)
    page.goto(f"http://{parts.netloc}/lab/tree/{name}?reset&{parts.query}")
    wait_for_kernel(page, name)


def wait_for_kernel(page, name):
    page.wait_for_function(
        """name => {
            const panel = window.jupyterapp?.shell.currentWidget;
            const kernel = panel?.sessionContext?.session?.kernel;
            return panel?.context?.path === name
                && kernel?.connectionStatus === "connected" && kernel.status === "idle";
        }""",
        arg=name,
    )
    page.add_style_tag(content=".Toastify { display: none }")  # JupyterLab's news prompt covers controls


def run_all(page):
    """Run every cell, and return the errors and warnings among the outputs."""
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
    cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [each for each in outputs if each["output_type"] == "error" or each.get("name") == "stderr"]


def show_cell(page, index):
    """Scroll to a cell, which JupyterLab draws only when it is near the screen."""
    page.evaluate(
        """async index => {
            const notebook = jupyterapp.shell.currentWidget.content;
            await notebook.scrollToItem(index, "center").catch(() => null);
            notebook.widgets[index].node.dataset.index = index;
        }""",
        index,
    )
    return page.locator(f'.jp-Cell[data-index="{index}"]')


def explorers(page):
    """Each live explorer of the open notebook in turn, scrolled into view."""
    for index, cell in enumerate(page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")):
        if any(
            "Explorer: " in str(each.get("data", {}).get("text/plain")) for each in cell.get("outputs", [])
        ):
            explorer = show_cell(page, index).locator(".explorer").first
            explorer.locator("img.explorer-image").wait_for()
            yield explorer


@contextmanager
def picture_changes(explorer):
    image = explorer.locator("img.explorer-image").element_handle()
    before = image.get_attribute("src")
    yield
    explorer.page.wait_for_function(
        "([image, before]) => image.src !== before && image.complete", arg=[image, before]
    )


def move_a_control(explorer):
    """Drag the first slider most of the way to its far end, or failing that click the last preset."""
    with picture_changes(explorer):
        if not explorer.locator(".noUi-base").count():
            explorer.locator(".explorer-preset").last.click()
            return
        track, handle = explorer.locator(".noUi-base").first, explorer.locator(".noUi-handle").first
        track.scroll_into_view_if_needed()
        box, at = track.bounding_box(), handle.bounding_box()
        far = 0.85 if at["x"] < box["x"] + box["width"] / 2 else 0.15
        handle.hover()
        explorer.page.mouse.down()
        explorer.page.mouse.move(box["x"] + far * box["width"], at["y"])
        explorer.page.mouse.up()


def open_slides(page, address, name):
    """Wait until the mathematics and widgets are drawn, and return the number of slides."""
    page.goto(f"{address}voila/render/{name}")
    page.locator(".slide.current").wait_for()
    page.wait_for_function(
        """() => !document.querySelector('script[type="application/vnd.voila.cell-output+json"]')
            && [...document.querySelectorAll(".jp-OutputArea-child")].every(
                each => each.querySelector("img, pre") || !/^\\s*(Loading widget.*)?$/.test(each.textContent))
            && [...document.querySelectorAll("#stage img")].every(image => image.complete)"""
    )
    page.wait_for_load_state("networkidle")
    page.evaluate("document.fonts.ready.then(() => null)")
    return page.locator(".slide").count()


def slide_faults(page):
    """What is wrong with the slide on the screen."""
    return page.evaluate(
        r"""() => {
            const slide = document.querySelector(".slide.current"), faults = [];
            const box = slide.getBoundingClientRect(), tall = slide.scrollHeight - slide.clientHeight;
            if (tall > 1) faults.push(`${tall} px too tall`);
            if (box.bottom > innerHeight + 1 || box.right > innerWidth + 1) faults.push("off the screen");
            const wide = "pre, table, mjx-math, .explorer-row, .jp-InputArea-editor";
            for (const each of [slide, ...slide.querySelectorAll(wide)])
                if (each.getBoundingClientRect().right > box.right + 1
                    || (each.clientWidth && each.scrollWidth > each.clientWidth + 4))
                    faults.push(`too wide: ${each.textContent.trim().slice(0, 40)}`);
            if (/\$|\\[a-zA-Z(\[]/.test(slide.innerText)) faults.push("raw TeX");
            if (slide.querySelector("mjx-merror, .explorer-failed, [data-mime-type*=stderr]")
                || /Error displaying widget|Traceback|Javascript Error/.test(slide.innerText))
                faults.push("an error");
            if (!slide.innerText.trim() && !slide.querySelector("img")) faults.push("empty");
            return faults;
        }"""
    )


def flip_a_card(deck):
    """Flip the top card from the keyboard, and wait to see its answer."""
    deck.locator(".flashcards-keys").wait_for(state="attached")
    answer = deck.locator(".flashcards-answer p").first
    answer.wait_for(state="detached")
    deck.focus()
    deck.page.keyboard.press("Space")
    answer.wait_for()
