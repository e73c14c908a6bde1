"""Notebook 08: growth and extinction with a known offspring distribution."""

import math
from collections.abc import Sequence

from ... import branching
from ..kinds import Function, Value

A, RATE, ALIVE = (0.25, 0.25, 0.5), 1.4, 11


def _by(a: Sequence[float], n: int) -> float:
    return float(branching.extinction_by_generation(a, n)[n])


def _poisson() -> float:
    return float(branching.poisson_extinction(RATE))


EXERCISES = [
    Value(
        name="mean-generation-size",
        expected=lambda: branching.mean_offspring(A) ** 3,
        mistakes={
            "That is m, the mean size of generation 1. Two more generations follow.": lambda: (
                branching.mean_offspring(A)
            ),
            "That is 3m. Each generation multiplies the mean size by m.": lambda: (
                3 * branching.mean_offspring(A)
            ),
            "That is generation 2. The founder is generation 0.": lambda: branching.mean_offspring(A) ** 2,
        },
        hints=[r"First find $m = 0 \cdot a_0 + 1 \cdot a_1 + 2 \cdot a_2$.", r"Use $\mathrm{E}[Z_n] = m^n$."],
        explanation=r"$m = 1/4 + 2 \cdot 1/2 = 5/4$, so $\mathrm{E}[Z_3] = (5/4)^3 = 125/64 \approx 1.95$.",
        code="answer = (1 * 1/4 + 2 * 1/2) ** 3",
        praise="This mean counts the families that have died out, as zeros.",
    ),
    Value(
        name="extinct-by-generation-two",
        expected=lambda: _by(A, 2),
        mistakes={
            "That is extinction by generation 1. Apply G once more.": lambda: _by(A, 1),
            "That is extinction by generation 3. Start from 0 and apply G twice.": lambda: _by(A, 3),
            "That is extinction in generation 2 exactly. A childless founder counts too.": lambda: (
                _by(A, 2) - _by(A, 1)
            ),
            "With two children, both must be childless: that term needs a square.": lambda: (
                A[0] + (A[1] + A[2]) * A[0]
            ),
        },
        hints=[
            r"Write out $G(s) = \frac14 + \frac14 s + \frac12 s^2$.",
            "$e_1 = G(0)$, and $e_2 = G(e_1)$.",
        ],
        explanation=r"$e_1 = G(0) = 1/4$, and $e_2 = G(1/4) = 1/4 + 1/16 + 1/32 = 11/32$.",
        code="""
            def G(s):
                return 1/4 + s/4 + s**2 / 2

            answer = G(G(0))
        """,
        praise="The three terms are no child, one childless child, and two childless children.",
    ),
    Value(
        name="extinction-by-hand",
        expected=lambda: branching.extinction_probability(A),
        mistakes={
            "That is Watson's slip: 1 always solves G(s) = s. Is there a smaller root?": lambda: 1.0,
            "That is the chance that the founder is childless. The family can also die later.": lambda: A[0],
            "That is 1/m. The mean alone does not fix η: solve G(s) = s.": lambda: (
                1 / branching.mean_offspring(A)
            ),
        },
        hints=[
            "$G(s) = s$ is a quadratic equation.",
            "One root is always 1, so take out the factor $s - 1$.",
        ],
        explanation=r"""
            $\frac14 + \frac14 s + \frac12 s^2 = s$ becomes $2s^2 - 3s + 1 = (2s - 1)(s - 1) = 0$.
            The smaller root is $\eta = 1/2$.
        """,
        code="""
            import numpy as np

            answer = min(np.roots([1/2, 1/4 - 1, 1/4]))
        """,
        praise="With at most two children the roots are 1 and a₀/a₂.",
    ),
    Value(
        name="poisson-extinction",
        expected=_poisson,
        mistakes={
            "1 is a root, but m is above 1, so there is a smaller one. Iterate from 0.": lambda: 1.0,
            "That is G(0), the chance of no children. Keep applying G.": lambda: math.exp(-RATE),
            "That is the chance of surviving for ever.": lambda: 1 - _poisson(),
        },
        hints=[
            r"$G(s) = \sum_k e^{-\lambda} (\lambda s)^k / k!$, and the sum is an exponential series.",
            r"$G(s) = e^{\lambda(s - 1)}$. Start at $s = 0$ and apply it a few hundred times.",
        ],
        explanation=r"""
            $G(s) = e^{-\lambda} \sum_k (\lambda s)^k / k! = e^{\lambda(s - 1)}$.
            Iterating from 0 with $\lambda = 1.4$ gives $\eta = 0.4890$.
        """,
        code="""
            import math

            answer = 0
            for _ in range(200):
                answer = math.exp(1.4 * (answer - 1))
        """,
        praise="Nearly half of such outbreaks stop by themselves.",
    ),
    Value(
        name="population-extinction",
        expected=lambda: _poisson() ** ALIVE,
        mistakes={
            "That is for one case. All eleven lines must die out.": _poisson,
            "That is the chance that at least one line dies out. All of them must.": lambda: (
                1 - (1 - _poisson()) ** ALIVE
            ),
            "That is the chance that all eleven lines survive.": lambda: (1 - _poisson()) ** ALIVE,
            "Independent probabilities multiply: take a power, and do not divide by 11.": lambda: (
                _poisson() / ALIVE
            ),
        },
        hints=[
            "Each case founds a family of its own.",
            "The families are independent, and all must die out.",
        ],
        explanation=r"Eleven independent families all die out with probability $0.48899^{11} = 0.000382$.",
        code="""
            from lecture_lib import branching

            answer = branching.poisson_extinction(1.4) ** 11
        """,
        praise="Luck can stop an outbreak only while it is very small.",
    ),
    Function(
        name="time-of-extinction",
        reference=lambda a, n, alive: _by(a, n) ** alive - _by(a, n - 1) ** alive,
        cases=[
            ([0.25, 0.25, 0.5], 1, 1),
            ([0.25, 0.25, 0.5], 2, 1),
            ([0.5, 0.1, 0.1, 0.3], 3, 4),
            ([0.6, 0.4], 5, 2),
        ],
        mistakes={
            "That is extinction by generation n. Take away the populations that were already extinct.": (
                lambda a, n, alive: _by(a, n) ** alive
            ),
            "That makes every line end in generation n. Only the last to go has to: subtract the powers.": (
                lambda a, n, alive: (_by(a, n) - _by(a, n - 1)) ** alive
            ),
            "That is right for one founder, but `alive` has no effect.": (
                lambda a, n, alive: _by(a, n) - _by(a, n - 1)
            ),
            "That is one generation late. Generation n − 1 is the last with anyone in it.": (
                lambda a, n, alive: _by(a, n + 1) ** alive - _by(a, n) ** alive
            ),
        },
        hints=[
            "With $z$ founders, generation $n$ is empty with probability $e_n^z$.",
            "A population that is extinct by generation $n - 1$ is also extinct by $n$. Subtract.",
        ],
        explanation=r"""
            The event $Z_{n-1} = 0$ lies inside the event $Z_n = 0$, so the answer is the difference of their
            probabilities, $e_n^z - e_{n-1}^z$.
        """,
        code="""
            def ends_in(a, n, alive):
                e = [0]
                for _ in range(n):
                    e.append(sum(a_k * e[-1] ** k for k, a_k in enumerate(a)))
                return e[n] ** alive - e[n - 1] ** alive

            answer = ends_in
        """,
        praise="Summed over all n, these give η to the power of the number alive.",
    ),
]
