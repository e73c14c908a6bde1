import re

import pytest

from lecture_lib import explore

NAMES = ["outbreak_check", "superspreading", "three_posteriors"]


def captions(explorer):
    found = {}
    for preset in (None, *explorer.presets):
        explorer.reset(preset)
        found[preset] = repr(explorer)
    explorer.close()
    return found


def test_the_check_faults_only_the_poisson_on_the_outbreak():
    for preset, caption in captions(explore.outbreak_check()).items():
        assert ("surprise" in caption) == (preset is None)
        if preset is None:
            found = re.search(
                r"(\d+) have 199 or more zeros, and (\d+) have a case that infected 11", caption
            )
            assert max(map(int, found.groups())) < 5


@pytest.mark.parametrize("name", NAMES)
def test_the_axes_hold_still_when_a_case_is_added(name):
    explorer = getattr(explore, name)()
    before = [ax.axis() for ax in explorer.figure.axes]
    explorer.set(data=explorer.values["data"] + " 1")
    assert [ax.axis() for ax in explorer.figure.axes] == before
    explorer.close()


def test_too_little_spread_is_a_surprise_too():
    assert "surprise" in captions(explore.outbreak_check([1] * 50))[None]


def test_the_share_that_causes_most_infections():
    # Cases with 2 or more give 112 of the 135.2 infections needed; (34 + 23.2) / 290 is 20%.
    assert "In the data it is 20%" in captions(explore.superspreading())["Best for Hong Kong"]
    explorer = explore.superspreading([1, 1, 1, 1, 1])
    explorer.set(mean=1.0, dispersion=1)
    # Geometric: cases with 3 or more are 1/8 and give half; 2's give a quarter each 1/8; then 0.05 of 1's.
    assert "variance is 2.00, and 30% of cases" in repr(explorer) and "it is 80%" in repr(explorer)
    explorer.close()


def test_the_three_posterior_means():
    found = captions(explore.three_posteriors())
    assert "Poisson 0.58, negative binomial 0.60, Dirichlet 0.78" in found[None]
    assert "12 imagined cases, who infect 5.5 each" in found[None]
    assert f"Dirichlet {(169 + 210) / 311:.2f}" in found["Allow nine more"]


@pytest.mark.parametrize("name", NAMES)
def test_odd_data_draw_and_bad_data_are_explained(name, tmp_path):
    (tmp_path / "a.csv").write_text("case;Infected\nA;0\nB;2\n")
    explorer = getattr(explore, name)(tmp_path / "a.csv")
    for data in ("1", "0 " * 99 + "200", "0\n1\n" * 20_000):
        explorer.set(data=data)
        assert explorer.error is None and "nan" not in repr(explorer)
    for data, cause in [("", "for each case"), ("0 0", "improper"), ("1 -1", "-1"), ("1 2 x", "'x'")]:
        explorer.set(data=data)
        assert cause in repr(explorer)
    explorer.close()
    with pytest.raises(ValueError, match=r"1\.5"):
        getattr(explore, name)([1.5])


def test_the_ceiling_is_known_only_after_the_bend():
    found = captions(explore.growth_forecast())
    assert "Only the prior" in found["Still speeding up"]
    assert found["All the data"].endswith("about 110 to 130.")
