"""The progress bar. It stays out of sight until the work has taken two seconds."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2.0


@contextmanager
def bar(total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
    """Give a function to call with each amount of work done. `total` is None where it is not known."""
    began, done, shown = time.monotonic(), 0, None

    def advance(amount: int) -> None:
        nonlocal done, shown
        done += amount
        if shown is not None:
            shown.update(amount)
        elif time.monotonic() - began > QUIET_SECONDS:
            from tqdm import tqdm  # importing it takes longer than most runs

            shown = tqdm(total=total, initial=done, unit=f" {unit}", unit_scale=True, leave=False)

    try:
        yield advance
    finally:
        if shown is not None:
            shown.close()
