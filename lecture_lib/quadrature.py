"""The integral of h over an interval, from log h, so that nothing underflows.

The interval is cut into panels of nine points. Boole's rule is applied to all nine and to every other one,
and a panel is cut up again until the two agree. That homes in on kinks and jumps. It also homes in on a peak
narrower than the spacing of the points, because log h still shows which way is up where h itself would be 0.
"""

import math
from collections.abc import Callable

import numpy as np

from . import progress

FIRST_PANELS = 256
MOST_PANELS = 100_000
TOLERANCE = 1e-11  # for each panel, as a share of the whole integral

_PLACES = np.linspace(0, 1, 9)
_FINE = np.array([7, 32, 12, 32, 14, 32, 12, 32, 7]) / 180
_COARSE = np.array([7, 0, 32, 0, 12, 0, 32, 0, 7]) / 90


def first_edges(low: float, high: float) -> np.ndarray:
    """Equal panels, then panels that halve towards each end. The ends are left out: h may be infinite."""
    width = high - low
    if not max(abs(low), abs(high), 1e-200) * 1e-9 < width < 1e200:
        raise ValueError(
            f"The interval from {low!r} to {high!r} is too narrow or too wide for floating-point numbers. "
            "Shift or rescale the parameter."
        )
    gaps = width / FIRST_PANELS * 0.5 ** np.arange(1, 93)
    near_low, near_high = (gaps[gaps > abs(end) * 2.0**-45] for end in (low, high))
    middle = np.linspace(low, high, FIRST_PANELS + 1)[1:-1]
    return np.concatenate([low + near_low[::-1], middle, high - near_high])


def log_integral(
    log_h: Callable, edges: np.ndarray, tolerance: float = TOLERANCE
) -> tuple[float, np.ndarray]:
    """log ∫ h from the first edge to the last, and the finer edges that it took. `log_h` gets arrays."""
    with progress.bar(None, "points") as advance:
        logs = _tabulate(log_h, edges[:-1], edges[1:], advance)
        while (top := logs.max()) > -math.inf:
            widths, h = np.diff(edges), np.exp(logs - top)
            masses, errors = widths * (h @ _FINE), widths * abs(h @ (_FINE - _COARSE))
            rounding = 1e-15 * abs(top) * masses  # a large log has few digits after the point
            split = (errors > tolerance * masses.sum() + rounding) | _may_hide_a_peak(logs)
            split &= widths > 64 * np.spacing(np.maximum(abs(edges[1:]), 1e-40 * (edges[-1] - edges[0])))
            if not split.any():
                return float(top + math.log(masses.sum())), edges
            if len(logs) + 3 * split.sum() > MOST_PANELS:
                raise RuntimeError(
                    f"The integral has not settled with {MOST_PANELS:,} panels. Is the function random, "
                    "or does it swing up and down very fast?"
                )
            cuts = edges[:-1][split, None] + widths[split, None] * [0.25, 0.5, 0.75]
            edges = np.sort(np.r_[edges, cuts.ravel()])
            pieces = np.where(split, 4, 1)
            logs, new = logs.repeat(pieces, axis=0), split.repeat(pieces)
            logs[new] = _tabulate(log_h, edges[:-1][new], edges[1:][new], advance)
    return -math.inf, edges


def nodes(edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Four Gauss-Legendre points in each panel, and their weights, for more integrals on the same edges."""
    places, weights = np.polynomial.legendre.leggauss(4)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + places)).ravel(), (half * weights).ravel()


def log_sliver(log_h: Callable, end: float, edge: float) -> float:
    """log ∫ h between an end and the edge next to it, where h is close to a power of the distance."""
    near, middle, far = log_h(end + (edge - end) * np.array([1, 2, 4])).tolist()
    rectangle = near + math.log(abs(edge - end))
    if not min(near, middle, far) > -1e11:  # h is 0, or the differences of its log are only rounding
        return rectangle
    # Fit h ∝ t^(s − 1) exp(ct), where t is 0 at the end and 1 at the edge. If s ≤ 0 the integral is infinite.
    c = far - 2 * middle + near
    s = 1 + (middle - near - c) / math.log(2)
    return rectangle - math.log(s) - c / (s + 1) if s > 1e-3 else math.inf


def _tabulate(log_h: Callable, lefts: np.ndarray, rights: np.ndarray, advance: Callable) -> np.ndarray:
    points = lefts[:, None] + (rights - lefts)[:, None] * _PLACES
    points[:, -1] = rights
    logs = np.empty_like(points)
    for first in range(0, len(points), 128):
        block = points[first : first + 128]
        logs[first : first + 128] = log_h(block.ravel()).reshape(block.shape)
        advance(block.size)
    return logs


def _may_hide_a_peak(logs: np.ndarray) -> np.ndarray:
    """Which panels hold a summit with a steep drop beside it? However low, it may be far from its top."""
    row = np.r_[logs[:, :-1].ravel(), logs[-1, -1]]
    before, here, after = row[:-2], row[1:-1], row[2:]
    steep = np.minimum(before, after) < here - 1 - 1e-9 * abs(here)
    summits = 1 + np.flatnonzero(steep & (here >= before) & (here >= after))
    panels = np.zeros(len(logs), dtype=bool)
    panels[summits // 8] = panels[(summits - 1) // 8] = True  # one on an edge belongs to both sides
    return panels
