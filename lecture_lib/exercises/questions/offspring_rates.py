"""Notebook 09: offspring models with one parameter."""

from collections.abc import Sequence

import scipy

from ... import branching
from ...conjugate import Beta, Gamma
from ..kinds import Function, Value

LITTERS, MOST, PRIOR = (2, 0, 1, 3, 1), 4, Beta(2, 3)
CASES = (1, 2, 3, 2, 0, 0, 1, 4, 2)
S, TRIALS = sum(LITTERS), MOST * len(LITTERS)


def _above(p: float, alpha: float, beta: float) -> float:
    return float(scipy.special.betaincc(alpha, beta, p))


def _litters() -> list[int]:
    posterior = PRIOR.update(S, TRIALS)
    return [int(posterior.alpha), int(posterior.beta)]


def _cases() -> branching.PoissonPosterior:
    return branching.poisson_posterior(CASES)


def _geometric(observed: Sequence[int]) -> float:
    return _above(0.5, 1 + sum(observed), 1 + len(observed))


EXERCISES = [
    Value(
        name="binomial-offspring-update",
        expected=_litters,
        mistakes={
            "Each animal is N = 4 trials, not one: there are nN − S failures.": lambda: [
                PRIOR.alpha + S,
                PRIOR.beta + len(LITTERS) - S,
            ],
            "β gains the failures, nN − S, not all the trials.": lambda: [
                PRIOR.alpha + S,
                PRIOR.beta + TRIALS,
            ],
            "Those are the successes and failures. Add the prior's α and β.": lambda: [S, TRIALS - S],
            "That is the posterior under a flat prior. Start from Beta(2, 3).": lambda: [
                1 + S,
                1 + TRIALS - S,
            ],
        },
        hints=["Five animals with four chances each make 20 trials.", r"Use $(\alpha + S, \beta + nN - S)$."],
        explanation="With $S = 7$ successes and $20 - 7 = 13$ failures, Beta(2, 3) becomes Beta(9, 16).",
        code="""
            observed = [2, 0, 1, 3, 1]
            answer = [2 + sum(observed), 3 + 4 * len(observed) - sum(observed)]
        """,
        praise="Only n and the total S matter, not who had which litter.",
    ),
    Value(
        name="binomial-supercritical",
        expected=lambda: _above(1 / MOST, *_litters()),
        mistakes={
            "That is the subcritical side. A cdf gives the area to the left.": lambda: (
                1 - _above(1 / MOST, *_litters())
            ),
            "That is Pr(p > 1/2). The mean is 4p, so where is the threshold?": lambda: _above(
                0.5, *_litters()
            ),
            "The threshold is 1/N, and here N is 4, not 3.": lambda: _above(1 / 3, *_litters()),
            "That is the probability under the prior.": lambda: _above(1 / MOST, PRIOR.alpha, PRIOR.beta),
        },
        hints=[
            "$m = 4p$ is above 1 when $p > 1/4$.",
            "`conjugate.Beta(a, b).dist.sf(x)` is the area above x.",
        ],
        explanation=r"Under the posterior Beta(9, 16), $\Pr(p > 1/4) = 0.879$.",
        code="""
            from lecture_lib import conjugate

            answer = conjugate.Beta(9, 16).dist.sf(1 / 4)
        """,
        praise="A question about the process has become an area under the posterior.",
    ),
    Value(
        name="poisson-supercritical",
        expected=lambda: _cases().prob_supercritical().value,
        mistakes={
            "That is Pr(λ < 1), the subcritical side.": lambda: 1 - _cases().prob_supercritical(),
            "That uses a flat prior. The prior 1/λ is Gamma(0, 0), so the shape is S, not S + 1.": lambda: (
                branching.poisson_posterior(CASES, Gamma(1, 0)).prob_supercritical().value
            ),
            "It is not certain. If you used SciPy's gamma, its `scale` is 1/rate, not the rate.": lambda: 1.0,
        },
        hints=[
            r"The posterior is Gamma$(S, n)$, and the mean number of children is $\lambda$.",
            "`conjugate.Gamma(shape, rate).dist.sf(1)` is the area above 1.",
        ],
        explanation=r"$S = 15$ and $n = 9$ give the posterior Gamma(15, 9), and $\Pr(\lambda > 1) = 0.9585$.",
        code="""
            from lecture_lib import conjugate

            answer = conjugate.Gamma(0, 0).update([1, 2, 3, 2, 0, 0, 1, 4, 2]).dist.sf(1)
        """,
        praise="Supercritical is likely, but that is not the same as sure to spread: see the next exercise.",
    ),
    Value(
        name="poisson-posterior-extinction",
        expected=lambda: _cases().prob_extinction().value,
        tolerance=0.01,
        mistakes={
            "That is the plug-in: η at the posterior mean. Average η over the posterior instead.": lambda: (
                _cases().plug_in_extinction()
            ),
            "That is Pr(λ ≤ 1). A supercritical process can die out too.": lambda: (
                1 - _cases().prob_supercritical()
            ),
            "That is the chance of surviving for ever.": lambda: 1 - _cases().prob_extinction(),
            "That leaves out the values λ ≤ 1, for which η is 1.": lambda: (
                _cases().prob_extinction() - (1 - _cases().prob_supercritical())
            ),
        },
        hints=[
            r"You need $\mathrm{E}[\eta(\lambda) \mid \text{data}]$, not $\eta$ at the mean of $\lambda$.",
            "Draw 20,000 values from Gamma(15, 9), apply `branching.poisson_extinction`, and average.",
        ],
        explanation=r"""
            The average of $\eta(\lambda)$ over Gamma(15, 9) is 0.400. The plug-in, $\eta(15/9) = 0.324$, is
            too low: a $\lambda$ below the mean raises $\eta$ by more than one above the mean lowers it.
        """,
        code="""
            from lecture_lib import branching, conjugate

            rates = conjugate.Gamma(15, 9).sample(20_000, rng=1)
            answer = branching.poisson_extinction(rates).mean()
        """,
        praise="The plug-in would have said 0.324.",
    ),
    Function(
        name="geometric-offspring",
        reference=_geometric,
        cases=[([1, 0, 2, 1, 3, 0, 1, 2, 0, 2],), ([0, 0, 1],), ([5, 0, 0, 4],)],
        mistakes={
            "That is the other tail. Check that S goes with p and n with 1 − p, and that you take p > 1/2.": (
                lambda observed: 1 - _geometric(observed)
            ),
            "The powers of p and 1 − p are S and n, so the Beta's parameters are each 1 more.": (
                lambda observed: _above(0.5, sum(observed), len(observed))
            ),
            "The mean is not 3p here, so the threshold is not 1/3. Solve p / (1 − p) > 1.": (
                lambda observed: _above(1 / 3, 1 + sum(observed), 1 + len(observed))
            ),
        },
        hints=[
            "The likelihood is $p^S (1 - p)^n$. Which Beta density has that shape?",
            r"The posterior is Beta$(1 + S, 1 + n)$, and $m > 1$ when $p > 1/2$.",
        ],
        explanation=r"""
            The likelihood is $\prod_i p^{y_i}(1 - p) = p^S (1 - p)^n$, so a flat prior gives
            Beta$(1 + S, 1 + n)$. The mean $p/(1 - p)$ is above 1 when $p > 1/2$.
        """,
        code="""
            from lecture_lib import conjugate

            def geometric_supercritical(observed):
                return conjugate.Beta(1 + sum(observed), 1 + len(observed)).dist.sf(1 / 2)

            answer = geometric_supercritical
        """,
        praise="A new model took the same three steps: likelihood, posterior, and the area where m > 1.",
    ),
]
