"""The random-cluster model, which makes exact samples of cold Ising grids feasible.

Each edge of the grid is open or closed, and open edges join the sites into clusters. A configuration has
weight r^(open edges) · (1 − r)^(closed edges) · 2^(clusters), with r = 1 − exp(−2β). Give each cluster a
fair random sign, and the spins follow the Ising model (Fortuin and Kasteleyn; Edwards and Sokal).

Given all the others, an edge is open with probability r if its ends are joined without it, and otherwise
with the smaller probability r / (2 − r). More open edges join more ends, so the update is monotone.

To learn whether two ends are joined, walk from each with one hand on the wall of its cluster. On a flat
grid they are joined just when a walker comes to the other end before it comes home. An edge e has two
doors, 2e and 2e + 1, one at each end. A walker passes through a door if it is open, and then tries the next
door round the site where it stands.
"""

import math
from collections.abc import Iterator

import numpy as np
import scipy

from .heat_bath import CRITICAL_BETA

CLOSE, OPEN, OPEN_IF_JOINED = 0, 1, 2


def edges(shape: tuple[int, int], copies: int = 1) -> np.ndarray:
    """The two ends of each edge, with sites numbered row by row: first those across, then those down.

    >>> edges((2, 2)).tolist()
    [[0, 1], [2, 3], [0, 2], [1, 3]]
    """
    site = np.arange(copies * shape[0] * shape[1]).reshape(copies, *shape)
    across = np.stack([site[:, :, :-1], site[:, :, 1:]], axis=-1).reshape(copies, -1, 2)
    down = np.stack([site[:, :-1], site[:, 1:]], axis=-1).reshape(copies, -1, 2)
    return np.concatenate([across, down], axis=1).reshape(-1, 2)


def clusters(sites: int, open_edges: np.ndarray) -> np.ndarray:
    """For each site, the number of its cluster, counting in the order of their first sites."""
    graph = scipy.sparse.coo_array((np.ones(len(open_edges), bool), open_edges.T), shape=(sites, sites))
    return scipy.sparse.csgraph.connected_components(graph, directed=False)[1]


def give_signs(labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Spins from the number of each site's cluster: one fair coin for each cluster."""
    return np.where(rng.random(labels.size) < 0.5, 1, -1)[labels]


class RandomCluster:
    """The chains from all edges closed and all open, for `copies` independent grids. A step is a sweep."""

    BATCH_SITES = 2**9  # small grids are run together, up to about this many sites

    def __init__(self, shape: tuple[int, int], beta: float, copies: int = 1) -> None:
        self.shape, self.copies, self.r = shape, copies, -math.expm1(-2 * beta)
        self.ends = edges(shape, copies)
        # Sort the doors by site, and at each site clockwise: east, south, west, north.
        down = np.arange(len(self.ends)) % max(len(self.ends) // copies, 1) >= shape[0] * (shape[1] - 1)
        doors = np.argsort((4 * self.ends + down[:, None] + [0, 2]).ravel())
        site = self.ends.ravel()[doors]
        following = np.where(np.diff(site, append=-1), np.searchsorted(site, site), np.arange(len(site)) + 1)
        self.next_door = doors[following][np.argsort(doors)].tolist()

    @staticmethod
    def usual_sweeps(shape: tuple[int, int], beta: float, copies: int = 1) -> int:
        """Sweeps within which the chains usually meet, most near the critical β. A fit to simulations."""
        if min(shape) == 1:
            return 1  # with no loops, no edge depends on another
        distance = min(abs(beta - CRITICAL_BETA), 1) + 0.6 / min(shape)
        return math.ceil(1.5 + 0.16 * (1.5 + math.log(copies * shape[0] * shape[1])) / distance**0.45)

    def restart(self) -> None:
        # A chain is its edges, and for each door the door that a walker tries after it.
        through = self.next_door.copy()
        through[::2], through[1::2] = through[1::2], through[::2]
        count = len(self.ends)
        self.chains = [(bytearray(count), self.next_door.copy()), (bytearray([OPEN]) * count, through)]

    def randomness(self, steps: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
        for _ in range(steps):
            yield rng.random(len(self.ends))

    def step(self, u: np.ndarray) -> None:
        orders = np.where(u < self.r / (2 - self.r), OPEN, np.where(u < self.r, OPEN_IF_JOINED, CLOSE))
        for is_open, after in self.chains:
            self._sweep(is_open, after, orders)
        if self.met():
            del self.chains[1:]

    def _sweep(self, is_open: bytearray, after: list[int], orders: np.ndarray) -> None:
        next_door = self.next_door
        unsettled = np.flatnonzero(orders != np.frombuffer(is_open, np.uint8))
        for edge, order in zip(unsettled.tolist(), orders[unsettled].tolist(), strict=True):
            here = 2 * edge
            there = here + 1
            if order == OPEN_IF_JOINED:
                one, other = next_door[here], next_door[there]
                while one != here and one != there and other != here and other != there:
                    one, other = after[one], after[other]
                order = one == there or other == here
            if order != is_open[edge]:
                is_open[edge] = order
                after[here], after[there] = after[there], after[here]

    def met(self) -> bool:
        return self.chains[0][0] == self.chains[-1][0]

    def positions(self) -> np.ndarray:
        return np.array([self.chains[0][0], self.chains[-1][0]], bool)[:, : len(self.ends) // self.copies]

    def samples(self) -> list:
        """For each copy, the number of the cluster at each site. The signs are still to be drawn."""
        open_edges = self.ends[np.array(self.chains[0][0], bool)]
        labels = clusters(self.copies * math.prod(self.shape), open_edges).reshape(self.copies, -1)
        return list((labels - labels.min(axis=1, keepdims=True)).reshape(-1, *self.shape))
