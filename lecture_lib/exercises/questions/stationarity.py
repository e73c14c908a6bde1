"""Notebook 02: transition probabilities, and stationary and limiting distributions."""

import numpy as np
from numpy.linalg import matrix_power

from ...markov import MarkovChain
from ..kinds import Function, Value

SUN, CLOUD, RAIN = range(3)
WEATHER = np.array([[0.7, 0.2, 0.1], [0.5, 0.4, 0.1], [0, 0.4, 0.6]])
TODAY = np.array([0.2, 0.3, 0.5])
BY_HAND = np.array([[1 / 2, 1 / 2, 0], [1 / 4, 1 / 2, 1 / 4], [1 / 2, 0, 1 / 2]])
CANDIDATES: dict[str, list[list[float]]] = {
    "A": [[0, 1, 0], [1 / 2, 0, 1 / 2], [0, 1, 0]],
    "B": [[1 / 2, 0, 1 / 2], [0, 1, 0], [1 / 2, 0, 1 / 2]],
    "C": [[0, 1, 0], [0, 0, 1], [1 / 2, 1 / 2, 0]],
}
LEAKY = np.array([[0.5, 0.3, 0.2, 0], [0.4, 0.4, 0, 0.2], [0, 0, 0.7, 0.3], [0, 0, 0.1, 0.9]])


def _stationary(matrix: np.ndarray) -> np.ndarray:
    return MarkovChain(matrix).stationary_distributions[0]


