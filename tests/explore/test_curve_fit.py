"""The curve's explorers: their captions, and a student's own data."""

import re
from datetime import UTC, datetime

import numpy as np
import pytest

from lecture_lib import curve, examples, explore

NAMES = ["curve_by_hand", "curve_chain", "curve_prediction", "curve_bound"]


def table(theta1, n=12, noise=0.05):
    x = np.linspace(0.5, 4, n) / theta1
    y = examples.curve(x, theta1) + noise * np.random.default_rng(1).normal(size=n)
    return "x,y\n" + "\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True))


def numbers(explorer):
    return [
        float(each) for each in re.findall(r"\d+\.?\d*", re.sub(r"(?<=\d),", "", repr(explorer)), re.ASCII)
    ]


def stops(explorer):
    return [len(each.options) for each in explorer.controls.values() if hasattr(each, "options")]


def test_fitting_by_hand_reports_the_error_and_the_likelihood():
    explorer = explore.curve_by_hand()
    explorer.reset("The best fit")
    assert "SSE = 0.0067" in repr(explorer) and "100%" in repr(explorer)
    explorer.controls["theta1"].index += 2
    theta1, theta2 = explorer.values["theta1"], explorer.values["theta2"]
    ratio = np.exp((0.0066948 - examples.curve_sse(theta1)) / (2 * theta2**2))
    assert numbers(explorer)[1] == pytest.approx(100 * ratio, abs=1)
    explorer.reset("It is all noise")
    assert "× 10⁻⁶" in repr(explorer)


def test_a_bad_start_finds_the_bulk_but_spoils_the_average():
    explorer = explore.curve_chain()
    explorer.reset("A bad start")
    _, _, theta1, _, average, bound, exact = numbers(explorer)
    assert (bound, exact) == (2, 0.385)
    assert 0.25 < theta1 < 0.6 and average > 0.42


def test_the_prediction_needs_both_kinds_of_uncertainty():
    explorer = explore.curve_prediction()
    assert "0.80 to 1.11 and 21%." in repr(explorer)
    _, low, high, above = numbers(explorer)[:4]
    assert (low, high, above / 100) == pytest.approx((0.798, 1.111, 0.211), abs=0.02)
    explorer.reset("Forget the noise")
    assert numbers(explorer)[3] == 0
    explorer.reset("Trust the best fit")
    assert numbers(explorer)[1:3] == [0.88, 1.03]


def test_the_bound_moves_the_exact_answers():
    explorer = explore.curve_bound()
    explorer.reset("Bound 10")
    assert numbers(explorer) == [10, 0.433, 0.9, 2, 0.955, 95, 0.79, 1.12]
    explorer.reset("Bound 1,000")
    assert numbers(explorer) == [1000, 259, 51.7, 2, 0.978, 95, 0.01, 1.99]


@pytest.mark.parametrize("name", NAMES)
def test_a_path_pasted_text_and_an_upload_give_the_same_picture(name, tmp_path):
    text, path = table(30), tmp_path / "points.csv"
    path.write_text(text)
    from_path, explorer = getattr(explore, name)(path), getattr(explore, name)()
    first, box = explorer.image.value, explorer.controls["table"]
    box.box.value = text
    assert explorer.error is None and repr(explorer) == repr(from_path)
    pasted = explorer.image.value
    explorer.reset()
    assert explorer.image.value == first != pasted
    file = {"name": path.name, "type": "text/csv", "size": len(text), "last_modified": datetime.now(UTC)}
    box.upload.value = ({**file, "content": memoryview(text.encode())},)
    assert explorer.image.value == pasted


@pytest.mark.parametrize("name", NAMES)
def test_a_bad_table_is_named_and_a_good_one_clears_it(name):
    with pytest.raises(ValueError, match="number of points"):
        getattr(explore, name)("x,y\n1,0.2\n2,0.3")
    explorer = getattr(explore, name)()
    ranges = stops(explorer)
    explorer.controls["table"].value = "x,y\n1,0.2\n2,oops\n3,0.5"
    assert "oops" in repr(explorer)
    for text in (
        table(0.001),
        table(1, n=400, noise=1e-5),
        "x,y\n1,5\n2,70\n3,900",
        "x,y\n-1,0.5\n-2,0.7\n-3,0.8",
        "x,y\n1,-0.5\n1,-0.6\n0,0",
    ):
        explorer.controls["table"].value = text
        assert explorer.error is None and "nan" not in repr(explorer), text
        assert stops(explorer) == ranges, "a browser would undo the new values"


def test_the_prediction_is_right_for_other_data():
    text = table(30)
    x, y = np.loadtxt(text.splitlines()[1:], delimiter=",").T
    explorer = explore.curve_prediction(text)
    exact = curve.Posterior(x, y, 200).predictive(explorer.values["x"]).interval()
    assert numbers(explorer)[1:3] == pytest.approx(exact, abs=0.015)
    assert numbers(explorer)[6:8] == pytest.approx(exact, abs=0.005)
