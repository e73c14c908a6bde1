"""The heat-bath sweep of the Ising model, made fast. Notebook 12 has the plain version.

A site becomes +1 if U < 1 / (1 + exp(−2βS)), where S is the sum of its neighbours. That is the same as
asking for enough neighbours at +1, so that number is drawn in place of U, once for both chains.

Sites of one colour of the chessboard are not neighbours, and are updated together. The grids lie row after
row in one flat array, with 1 for +1, 0 for −1, and a border of 0 round each. The rows have an odd length,
so the even places are one colour and the odd places the other.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

CRITICAL_BETA = math.log(1 + math.sqrt(2)) / 2
TICKETS = 2**16  # in place of a U, a site draws one of these: 16 random bits cost a quarter as much
BLOCK = 2**16  # tickets drawn at a time: more would not fit in the processor's cache
NEVER = 5  # more neighbours than any site has
BORDER = 5  # the kind of a place outside the grids; a site's kind is its number of neighbours


def plus_probability(neighbour_sum: np.ndarray | float, beta: float) -> np.ndarray:
    """1 / (1 + exp(−2βS)), in a form that cannot overflow."""
    return (1 + np.tanh(min(beta, 1e6) * np.asarray(neighbour_sum, float))) / 2


def _share_out(beta: float) -> tuple[np.ndarray, list]:
    """Deal the tickets to the six outcomes, "needs 0 neighbours" to "needs 5", for each kind of site.

    Each outcome gets its share, rounded down. The few spare tickets come last, and whoever draws one
    draws a full uniform to choose among the remainders. So every chance is right to double precision.
    Returns where each outcome's tickets end, and the cuts for that uniform.
    """
    at_most = np.zeros((BORDER + 1, NEVER))  # Pr(needs at most k): with k neighbours at +1, S = 2k − all
    at_most[:BORDER] = plus_probability(2 * np.arange(NEVER) - np.arange(BORDER)[:, None], beta)
    chances = np.diff(at_most, prepend=0, append=1)
    shares = np.floor((TICKETS - 1) * chances)  # at least one ticket is spare, so each end fits in 16 bits
    remainders = (TICKETS * chances - shares).cumsum(axis=1)
    return shares.cumsum(axis=1).astype(np.uint16), (remainders / remainders[:, -1:]).tolist()


class HeatBath:
    """The bottom and the top chain, for `copies` independent grids. One step is a sweep."""

    BATCH_SITES = 2**14  # small grids are run together, up to about this many sites

    def __init__(self, shape: tuple[int, int], beta: float, copies: int = 1) -> None:
        rows, columns = shape
        width = (columns + 1) | 1
        self.reach = width // 2
        height = (rows + 2) & ~1  # even, so that every copy starts on the same colour
        margin = width + 1
        self.places = margin + width * (height * np.arange(copies)[:, None, None] + np.arange(rows)[:, None])
        self.places = self.places + np.arange(columns)
        inside = np.zeros(copies * height * width + margin, np.int8)
        inside[self.places] = 1
        neighbours = sum(np.roll(inside, shift) for shift in (-1, 1, -width, width))

        # From here on a grid is shaped (colour, place // 2).
        self.inside = inside.reshape(-1, 2).T.copy()
        self.kind = np.where(inside, neighbours, BORDER).reshape(-1, 2).T.ravel()
        cuts, self.spare_cuts = _share_out(beta)
        self.at_a_time = max(BLOCK // inside.size, 1)
        self.cuts = cuts.T.take(self.kind, axis=1)
        self.spins = np.empty((2, 2, self.inside.shape[1]), np.int8)  # colour, chain, place // 2
        self.where = self.places % 2 * self.inside.shape[1] + self.places // 2

    @staticmethod
    def usual_sweeps(shape: tuple[int, int], beta: float, copies: int = 1) -> int:
        """Sweeps within which the chains usually meet, up to the critical β. A fit to simulations.

        A patch as wide as the correlation length, or the grid if that is less, forgets its start in about
        that width to the power 2.17. The last of many patches takes a logarithm longer.
        """
        beta = min(max(beta, 1e-9), CRITICAL_BETA)
        decay = -math.log(math.tanh(beta)) - 2 * beta  # 1 / correlation length, on an endless grid
        length = 1 / math.hypot(decay, 2.2 / (shape[0] + 1), 2.2 / (shape[1] + 1))
        patches = copies * shape[0] * shape[1] / (1 + length) ** 2
        return math.ceil((1 + 1.45 * length**2.17) * (1.5 + math.log(1 + patches)))

    def restart(self) -> None:
        self.spins[:, 0], self.spins[:, 1] = 0, self.inside
        self.sweeps = 0
        self._follow(chains=2)

    def randomness(self, steps: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
        sites = self.inside.size
        for taken in range(0, steps, self.at_a_time):
            count = min(self.at_a_time, steps - taken) * sites
            tickets = rng.bit_generator.random_raw(-(-count // 4)).view(np.uint16)[:count]
            yield from self.needed(tickets.reshape(-1, sites), rng).reshape(-1, *self.inside.shape)

    def needed(self, tickets: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The +1 neighbours that each site needs to become +1, from a row of tickets for each sweep."""
        needed = (tickets >= self.cuts[0]).view(np.int8)
        for cut in self.cuts[1:NEVER]:
            needed += (tickets >= cut).view(np.int8)
        for i in (tickets >= self.cuts[NEVER]).ravel().nonzero()[0].tolist():
            needed.flat[i] = bisect_right(self.spare_cuts[self.kind[i % len(self.kind)]], rng.random())
        return needed

    def step(self, u: np.ndarray) -> None:
        self.half_sweep(0, u[0])
        self.half_sweep(1, u[1])
        self.sweeps += 1
        if self.chains == 2 and self.sweeps % 16 == 0 and self.met():
            self._follow(chains=1)

    def half_sweep(self, colour: int, needed: np.ndarray) -> None:
        """Update one colour. Four neighbours are two diagonal pairs, so two additions count them."""
        first, second, pairs, upper, lower, counts, count_rows, spins = self.views[colour]
        np.add(first, second, pairs)
        np.add(upper, lower, counts)
        np.greater_equal(count_rows, needed, spins)

    def met(self) -> bool:
        return self.chains == 1 or self.spins[:, 0].tobytes() == self.spins[:, 1].tobytes()

    def grids(self) -> np.ndarray:
        """The spins as ±1, shaped (chain, copy, row, column)."""
        chains = [self.spins[:, chain].ravel().take(self.where) for chain in (0, self.chains - 1)]
        return 2 * np.array(chains) - 1

    def positions(self) -> np.ndarray:
        return self.grids()[:, 0]

    def samples(self) -> list:
        return list(self.grids()[0])

    def _follow(self, chains: int) -> None:
        """Cut the slices that a half sweep needs, once: slicing costs as much as adding."""
        self.chains, self.views, h = chains, [], self.reach
        for colour in (0, 1):
            other = self.spins[1 - colour, :chains].ravel()
            pairs, counts = np.empty(len(other) - h, np.int8), np.zeros(len(other), np.int8)
            # Place j has the neighbours i, i + h, i + h + 1 and i + 2h + 1, where i = j − h − 1 + colour.
            counted = counts[h + 1 - colour : len(counts) - h - colour]
            own = self.spins[colour, :chains].view(bool).squeeze()
            sums = other[:-h], other[h:], pairs, pairs[: -h - 1], pairs[h + 1 :], counted
            self.views.append((*sums, counts.reshape(own.shape), own))
