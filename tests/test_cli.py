import json
import subprocess

import pytest
from browser import COMMAND

from lecture_lib import cli, course

FIRST, SECOND = (path.name for path in course.notebooks()[:2])


def test_copy_fills_a_new_folder(tmp_path, capsys):
    folder = tmp_path / "a class" / "övning"
    cli.main(["copy", str(folder)])
    assert [path.read_bytes() for path in sorted(folder.iterdir())] == [
        p.read_bytes() for p in course.notebooks()
    ]
    assert "differ" not in capsys.readouterr().out


@pytest.mark.parametrize("work", [b'{"cells": [{"source": "my answer"}]}', b"", b"\xff not a notebook"])
def test_a_students_file_is_named_and_never_overwritten(tmp_path, capsys, work):
    (tmp_path / FIRST).write_bytes(work)
    cli.main(["copy", str(tmp_path)])
    assert (tmp_path / FIRST).read_bytes() == work and (tmp_path / SECOND).exists()
    said = capsys.readouterr().out
    assert FIRST in said and SECOND not in said and "rename yours" in said


def test_a_copy_that_was_only_run_does_not_differ(tmp_path):
    notebook = json.loads(course.notebooks()[0].read_bytes())
    for cell in notebook["cells"]:
        cell["outputs"] = []
    (tmp_path / FIRST).write_text(json.dumps(notebook))
    assert course.copy_missing(tmp_path)[1] == []


@pytest.mark.parametrize("name", ["1", "01", "bayes_rule", "01_bayes_rule", "01_bayes_rule.ipynb"])
def test_a_notebook_is_found_by_number_or_name(name):
    assert course.find(name).name == SECOND


def test_a_wrong_name_lists_the_right_ones():
    result = subprocess.run([*COMMAND, "present", "99"], capture_output=True, text=True)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert all(path.stem in result.stderr for path in course.notebooks())


def test_a_file_in_place_of_the_folder_is_named(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit):
        cli.main(["--dir", str(tmp_path / "notes")])
    assert "notes is a file" in capsys.readouterr().err
