import math
import re

import nbformat
import numpy as np
import pytest
import scipy
from monte_carlo import agrees

from lecture_lib import course, diagnostics, exercises, explore
from lecture_lib.explore import metropolis
from lecture_lib.trace import Estimate


def numbers(explorer):
    text = repr(explorer).replace("−", "-")
    return {name: float(value) for name, value in re.findall(r"(\w) = (-?\d+(?:\.\d+)?)", text)}


def h(x):
    return 1 / np.prod(1 + np.subtract(metropolis.FLASHES, x) ** 2)


def test_each_caption_follows_the_rule_and_leads_to_the_next():
    explorer, verdicts = explore.metropolis_steps(), set()
    explorer.reset("From the start")
    state = numbers(explorer)["x"]
    for frame in range(3, 40, 4):
        explorer.set(step=frame)
        said = numbers(explorer)
        assert said["x"] == state
        assert said["α"] == pytest.approx(min(1, h(said["z"]) / h(said["x"])), abs=0.02)
        moved = "moves to z" in repr(explorer)
        assert moved == (said["U"] < said["α"])
        state = said["z"] if moved else state
        verdicts.add(moved)
    assert verdicts == {True, False}


def test_a_stage_gives_away_nothing_of_the_next():
    explorer = explore.metropolis_steps()
    for frame, known in enumerate(["xz", "xzα", "xzαU"]):
        explorer.set(step=frame)
        assert set(numbers(explorer)) == set(known)
        assert "accepted" not in repr(explorer)


def test_a_target_of_ones_own_with_a_wall():
    explorer = explore.metropolis_steps(lambda x: -x / 100 if x > 0 else -math.inf, window=(-50, 600))
    for preset in explorer.presets:
        explorer.reset(preset)
        assert explorer.error is None
        assert numbers(explorer)["x"] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"log_h": 3.0}, "log_h must be a function"),
        ({"window": (2, 1)}, "left < right"),
        ({"log_h": np.log}, "gave nan at -5"),
        ({"log_h": lambda x: -math.inf}, "Move the window"),
    ],
)
def test_a_bad_target_is_refused(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        explore.metropolis_steps(**arguments)


def test_burn_in_mends_the_average():
    mass, moment = (scipy.integrate.quad(f, -60, 60, points=[0])[0] for f in (h, lambda x: x * h(x)))
    exact = moment / mass
    explorer, errors = explore.metropolis_burn_in(), []
    assert f"exact mean is {exact:.2f}" in repr(explorer)
    for preset in (None, "Burn-in too short", "Discard the approach"):
        explorer.reset(preset)
        errors.append(abs(float(re.search(r"average (\S+);", repr(explorer))[1]) - exact))
    assert min(errors[:2]) > 2 and errors[2] < 0.5


def test_the_notebooks_loop_samples_a_laplace_target_and_passes_its_exercise():
    cells = nbformat.read(course.find("04"), as_version=4).cells
    (source,) = [cell.source for cell in cells if cell.source.startswith("def metropolis(")]
    exec(source, space := {"np": np})
    tail = space["metropolis"](lambda x: -abs(x), 0.0, 100_000, 2.0, np.random.default_rng(1)) > 1
    estimate = Estimate(tail.mean(), diagnostics.mcse(tail))
    assert agrees(estimate, math.exp(-1) / 2)
    assert exercises.check("laplace-tail", tail.mean())
    assert exercises.catalogue()["laplace-tail"].tolerance > 4 * estimate.error
