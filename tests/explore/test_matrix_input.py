import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lecture_lib.explore.matrix_input import matrix_box, matrix_text, read_matrix
from lecture_lib.markov import MarkovChain


@pytest.mark.parametrize(
    "text",
    [
        "1/3 2/3\n0.5 .5",
        "\n\n 1/3, 2/3 \r\n\r\n1/2,1/2,\n",
        "1 / 3\t2 / 3\n5e-1\t0.5",
        "1/3 2/3; 0.5 0.5",
        "[[1/3, 2/3], [0.5, 0.5]]",
        "np.array([[1/3, 2/3],\n          [0.5, 0.5]])",
        "1/3 2/3\n0,5 0,5",
    ],
)
def test_a_matrix_is_read_as_meant(text):
    chain = read_matrix(text)
    assert_allclose(chain.matrix, [[1 / 3, 2 / 3], [0.5, 0.5]])
    assert chain.states == (0, 1)


def test_a_comma_between_whole_numbers_separates_them():
    assert read_matrix("0,1\n1,0").period == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "Type a matrix"),
        ("1 0\n0.5 half", "Row 1 .*“half”"),
        ("a: 1 0\nb: 1/0 0", "Row “b” .*“1/0”"),
        ("1 0\n1/ 0", "Row 1"),
        ("1 0\n−1 2", "Row 1 .*negative"),
        ("1 0\nnan 1", "Row 1 .*nan"),
        ("1 0\n1e999999999 1", "Row 1 .*inf"),
        ("a: 1 0\nb:", "Row “b” has length 0"),
        ("0.9 0.5\n0.1 0.5", "transpose"),
        ("a: 1 0\na: 0 1", "Two states"),
        ("1\n" * 13, "room for 12 states"),
    ],
)
def test_a_bad_text_is_explained(text, message):
    with pytest.raises(ValueError, match=message):
        read_matrix(text)


def test_odd_names_survive_the_box():
    chain = MarkovChain(np.eye(4), ["<b>&", "$x_$", "a: [b]; c", "light rain"])
    assert read_matrix(matrix_box(chain).value).states == chain.states


def test_the_box_shows_fractions_in_columns():
    assert matrix_box([[1 / 3, 2 / 3], [0.25, 0.75]]).value == "1/3   2/3\n0.25  0.75"


@given(st.integers(1, 12), st.integers(0, 1000))
def test_what_is_written_reads_back(size, seed):
    matrix = np.random.default_rng(seed).dirichlet(np.full(size, 0.2), size)
    assert_allclose(read_matrix(matrix_text(matrix)).matrix, matrix, rtol=1e-10)


@given(st.text("01./,;:[] \n-e", max_size=20))
def test_any_typing_gives_a_chain_or_a_message(text):
    try:
        chain = read_matrix(text)
    except ValueError as error:
        assert any(word in str(error) for word in ("Row", "Type a matrix", "Two states", "room"))
    else:
        assert_allclose(chain.matrix.sum(axis=1), 1)
