"""The fast heat bath, held to the plain one that notebook 12 spells out."""

import nbformat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monte_carlo import fits

from lecture_lib import course, heat_bath, ising
from lecture_lib.heat_bath import NEVER, TICKETS, HeatBath

NOTEBOOK = {"np": np}
for cell in nbformat.read(course.find("12"), as_version=4).cells:
    if cell.source.startswith("def sweep("):
        exec(cell.source, NOTEBOOK)


def chances(neighbours, beta):
    """Pr(needs 0), …, Pr(needs 5), straight from the conditional distribution."""
    plus = 1 / (1 + np.exp(-2 * beta * (2 * np.arange(NEVER) - neighbours)))
    return np.diff(plus, prepend=0, append=1)


@settings(max_examples=40, deadline=None)
@given(st.integers(1, 7), st.integers(1, 7), st.integers(1, 3), st.floats(0, 1), st.integers(0, 2**32))
def test_the_fast_sweep_is_the_plain_sweep(rows, columns, copies, beta, seed):
    fast, rng = HeatBath((rows, columns), beta, copies), np.random.default_rng(seed)
    fast.restart()
    plain = fast.grids().astype(int)
    assert (plain[0] == -1).all() and (plain[1] == 1).all()
    colour, place = fast.places % 2, fast.places // 2
    neighbours = fast.kind.reshape(2, -1)[colour, place]
    for _ in range(20):
        u = rng.random((copies, rows, columns))
        needed = np.full(fast.inside.shape, NEVER, np.int8)
        needed[colour, place] = sum(
            u >= ising.plus_probability(2 * k - neighbours, beta) for k in range(NEVER)
        )
        fast.step(needed)
        plain = np.array(
            [[NOTEBOOK["sweep"](chain[i], beta, u[i]) for i in range(copies)] for chain in plain]
        )
        assert (fast.grids() == plain).all()


@pytest.mark.parametrize("beta", [0, 1e-7, 0.4, 2, 40])
def test_tickets_and_spares_give_each_chance_to_double_precision(beta):
    cuts, spare_cuts = heat_bath._share_out(beta)
    for kind, exact in enumerate([*(chances(k, beta) for k in range(5)), np.eye(6)[NEVER]]):
        spare = TICKETS - int(cuts[kind, -1])
        dealt = np.diff(cuts[kind], prepend=0) + spare * np.diff(spare_cuts[kind], prepend=0)
        assert dealt / TICKETS == pytest.approx(exact, abs=1e-15)


def test_every_ticket_is_read_rightly():
    fast, rng = HeatBath((3, 3), 0.4), np.random.default_rng(1)
    tickets = np.arange(TICKETS, dtype=np.uint16)[:, None].repeat(fast.inside.size, axis=1)
    every, spares = fast.needed(tickets, rng), fast.needed(tickets[[-1] * 2000], rng)
    for place, kind in enumerate(fast.kind):
        if kind == heat_bath.BORDER:
            assert (every[:, place] == NEVER).all()
        else:
            assert np.bincount(every[:, place]) == pytest.approx(TICKETS * chances(kind, 0.4), abs=6)
            assert fits(np.bincount(spares[:, place], minlength=6), np.diff(fast.spare_cuts[kind], prepend=0))
