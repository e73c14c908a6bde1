from datetime import UTC, datetime

import numpy as np
import pytest

from lecture_lib import explore
from lecture_lib.explore.table_input import TableInput, columns


def upload(control, content):
    file = {"name": "a.csv", "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    control.upload.value = [{**file, "content": memoryview(content)}]


def read(value, *names):
    return [column.tolist() for column in columns(value, *names)]


@pytest.mark.parametrize(
    "data",
    [
        *["1 0 2 1", "1, 0, 2, 1", "1,0,2,1", "1;0;2;1", " 1, 0, 2, 1, \n", "[1, 0, 2, 1]", "1\n0\n2\n1"],
        *["kids\n1\n0\n2\n1", "id,N\n1,1\n2,0\n3,2\n4,1", b"1 0 2 1"],
        *[[1, 0, 2, 1], (1, 0, 2, 1), np.array([1, 0, 2, 1]), {"n": [1, 0, 2, 1]}, {"content": [1, 0, 2, 1]}],
    ],
)
def test_one_column_in_any_form(data):
    assert read(TableInput(data).value, "n") == [[1, 0, 2, 1]]


@pytest.mark.parametrize(
    "data", ["Y,X\n0.1,2\n1e-9,3", "2 .1\n3 1e-9", "t;h\n2;0,1\n3;1e-9", {"y": [0.1, 1e-9], "x": [2, 3]}]
)
def test_two_columns_by_name_or_by_position(data):
    assert read(TableInput(data).value, "x", "y") == [[2, 3], [0.1, 1e-9]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y,t\n1,2.5", "no column 'x'"),
        ("a,b,c\n1,2,3", "no column 'x'"),
        ("1 2 3\n4 5 6", "3 columns and no header"),
        ("1\n2", "1 column and no header"),
        ("x,y\n1,\n2,3.5", "Line 2, column 'y'"),
    ],
)
def test_columns_are_never_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        columns(text, "x", "y")


@pytest.mark.parametrize("text", ["1 x", "x", "1 0 x 1", "1,,2"])
def test_a_slip_in_the_box_is_not_called_a_missing_file(text):
    control = TableInput([1])
    control.box.value = text
    with pytest.raises(ValueError, match=r"Line 1|No numbers"):
        columns(control.value, "n")


@pytest.mark.parametrize("data", ["", " \n", [], {"x": [], "y": []}])
def test_an_empty_box_is_no_data(data):
    assert read(TableInput(data).value, "x", "y") == [[], []]


def test_columns_are_cached_and_read_only():
    (first,), (second,) = columns("1 2", "n"), columns("1 2", "n")
    assert first is second and not first.flags.writeable


def test_a_path_is_read_at_once(tmp_path):
    path = tmp_path / "a.csv"
    for data in (path, str(path)):
        with pytest.raises(ValueError, match="is missing"):
            TableInput(data)
    path.write_text("n\n1\n2\n3\n4\n")
    control = TableInput(str(path))
    path.unlink()
    assert read(control.value, "n") == [[1, 2, 3, 4]] and control.box.rows == 3


def test_the_box_and_the_value_follow_each_other():
    control = TableInput([1, 2])
    control.value = "3 4"
    assert control.box.value == "3 4"
    control.box.value = ""
    assert control.value == ""


def test_a_large_upload_is_used_but_not_shown():
    control = TableInput([1, 2])
    upload(control, b"n\n" + b"1\n" * 50_000)
    assert control.box.value == "" and "100 kB" in control.box.placeholder
    assert len(columns(control.value, "n")[0]) == 50_000
    control.box.value = "5"
    assert read(control.value, "n") == [[5]] and "kB" not in control.box.placeholder


def test_a_bad_upload_shows_in_the_caption_and_reset_clears_it():
    explorer = explore.outbreak_check()
    first = explorer.image.value
    for content, cause in [
        (b"PK\x03\x04\x00\x00", "save it as CSV"),
        (b"", "No numbers"),
        (b"hi", "No numbers"),
    ]:
        upload(explorer.controls["data"], content)
        assert cause in explorer.caption.value
        explorer.reset()
        assert explorer.error is None and explorer.image.value == first
    explorer.close()
