"""The captions of the Ising explorers say what the mathematics says."""

import re

import pytest

from lecture_lib import explore, ising


def test_a_small_u_gives_plus_and_a_large_one_minus():
    explorer = explore.ising_site()
    assert "0.168 and 0.832" in explorer.caption.value and "differ here" in explorer.caption.value
    explorer.reset("A small U")
    assert "both chains get +1" in explorer.caption.value
    explorer.reset("A large U")
    assert "both chains get −1" in explorer.caption.value


def test_the_sandwich_closes_on_a_sample_that_an_earlier_start_keeps():
    explorer = explore.ising_sandwich()
    explorer.reset("The start")
    assert "differ at 4,096 of 4,096" in explorer.caption.value
    for preset in ("Not far enough back", "Too cold"):
        explorer.reset(preset)
        assert "No sample" in explorer.caption.value
    explorer.reset("An exact sample")
    shown = []
    for back in (256, 512, 1024):
        explorer.set(back=back)
        assert "is an exact sample" in explorer.caption.value
        shown += [ax.images[0].get_array().tobytes() for ax in explorer.figure.axes[:2]]
    assert len(set(shown)) == 1


@pytest.mark.parametrize(("preset", "expected"), [(None, 5.4409), ("Signs swapped", -5.4409)])
def test_samples_against_enumeration(preset, expected):
    explorer = explore.ising_against_enumeration()
    explorer.reset(preset)
    caption = explorer.caption.value.replace("−", "-")
    mean, error = map(float, re.search(r"is (\S+) ± (\S+)\. ", caption).groups())
    assert abs(mean - expected) < 4 * error
    assert "512 configurations gives 5.44" in caption


def test_the_wall():
    explorer = explore.ising_wall()
    assert f"met at sweep {ising.meeting_time((32, 32), 0.35, rng=1)}." in explorer.caption.value
    explorer.reset("Too cold")
    assert int(re.search(r"still differ at (\d+) sites", explorer.caption.value)[1]) > 32**2 / 2


def test_clusters_pass_the_wall():
    explorer = explore.ising_clusters()
    assert "r = 0.63" in explorer.caption.value and "exact Ising sample" in explorer.caption.value
    explorer.set(time=-8)
    assert "differ at 760 of 760 edges" in explorer.caption.value
