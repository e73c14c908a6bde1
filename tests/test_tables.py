import csv
import io
import time
from datetime import UTC, datetime

import ipywidgets
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_lib import tables
from lecture_lib.tables import read_table

X, Y = [2, 3, 4], [0.32, 0.57, 0.61]
CLEAN = "x,y\n2,0.32\n3,0.57\n4,0.61\n"
SEMICOLONS = "x;y\n2;0,32\n3;0,57\n4;0,61\n"
FORMS = {
    "commas": CLEAN,
    "commas and spaces": CLEAN.replace(",", ", "),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "semicolons, decimal commas": SEMICOLONS,
    "tabs, decimal commas": SEMICOLONS.replace(";", "\t"),
    "spaces, decimal commas": SEMICOLONS.replace(";", " "),
    "quoted decimal commas": 'x,y\n2,"0,32"\n3,"0,57"\n4,"0,61"',
    "aligned": "  x     y\n  2  0.32\n  3  0.57 \n  4  0.61",
    "write.table": '"x" "y"\n"1" 2 0.32\n"2" 3 0.57\n"3" 4 0.61\n',
    "write.table, a subset": '"x" "y"\n"7" 2 0.32\n"2" 3 0.57\n"5" 4 0.61\n',
    "write.table, no row names": '"x" "y"\n2 0.32\n3 0.57\n4 0.61\n',
    "write.table, no quotes": "x y\n1 2 0.32\n2 3 0.57\n3 4 0.61\n",
    "write.table, commas": '"x","y"\n"1",2,0.32\n"2",3,0.57\n"3",4,0.61\n',
    "write.csv2": '"";"x";"y"\n"1";2;0,32\n"2";3;0,57\n"3";4;0,61\n',
    "pandas": ",x,y\n0,2,0.32\n1,3,0.57\n2,4,0.61\n",
    "savetxt": "# y x\n3.2e-01 2.0e+00\n5.7e-01 3.\n6.1e-01 4.0e+00\n",
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\nx,y\n\n2,0.32\n,\n3,0.57\n  \n4,0.61\n\n",
    "title": "Growth\n\n" + CLEAN,
    "title with a number": "Growth, 2024\nRows,3\n" + CLEAN,
    "title over semicolons": "sep=;\nGrowth, week 1;\n" + SEMICOLONS,
    "title over spaces": "Growth, 2024\n" + CLEAN.replace(",", " "),
    "comments": "# by hand\nx,y\n2,0.32\n# after lunch\n3,0.57\n4,0.61",
    "capitals": CLEAN.upper(),
    "no header": CLEAN[4:],
    "no header, semicolons": SEMICOLONS[4:],
    "spare separators": "x,y\n2,0.32,\n3,0.57,\n4,0.61,,\n",
    "empty first column": ",x,y\n,2,0.32\n,3,0.57\n,4,0.61\n",
    "other columns": 'site,z,y,x\n"Lund, N",NA,0.32,2\n"two\nlines",1,0.57,3\n#3,,0.61,4\n',
}


def message(source, column="x"):
    with pytest.raises(ValueError) as caught:
        read_table(source)[column]
    return str(caught.value)


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form, encoding):
    table = read_table(FORMS[form].encode(encoding) if encoding else FORMS[form])
    assert (table["x"].tolist(), table["y"].tolist(), table.rows) == (X, Y, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "name", ["längd", "°C", "µg/m³", "prix (€)", "Größe ±½", "år", "ÅÄÖ", "€", "°", "<b>&", "$x_$"]
)
@pytest.mark.parametrize("end", ["", "\r\n"])
def test_encodings_keep_the_names(name, encoding, end):
    table = read_table(f"x;{name}\r\n2;0,32\r\n3;0,57\r\n4;0,61{end}".encode(encoding))
    assert list(table) == ["x", name] and table[name].tolist() == Y
    assert list(read_table(f"{name};x\n1;2{end}".encode(encoding))) == [name, "x"]


def test_a_path_an_upload_and_text_agree(tmp_path):
    path = tmp_path / "2024 data.csv"
    path.write_text(CLEAN)
    file = {"name": "a.csv", "type": "", "size": 1, "last_modified": datetime.now(UTC)}
    upload = ipywidgets.FileUpload(value=[{**file, "content": memoryview(CLEAN.encode())}])
    for source in (path, str(path), upload, upload.value, upload.value[0], upload.value[0]["content"]):
        assert read_table(source)["y"].tolist() == Y
    assert "Upload one file" in message(ipywidgets.FileUpload())
    with pytest.raises(TypeError, match="source must be"):
        read_table(3)


