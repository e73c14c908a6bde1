"""What shows only in a real kernel: its memory, interrupts, and running a cell twice."""

import nbformat
import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from lecture_lib import course


@pytest.fixture
def kernel(tmp_path):
    """Gives a function that runs code in an empty folder, and returns what it showed."""
    manager, client = start_new_kernel(cwd=tmp_path)

    def run(code, on_message=lambda message: None):
        shown = []

        def keep(message):
            on_message(message)
            data = message["content"].get("data", {})
            shown.extend(data[kind] for kind in ("text/plain", "image/png") if kind in data)
            shown.extend(message["content"][key] for key in ("text", "ename") if key in message["content"])

        client.execute_interactive(code, output_hook=keep, timeout=120, stop_on_error=False)
        return "".join(shown)

    run.manager = manager
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def megabytes(kernel):
    return psutil.Process(int(kernel("import os; os.getpid()"))).memory_info().rss / 1e6


def test_an_interrupted_sampler_leaves_the_kernel_usable(kernel):
    kernel("from lecture_lib import mcmc\ncalls = 0")
    endless = """if True:
        def log_density(x):
            global calls
            calls += 1
            if calls == 10_000:
                print("under way", flush=True)
            return -x * x
        mcmc.metropolis_hastings(log_density, 0, burn_in=10**10)
    """
    shown = kernel(
        endless, lambda message: message["msg_type"] == "stream" and kernel.manager.interrupt_kernel()
    )
    assert shown.endswith("KeyboardInterrupt")
    assert kernel("mcmc.metropolis_hastings(log_density, 0, 100).draws.shape") == "(4, 100)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "times"),
    [
        ("explore.metropolis_steps()", 50),
        ("explore.ising_sandwich()", 50),
        ("for i in range(20): explorer.set(step=i, seed=explorer.values['seed'] + (i == 0))", 50),
    ],
)
def test_memory_stays_flat(kernel, cell, times):
    kernel("from lecture_lib import explore\nexplorer = explore.metropolis_steps()")
    for _ in range(10):
        assert "Error" not in kernel(cell)[:100]
    before = megabytes(kernel)
    for _ in range(times):
        kernel(cell)
    assert megabytes(kernel) - before < 25  # one figure that is not freed costs 6 MB


def test_a_cell_run_again_leaves_next_to_nothing_behind(kernel):
    """Python's own count of bytes shows a leak that is too small to see in the size of the process."""

    def kilobytes_after(times):
        for _ in range(times):
            assert kernel("explore.ising_sandwich()").startswith("Explorer: ")
        return int(kernel("gc.collect(); tracemalloc.get_traced_memory()[0]")) / 1000

    kernel("import gc, tracemalloc\nfrom lecture_lib import explore\nexplore.ising_sandwich().close()")
    kernel("tracemalloc.start()")
    before = kilobytes_after(2)
    assert (kilobytes_after(4) - before) / 4 < 50  # its picture and its controls each take over 100 kB


def test_a_cell_run_again_spares_the_figure_and_controls_of_another_cell(kernel):
    kernel("""if True:
        from lecture_lib import explore, style
        figure, ax = style.panels({"xlim": (0, 1), "ylim": (0, 9)})
        slope = explore.controls.slider("slope", 1, 0, 9)
        def draw(slope):
            ax.plot([0, 1], [0, slope], label="line")
            return f"Slope {slope}."
    """)
    for _ in range(2):
        assert kernel("explorer = explore.Explorer(figure, draw, {'slope': slope})") == ""
    shown = kernel("slope.value = 5; repr(explorer), len(ax.lines), slope.comm is None")
    assert shown == "('Explorer: Slope 5.', 1, False)"


@pytest.mark.slow
@pytest.mark.parametrize("path", course.notebooks(), ids=lambda path: path.stem)
def test_in_an_empty_folder_each_cell_gives_the_same_twice(kernel, path, tmp_path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code" and "exercises.hint(" not in cell.source:  # hints move on, by design
            messages = []
            assert kernel(cell.source, messages.append) == kernel(cell.source), cell.source
            assert "error" not in {message["msg_type"] for message in messages}, cell.source
    assert not list(tmp_path.iterdir())
