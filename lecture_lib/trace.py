"""What a run gives back: the `Trace` of its draws, and the `Estimate`, which knows its Monte Carlo error."""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, diagnostics, target

HIGHEST_RHAT = 1.01
LOWEST_ESS = 400


class Estimate(float):
    """A float that carries its standard `error`, and a `warning` in words if it cannot be trusted.

    >>> Estimate(0.403364, 0.00041)
    0.4034 ± 0.0004
    >>> Estimate(2 / 3)  # exact
    0.666667
    """

    error: float
    warning: str

    def __new__(cls, value: float, error: float = 0.0, warning: str = "") -> "Estimate":
        estimate = super().__new__(cls, value)
        estimate.error, estimate.warning = float(error), warning
        return estimate

    @classmethod
    def from_sample(cls, values: ArrayLike) -> "Estimate":
        """The mean of independent values, with error sd / √N."""
        sample = checks.array("values", values, ndim=1)
        n = checks.whole("The number of values", len(sample), low=2)
        return cls(sample.mean(), sample.std(ddof=1) / math.sqrt(n))

    @property
    def value(self) -> float:
        return float(self)

    @property
    def interval(self) -> tuple[float, float]:
        """value ± 1.96 errors: it covers the exact answer in 95% of runs."""
        return self - 1.96 * self.error, self + 1.96 * self.error

    def __repr__(self) -> str:
        if self.error == 0:
            text = f"{self.value:.6g}"
        elif self.error == math.inf:
            text = f"{self.value:.3g} ± ?"
        else:
            text = f"{_rounded(self, self.error)} ± {_rounded(self.error, self.error)}"
        return f"{text} ({self.warning})" if self.warning else text


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """The draws of a run, shaped (chain, draw) or (chain, draw, dim). It displays as a summary table."""

    draws: np.ndarray
    acceptance_rate: float
    names: tuple[str, ...]
    burn_in: int
    proposal: Any
    vectorized: bool

    def __post_init__(self) -> None:
        self.draws.flags.writeable = False  # the diagnostics are cached, and would go stale

    @property
    def pooled(self) -> np.ndarray:
        """All chains end to end, shaped (n,) or (dim, n), so that `a, b = trace.pooled` works."""
        return self.draws.reshape(-1, *self.draws.shape[2:]).T

    def as_dict(self) -> dict[str, np.ndarray]:
        """Name → (chain, draw) array. `arviz.convert_to_dataset(trace.as_dict())` hands it to ArviZ."""
        columns = np.atleast_3d(self.draws)
        return {name: columns[..., i] for i, name in enumerate(self.names)}

    @property
    def ess(self) -> Any:
        """The effective sample size: a number, or one for each coordinate."""
        return self._measures[0] if self.draws.ndim == 3 else self._measures[0].item()

    @property
    def rhat(self) -> Any:
        """R-hat: a number, or one for each coordinate."""
        return self._measures[1] if self.draws.ndim == 3 else self._measures[1].item()

    @cached_property
    def _measures(self) -> np.ndarray:
        ranked = (diagnostics.Ranked(column.astype(float)) for column in self.as_dict().values())
        return np.array([(each.ess(), each.rhat()) for each in ranked]).T

    @cached_property
    def _stuck(self) -> bool:
        return any(diagnostics.is_stuck(column) for column in self.as_dict().values())

    @property
    def warning(self) -> str:
        """Why the run cannot be trusted; empty if no check has failed, which is not a proof."""
        ess, rhat = self._measures
        if self._stuck:
            return "Do not trust this: a chain is stuck and never moved. Try smaller steps or another start."
        if rhat.max() > HIGHEST_RHAT:
            return (
                f"Do not trust this: the chains have not converged, as R-hat is {rhat.max():.3f} for "
                f"{self.names[rhat.argmax()]}. Plot them, then run longer or change the proposal."
            )
        if ess.min() < LOWEST_ESS:
            return (
                f"Do not trust this yet: the ESS of {self.names[ess.argmin()]} is only {ess.min():.0f}. "
                f"Run longer, until it passes {LOWEST_ESS}."
            )
        return ""

    def evaluate(self, f: Callable, vectorized: bool | None = None) -> np.ndarray:
        """f at every draw, shaped (chain, draw). It is called as `log_density` was, unless you say."""
        checks.function("f", f)
        at_once = self.vectorized if vectorized is None else vectorized
        return target.evaluate(f, self.pooled, at_once).reshape(self.draws.shape[:2])

    def expectation(self, f: Callable = lambda x: x, vectorized: bool | None = None) -> Estimate:
        """The average of f over the draws, with its Monte Carlo error."""
        values = self.evaluate(f, vectorized)
        error = self._error(values)
        warning = self.warning
        if not warning and error == math.inf:
            warning = "The error is unknown, as f never changed along a chain. A rare event needs more draws."
        return Estimate(values.mean(), error, warning)

    def _error(self, values: np.ndarray) -> float:
        return math.inf if self._stuck else diagnostics.error_of_mean(values.astype(float))

    def _table(self) -> list[list[str]]:
        rows = [["", "mean", "error", "95% interval", "ESS", "R-hat"]]
        for (name, column), ess, rhat in zip(self.as_dict().items(), *self._measures, strict=True):
            error = self._error(column)
            # A tail quantile is about three times as uncertain as the mean.
            interval = " to ".join(_rounded(end, 3 * error) for end in np.quantile(column, [0.025, 0.975]))
            cells = _rounded(column.mean(), error), _rounded(error, error), interval
            rows.append([name, *cells, f"{float(f'{ess:.2g}'):,.0f}", f"{rhat:.3f}"])
        return rows

    def _footer(self) -> str:
        chains, draws = self.draws.shape[:2]
        return f"{chains:,} × {draws:,} draws; {self.acceptance_rate:.0%} of proposals accepted."

    def __repr__(self) -> str:
        rows = self._table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return "\n".join([*lines, self._footer(), self.warning]).rstrip()

    def _repr_html_(self) -> str:
        head, *body = self._table()
        rows = "".join(
            "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for tag, row in [("th", head), *(("td", row) for row in body)]
        )
        warning = f"<br><strong>⚠ {html.escape(self.warning)}</strong>" if self.warning else ""
        return (
            f'<div class="mathjax_ignore tex2jax_ignore"><table style="margin-left:0">{rows}</table>'
            f"<p>{self._footer()}{warning}</p></div>"
        )


def _rounded(value: float, error: float) -> str:
    """`value`, down to the first digit of `error`."""
    if not 0 < error < math.inf:
        return "?" if value == math.inf else f"{value:.3g}"
    decimals = -int(f"{error:.0e}".partition("e")[2])
    return f"{round(float(value), decimals):z.{max(decimals, 0)}f}"