EXERCISES = [
    Value(
        name="joint-or-conditional",
        expected=lambda: TODAY[CLOUD] * WEATHER[CLOUD, SUN],
        mistakes={
            "That is the conditional probability of sun tomorrow, given cloud today. The question asks for "
            "both to happen, and today may not be cloudy.": lambda: WEATHER[CLOUD, SUN],
            "You have used columns for rows. The row is today's state, and the column is tomorrow's.": (
                lambda: TODAY[CLOUD] * WEATHER[SUN, CLOUD]
            ),
            "That is the probability of sun tomorrow, whatever today brings. Keep only the part that comes "
            "through cloud.": lambda: (TODAY @ WEATHER)[SUN],
        },
        hints=[
            r"$\Pr(A \text{ and } B) = \Pr(A)\,\Pr(B \mid A)$.",
            "The first factor comes from today's distribution, and the second from the row for cloud.",
        ],
        explanation=r"$\mu_0(\text{cloud})\,P(\text{cloud}, \text{sun}) = 0.3 \times 0.5 = 0.15$.",
        code="answer = 0.3 * 0.5",
        praise="A joint probability needs today's distribution as well as the matrix.",
    ),
    Value(
        name="rain-in-two-days",
        expected=lambda: matrix_power(WEATHER, 2)[CLOUD, RAIN],
        mistakes={
            "You have used columns for rows: that is the chance of going from rain to cloud in two days.": (
                lambda: matrix_power(WEATHER, 2)[RAIN, CLOUD]
            ),
            "That squares one entry. Add up the three routes, one for each kind of day in between.": (
                lambda: WEATHER[CLOUD, RAIN] ** 2
            ),
            "That is for one day ahead, not two.": lambda: WEATHER[CLOUD, RAIN],
            "That is the long-run share of rain. After two days the chain has not yet forgotten the cloud.": (
                lambda: _stationary(WEATHER)[RAIN]
            ),
        },
        hints=[
            "Tomorrow may be sunny, cloudy or rainy. Find the probability of each route, and add.",
            "That sum is the row for cloud times the column for rain: one entry of $P^2$.",
        ],
        explanation=r"""
            Through sun, cloud and rain in turn:
            $P^2(\text{cloud}, \text{rain}) = 0.5 \times 0.1 + 0.4 \times 0.1 + 0.1 \times 0.6 = 0.15$.
            """,
        code="""
            import numpy as np

            P = np.array([[0.7, 0.2, 0.1], [0.5, 0.4, 0.1], [0, 0.4, 0.6]])
            answer = (P @ P)[1, 2]
            """,
        praise="A matrix product adds up all the routes.",
    ),
    Value(
        name="stationary-by-hand",
        expected=lambda: _stationary(BY_HAND),
        mistakes={
            "You have used columns for rows. Every constant vector solves Pπ = π, whatever the chain. "
            "Solve πP = π, which has one equation for each column.": lambda: np.full(3, 1 / 3),
            "That averages the rows, which is one step from an even start. Another step would change it.": (
                lambda: BY_HAND.mean(axis=0)
            ),
            "The proportions are right. Now scale them to sum to 1.": lambda: (
                _stationary(BY_HAND) / _stationary(BY_HAND)[0]
            ),
            "Those are the right proportions. Divide them by their sum.": lambda: (
                _stationary(BY_HAND) / _stationary(BY_HAND)[2]
            ),
        },
        hints=[
            r"Each column gives an equation. The middle one is $\pi(1) = \pi(0)/2 + \pi(1)/2$.",
            r"Set $\pi(0) = 1$, use two columns to find the others, and then divide by the sum.",
        ],
        explanation=r"""
            The middle column says $\pi(1) = \pi(0)/2 + \pi(1)/2$, so $\pi(1) = \pi(0)$. The last says
            $\pi(2) = \pi(1)/4 + \pi(2)/2$, so $\pi(2) = \pi(1)/2$. The proportions are $2 : 2 : 1$, and
            $\pi = (0.4, 0.4, 0.2)$. The first column is then a free check.
            """,
        code="""
            from lecture_lib import markov

            P = [[1 / 2, 1 / 2, 0], [1 / 4, 1 / 2, 1 / 4], [1 / 2, 0, 1 / 2]]
            answer = markov.MarkovChain(P).stationary_distributions[0]
            """,
        praise="One equation of πP = π always follows from the rest; the sum to 1 takes its place.",
    ),
    Value(
        name="which-has-a-limit",
        expected=lambda: next(
            name for name, P in CANDIDATES.items() if MarkovChain(P).limiting_distribution is not None
        ),
        mistakes={
            "A has just one stationary distribution, but that does not make it a limit. "
            "Start in the middle state: at which steps can you be there again?": lambda: "A",
            "B settles from every start, but not to the same distribution. "
            "Start it in the middle state, and then in another.": lambda: "B",
        },
        hints=[
            "Draw the three diagrams. Does every state lead to every other?",
            "List the lengths of some round trips. Do they have a common divisor above 1?",
        ],
        explanation="""
            A alternates between the middle and the ends, so it has period 2. B has two closed classes.
            C is irreducible, and has round trips of lengths 2 and 3, so it is aperiodic. By the limit
            theorem it has a limiting distribution.
            """,
        code="""
            from lecture_lib import markov

            C = markov.MarkovChain([[0, 1, 0], [0, 0, 1], [1 / 2, 1 / 2, 0]])
            print(C.is_irreducible, C.period, C.limiting_distribution)
            answer = "C"
            """,
        praise="A chain can be aperiodic although it never stays put.",
    ),
    Function(
        name="distribution-after",
        reference=lambda mu, P, n: mu @ matrix_power(P, n),
        cases=[(TODAY, WEATHER, 1), (TODAY, BY_HAND, 3), (np.eye(4)[1], LEAKY, 6), (TODAY, WEATHER, 0)],
        mistakes={
            "You have used columns for rows. A distribution is a row, and goes on the left: `mu @ P`.": (
                lambda mu, P, n: matrix_power(P, n) @ mu
            ),
            "`P ** n` raises each entry to the power n. A matrix power multiplies with `@`.": (
                lambda mu, P, n: mu @ P**n
            ),
            "You take one step too many. With n = 0 the answer is `mu` itself.": (
                lambda mu, P, n: mu @ matrix_power(P, n + 1)
            ),
            "You take one step too few. With n = 1 the answer is `mu @ P`.": (
                lambda mu, P, n: mu @ matrix_power(P, max(n - 1, 0))
            ),
        },
        hints=["One step is `mu @ P`.", "Repeat it in a loop, `for _ in range(n)`, and return the result."],
        explanation=r"Each step multiplies by $P$ on the right, so $n$ steps give $\mu P^n$.",
        code="""
            def distribution_after(mu, P, n):
                for _ in range(n):
                    mu = mu @ P
                return mu


            answer = distribution_after
            """,
        praise="No random numbers were needed: the path is random, but its distribution is not.",
    ),
    Value(
        name="limit-of-a-reducible-chain",
        expected=lambda: MarkovChain(LEAKY).limiting_distribution,
        mistakes={
            "You have used columns for rows: every constant vector solves Pπ = π. Solve πP = π.": lambda: (
                np.full(4, 1 / 4)
            ),
            "The zeros are right, but the ratio is upside down. The state harder to leave gets more.": (
                lambda: _stationary(LEAKY)[[0, 1, 3, 2]]
            ),
            "The zeros are right, but the last two states are not equally easy to leave.": lambda: (
                np.array([0, 0, 1, 1]) / 2
            ),
        },
        hints=[
            "Draw the diagram. Which states does the chain leave for good?",
            r"Within the closed class, $0.3\,\pi(2)$ leaves state 2 at each step, and as much returns.",
        ],
        explanation=r"""
            States 0 and 1 lead to the closed class $\{2, 3\}$ and are never seen again, so their
            probabilities tend to 0. Within the class the chain is irreducible and aperiodic, and
            $\pi(2) = 0.7\,\pi(2) + 0.1\,\pi(3)$ gives $\pi(3) = 3\,\pi(2)$. The limit is $(0, 0, 1/4, 3/4)$.
            """,
        code="""
            from lecture_lib import markov

            P = [[0.5, 0.3, 0.2, 0], [0.4, 0.4, 0, 0.2], [0, 0, 0.7, 0.3], [0, 0, 0.1, 0.9]]
            answer = markov.MarkovChain(P).limiting_distribution
            """,
        praise="One aperiodic closed class is enough for a limit, even in a reducible chain.",
    ),
]
