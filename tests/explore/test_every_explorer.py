"""What holds for every explorer, at each end of each control and at each preset."""

import io
import itertools

import ipywidgets
import pytest
from matplotlib.text import Text
from PIL import Image

from lecture_lib import explore
from lecture_lib.explore.controls import NewDraw

NAMES = [name for name in explore.__all__ if name != "Explorer"]


def ends(control):
    if isinstance(control, NewDraw):
        return [control.value + 1, control.value + 2]
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    if hasattr(control, "options"):
        return [each[1] if isinstance(each, tuple) else each for each in control.options]
    return [control.min, control.max] if hasattr(control, "min") else []


def settings(explorer):
    """Put the explorer in each state worth checking, and name that state."""
    for preset in explorer.presets:
        explorer.reset(preset)
        for name, value in explorer.presets[preset].items():
            assert explorer.values[name] == pytest.approx(value), f"{preset}: {name} is out of range"
        yield preset
    for name, control in explorer.controls.items():
        explorer.reset()
        for value in ends(control):
            control.value = value
            yield f"{name} = {value}"
    for end in (0, -1):
        explorer.set(**{name: ends(each)[end] for name, each in explorer.controls.items() if ends(each)})
        yield f"all at end {end}"


def lettering(figure):
    """The titles, axis labels, tick labels and legend, each with its box."""
    parts = list(figure.legends)
    for ax in figure.axes:
        parts += [ax.title, *(text for text in ax.texts if not text.get_clip_on())]
        for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_majorticklocs(), axis.get_major_ticks(), strict=False)
            parts += [axis.label, *(tick.label1 for at, tick in ticks if low <= at <= high)]
    shown = [each for each in parts if each.get_visible() and (not isinstance(each, Text) or each.get_text())]
    return [
        (each, Text.get_window_extent(each) if isinstance(each, Text) else each.get_window_extent())
        for each in shown
    ]


def assert_legible(figure, state):
    figure.draw_without_rendering()
    boxes = [(part, box.padded(-2)) for part, box in lettering(figure)]
    for part, box in boxes:
        assert figure.bbox.count_contains(box.corners()) == 4, f"{state}: {part} is clipped"
    for (one, box), (other, other_box) in itertools.combinations(boxes, 2):
        assert not box.overlaps(other_box), f"{state}: {one} overlaps {other}"


@pytest.mark.parametrize("name", NAMES)
def test_every_setting_draws_legibly_and_reset_restores_the_picture(name):
    explorer = getattr(explore, name)()
    first, pictures = explorer.image.value, {}
    assert Image.open(io.BytesIO(first)).width >= 1300
    assert 2 <= len(explorer.presets) <= 4
    for state in settings(explorer):
        if explorer.error:
            raise AssertionError(state) from explorer.error
        assert any(letter.isdigit() for letter in explorer.caption.value), state
        assert " nan" not in explorer.caption.value, state
        assert_legible(explorer.figure, state)
        pictures[state] = explorer.image.value
    assert len({pictures[preset] for preset in explorer.presets}) == len(explorer.presets)
    explorer.reset()
    assert explorer.image.value == first
    twin = getattr(explore, name)()
    assert twin.image.value == first
    explorer.close()
    twin.close()


@pytest.mark.parametrize(
    ("name", "box", "inputs"),
    [
        *[
            (name, "table", ["x y\n100 0.2\n200 0.5\n400 0.6\n800 0.95", "x y\n1 -2000\n2 900\n3 14000"])
            for name in NAMES
            if name.startswith("curve_")
        ],
        *[
            (name, "data", ["0 1 0", "n\n" + "0\n0\n1\n3\n" * 20_000])
            for name in ("outbreak_check", "superspreading", "three_posteriors", "binomial_offspring")
        ],
    ],
)
def test_a_readers_data_is_drawn_legibly(name, box, inputs):
    explorer = getattr(explore, name)()
    first, pictures = explorer.image.value, []
    for data in inputs * 2:  # the second time, the background is a kept one
        explorer.set(**{box: data})
        assert explorer.error is None
        pictures.append(explorer.image.value)
        assert_legible(explorer.figure, data[:20])
    assert pictures[:2] == pictures[2:]
    explorer.reset()
    assert explorer.image.value == first
    explorer.close()
