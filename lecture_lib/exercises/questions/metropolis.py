"""Notebook 04: acceptance probabilities by hand, and a sampler of one's own."""

import math
from collections.abc import Callable

import numpy as np

from .. import diagnose_mh
from ..kinds import Behaviour, Function, Value


def _gamma_ratio(x: float = 3.0, z: float = 1.0) -> float:
    return (z**2 * math.exp(-z)) / (x**2 * math.exp(-x))


def _binomial_row(accept: Callable[[float], float], choose: Callable = math.comb) -> list[float]:
    """P(1, 0), P(1, 1), P(1, 2) for Binomial(5, 0.4), if a ratio r is accepted with chance accept(r)."""
    h = [choose(5, k) * 0.4**k * 0.6 ** (5 - k) for k in range(3)]
    down, up = accept(h[0] / h[1]) / 2, accept(h[2] / h[1]) / 2
    return [down, 1 - down - up, up]


def _laplace_tail_of_moves(step_size: float = 2.0) -> float:
    """Pr(X > 1) among accepted candidates, whose density at z is ∝ ∫ min(h(x), h(z)) g(z | x) dx."""
    x = np.arange(-12, 12, 0.05) + 0.025
    h = np.exp(-abs(x))
    arrivals = (np.minimum.outer(h, h) * np.exp(-0.5 * (np.subtract.outer(x, x) / step_size) ** 2)).sum(0)
    return float(arrivals[x > 1].sum() / arrivals.sum())


def _sampler(moves: Callable[..., bool], keep_rejected: bool = True) -> Callable:
    """A sampler that moves if `moves(log U, log h(x), log h(z), log of the Hastings ratio)`."""

    def sampler(
        log_h: Callable, propose: Callable, log_g: Callable, x: float, steps: int, rng: np.random.Generator
    ) -> list[float]:
        chain = [x]
        for _ in range(steps):
            z = propose(x, rng)
            if moved := moves(np.log(rng.random()), log_h(x), log_h(z), log_g(x, z) - log_g(z, x)):
                x = z
            if moved or keep_rejected:
                chain.append(x)
        return chain

    return sampler


