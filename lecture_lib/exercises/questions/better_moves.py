"""Notebook 14: each move by hand, the cost of a race, and the Langevin move in code."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ... import examples, moves
from ...checks import show
from ..kinds import Behaviour, Value, Wrong, call

RHO, GIVEN = 0.8, 1.5
TRIALS = 600

LANGEVIN_SLIPS = {
    "no ratio": "The drift makes this proposal asymmetric, so its log Hastings ratio is not 0.",
    "upside down": "The ratio is upside down. The way back goes first: log g(x | z) − log g(z | x).",
    "old gradient": "The way back starts at z, so its drift uses the gradient at z, not the one at x.",
    "no half": "The log of a normal density is −(distance²) / (2ε²), and the 2 has gone missing.",
    "downhill": "Your candidates drift downhill. `gradient` is that of log h, so add it.",
    "no drift": "Your candidates are centred on x. Move the centre by ε²/2 times the gradient.",
    "long drift": "Your drift is ε/2 times the gradient. It should be ε²/2 times it.",
    "noise": "Your noise has the wrong size. Its standard deviation should be ε in each coordinate.",
    "one noise": "All coordinates get the same noise. Draw one number for each: `rng.normal(size=len(x))`.",
}


def drift(x: np.ndarray, gradient: Callable, step: float, slip: str = "") -> np.ndarray:
    factor = {"downhill": -(step**2), "no drift": 0, "long drift": step}.get(slip, step**2)
    return factor / 2 * gradient(x)


def log_ratio(x: np.ndarray, z: np.ndarray, gradient: Callable, step: float, slip: str = "") -> float:
    out = z - x - drift(x, gradient, step)
    back = x - z - drift(x if slip == "old gradient" else z, gradient, step)
    return (
        {"no ratio": 0, "upside down": -1, "no half": 2}.get(slip, 1)
        * (out @ out - back @ back)
        / (2 * step**2)
    )


def langevin(x: np.ndarray, gradient: Callable, step: float, rng: Any, slip: str = "") -> tuple:
    noise = rng.normal(size=None if slip == "one noise" else len(x))
    z = x + drift(x, gradient, step, slip) + (step**2 if slip == "noise" else step) * noise
    return z, log_ratio(x, z, gradient, step, slip)


def candidates(f: Callable, x: np.ndarray, gradient: Callable, step: float, rng: Any) -> tuple:
    """Many proposals from x: their z's and their log ratios."""
    results = [call(f, x.copy(), gradient, step, rng) for _ in range(TRIALS)]
    try:
        z, ratios = (np.array(each, dtype=float) for each in zip(*results, strict=True))
        if z.shape == (TRIALS, len(x)) and ratios.shape == (TRIALS,) and np.isfinite(z).all():
            return z, ratios
    except (TypeError, ValueError):
        pass
    raise Wrong(
        "Return a pair: the candidate z, shaped like x, and one number, the log ratio summed over the "
        f"coordinates. Yours returned {show(results[0])}."
    )


def diagnose_langevin(f: Callable, rng: np.random.Generator) -> None:
    """The z's are judged by their distribution, and each log ratio against the one that its z calls for."""
    gradient, allowed = examples.banana().gradient, 6 / math.sqrt(TRIALS)  # six standard errors
    for x, step in (np.array([1.5, -0.5]), 0.3), (np.array([-0.8, 1.2]), 0.15):
        z, ratios = candidates(f, x, gradient, step, rng)
        for slip in "", "downhill", "no drift", "long drift":
            if abs(z.mean(axis=0) - x - drift(x, gradient, step, slip)).max() < allowed * step:
                break
        else:
            raise Wrong("Your candidates should be centred on `x + step**2 / 2 * gradient(x)`, and are not.")
        if slip:
            raise Wrong(LANGEVIN_SLIPS[slip])
        if abs(z.std(axis=0) / step - 1).max() > allowed:
            raise Wrong(LANGEVIN_SLIPS["noise"])
        if abs(np.corrcoef(z.T)[0, 1]) > allowed:
            raise Wrong(LANGEVIN_SLIPS["one noise"])
        for slip in "", "no ratio", "upside down", "old gradient", "no half":
            if np.allclose(ratios, [log_ratio(x, each, gradient, step, slip) for each in z], atol=1e-6):
                break
        else:
            raise Wrong(
                f"Your candidates are right, but not their log ratios. One of yours is {ratios[0]:.4g}, "
                f"where log g(x | z) − log g(z | x) is {log_ratio(x, z[0], gradient, step):.4g}."
            )
        if slip:
            raise Wrong(LANGEVIN_SLIPS[slip])


