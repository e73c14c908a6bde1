"""Right heat-bath updates in several styles pass, and each fault gets its own name."""

import math
from functools import partial

import numpy as np
import pytest

from lecture_lib import exercises
from lecture_lib.exercises import diagnose_ising as ising


def bounded(spins, r, c):
    return spins[r, c] if 0 <= r < len(spins) and 0 <= c < len(spins[0]) else 0


def catching(spins, r, c):
    try:
        return spins[r][c]
    except IndexError:
        return 0


def update(spins, row, column, beta, u, look=bounded, factor=2, near=ising.CROSS, plus=lambda u, p: u < p):
    total = sum(look(spins, row + down, column + right) for down, right in near)
    return 1 if plus(u, 1 / (1 + math.exp(-factor * beta * total))) else -1


def in_place(spins, row, column, beta, u):
    spins[row, column] = 0
    total = spins[max(row - 1, 0) : row + 2, column].sum() + spins[row, max(column - 1, 0) : column + 2].sum()
    return np.sign(np.tanh(beta * total) - (2 * u - 1))


OTHER = np.random.default_rng(1)
RIGHT = {
    "u < p": update,
    "u > 1 - p": partial(update, plus=lambda u, p: u > 1 - p),
    "in place": in_place,
    "np.where": lambda *arguments: np.where(update(*arguments) > 0, 1, -1),
}
WRONG = {
    "swapped": (partial(update, plus=lambda u, p: u > p), ising.SWAPPED),
    "sign in the exponent": (partial(update, factor=-2), ising.SWAPPED),
    "no 2": (partial(update, factor=1), ising.NO_TWO),
    "both": (partial(update, factor=-1), ising.BOTH),
    "torus": (partial(update, look=lambda s, r, c: s[r % len(s), c % len(s[0])]), ising.WRAPPED),
    "index -1": (partial(update, look=catching), ising.WRAPPED),
    "no bounds at all": (partial(update, look=lambda s, r, c: s[r, c]), ising.WRAPPED),
    "own spin": (partial(update, near=[*ising.CROSS, (0, 0)]), ising.OWN_SPIN),
    "diagonals": (partial(update, near=ising.CROSS + ising.CORNERS), ising.DIAGONAL),
    "two neighbours": (partial(update, near=ising.CROSS[:2]), "should be +1 for"),
    "its own U": (partial(update, plus=lambda u, p: OTHER.random() < p), ising.OWN_RANDOM),
    "0 and 1": (lambda *arguments: update(*arguments) > 0, "+1 or -1"),
}


def assert_judged_rightly(name, seeds):
    for seed in seeds:
        verdict = exercises.check("ising-update", RIGHT.get(name) or WRONG[name][0], rng=seed)
        assert verdict if name in RIGHT else WRONG[name][1] in str(verdict), (seed, verdict)


@pytest.mark.parametrize("name", [*RIGHT, *WRONG])
def test_every_style(name):
    assert_judged_rightly(name, [0])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["u > 1 - p", "swapped", "no 2", "torus"])
def test_200_seeds(name):
    assert_judged_rightly(name, range(200))


def test_an_endless_loop_is_stopped(monkeypatch):
    def endless(spins, row, column, beta, u):
        while u < 2:
            row += 1

    monkeypatch.setattr(ising, "SECONDS", 0.2)
    assert ising.ENDLESS in str(exercises.check("ising-update", endless))