@pytest.mark.parametrize("name", ["dta.csv", "data", "2024 data", "1 2 3.csv", "no/such.txt", "2024.csv"])
def test_a_mistyped_name_is_a_missing_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(CLEAN)
    assert f"{name.split('/')[-1]}' is missing" in message(name)
    assert "Did you mean 'data.csv'?" in message("dta.csv")
    assert "not a file" in message(tmp_path)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x\n0.32\n0.57", [0.32, 0.57]),
        ("0.32\n0.57", [0.32, 0.57]),
        ("x\n0,32\n0,57", [0.32, 0.57]),
        ("Growth, week one\nx\n0,32\n1\n2\n3", [0.32, 1, 2, 3]),
        ("number of children\n1\n0", [1, 0]),
        ("Trial 1\n1\n0", [1, 0]),
        ("x,y\n0,32\n1,57", [0, 1]),
        ("# x,y\n0,32\n1,57", [0, 1]),
        ("x\ty\n1\t5\t\n2\t6\t\n", [1, 2]),
        ('x,y\n"1,234.5",1\n"2,345",2', [1234.5, 2345]),
        ("x;y\n1.234,5;1\n2 345;2\n−3;3", [1234.5, 2345, -3]),
        ("x;y\n1,234;1\n2,345;2", [1.234, 2.345]),
        ("time (s)  height (m)\n1  5\n2  6", [1, 2]),
        ("7", [7]),
        ("2024", [2024]),
        ("Residuals\nerror\n0.1", [0.1]),
        ("2023 5\n2024 6", [2023, 2024]),
        ("2023\n2024", [2023, 2024]),
        ("0 1\n1 0.5", [0, 1]),
        ("0\n1\n0", [0, 1, 0]),
        ("t, s\n0, 32\n1, 57", [0, 1]),
        ("x, y\n0,32\n1,57", [0, 1]),
        ("x, y\n2,0.32\n3,0.57", [2, 3]),
        ('"length, cm"\n0,32\n0,57', [0.32, 0.57]),
        ("Growth\nx\n1\n2", [1, 2]),
    ],
)
def test_first_columns_that_invite_a_misreading(text, values):
    assert read_table(text)[0].tolist() == values


@pytest.mark.parametrize(
    "text", ["0,32\n0,57", "0,32\n1\n2\n3", "x\ty\n1,234\t1\n2,345\t2", "x;y\n1.234;1\n2.345;2", "x\n1,234"]
)
def test_an_ambiguous_mark_is_refused_until_it_is_named(text):
    assert "ambiguous" in message(text)
    assert read_table(text, decimal=",")["x"][0] in (0.32, 1.234, 1234)


@pytest.mark.parametrize(
    ("text", "cause", "mended", "first"),
    [
        ("length, cm\n0,32\n0,57", "delete the comma", "length cm\n0,32\n0,57", [0.32, 0.57]),
        ("Title\nt, s\n0,32\n1,57", "In line 2", "x,y\n0,32\n1,57", [0, 1]),
        ("2023,2024\n1.5,2\n3,4", "names, or data", "y2023,y2024\n1.5,2\n3,4", [1.5, 3]),
        ("2024\n1\n0\n2", "names, or data", "x\n2024\n1\n0\n2", [2024, 1, 0, 2]),
        ("0,1\n2.0,0.32\n3.0,0.57", "names, or data", "x,y\n2.0,0.32\n3.0,0.57", [2, 3]),
        ("0\n0.32\n0.57", "names, or data", "x\n0\n0.32\n0.57", [0, 0.32, 0.57]),
        ("kids\ntwo\n1\n0", "Line 2, column 'kids'", "kids\n2\n1\n0", [2, 1, 0]),
        ("number of kids\nUnknown\nzero\n1", "Line 2, column 'number of kids'", "one\n1", [1]),
    ],
)
def test_a_first_line_with_two_readings_is_refused_until_it_is_mended(text, cause, mended, first):
    assert cause in message(text, 0)
    assert read_table(mended)[0].tolist() == first


