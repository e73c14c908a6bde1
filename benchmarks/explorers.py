"""How long a control takes, in the kernel and in JupyterLab, beside `interact` on a plain figure."""

import timing  # isort: split

import statistics
import tempfile
from pathlib import Path

import browser
import ipywidgets
import nbformat
import numpy as np
from jupyter_client.manager import start_new_kernel

from lecture_lib import explore
from lecture_lib.explore.controls import NewDraw
from lecture_lib.explore.table_input import TableInput

# One two-panel figure, drawn both ways. `interact` keeps matplotlib's 100 dpi, so it paints fewer pixels.
FIGURE = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
from lecture_lib import explore, style

x, noise = np.linspace(0, 1, 300), np.random.default_rng(0).normal(size=500)
PANELS = [dict(xlabel="p", ylabel="density", ylim=(0, 8)), dict(xlabel="step", ylabel="x", ylim=(-4, 4))]

def paint(left, right, k):
    density = x**k * (1 - x) ** (60 - k)
    left.plot(x, density / density.mean(), label="posterior")
    left.fill_between(x, density / density.mean(), alpha=0.3)
    right.plot(noise * k / 60, linewidth=1, label="chain")
    return f"k is {k}."

def redraw(k):
    figure, axes = plt.subplots(1, 2, figsize=(10, 3.9))
    for ax, settings in zip(axes, PANELS):
        ax.set(**settings)
    paint(*axes, k)
    figure.legend(loc="lower center", ncols=2)
    plt.show()
"""
OURS = """
figure, axes = style.panels(*PANELS)
explore.Explorer(figure, lambda k: paint(*axes, k), {"k": explore.controls.slider("k", 10, 0, 60)})
"""
THEIRS = "plain = ipywidgets.interactive(redraw, k=ipywidgets.IntSlider(10, max=60)); plain"

TIME_INTERACT = """
import statistics, timeit
slider = plain.children[0]
times = timeit.repeat(lambda: setattr(slider, "value", slider.value + 1), number=1, repeat=21)
print(statistics.median(times))
"""
PRESS_AND_WAIT = """cell => new Promise(resolve => {
    const began = performance.now();
    const shown = () => requestAnimationFrame(() => resolve(performance.now() - began));
    cell.addEventListener("load", shown, {capture: true, once: true});
    const press = new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true});
    cell.querySelector(".noUi-handle").dispatchEvent(press);
})"""


def new_table(control: TableInput, scale: int) -> str:
    """Other data of the kind that the box holds, on a scale that moves the axes."""
    rng = np.random.default_rng(scale)
    if control.value.startswith("x"):
        x = np.arange(1, 9)
        y = np.tanh(0.3 * x) + rng.normal(0, 0.05, len(x))
        return "x y\n" + "\n".join(f"{a * scale} {b:.3f}" for a, b in zip(x, y, strict=True))
    most = 1 + scale if control.description == "infected" else 3
    return " ".join(map(str, rng.binomial(most, 0.3, 20 * scale)))


def values_to_try(control: ipywidgets.Widget) -> list:
    """Values across the control's range, so that no cache hides the work."""
    if isinstance(control, NewDraw):
        return [control.value + i for i in range(1, 6)]
    if isinstance(control, TableInput):
        return [new_table(control, scale) for scale in range(1, 8)]
    if isinstance(control, ipywidgets.Checkbox):
        return [not control.value]
    if hasattr(control, "options"):
        return [each[1] if isinstance(each, tuple) else each for each in control.options]
    if not hasattr(control, "min"):
        return [f"{control.value} "] if isinstance(control.value, str) else []
    return [type(control.value)(each) for each in np.linspace(control.min, control.max, 7)]


def control_times() -> dict[str, dict[str, float]]:
    """Explorer → control → median seconds for a change."""
    times: dict[str, dict[str, float]] = {}
    for name in sorted(set(explore.__all__) - {"Explorer"}):
        explorer, times[name] = getattr(explore, name)(), {}
        for label, control in explorer.controls.items():
            explorer.reset()
            values = [each for each in values_to_try(control) if each != control.value]
            if values:
                changes = (lambda c=control, v=value: setattr(c, "value", v) for value in values)
                times[name][label] = statistics.median(map(timing.seconds, changes))
                assert explorer.error is None, "a message is quicker than a picture"
        explorer.close()
    return times


def interact_time() -> float:
    manager, client = start_new_kernel()
    printed = []
    for code in (FIGURE, THEIRS, TIME_INTERACT):
        client.execute_interactive(
            code, output_hook=lambda message: printed.append(message["content"].get("text"))
        )
    client.stop_channels()
    manager.shutdown_kernel(now=True)
    return float("".join(filter(None, printed)))


def key_press_times() -> tuple[float, float]:
    """Median seconds from an arrow key to the frame that shows the new picture: ours, and interact's."""
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        cells = [nbformat.v4.new_code_cell(code) for code in (FIGURE, OURS, THEIRS)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), Path(folder, "both.ipynb"))
        with browser.serving("--dir", folder, *browser.LAB_OPTIONS) as (address, _, _):
            page = browser.new_page(chromium)
            browser.open_notebook(page, address, "both.ipynb")
            assert not browser.run_all(page)
            medians = []
            for index in (1, 2):
                cell, times = browser.show_cell(page, index), []
                cell.locator("img").first.wait_for()
                for _ in range(25):
                    page.wait_for_timeout(200)
                    times.append(cell.evaluate(PRESS_AND_WAIT) / 1e3)
                medians.append(statistics.median(times))
    return medians[0], medians[1]
