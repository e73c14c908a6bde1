"""The graph searches and the linear algebra behind `markov`. States here are row numbers.

`arrows[x, z]` is true where a step from x to z is possible. Each search looks at each arrow once.
"""

import numpy as np

from . import progress

BLOCK = 64  # states removed between two matrix products


def closed_classes(arrows: np.ndarray) -> list[np.ndarray]:
    """The states of each closed class, ordered so that each but the first has an arrow to an earlier one."""
    backwards = np.ascontiguousarray(arrows.T)
    # Everything that leads to a root is crossed off, so a root can lead only to later roots. Hence, taken
    # from the last, a root that leads to no class found so far lies in a closed class itself.
    roots = _roots(backwards, range(len(arrows)))
    classes = []
    for root in _roots(backwards, roots[::-1]):
        members = np.sort(np.concatenate(_rings(arrows, root, np.zeros(len(arrows), bool))))
        rings = _rings(backwards[np.ix_(members, members)], 0, np.zeros(len(members), bool))
        classes.append(members[np.concatenate(rings)])
    return sorted(classes, key=lambda members: members[0])


def period(arrows: np.ndarray) -> int:
    """The period of an irreducible chain: it divides the detour that any arrow makes from a shortest path."""
    if arrows.diagonal().any():
        return 1
    rings = _rings(arrows, 0, np.zeros(len(arrows), bool))
    distance = np.empty(len(arrows), int)
    for steps, ring in enumerate(rings):
        distance[ring] = steps
    detours = [steps + 1 - distance[arrows[ring].any(axis=0)] for steps, ring in enumerate(rings)]
    return int(np.gcd.reduce(np.concatenate(detours)))


def log_stationary(matrix: np.ndarray) -> np.ndarray:
    """log π up to a constant, for an irreducible chain in the order that `closed_classes` gives.

    This is the elimination of Grassmann, Taksar and Heyman. It removes the states from the last, passing
    the traffic of each on to those that remain. It never subtracts, so tiny probabilities keep their digits.
    """
    a, size = matrix.copy(), len(matrix)
    leaving = np.ones(size)
    with progress.bar(size - 1, "states") as advance, np.errstate(under="ignore"):
        for top in range(size, 1, -BLOCK):
            low = max(top - BLOCK, 1)
            for k in range(top - 1, low - 1, -1):
                gone = slice(k + 1, top)
                a[k, :k] += a[k, gone] @ a[gone, :k]
                a[:k, k] += a[:k, gone] @ a[gone, k]
                leaving[k] = a[k, :k].sum()
                a[k, :k] /= leaving[k]
            a[:low, :low] += a[:low, low:top] @ a[low:top, :low]
            advance(top - low)
    # Put the states back: the flow into k equals the flow out. In logs, as π may span more than a float does.
    log_pi = np.zeros(size)
    with np.errstate(divide="ignore", under="ignore"):
        for k in range(1, size):
            log_flows = log_pi[:k] + np.log(a[:k, k])
            largest = max(log_flows.max(), -1e300)
            log_pi[k] = largest + np.log(np.exp(log_flows - largest).sum()) - np.log(leaving[k])
    return log_pi


def _rings(arrows: np.ndarray, start: int, seen: np.ndarray) -> list[np.ndarray]:
    """The states first reached in 0, 1, 2, … steps. It avoids those in `seen`, and adds the rest to it."""
    rings, ring = [], np.array([start])
    while ring.size:
        rings.append(ring)
        seen[ring] = True
        ring = np.flatnonzero(arrows[ring].any(axis=0) & ~seen)
    return rings


def _roots(arrows: np.ndarray, candidates: range | list[int]) -> list[int]:
    """The candidates that cannot be reached from an earlier one."""
    roots, seen = [], np.zeros(len(arrows), bool)
    for state in candidates:
        if not seen[state]:
            roots.append(state)
            _rings(arrows, state, seen)
    return roots