EXERCISES = [
    Value(
        name="laplace-acceptance",
        expected=lambda: math.exp(-abs(-1.5)) / math.exp(-abs(0.5)),
        mistakes={
            "That is h(x) / h(z), and no probability is above 1. The candidate goes on top.": lambda: math.e,
            "This move is downhill, so it is not certain. Mind the absolute value in h(−1.5).": lambda: 1.0,
            "That is h(z) alone. Divide it by h(x).": lambda: math.exp(-1.5),
            "That is log α. Exponentiate it.": lambda: -1.0,
            "That is the chance of staying. α is the chance of moving.": lambda: 1 - math.exp(-1),
        },
        hints=[
            "The proposal is symmetric, so $g$ cancels.",
            r"Work out $h(-1.5) / h(0.5)$, and compare it with 1.",
        ],
        explanation=r"As $g$ cancels, $\alpha = \min(1, e^{-1.5} / e^{-0.5}) = e^{-1} \approx 0.368$.",
        code="import math\n\nanswer = min(1, math.exp(-1.5) / math.exp(-0.5))",
        praise="You needed neither the step size nor the constant that makes h a density.",
    ),
    Value(
        name="hastings-acceptance",
        expected=lambda: _gamma_ratio() / 3,
        mistakes={
            "That is h(z) / h(x) alone. These steps are not symmetric: include the Hastings ratio.": (
                _gamma_ratio
            ),
            "A ratio is upside down. On top go h(z) and the way back, g(x | z).": lambda: 1.0,
            "The Hastings ratio is upside down: g(x | z) / g(z | x) is z / x.": lambda: _gamma_ratio() * 3,
            "That is the Hastings ratio alone. Multiply it by h(z) / h(x).": lambda: 1 / 3,
        },
        hints=[
            r"You need two ratios: $h(z) / h(x)$ and $g(x \mid z) / g(z \mid x)$.",
            "For log-normal steps the second is $z / x$, whatever the step size.",
        ],
        explanation=r"""
            The target gives $h(1) / h(3) = e^{-1} / (9 e^{-3}) = e^2 / 9$, and the Hastings ratio is
            $z / x = 1/3$. So $\alpha = e^2 / 27 \approx 0.274$.
        """,
        code="""
            import math

            x, z = 3, 1
            answer = min(1, z**2 * math.exp(-z) / (x**2 * math.exp(-x)) * z / x)
        """,
        praise="These steps crowd their candidates towards 0, and the Hastings ratio makes up for it.",
    ),
    Value(
        name="binomial-metropolis-row",
        expected=lambda: _binomial_row(lambda r: min(1, r)),
        mistakes={
            "An acceptance probability stops at 1: take min(1, ratio).": lambda: _binomial_row(lambda r: r),
            "The ratios are upside down. The candidate's probability goes on top.": (
                lambda: _binomial_row(lambda r: min(1, 1 / r))
            ),
            "The binomial coefficients depend on the state, so they do not cancel.": (
                lambda: _binomial_row(lambda r: min(1, r), choose=lambda n, k: 1)
            ),
            "That is the proposal. Some of its candidates are rejected.": lambda: _binomial_row(lambda r: 1),
            "The chain stays at 1 whenever it rejects, and the row must sum to 1.": (
                lambda: np.multiply(_binomial_row(lambda r: min(1, r)), [1, 0, 1])
            ),
        },
        hints=[
            r"To move, a state must be proposed and accepted: $P(1, z) = \frac12 \alpha(1, z)$.",
            r"With $h(k) = \binom5k 0.4^k 0.6^{5-k}$, find $h(0) / h(1)$ and $h(2) / h(1)$.",
            "$P(1, 1)$ is whatever is left.",
        ],
        explanation=r"""
            $h(0) / h(1) = 0.6 / (5 \times 0.4) = 0.3$, so $P(1, 0) = 0.15$. The ratio $h(2) / h(1) = 4/3$
            is above 1, so $P(1, 2) = 0.5$. The rejections make up the rest: $P(1, 1) = 0.35$.
        """,
        code="""
            import math

            h = [math.comb(5, k) * 0.4**k * 0.6 ** (5 - k) for k in range(6)]
            down, up = min(1, h[0] / h[1]) / 2, min(1, h[2] / h[1]) / 2
            answer = [down, 1 - down - up, up]
        """,
        praise="State 1 is never proposed from itself: all of P(1, 1) comes from rejections.",
    ),
    Value(
        name="laplace-tail",
        expected=lambda: math.exp(-1) / 2,
        tolerance=0.012,  # four Monte Carlo errors
        mistakes={
            "That is what the accepted candidates alone give. Count the repeats too.": _laplace_tail_of_moves,
            "That counts both tails. The question asks for X > 1 only.": lambda: math.exp(-1),
            "That is Pr(X ≤ 1).": lambda: 1 - math.exp(-1) / 2,
            "That is the tail of a normal target. Here log h is `-abs(x)`.": (
                lambda: math.erfc(math.sqrt(0.5)) / 2
            ),
        },
        hints=[
            "`metropolis` wants the log of $h$, which is `-abs(x)`.",
            "A probability is the average of an indicator: `np.mean(chain > 1)`.",
        ],
        explanation=r"""
            Average the indicator of $X_n > 1$ along the chain, from `metropolis` or, as here, from the
            library. The exact answer is $\int_1^\infty \frac12 e^{-x} dx = 1 / (2e) \approx 0.184$.
        """,
        code="""
            from lecture_lib import mcmc, proposals

            walk = proposals.RandomWalk(2.0)
            trace = mcmc.metropolis_hastings(
                lambda x: -abs(x), 0.0, 100_000, proposal=walk, chains=1, rng=1
            )
            answer = (trace.draws > 1).mean()
        """,
        praise="The exact answer is 1 / (2e) = 0.184, and the chain found it without the constant ½.",
    ),
    Function(
        name="exponential-proposal",
        reference=lambda z, x: -math.log(x) - z / x,
        cases=[(1.0, 1.0), (3.0, 2.0), (2.0, 3.0), (0.4, 5.0), (2.5, 0.5)],
        up_to_constant=True,
        mistakes={
            "The factor 1 / x depends on the state, so it is not a constant that you may drop.": (
                lambda z, x: -z / x
            ),
            "That is log g(x | z). The first argument is the candidate.": lambda z, x: -math.log(z) - x / z,
            "That has rate x. A mean of x is a rate of 1 / x.": lambda z, x: math.log(x) - z * x,
            "That is the density. Return its log.": lambda z, x: math.exp(-z / x) / x,
        },
        hints=[
            r"An exponential distribution with rate $\lambda$ has mean $1 / \lambda$.",
            r"Its density is $\lambda e^{-\lambda z}$. Put $\lambda = 1 / x$, and take the log.",
        ],
        explanation=r"$g(z \mid x) = e^{-z/x} / x$, so $\log g(z \mid x) = -\log x - z / x$.",
        code="""
            import numpy as np

            def log_g(z, x):
                return -np.log(x) - z / x

            answer = log_g
        """,
        praise="A factor cancels from the Hastings ratio only if it is the same in both directions.",
    ),
    Behaviour(
        name="metropolis-hastings",
        diagnose=diagnose_mh.diagnose,
        mistakes={
            diagnose_mh.DROPPED: _sampler(lambda u, hx, hz, g: u < hz - hx + g, keep_rejected=False),
            diagnose_mh.MISSING: _sampler(lambda u, hx, hz, g: u < hz - hx),
            diagnose_mh.UPSIDE_DOWN: _sampler(lambda u, hx, hz, g: u < hz - hx - g),
            diagnose_mh.REVERSED: _sampler(lambda u, hx, hz, g: u > hz - hx + g),
            diagnose_mh.UNDERFLOW: _sampler(lambda u, hx, hz, g: np.exp(u) < np.exp(hz + g) / np.exp(hx)),
        },
        hints=[
            "Start from `metropolis`. Only two lines change: the candidate, and the log of the ratio.",
            r"The candidate is `propose(x, rng)`. The ratio gains the factor $g(x \mid z) / g(z \mid x)$.",
            r"Mind the order: $\log g(x \mid z)$ is `log_g(x, z)`, and it is added.",
        ],
        explanation=r"""
            In logs the test is
            $\log U < \log h(z) - \log h(x) + \log g(x \mid z) - \log g(z \mid x)$.
            The state is recorded at every step, whether or not it has changed.
        """,
        code="""
            import numpy as np

            def metropolis_hastings(log_h, propose, log_g, start, steps, rng):
                x, chain = start, [start]
                for _ in range(steps):
                    z = propose(x, rng)
                    log_ratio = log_h(z) - log_h(x) + log_g(x, z) - log_g(z, x)
                    if np.log(rng.random()) < log_ratio:
                        x = z
                    chain.append(x)
                return np.array(chain)

            answer = metropolis_hastings
        """,
        praise="Your sampler passed with a symmetric proposal, an asymmetric one, and h too small to store.",
    ),
]
