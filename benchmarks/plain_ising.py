"""The yardstick for Ising speed: coupling from the past as a capable NumPy user would first write it."""

import numpy as np


def plain(side: int, beta: float, seed: int) -> np.ndarray:
    colour = np.indices((side, side)).sum(0) % 2
    masks, plus = [colour == 0, colour == 1], 1 / (1 + np.exp(-2 * beta * np.r_[0:5, -4:0]))
    epochs = [1]
    while True:
        padded = np.zeros((2, side + 2, side + 2), np.int8)
        spins = padded[:, 1:-1, 1:-1]
        spins[0], spins[1] = 1, -1
        for epoch in reversed(range(len(epochs))):
            rng = np.random.default_rng([seed, epoch])
            for _ in range(epochs[epoch]):
                u = rng.random((side, side))
                for mask in masks:
                    around = (
                        padded[:, :-2, 1:-1]
                        + padded[:, 2:, 1:-1]
                        + padded[:, 1:-1, :-2]
                        + padded[:, 1:-1, 2:]
                    )
                    spins[...] = np.where(mask, (u < plus[around]).view(np.int8) * 2 - 1, spins)
        if (spins[0] == spins[1]).all():
            return spins[0]
        epochs.append(sum(epochs))
