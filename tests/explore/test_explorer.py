import base64
import gc
import io

import ipywidgets
import numpy as np
import pytest
from PIL import Image

from lecture_lib import explore, style
from lecture_lib.explore import Explorer, controls


def make(calls=None):
    figure, ax = style.panels({"xlim": (0, 1), "xlabel": "x"})

    def draw(slope, top, time, seed):
        if calls is not None:
            calls.append(slope)
        ax.plot([0, 1], [0, slope], label="line")
        ax.bar([0.5], [time / 10], width=0.1, label="bar")
        ax.set(ylim=(0, top), title=f"slope {slope}")
        if slope == 7:
            raise ValueError("<b>7</b> is bad")
        return f"<i>{slope}</i> and {1 / (slope - 9):.1f}"

    widgets = {
        "slope": controls.slider("slope", 1, 0, 10),
        "top": controls.slider("top", 5, 1, 10),
        "time": controls.Timeline("time", 3, last=5),
        "seed": controls.NewDraw(),
    }
    return Explorer(figure, draw, widgets, {"Steep": {"slope": 8, "top": 9}})


def button(explorer, label):
    (found,) = (
        w for row in explorer.children for w in getattr(row, "children", ()) if w.description == label
    )
    return found


def click(explorer, label):
    button(explorer, label).click()


def test_a_frame_equals_a_full_redraw_whatever_came_before():
    explorer = make()
    for top in (2, 3, 4, 6, 2):
        explorer.set(slope=top, top=top)
    blitted = np.asarray(Image.open(io.BytesIO(explorer.image.value)))
    explorer.figure.canvas.draw()
    full = np.asarray(explorer.figure.canvas.buffer_rgba())
    assert (blitted != full).any(axis=-1).mean() < 0.001  # only where a line crosses an axis


def test_an_error_is_shown_as_text_and_the_next_good_value_clears_it():
    explorer = make()
    first = explorer.image.value, explorer.caption.value
    assert "&lt;i&gt;1" in explorer.caption.value
    explorer.controls["slope"].value = 7
    assert "&lt;b&gt;7&lt;/b&gt; is bad" in explorer.caption.value
    explorer.controls["slope"].value = 9
    assert isinstance(explorer.error, ZeroDivisionError) and "ZeroDivisionError" in explorer.caption.value
    explorer.controls["slope"].value = 1
    assert explorer.error is None and (explorer.image.value, explorer.caption.value) == first


def test_buttons():
    calls = []
    explorer = make(calls)
    click(explorer, "Steep")
    assert calls == [1, 8]  # two controls moved, and one frame was drawn
    for label in ("Step ›", "Step ›", "Step ›", "‹ Back", "New draw"):
        click(explorer, label)
    assert explorer.values == {"slope": 8, "top": 9, "time": 4, "seed": 2}
    click(explorer, "Reset")
    assert explorer.values == {"slope": 1, "top": 5, "time": 3, "seed": 1}


@pytest.mark.parametrize(
    ("make", "box", "inputs"),
    [
        (explore.hidden_word, "word", ["Ada", "Bo", "Cy"]),
        (explore.outbreak_check, "data", ["1 0 2 5", b"n\n" + b"1\n0\n" * 9000, "a slip"]),
    ],
)
def test_no_button_loses_what_was_typed_or_uploaded(make, box, inputs):
    explorer = make()
    undo = button(explorer, "Back to my input")
    for label in (*explorer.presets, "New draw", "Reset"):
        click(explorer, label)
    assert undo.disabled  # nothing of the reader's was replaced

    explorer.set(**{box: inputs[0]}, seed=9)
    mine = explorer.values, explorer.image.value
    for label in (*explorer.presets, "Reset"):
        click(explorer, label)
    assert explorer.values[box] != inputs[0] and not undo.disabled
    undo.click()
    assert (explorer.values, explorer.image.value) == mine and undo.disabled

    for each in inputs[1:]:
        click(explorer, "Reset")
        explorer.set(**{box: each})
    for each in (inputs[1], inputs[0], inputs[2]):
        undo.click()
        assert explorer.values[box] == each
    explorer.close()


@pytest.mark.parametrize("make", [explore.curve_by_hand, explore.curve_prediction, explore.curve_bound])
def test_a_table_that_rescales_the_sliders_draws_once_and_comes_back_even_with_a_slip(make):
    explorer, frames, table = make(), [], "x y\n100 0.2\n200 0.5\n400 0.6\n800 0.95"
    explorer.image.observe(frames.append, "value")
    explorer.controls["table"].value = table
    assert len(frames) == 1 and explorer.error is None
    explorer.reset()
    explorer._bring_back()  # not by a click, which would swallow an exception
    assert explorer.image.value == frames[0]["new"]
    explorer.controls["table"].value = table + "\n900 ?"
    explorer.reset()
    explorer._bring_back()
    assert explorer.values["table"] == table + "\n900 ?" and "Line 6" in explorer.caption.value
    explorer.close()


def test_play_advances_to_the_end_and_a_late_tick_cannot_undo_a_preset():
    explorer = make()
    play, time = explorer.children[-3].children[0], explorer.controls["time"]
    play.playing = True
    play.value += 1
    assert time.value == 4
    click(explorer, "Steep")
    play.value += 1
    assert time.value == 3
    play.playing = True
    for _ in range(3):
        play.value += 1
    assert time.value == 5 and not play.playing
    play.playing = True
    assert time.value == 0


def test_it_shows_as_a_widget_a_picture_and_text():
    explorer = make()
    data, metadata = explorer._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert base64.b64decode(data["image/png"]) == explorer.image.value
    assert data["text/plain"] == f"Explorer: {metadata['image/png']['alt']}" == "Explorer: <i>1</i> and -0.1"


def test_mistakes_in_a_new_explorer_are_named():
    with pytest.raises(ValueError, match=r"preset 'A' names \['b'\]"):
        Explorer(style.panels()[0], lambda a: "", {"a": controls.switch("a")}, {"A": {"b": 1}})
    with pytest.raises(TypeError, match="must return the caption"):
        Explorer(style.panels()[0], lambda a: None, {"a": controls.switch("a")})


def test_closing_frees_every_widget():
    def alive():
        gc.collect()
        return sum(issubclass(type(each), ipywidgets.Widget) for each in gc.get_objects())

    before = alive()
    make().close()
    assert alive() == before


def test_the_walker_spends_its_time_on_the_ink():
    explorer = explore.hidden_word("I")
    x, _ = explorer.figure.axes[0].lines[0].get_data()
    assert np.mean(abs(x - 180) < 12) > 0.5  # the letter is a fifteenth of the page
    explorer.set(word=" ")
    assert "Type a word" in explorer.caption.value
