import re

import numpy as np
import pytest

from lecture_lib import examples, explore
from lecture_lib.explore import trust


def said(explorer, pattern):
    return float(re.search(pattern, repr(explorer))[1].replace(",", ""))


@pytest.mark.parametrize("name", examples.TARGETS)
def test_acceptance_falls_and_the_ess_peaks_where_most_are_rejected(name):
    rates, ess = trust._sweep(name)
    assert (np.diff(rates) < 0).all()
    assert ess.max() > 5 * max(ess[0], ess[-1])
    assert rates[ess.argmax()] < 0.3


def test_the_middle_step_size_is_worth_most():
    explorer, worth = explore.step_size_tradeoff(), []
    for preset in (None, "Too large", "About right"):
        explorer.reset(preset)
        worth.append(said(explorer, r"about ([\d,]+) independent"))
    assert worth[2] > 4 * max(worth[:2])


def test_rhat_passes_only_the_runs_that_mix():
    explorer = explore.scattered_chains()
    for preset, mixes in {None: 0, "Well mixed": 1, "Separate modes": 0, "Steps that cross": 1}.items():
        explorer.reset(preset)
        assert (said(explorer, r"is (\d\.\d+)") < 1.01) == ("passes" in repr(explorer)) == mixes


def test_a_missed_mode_passes_every_check_until_the_starts_are_scattered():
    explorer = explore.missed_mode()
    assert said(explorer, r"averages (\S+),") == pytest.approx(3, abs=0.1)
    assert said(explorer, r"R-hat (\S+)") < 1.01 and said(explorer, r"about (\d+)") > 400
    assert "exact" not in repr(explorer)
    explorer.reset("Scatter the starts")
    assert said(explorer, r"R-hat (\S+)") > 1.5


def test_only_the_ess_gives_intervals_that_cover():
    means, naive, honest = np.hstack([trust._repeated_runs(1_000, 2.4, seed) for seed in range(8)])
    error = (0.95 * 0.05 / len(means)) ** 0.5
    assert np.mean(abs(means) < 1.96 * honest) == pytest.approx(0.95, abs=4 * error)
    assert np.mean(abs(means) < 1.96 * naive) < 0.75


def test_the_coverage_caption_counts_the_intervals():
    means, naive, honest = trust._repeated_runs(1_000, 1.0, 1)
    explorer = explore.error_bar_coverage()
    assert said(explorer, r"(\d+) cover") == np.sum(abs(means) < 1.96 * naive)
    assert said(explorer, r"and (\d+) when") == np.sum(abs(means) < 1.96 * honest)
