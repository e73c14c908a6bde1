"""Notebook 07: a likelihood, a prediction, an improper posterior, and a model with three parameters."""

import math
from typing import Any

import numpy as np

from ... import curve, examples
from ..kinds import Function, Value

# Two states (θ₁, θ₂) and their SSE, as the question rounds them.
HERE, HERE_SSE, THERE, THERE_SSE = 0.05, 0.0067, 0.08, 0.0090
PEAK_AREA, FLOOR = 0.060, 6.4e-5
HOURS, LEVELS = (0.5, 1, 2, 3, 4, 6, 8, 10), (8.9, 7.3, 6.4, 4.4, 4.1, 2.0, 1.6, 0.6)  # made up


def normal_below(y: float, mean: float, sd: float) -> float:
    return (1 + math.erf((y - mean) / (sd * math.sqrt(2)))) / 2


def likelihood_ratio(power: int = 5, divisor: int = 2) -> float:
    exponent = (HERE_SSE / HERE**2 - THERE_SSE / THERE**2) / divisor
    return (HERE / THERE) ** power * math.exp(exponent)


def plug_in_below(y: float) -> float:
    exact = curve.Posterior()
    return normal_below(y, examples.curve(10, exact.best), math.sqrt(exact.sse / len(exact.x)))


def decay(theta: Any, x: Any, y: Any, slip: str = "") -> float:
    """The log posterior of y = θ₁ exp(−θ₂x) + Normal(0, θ₃²), perhaps with one slip."""
    size, rate, sd = theta
    if sd <= 0 or (min(size, rate) <= 0 and slip != "signs"):
        return 0.0 if slip == "zero" else -math.inf
    sse = ((y - size * np.exp(-rate * x)) ** 2).sum()
    logs = {"no log": 0, "one log": 1, "five": 5}.get(slip, len(x))
    log_likelihood = -logs * math.log(sd) - sse / (2 * (sd if slip == "variance" else sd**2))
    log_prior = -size * (10 if slip == "rate" else 1 / 10) - rate - sd
    return log_likelihood + (0 if slip == "no prior" else log_prior)


def decay_above(level: float, hour: float, noise: bool = True, plug_in: bool = False) -> float:
    """Pr(y_new > level), on a grid that holds all but a trace of the posterior."""
    from scipy.special import ndtr

    size, rate, sd = np.ogrid[6.05:14.05:81j, 0.08:0.45:149j, 0.1:2.5:61j]
    sse = sum((y - size * np.exp(-rate * x)) ** 2 for x, y in zip(HOURS, LEVELS, strict=True))
    h = np.exp(-len(HOURS) * np.log(sd) - sse / (2 * sd**2) - size / 10 - rate - sd)
    gap = size * np.exp(-rate * hour) - level
    weights = h == h.max() if plug_in else h
    return float((weights * (ndtr(gap / sd) if noise else gap > 0)).sum() / weights.sum())


NO_NOISE = (
    "That is the probability for the curve itself. A new measurement has noise on top: add it to each draw."
)
PLUG_IN = "That treats the best fit as the truth. Average over the whole posterior, one new y for each draw."
OTHER_SIDE = "That is the probability of the other side. Turn the inequality round."

