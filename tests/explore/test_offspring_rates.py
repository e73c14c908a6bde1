"""The explorers of Binomial offspring."""

import re
from datetime import datetime

import pytest

from lecture_lib import explore

TABLE = "bird,offspring\n1,5\n2,0\n3,2\n"


@pytest.mark.parametrize(("prior", "shown"), [("flat", "0.797"), ("Beta(2, 5)", "0.707"), ("tent", "0.851")])
def test_each_prior(prior, shown):
    explorer = explore.binomial_offspring()
    explorer.set(prior=prior)
    assert repr(explorer).endswith(f"is {shown}.")


def test_a_prior_of_your_own():
    assert repr(explore.binomial_offspring(prior=lambda p: p * (1 - p) ** 4)).endswith("is 0.707.")


def test_data_as_a_list_text_or_path(tmp_path):
    (path := tmp_path / "birds.csv").write_text(TABLE)
    for data in ([5, 0, 2], TABLE, path):
        assert "Beta(8, 9)" in repr(explore.binomial_offspring(data))


def test_an_upload_above_n_is_named_until_n_is_raised():
    explorer = explore.binomial_offspring()
    upload = {"name": "birds.csv", "type": "", "size": 1, "content": memoryview(TABLE.encode())}
    explorer.controls["data"].upload.value = [{**upload, "last_modified": datetime(2020, 1, 1)}]
    assert "is 5" in str(explorer.error) and "Raise N" in str(explorer.error)
    explorer.set(most=5)
    assert explorer.error is None and "Beta(8, 9)" in repr(explorer)


@pytest.mark.parametrize("name", ["binomial_offspring", "plug_in_extinction", "offspring_models"])
def test_bad_and_extreme_data(name):
    with pytest.raises(ValueError, match=r"is 1\.5"):
        getattr(explore, name)([1, 1.5])
    with pytest.raises(ValueError, match="is 4"):
        getattr(explore, name)([4], max_offspring=3)
    explorer = getattr(explore, name)([0, 1], max_offspring=1)
    for data, most in [("", 1), ("0 " * 2_000, 3), ("12 " * 2_000, 12)]:
        explorer.set(data=data, most=most)
        assert explorer.error is None and "nan" not in repr(explorer)


def test_the_average_and_the_plug_in():
    explorer = explore.plug_in_extinction()
    for alive, average, plug_in in [(1, "0.580", "0.528"), (10, "0.244", "0.002")]:
        explorer.set(alive=alive)
        assert f"is {average} averaged over the posterior, and {plug_in} if" in repr(explorer)
    explorer.reset("Plug-in says doomed")
    assert "and 1 if" in repr(explorer)


def test_a_tree_as_data():
    explorer = explore.tree_as_data()
    explorer.set(generation=5)
    assert "n = 14 counts with sum S = 19, the posterior is Beta(20, 24)" in repr(explorer)
    explorer.reset("An early death")
    n, total = map(int, re.findall(r"[nS] = (\d+)", repr(explorer)))
    assert "extinct" in repr(explorer) and total == n - 1
    explorer.reset("Subcritical, but lucky")
    assert "alive in generation 10" in repr(explorer)
