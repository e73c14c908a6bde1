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


@pytest.mark.slow
@pytest.mark.parametrize("path", course.notebooks(), ids=lambda path: path.stem)
def test_in_an_empty_folder_each_cell_gives_the_same_twice(kernel, path, tmp_path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code" and "exercises.hint(" not in cell.source:  # hints move on, by design
            messages = []
            assert kernel(cell.source, messages.append) == kernel(cell.source), cell.source
            assert "error" not in {message["msg_type"] for message in messages}, cell.source
    assert not list(tmp_path.iterdir())
