import pytest
import scipy

from lecture_lib import explore


@pytest.mark.parametrize(
    ("settings", "ill", "healthy"),
    [
        ({}, 0.01 * 0.95, 0.99 * 0.1),
        ({"result": "negative"}, 0.01 * 0.05, 0.99 * 0.9),
        ({"result": "two positives", "prevalence": 0.3}, 0.3 * 0.95**2, 0.7 * 0.1**2),
    ],
)
def test_the_diagnostic_caption_and_areas_follow_bayes_rule(settings, ill, healthy):
    explorer = explore.diagnostic_test()
    explorer.set(**settings)
    assert f"to {ill / (ill + healthy):.3g}." in repr(explorer)
    dark = [patch.get_path().get_extents() for patch in explorer.figure.axes[0].patches[1::2]]
    assert [box.width * box.height for box in dark] == pytest.approx([ill, healthy])


def test_a_posterior_near_one_is_not_shown_as_certain():
    explorer = explore.diagnostic_test()
    explorer.set(prevalence=0.5, false_positives=0.01, result="two positives")
    assert "to 0.99989." in repr(explorer)


def test_own_outcomes_give_their_posterior_and_its_interval():
    explorer = explore.beta_updating([1, 0, 0, 0, 1, 0])
    explorer.set(alpha=3, beta=1, n=4)
    low, high = scipy.stats.beta(4, 4).interval(0.95)
    assert "With 1 of 4 trials successful, Beta(3, 1) becomes Beta(4, 4)" in repr(explorer)
    assert f"from {low:.2f} to {high:.2f}" in repr(explorer)
    for preset in explorer.presets:
        explorer.reset(preset)
        assert explorer.error is None


def test_the_stubborn_prior_misses_the_truth_after_100_trials():
    explorer = explore.beta_updating()
    explorer.reset("A stubborn prior")
    explorer.set(n=100)
    assert float(repr(explorer).rstrip(".").split()[-1]) < explorer.values["truth"]


@pytest.mark.parametrize(
    ("outcomes", "message"), [([0, 2], r"outcomes\[1\] is 2"), ([], "from 1 to"), ([0] * 1_001, "to 1,000")]
)
def test_bad_outcomes_are_refused_at_once(outcomes, message):
    with pytest.raises(ValueError, match=message):
        explore.beta_updating(outcomes)