EXERCISES = [
    Value(
        name="curve-known-parameters",
        expected=lambda: 1 - normal_below(1, math.tanh(2), 0.05),
        mistakes={
            "The curve stays below 1, but a measurement adds noise, and can pass 1.": lambda: 0.0,
            OTHER_SIDE: lambda: normal_below(1, math.tanh(2), 0.05),
            "θ₂ is the standard deviation of the noise, and you have used it as the variance.": lambda: (
                1 - normal_below(1, math.tanh(2), math.sqrt(0.05))
            ),
            "The curve is tanh(θ₁x / 2), and the 2 has gone missing.": lambda: (
                1 - normal_below(1, math.tanh(4), 0.05)
            ),
        },
        hints=[
            r"Given $\theta$, the new $y$ is normal. What are its mean and standard deviation?",
            r"The mean is $\tanh 2$. `scipy.stats.norm.sf(1, mean, sd)` is the probability above 1.",
        ],
        explanation=r"""
            The curve is at $\tanh(0.4 \cdot 10 / 2) = 0.9640$, so 1 lies $0.0360 / 0.05 = 0.719$ standard
            deviations above the mean. A normal variable passes that with probability $0.236$.""",
        code="""
            import numpy as np
            from scipy import stats

            answer = stats.norm.sf(1, np.tanh(0.4 * 10 / 2), 0.05)""",
        praise="The predictive probability is this number, averaged over the posterior.",
    ),
    Value(
        name="curve-acceptance",
        expected=lambda: min(1.0, likelihood_ratio()),
        mistakes={
            "Either the ratio is upside down, or you have lost the factor 1/θ₂ of each of the five normal "
            "densities. It is no constant here, because θ₂ changes.": lambda: 1.0,
            "A ratio of the exponentials alone leaves out the factor 1/θ₂ of each normal density.": lambda: (
                likelihood_ratio(power=0)
            ),
            "That is the ratio upside down. The candidate goes on top.": lambda: 1 / likelihood_ratio(),
            "That is log α. Take its exponential.": lambda: math.log(likelihood_ratio()),
            "The exponent is −SSE / (2θ₂²), and the 2 has gone missing.": lambda: likelihood_ratio(divisor=1),
        },
        hints=[
            r"The prior is flat and the proposal symmetric, so $\alpha$ is a ratio of likelihoods, cut at 1.",
            r"Work out $-5 \log \theta_2 - \mathrm{SSE} / (2\theta_2^2)$ at both points, and subtract.",
        ],
        explanation=r"""
            $$
            \log \alpha = -5 \log \frac{0.08}{0.05} - \frac{0.0090}{2 \cdot 0.08^2}
            + \frac{0.0067}{2 \cdot 0.05^2} = -2.350 - 0.703 + 1.340 = -1.713,
            $$

            so $\alpha = 0.180$.""",
        code="""
            import numpy as np

            here = -5 * np.log(0.05) - 0.0067 / (2 * 0.05**2)
            there = -5 * np.log(0.08) - 0.0090 / (2 * 0.08**2)
            answer = min(1, np.exp(there - here))""",
        praise="More noise makes the errors easier to excuse, but each of the five densities gets lower.",
    ),
    Value(
        name="curve-below-limit",
        expected=lambda: curve.Posterior().predictive(10).cdf(0.98),
        tolerance=0.015,
        mistakes={
            NO_NOISE: lambda: curve.Posterior().cdf(math.atanh(0.98) / 5),
            PLUG_IN: lambda: plug_in_below(0.98),
            "That treats the posterior means as the truth. Simulate one new y for each draw.": lambda: (
                normal_below(0.98, examples.curve(10, curve.Posterior().mean[0]), curve.Posterior().mean[1])
            ),
            OTHER_SIDE: lambda: 1 - curve.Posterior().predictive(10).cdf(0.98),
        },
        hints=[
            "You have a sample from the predictive distribution already: `y_new`.",
            "The mean of an array of True and False is the share that is True.",
        ],
        explanation=r"""
            Simulate one $y_\text{new}$ for each draw of $\theta$, and count. Quadrature gives $0.6793$.""",
        code="""
            import numpy as np
            from lecture_lib import examples, mcmc

            rng = np.random.default_rng(1)
            trace = mcmc.metropolis_hastings(
                examples.curve_log_posterior, [0.4, 0.05], bounds=[(0, 2), (0, None)], rng=rng
            )
            theta1, theta2 = trace.pooled
            answer = np.mean(rng.normal(np.tanh(5 * theta1), theta2) < 0.98)""",
        praise="One sample of the predictive distribution answers every question about the new y.",
    ),
    Value(
        name="curve-tail-takes-over",
        expected=lambda: 2 + PEAK_AREA / FLOOR,
        tolerance=10,
        mistakes={
            "There the tail has half the area of the peak, which is a third of the total.": lambda: (
                2 + PEAK_AREA / FLOOR / 2
            ),
            "That gives the tail an area of 1. On this scale the peak's area is only 0.060.": lambda: (
                1 / FLOOR
            ),
        },
        hints=[
            "Beyond 2 the density is a rectangle. What is its area, up to a bound $B$?",
            "Half of the posterior is in the rectangle when it has the same area as the peak.",
        ],
        explanation=r"""
            The tail has area $6.4 \times 10^{-5} (B - 2)$, which equals $0.060$ at $B = 940$.""",
        code="answer = 2 + 0.060 / 6.4e-5",
        praise="However low a floor is, enough of it outweighs any peak.",
    ),
    Function(
        name="decay-log-posterior",
        reference=decay,
        up_to_constant=True,
        cases=[
            (np.array(theta), np.array(HOURS), np.array(LEVELS))
            for theta in [
                (10, 0.25, 0.5),
                (9, 0.2, 0.8),
                (11, 0.4, 2),
                (-1, 0.2, 1),
                (9, -0.1, 1),
                (9, 0.2, -1),
            ]
        ],
        mistakes={
            message: lambda theta, x, y, slip=slip: decay(theta, x, y, slip)
            for slip, message in {
                "no prior": "That is the log likelihood. The priors are not flat here, so add their logs.",
                "no log": "Each normal density has a factor 1/θ₃, and θ₃ is unknown: keep −n log θ₃.",
                "one log": "There is a factor 1/θ₃ for each of the n points, so −log θ₃ is needed n times.",
                "five": "The 5 in −5 log θ₃ was the number of points. Here that is `len(x)`.",
                "variance": "θ₃ is a standard deviation, so the squared errors are divided by 2θ₃².",
                "rate": "An exponential prior with mean 10 has rate 1/10, so its log is −θ₁/10.",
                "signs": "The priors rule out a negative θ₁ or θ₂ as well. Return `-np.inf` there too.",
                "zero": "Where the density is 0 its log is `-np.inf`, not 0.",
            }.items()
        },
        hints=[
            "First return `-np.inf` unless all three are above 0. Then add log prior and log likelihood.",
            r"Up to a constant, an exponential density with mean $m$ has log $-\theta / m$.",
            r"The log likelihood is $-n \log \theta_3 - \mathrm{SSE} / (2 \theta_3^2)$, with $n$ = `len(x)`.",
        ],
        explanation=r"""
            Where all three are positive, and up to a constant,

            $$
            \log h = -n \log \theta_3 - \frac{\sum_i (y_i - \theta_1 e^{-\theta_2 x_i})^2}{2 \theta_3^2}
            - \frac{\theta_1}{10} - \theta_2 - \theta_3.
            $$""",
        code="""
            import numpy as np


            def decay_log_posterior(theta, x, y):
                size, rate, sd = theta
                if min(theta) <= 0:
                    return -np.inf
                sse = np.sum((y - size * np.exp(-rate * x)) ** 2)
                return -len(x) * np.log(sd) - sse / (2 * sd**2) - size / 10 - rate - sd


            answer = decay_log_posterior""",
        praise="All three priors are proper, so this posterior has no floor to escape along.",
    ),
    Value(
        name="decay-prediction",
        expected=lambda: decay_above(10.5, 0),
        tolerance=0.025,
        mistakes={
            "That is too sure. A prediction needs both the spread of θ and the noise: simulate one "
            "measurement for each draw.": lambda: decay_above(10.5, 0, noise=False),
            PLUG_IN: lambda: decay_above(10.5, 0, plug_in=True),
            OTHER_SIDE: lambda: 1 - decay_above(10.5, 0),
        },
        hints=[
            "Sample `lambda theta: decay_log_posterior(theta, hours, levels)`, starting at `[10, 0.2, 1]`.",
            "Look at the summary and at `plots.trace`. Then `size, rate, sd = trace.pooled` gives the draws.",
            "At 0 hours the curve is θ₁, so simulate `rng.normal(size, sd)`, and count.",
        ],
        explanation=r"""
            Sample the posterior, check that the summary has no warning and that the paths overlap, then
            simulate one measurement for each draw. A fine grid gives $0.141$.""",
        code="""
            import numpy as np
            from lecture_lib import mcmc

            hours = np.array([0.5, 1, 2, 3, 4, 6, 8, 10])
            levels = np.array([8.9, 7.3, 6.4, 4.4, 4.1, 2.0, 1.6, 0.6])


            def log_h(theta):
                size, rate, sd = theta
                sse = np.sum((levels - size * np.exp(-rate * hours)) ** 2)
                return -8 * np.log(sd) - sse / (2 * sd**2) - size / 10 - rate - sd


            rng = np.random.default_rng(1)
            trace = mcmc.metropolis_hastings(log_h, [10, 0.2, 1], bounds=(0, None), rng=rng)
            size, rate, sd = trace.pooled
            answer = np.mean(rng.normal(size, sd) > 10.5)""",
        praise="Write the log posterior, sample, check, simulate: the same four steps serve any model.",
    ),
]
