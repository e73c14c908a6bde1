import numpy as np
import pytest

from lecture_lib import diagnostics, explore
from lecture_lib.explore import game, walks


def by_the_numbers(run):
    """A diagnosis that does not know how the run was made."""
    rate, late = walks.acceptance_rate(run), run[:, game.DRAWS // 2 :]
    if rate < 0.1:
        return "steps too large"
    if abs(late).max() > 30:
        return "no finite integral"
    if rate > 0.85:
        return "steps too small"
    if np.ptp(late.mean(axis=1)) > 8:
        return "separate modes"
    return "no visible fault" if diagnostics.rhat(run) < 1.01 and abs(run).max() < 8 else "burn-in left in"


@pytest.mark.parametrize("seeds", [range(1, 25), pytest.param(range(25, 301), marks=pytest.mark.slow)])
def test_every_run_shows_its_own_case(seeds):
    assert [by_the_numbers(game.mystery_run(seed)) for seed in seeds] == list(map(game.case_of, seeds))


def test_a_round_holds_every_case_once():
    rounds = [[game.case_of(first + i) for i in range(6)] for first in (1, 7)]
    assert sorted(rounds[0]) == sorted(rounds[1]) == sorted(game.CASES)
    assert rounds[0] != rounds[1]


def test_only_the_right_guess_reveals_the_case_and_the_next_run_clears_it():
    explorer, case = explore.diagnosis_game(), game.case_of(1)
    for guess in game.CASES:
        explorer.set(guess=guess)
        assert ("Right" in repr(explorer)) == (case in explorer.figure.axes[0].get_title()) == (guess == case)
    explorer.controls["seed"].click()
    assert explorer.values["guess"] == game.UNDECIDED
    assert "What is wrong with run 2" in repr(explorer)
