"""The time of each function, explorer, notebook and command, slowest first within each table.

Usage: uv run python benchmarks/everything.py [functions | controls | notebooks | commands]
"""

import timing  # isort: split

import inspect
import subprocess
import sys
import tempfile
import time

import browser
import explorers
import functions
import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

from lecture_lib import course, exercises


def time_functions() -> None:
    print("| Function | Small n | ms | Large n | ms |\n|:--|--:|--:|--:|--:|")
    rows = []
    for name, (small, large, prepare) in functions.CASES.items():
        prepare(small)()  # imports
        rows.append([timing.seconds(prepare(n)) for n in (large, small)] + [name, small, large])
    for slow, quick, name, small, large in sorted(rows, reverse=True):
        print(f"| {name} | {small:,} | {1e3 * quick:,.1f} | {large:,} | {1e3 * slow:,.0f} |")
    checks = []
    for name, exercise in exercises.catalogue().items():
        space = {"print": lambda *_: None}
        exec(inspect.cleandoc(exercise.code), space)
        checks.append((timing.seconds(lambda n=name, s=space: exercises.check(n, s["answer"])), name))
    print("\nThe slowest of {} exercises to check: {:.2f} s, {}".format(len(checks), *max(checks)))


def time_controls() -> None:
    print("| Explorer | Each control, ms |\n|:--|:--|")
    for name, times in sorted(explorers.control_times().items(), key=lambda row: -max(row[1].values())):
        print(f"| {name} | {', '.join(f'{label} {1e3 * each:.0f}' for label, each in times.items())} |")


def time_notebooks() -> None:
    print("| Notebook | Run All, s | Kernel, MB |\n|:--|--:|--:|")
    for path in course.notebooks():
        cells = [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
        began = time.perf_counter()
        manager, client = start_new_kernel()
        kernel, peak = psutil.Process(manager.provisioner.pid), 0
        for cell in cells:
            assert client.execute_interactive(cell, output_hook=lambda _: None)["content"]["status"] == "ok"
            peak = max(peak, kernel.memory_info().rss)
        print(f"| {path.stem} | {time.perf_counter() - began:.1f} | {peak / 1e6:.0f} |", flush=True)
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def time_commands() -> None:
    print("| Command | To its first screen, s |\n|:--|--:|")
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        copy = [*browser.COMMAND, "copy", folder]
        print(
            f"| copy | {timing.seconds(lambda: subprocess.run(copy, capture_output=True, check=True)):.2f} |"
        )
        for name, arguments, shown in [
            ("lab", ["--dir", folder, *browser.LAB_OPTIONS], ".jp-RenderedImage img"),
            ("present 4", ["present", "4"], ".slide.current h1"),
        ]:
            page, began = browser.new_page(chromium), time.perf_counter()
            with browser.serving(*arguments) as (address, _, _):
                page.goto(address)
                page.locator(shown).first.wait_for()
                print(f"| {name} | {time.perf_counter() - began:.1f} |", flush=True)
                page.close()


if __name__ == "__main__":
    for table in (time_functions, time_controls, time_notebooks, time_commands):
        if "".join(sys.argv[1:]) in table.__name__:
            table()
            print()