def one_leap(sign: int = -1) -> list[float]:
    positions, momenta = moves.leapfrog(lambda x: sign * x, x=1, p=1, step=0.5, leaps=1)
    return [positions[-1], momenta[-1]]


EXERCISES = [
    Value(
        name="cost-of-a-draw",
        expected=lambda: [1000 * 500 / 20_000, 1000 * 1_500 / (2_000 * 50)],
        mistakes={
            "That is ESS per 1,000 steps. Each Hamiltonian step costs 50 evaluations.": lambda: [
                1000 * 500 / 20_000,
                1000 * 1_500 / 2_000,
            ],
            "That is ESS per evaluation. Multiply by 1,000.": lambda: [500 / 20_000, 1_500 / (2_000 * 50)],
            "Right numbers, but the walk comes first.": lambda: [
                1000 * 1_500 / (2_000 * 50),
                1000 * 500 / 20_000,
            ],
        },
        hints=["How many evaluations did each run use in all?", "The second used 2,000 × 50 = 100,000."],
        explanation=r"""
            The walk gets $500 / 20 = 25$ for each thousand evaluations, and the Hamiltonian run
            $1500 / 100 = 15$.""",
        code="answer = [1000 * 500 / 20_000, 1000 * 1_500 / (2_000 * 50)]",
        praise="The Hamiltonian run has three times the ESS from a tenth of the steps, and still loses.",
    ),
    Value(
        name="independence-acceptance",
        expected=lambda: math.exp(-3 + 1) * math.exp(-1 / 2 + 3 / 2),
        mistakes={
            "That is h(z) / h(x) alone. The proposal is not symmetric: multiply by g(x) / g(z).": lambda: (
                math.exp(-3 + 1)
            ),
            "The Hastings ratio is upside down. It is g(x) / g(z): the way back goes on top.": lambda: (
                math.exp(-3 + 1) * math.exp(1 / 2 - 3 / 2)
            ),
            "That is α for the move from 3 to 1. Here the candidate is 3.": lambda: 1.0,
        },
        hints=[
            r"Find the weight $w = h / g$ at both points.",
            r"$w(x) = 2 e^{-x/2}$, and $\alpha = w(3) / w(1)$.",
        ],
        explanation=r"""
            The weight is $w(x) = e^{-x} / (\tfrac12 e^{-x/2}) = 2e^{-x/2}$, so
            $\alpha = w(3) / w(1) = e^{-1} = 0.368$.""",
        code="""
            import math

            answer = math.exp(-3 / 2) / math.exp(-1 / 2)""",
        praise="This g has the heavier tail, so the weight is bounded and the chain cannot stick far out.",
    ),
    Value(
        name="gibbs-conditional",
        expected=lambda: [RHO * GIVEN, math.sqrt(1 - RHO**2)],
        mistakes={
            "The mean is right, but the second number is the variance. Take its square root.": lambda: [
                RHO * GIVEN,
                1 - RHO**2,
            ],
            "Halve the 2.4 when you complete the square: (x₁ − m)² = x₁² − 2mx₁ + m².": lambda: [
                2 * RHO * GIVEN,
                math.sqrt(1 - RHO**2),
            ],
            "The mean is right, but 0.72 is twice the variance.": lambda: [RHO * GIVEN, math.sqrt(0.72)],
            "That is the distribution of x₁ when x₂ is unknown. Gibbs draws it given x₂.": lambda: [0.0, 1.0],
            "The mean is right, but knowing x₂ also narrows x₁. Look at the divisor, 0.72.": lambda: [
                RHO * GIVEN,
                1.0,
            ],
        },
        hints=[
            r"Put in $x_2 = 1.5$, and drop every term without $x_1$.",
            r"Complete the square, to reach the form $-(x_1 - m)^2 / (2s^2)$.",
        ],
        explanation=r"""
            With $x_2 = 1.5$, $\log h = -(x_1^2 - 2.4x_1) / 0.72$ plus a constant, which is
            $-(x_1 - 1.2)^2 / (2 \cdot 0.6^2)$ plus another. So the mean is $1.2$ and the standard deviation
            $0.6$.""",
        code="answer = [0.8 * 1.5, (0.72 / 2) ** 0.5]",
        praise="To find a conditional, freeze the other coordinates and recognise what is left.",
    ),
    Value(
        name="one-leap",
        expected=one_leap,
        mistakes={
            "The force points the wrong way. The gradient of log h is −x, back towards 0.": lambda: one_leap(
                +1
            ),
            "The position is right, but the second half kick is missing.": lambda: [one_leap()[0], 1 - 0.25],
            "x is right, but the second half kick needs the gradient at the new x.": lambda: [
                one_leap()[0],
                1 - 0.5,
            ],
            "You moved before the first half kick. The order is half a kick, a drift, half a kick.": lambda: [
                1 + 0.5,
                1 - 0.5,
            ],
        },
        hints=[
            r"The gradient of $\log h$ is $-x$.",
            r"The first half kick gives $p = 1 - 0.25 \cdot 1$. Drift with it, then kick at the new $x$.",
        ],
        explanation=r"""
            Half a kick: $p = 1 - 0.25 = 0.75$. Drift: $x = 1 + 0.5 \cdot 0.75 = 1.375$. Half a kick:
            $p = 0.75 - 0.25 \cdot 1.375 = 0.40625$.""",
        code="""
            x, p, step = 1, 1, 0.5
            p = p + step / 2 * -x
            x = x + step * p
            p = p + step / 2 * -x
            answer = [x, p]""",
        praise="H went from 1 to 1.028, so this candidate would be accepted with probability 0.97.",
    ),
    Behaviour(
        name="langevin-move",
        diagnose=diagnose_langevin,
        mistakes={
            message: lambda x, gradient, step, rng, slip=slip: langevin(x, gradient, step, rng, slip)
            for slip, message in LANGEVIN_SLIPS.items()
        },
        hints=[
            "Write a helper `centre(x)` that gives `x + step**2 / 2 * gradient(x)`.",
            r"Up to a constant, $\log g(z \mid x)$ is `-np.sum((z - centre(x)) ** 2) / (2 * step**2)`.",
            r"For $\log g(x \mid z)$, swap `x` and `z` everywhere, inside `centre` too.",
        ],
        explanation=r"""
            The proposal is normal, centred on $c(x) = x + \tfrac12 \varepsilon^2 \nabla \log h(x)$, so

            $$
            \log \frac{g(x \mid z)}{g(z \mid x)}
            = \frac{\lVert z - c(x) \rVert^2 - \lVert x - c(z) \rVert^2}{2 \varepsilon^2}.
            $$

            On the ridge it does not beat the walk. Most candidates are accepted, but the narrow direction
            keeps $\varepsilon$ small, and one short leap does not get far.""",
        code="""
            import numpy as np


            def langevin(x, gradient, step, rng):
                def centre(x):
                    return x + step**2 / 2 * gradient(x)

                def log_g(z, x):
                    return -np.sum((z - centre(x)) ** 2) / (2 * step**2)

                z = centre(x) + step * rng.normal(size=len(x))
                return z, log_g(x, z) - log_g(z, x)


            answer = langevin""",
        praise="This is the Hamiltonian move with a single leap, written another way.",
    ),
]
