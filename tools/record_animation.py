"""Record the README's animation from an explorer in real JupyterLab. Needs Chromium.

Usage: uv run python tools/record_animation.py
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
import browser  # noqa: E402

SLOW_FRAMES, FRAMES = 12, 120  # three proposals stage by stage, then the rest of the run


def record() -> list[Image.Image]:
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.chromium() as chromium,
        browser.serving("--dir", folder, *browser.LAB_OPTIONS) as (address, _, _),
    ):
        page = browser.new_page(chromium, width=1340)
        browser.open_notebook(page, address, "04_metropolis_hastings.ipynb")
        browser.run_all(page)
        explorer = next(each for each in browser.explorers(page) if "10,000 steps" in each.inner_text())
        frames = []
        for frame in range(FRAMES):
            with browser.picture_changes(explorer):
                explorer.get_by_role("button", name="Step ›" if frame else "From the start").click()
            if frame < SLOW_FRAMES or (frame >= 40 and frame % 2):
                page.wait_for_timeout(300)  # for the caption and the slider
                frames.append(Image.open(io.BytesIO(explorer.screenshot())).convert("RGB"))
        return frames


if __name__ == "__main__":
    first, *rest = record()
    milliseconds = [900] * SLOW_FRAMES + [150] * (len(rest) - SLOW_FRAMES) + [2500]
    first.save(ROOT / "docs/metropolis.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0)