def test_decimal_settles_both_readings():
    text = "x\ty\n1,234\t1"
    assert [read_table(text, decimal=mark)["x"].item() for mark in ".,"] == [1234, 1.234]
    with pytest.raises(ValueError, match="decimal must be"):
        read_table(text, decimal="comma")


@pytest.mark.parametrize(
    "cell", ["", "NA", "nan", "inf", "abc", "O.5", "5%", "1_0", "1/3", "#DIV/0!", "1e999"]
)
@pytest.mark.parametrize("row", [0, 1, 2])
def test_a_bad_cell_names_its_line_and_column_and_spares_the_others(cell, row):
    cells = ["0.32", "0.57", "0.61"]
    cells[row] = cell
    text = "Title\n\nsite,x,y\n" + "".join(f"Lund,{x},{y}\n" for x, y in zip(X, cells, strict=True))
    assert f"Line {row + 4}, column 'y'" in message(text, "y")
    assert read_table(text)["x"].tolist() == X


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x\nabc\n1\n2", "Line 2, column 'x'"),
        ("x\nNA\n1\n2", "Line 2, column 'x'"),
        ('x\n1\n""\n2', "Line 3, column 'x', is empty"),
        ("x\n1\n2\nabout 3\n4", "Line 4"),
        ("name,x\nAda,\nBo,3", "Line 2, column 'x', is empty"),
        ("x,y\ns,m\n1,2.5", "Line 2, column 'x'"),
        ("1O\n2\n3", "Line 1 has '1O'"),
        ("x,2024\n1,2.5\n2,3.5", "Line 1 has 'x'"),
        ("x,y\n1,0,32\n2,0,57", "one name to each"),
        ("name,x\nAda,0,32\nBo,0,57", "one name to each"),
        ("x,y\n1,2.5\n3\n4,5.5", "Line 3 has 1 cell"),
        ("x;y\n0,5;1\n0.7;2", "one decimal mark"),
        ('x,y\n1,2.5\n2,"3.5\n4,5.5', "Line 3 cannot be read"),
        ("name,x\nAda,1\nBo,2\nTotal,3", "Line 4 says 'Total'"),
        ("x,x\n1,2.5", "2 columns are called"),
        ("a,b\n1,2.5", "The columns are 'a', 'b'"),
        ("x,y\n", "No numbers"),
        (b"", "No numbers"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00", "save it as CSV"),
        pytest.param("1 " * 300_000, "its own line", id="long line"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(source, cause):
    assert cause in message(source)


def test_a_table_is_a_mapping():
    table = read_table("X,x,z\n1,2,3.5")
    assert {name: column.item() for name, column in table.items()} == {"X": 1, "x": 2, "z": 3.5}
    assert "Z" in table and "w" not in table and table.get("w") is None


def test_a_fault_far_below_the_first_rows_is_found():
    assert "Line 200002, column 'x'" in message("x,y\n" + "1,2.5\n" * 200_000 + "oops,3")


def test_past_the_limit_it_refuses_at_once(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(tables.MAX_BYTES + 1)
    for source in (tmp_path / "big.csv", bytes(tables.MAX_BYTES + 1)):
        began = time.process_time()
        assert "the limit is 50 MB" in message(source)
        assert time.process_time() - began < 0.5


@settings(max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(*[st.floats(-1e20, 1e20) | st.integers(-5_000, 5_000)] * 2), min_size=1, max_size=5),
    st.sampled_from(",;\t "),
    st.sampled_from(".,"),
    st.booleans(),
)
def test_a_written_table_is_read_back_or_called_ambiguous(rows, separator, mark, header):
    text = io.StringIO()
    cells = [[repr(value).replace(".", mark) for value in row] for row in rows]
    csv.writer(text, delimiter=separator).writerows([["x", "y"]] * header + cells)
    try:
        table = read_table(text.getvalue())
        found = np.column_stack([table["x"], table["y"]])
    except ValueError as error:
        assert "ambiguous" in str(error)
    else:
        assert np.array_equal(found, rows)


@settings(max_examples=300, deadline=None)
@given(st.text('01,.; \t\n"#xe-', max_size=25))
def test_any_text_gives_numbers_or_a_message(text):
    try:
        table = read_table(text + "\n")
        assert all(table[i].shape == (table.rows,) for i in range(len(table)))
    except ValueError as error:
        assert str(error).startswith(("Line ", "No numbers"))
