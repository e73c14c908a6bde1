import os
import subprocess
import sys

SCRIPT = """
from lecture_lib import mcmc, progress, proposals
progress.QUIET_SECONDS = {}
mcmc.metropolis_hastings(lambda x: -x * x, 0, 100, proposal=proposals.RandomWalk(1))
"""


def stderr(quiet_seconds):
    env = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    command = [sys.executable, "-c", SCRIPT.format(quiet_seconds)]
    return subprocess.run(command, env=env, capture_output=True, check=True).stderr


def test_the_bar_shows_only_once_the_work_has_taken_long():
    assert b"steps" in stderr(-1)
    assert stderr(1000) == b""
