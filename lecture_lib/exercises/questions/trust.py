"""Notebook 06: effective sample sizes, error bars and R-hat."""

import math

import numpy as np

from ..kinds import Function, Value

MEANS, WITHIN = (1.0, 1.2, 0.8, 3.0), 0.25
WAVE = np.sin(np.arange(120) / 5) + np.arange(120) % 7 / 10  # a stand-in for correlated draws


def _batch_means(draws: np.ndarray, batches: int) -> np.ndarray:
    return np.reshape(draws, (batches, -1)).mean(axis=1)


EXERCISES = [
    Value(
        name="error-from-tau",
        expected=lambda: 2 / math.sqrt(10_000 / 25),
        mistakes={
            "That is sd / √N, which holds for independent draws. Use the ESS in place of N.": (
                lambda: 2 / math.sqrt(10_000)
            ),
            "That is the ESS. Now divide the sd by its square root.": lambda: 10_000 / 25,
            "Divide by the square root of the ESS, not by the ESS.": lambda: 2 / (10_000 / 25),
            "τ multiplies the variance, so the error grows only by √τ.": lambda: 25 * 2 / math.sqrt(10_000),
        },
        hints=["First find how many independent draws the run is worth.", r"That is $N / \tau$."],
        explanation=r"The ESS is $10{,}000 / 25 = 400$, so the error is $2 / \sqrt{400} = 0.1$.",
        code="answer = 2 / (10_000 / 25) ** 0.5",
        praise="That is five times the error of as many independent draws.",
    ),
    Value(
        name="geometric-ess",
        expected=lambda: 9_000 / (1 + 2 * 0.8 / (1 - 0.8)),
        mistakes={
            "That is τ. The ESS is N / τ.": lambda: 1 + 2 * 0.8 / (1 - 0.8),
            "The factor 2 is missing: each lag counts in both directions.": lambda: 9_000 * (1 - 0.8),
            "The sum starts at lag 1. Lag 0 is the 1 in front.": lambda: 9_000 / (1 + 2 / (1 - 0.8)),
            "That uses lag 1 only. Sum over all the lags.": lambda: 9_000 / (1 + 2 * 0.8),
        },
        hints=[r"$\tau = 1 + 2(\rho_1 + \rho_2 + \cdots)$.", r"$c + c^2 + \cdots = c / (1 - c)$."],
        explanation=r"$\tau = 1 + 2 \times 0.8 / 0.2 = 9$, so the ESS is $9{,}000 / 9 = 1{,}000$.",
        code="answer = 9_000 / (1 + 2 * 0.8 / (1 - 0.8))",
        praise="In general τ = (1 + c) / (1 − c), which grows without bound as c nears 1.",
    ),
    Value(
        name="rhat-by-hand",
        expected=lambda: math.sqrt(1 + np.var(MEANS, ddof=1) / WITHIN),
        mistakes={
            "That is R-hat squared.": lambda: 1 + np.var(MEANS, ddof=1) / WITHIN,
            "B is the sample variance of the means: divide by 3, not 4.": (
                lambda: math.sqrt(1 + np.var(MEANS) / WITHIN)
            ),
            "The numerator is all the variance, W + B, not B alone.": (
                lambda: math.sqrt(np.var(MEANS, ddof=1) / WITHIN)
            ),
            "W is a variance, so square the standard deviation.": (
                lambda: math.sqrt(1 + np.var(MEANS, ddof=1) / math.sqrt(WITHIN))
            ),
        },
        hints=[
            "$W = 0.5^2$, and $B$ is the sample variance of the four means.",
            "The means average 1.5. Sum their squared distances from it, and divide by 3.",
        ],
        explanation=r"""
            $B = (0.25 + 0.09 + 0.49 + 2.25) / 3 = 1.027$ and $W = 0.25$, so
            $\hat R = \sqrt{1.277 / 0.25} = 2.26$. The fourth chain may have found a second mode.
        """,
        code="""
            import numpy as np

            within, between = 0.5**2, np.var([1.0, 1.2, 0.8, 3.0], ddof=1)
            answer = np.sqrt((within + between) / within)
        """,
        praise="Do not throw the odd chain away: it may be the only one that has found a second mode.",
    ),
    Value(
        name="finding-a-missed-mode",
        expected=lambda: "c",
        mistakes={
            "That sharpens the estimate within this mode, but a rare crossing stays rare.": lambda: "a",
            "That only throws draws away. It cannot add a place that was never visited.": lambda: "b",
            "Smaller steps make the valley between two modes even harder to cross.": lambda: "d",
        },
        hints=["R-hat can only see chains that disagree.", "What would put a chain in the other mode?"],
        explanation="""
            **(c)**. A chain tends to settle in a mode near its start. From scattered starts, different chains
            can settle in different modes, and R-hat then sees them disagree.
        """,
        code='answer = "c"',
        praise="Even then, agreement is evidence and not proof.",
    ),
    Function(
        name="batch-means",
        reference=lambda draws, batches: _batch_means(draws, batches).std(ddof=1) / math.sqrt(batches),
        cases=[(WAVE, 4), (WAVE, 10), (WAVE[:60] ** 2, 5)],
        mistakes={
            "That is the spread of one batch's mean. Divide by the root of the number of batches.": (
                lambda draws, batches: _batch_means(draws, batches).std(ddof=1)
            ),
            "Nearly: use the sample standard deviation, `ddof=1`.": (
                lambda draws, batches: _batch_means(draws, batches).std() / math.sqrt(batches)
            ),
            "Your batches interleave. Each must be one unbroken stretch: `reshape(batches, -1)`.": (
                lambda draws, batches: draws.reshape(-1, batches).mean(0).std(ddof=1) / math.sqrt(batches)
            ),
            "You are averaging batch means, so divide by the root of their number, not of N.": (
                lambda draws, batches: _batch_means(draws, batches).std(ddof=1) / math.sqrt(len(draws))
            ),
        },
        hints=[
            "`draws.reshape(batches, -1)` puts one batch in each row.",
            "Treat the row means as independent draws, and give the usual error of their mean.",
        ],
        explanation=r"""
            Batches much longer than $\tau$ have nearly independent means. So the formula for independent
            draws applies to them: their standard deviation over the square root of their number.
        """,
        code="""
            import numpy as np

            def batch_error(draws, batches):
                means = draws.reshape(batches, -1).mean(axis=1)
                return means.std(ddof=1) / np.sqrt(batches)

            answer = batch_error
        """,
        praise="It needs no autocorrelations, only batches that are much longer than τ.",
    ),
]
