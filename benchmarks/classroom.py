"""Five students at once on a real JupyterHub on loopback, set up as docs/class-server.md says.

Usage: uv run --group hub python benchmarks/classroom.py    (Linux; configurable-http-proxy must be on PATH)
"""

import timing  # isort: split

import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import browser
import psutil

from lecture_lib import course

LESSONS = {"s1": "04", "s2": "06", "s3": "07", "s4": "12", "s5": "15"}
PASSWORD = secrets.token_hex()
TRIAL = """
c.JupyterHub.bind_url = "http://127.0.0.1:{0}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args += {options!r}
c.Spawner.http_timeout = 120
"""


def study(student: str, port: int, hub: psutil.Process) -> tuple[float, float, float]:
    """Log in, run a notebook and move its controls. Gives Run All's seconds, and server and kernel MB."""
    with browser.chromium() as chromium:
        page, notebook = browser.new_page(chromium), f"mcmc/{course.find(LESSONS[student]).name}"
        page.goto(f"http://127.0.0.1:{port}/hub/login")
        page.fill("#username_input", student)
        page.fill("#password_input", PASSWORD)
        page.click("#login_submit")
        page.wait_for_url(f"**/user/{student}/lab/**")
        browser.wait_for_kernel(page, "mcmc/00_start_here.ipynb")
        page.evaluate(
            "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => null)", notebook
        )
        browser.wait_for_kernel(page, notebook)
        errors = []
        seconds = timing.seconds(lambda: errors.extend(browser.run_all(page)))
        assert not errors, errors
        for explorer in browser.explorers(page):
            browser.move_a_control(explorer)
        (server,) = (each for each in hub.children() if each.environ().get("JUPYTERHUB_USER") == student)
        kernel = max(each.memory_info().rss for each in server.children())
        return seconds, server.memory_info().rss / 1e6, kernel / 1e6


def main() -> None:
    with ExitStack() as stack:
        ports = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(3)
        ]
    manual = (Path(__file__).parents[1] / "docs/class-server.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        trial = TRIAL.format(
            *ports, password=PASSWORD, homes=f"{folder}/{{username}}", options=browser.LAB_OPTIONS
        )
        (documented,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        Path(folder, "jupyterhub_config.py").write_text(documented + trial, encoding="utf-8")
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        hub = psutil.Popen([sys.executable, "-m", "jupyterhub"], cwd=folder, env=env, **silent)
        try:
            time.sleep(10)
            with ThreadPoolExecutor(len(LESSONS)) as pool:
                results = pool.map(lambda student: study(student, ports[0], hub), LESSONS)
                print("| Notebook | Run All, s | Server, MB | Kernel, MB |\n|:--|--:|--:|--:|")
                for lesson, (seconds, server, kernel) in zip(LESSONS.values(), results, strict=True):
                    print(f"| {lesson} | {seconds:.0f} | {server:.0f} | {kernel:.0f} |")
        finally:
            hub.terminate()
            hub.wait()


if __name__ == "__main__":
    main()
