"""lecture_lib beside its peers, as ratios measured in one run.

Usage: uv run --group peers python benchmarks/peers.py [WORD]    (WORD picks the comparisons that have it)
"""

import timing  # isort: split

import sys
import warnings
from collections.abc import Iterator

import explorers
import nbformat
import numpy as np
from plain_ising import plain

from lecture_lib import course, diagnostics, examples, mcmc, proposals

Rows = Iterator[tuple[str, str, float, tuple[float, float]]]  # work, peer, goal, (our time, theirs)

HALF_X, Y = np.array(examples.CURVE_X)[:, None] / 2, np.array(examples.CURVE_Y)[:, None]
MINUS_HALF = np.full(len(Y), -0.5)


def prepared_curve(theta: np.ndarray) -> np.ndarray:
    """`examples.curve_log_posterior` with its constants prepared, as JAX's compiler prepares them."""
    errors = np.tanh(HALF_X.dot(theta[:1]))
    errors -= Y
    errors *= errors
    return MINUS_HALF.dot(errors) / theta[1] ** 2 - 5 * np.log(theta[1])


MODELS = {  # log density, start, bounds, step size
    "toy": (examples.toy_log_posterior, 0.3, (0, 1), 0.2),
    "curve": (examples.curve_log_posterior, [0.38, 0.06], examples.CURVE_BOUNDS, 0.04),
    "curve with prepared constants": (prepared_curve, [0.38, 0.06], examples.CURVE_BOUNDS, 0.04),
}

OUR_TOY = """
from lecture_lib import examples, mcmc
draws = mcmc.metropolis_hastings(examples.toy_log_posterior, 0.3, 15_000, bounds=(0, 1), rng=1).draws
"""
# emcee at its quickest: vectorized, with many walkers and a step size that is already right.
EMCEE_TOY = """
import emcee, numpy as np
def log_h(p):
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(5.3 * np.log(p[:, 0]) + 16.1 * np.log(1 - p[:, 0]), nan=-np.inf)
sampler = emcee.EnsembleSampler(64, 1, log_h, moves=emcee.moves.GaussianMove(0.2**2), vectorize=True)
sampler.random_state = np.random.RandomState(1).get_state()
sampler.run_mcmc(np.linspace(0.2, 0.4, 64)[:, None], 850)
draws = sampler.get_chain(discard=50)[..., 0].T
"""


def first_answer() -> Rows:
    for script in (OUR_TOY, EMCEE_TOY):
        exec(script, space := {})
        assert 10_000 < diagnostics.ess(space["draws"]) < 13_000, "both must do the work that is claimed"
    times = timing.side_by_side(timing.fresh_process(OUR_TOY), timing.fresh_process(EMCEE_TOY))
    yield "Fresh process to ESS 10,000, toy", "emcee", 4, times


def our_walk(model: str, chains: int, steps: int) -> np.ndarray:
    log_h, start, bounds, size = MODELS[model]
    options = {"bounds": bounds, "chains": chains, "burn_in": 0, "vectorized": True, "rng": 1}
    return mcmc.metropolis_hastings(log_h, start, steps, proposal=proposals.RandomWalk(size), **options).draws


def jax_density(model: str):
    import jax.numpy as jnp

    def toy(theta):
        p = theta[0]
        return jnp.where((p > 0) & (p < 1), 5.3 * jnp.log(p) + 16.1 * jnp.log(1 - p), -jnp.inf)

    def curve(theta):
        a, b = theta
        sse = ((jnp.tanh(a * HALF_X[:, 0]) - Y[:, 0]) ** 2).sum()
        return jnp.where((a > 0) & (a < 2) & (b > 0), -5 * jnp.log(b) - sse / (2 * b**2), -jnp.inf)

    return toy if model == "toy" else curve


def emcee_density(model: str):
    """The very function that our sampler gets, with its bounds."""

    ours = MODELS[model][0]

    def log_h(points):
        theta = points.T
        if model == "toy":
            return np.where((theta[0] > 0) & (theta[0] < 1), ours(theta[0]), -np.inf)
        return np.where((theta[0] > 0) & (theta[0] < 2) & (theta[1] > 0), ours(theta), -np.inf)

    return log_h


def race(model: str, chains: int, steps: int, theirs) -> tuple[float, float]:
    medians = np.median(np.atleast_3d(our_walk(model, chains, steps)), axis=(0, 1))
    assert np.allclose(np.median(theirs(), axis=(0, 1)), medians, rtol=0.03), (
        "both must sample the same target"
    )
    return timing.side_by_side(lambda: our_walk(model, chains, steps), theirs)


def blackjax_walk(model: str, chains: int, steps: int):
    import blackjax
    import jax

    jax.config.update("jax_enable_x64", True)
    _, start, _, size = MODELS[model]
    walk = blackjax.normal_random_walk(jax_density(model), jax.numpy.full(np.size(start), size))

    def step(states, key):
        states, _ = jax.vmap(walk.step)(jax.random.split(key, chains), states)
        return states, states.position

    @jax.jit
    def run(key):
        states = jax.vmap(walk.init)(jax.numpy.tile(np.ravel(start), (chains, 1)))
        return jax.lax.scan(step, states, jax.random.split(key, steps))[1]

    return lambda: run(jax.random.key(1)).block_until_ready()


def emcee_walk(model: str, chains: int, steps: int):
    import emcee

    _, start, _, size = MODELS[model]

    def run():
        moves, log_h = emcee.moves.GaussianMove(size**2), emcee_density(model)
        sampler = emcee.EnsembleSampler(chains, np.size(start), log_h, moves=moves, vectorize=True)
        with np.errstate(invalid="ignore"):
            sampler.run_mcmc(np.tile(start, (chains, 1)), steps, skip_initial_state_check=True)
        return sampler.get_chain()

    return run


def many_chains() -> Rows:
    for chains, peer, goal, walk in (1024, "BlackJAX", 2, blackjax_walk), (256, "emcee", 6, emcee_walk):
        for model in MODELS:
            times = race(model, chains, 3000, walk(model, chains, 3000))
            yield f"{chains:,} chains × 3,000 steps, {model}", peer, goal, times


def one_chain() -> Rows:
    cells = nbformat.read(course.find("04"), as_version=4).cells
    exec(
        next(cell.source for cell in cells if cell.source.startswith("def metropolis(")), space := {"np": np}
    )

    def log_h(x: float) -> float:
        return -x * x / 2

    options = {"proposal": proposals.RandomWalk(2.4), "chains": 1, "burn_in": 0, "rng": 1}
    times = timing.side_by_side(
        lambda: mcmc.metropolis_hastings(log_h, 0.0, 100_000, **options),
        lambda: space["metropolis"](log_h, 0.0, 100_000, 2.4, np.random.default_rng(1)),
    )
    yield "One chain × 100,000 steps, scalar density", "notebook 04's loop", 1, times


def ess_and_rhat() -> Rows:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        import arviz

    cases = {
        "a chain's": our_walk("toy", 4, 100_000),
        "untied": np.random.default_rng(1).normal(size=(4, 100_000)),
    }
    for name, draws in cases.items():
        draws = np.ascontiguousarray(draws)
        ours, theirs = (lambda m=m, d=draws: (m.ess(d), m.rhat(d)) for m in (diagnostics, arviz))
        yield f"ESS and R-hat, 4 × 100,000 {name} draws", "ArviZ", 2, timing.side_by_side(ours, theirs)


def finite_chain() -> Rows:
    work = (
        f"chain = MarkovChain({examples.CIRCLE_CHAIN}); chain.stationary_distributions; chain.simulate(10**6)"
    )
    scripts = (f"from {module} import MarkovChain; {work}" for module in ("lecture_lib.markov", "quantecon"))
    times = timing.side_by_side(*map(timing.fresh_process, scripts), rounds=5)
    yield "Fresh process, π and a million steps", "QuantEcon", 4, times


def exact_ising() -> Rows:
    from lecture_lib import ising

    seeds = range(500, 520)
    for side in (64, 128):
        ours, theirs = timing.side_by_side(
            lambda side=side: [ising.perfect_sample((side, side), 0.4, rng=seed) for seed in seeds],
            lambda side=side: [plain(side, 0.4, seed) for seed in seeds],
            rounds=1,
        )
        yield (
            f"Ising sample, {side}×{side}, β = 0.4",
            "plain NumPy",
            10,
            (ours / len(seeds), theirs / len(seeds)),
        )


def controls() -> Rows:
    times, theirs = explorers.control_times(), explorers.interact_time()
    typical = np.median([np.median(list(each.values())) for each in times.values()])
    yield "A control in the kernel, median explorer", "interact", 4, (typical, theirs)
    slowest, name = max((t, f"{name}.{control}") for name in times for control, t in times[name].items())
    yield f"The slowest control, {name}", "interact", 2, (slowest, theirs)


def key_to_pixels() -> Rows:
    yield "Key press to new pixels in JupyterLab", "interact", 3, explorers.key_press_times()


def report(comparison) -> None:
    if "".join(sys.argv[1:]) in comparison.__name__:
        for work, peer, goal, (ours, theirs) in comparison():
            ratio = f"{theirs / ours:.1f}×" + ("" if theirs / ours >= goal else " (short)")
            print(
                f"| {work} | {peer} | {1e3 * ours:,.1f} | {1e3 * theirs:,.1f} | {ratio} | {goal}× |",
                flush=True,
            )


if __name__ == "__main__":
    print("| Work | Peer | Ours, ms | Peer, ms | Ratio | Goal |\n|:--|:--|--:|--:|--:|--:|")
    with timing.one_core():
        for each in (first_answer, many_chains, one_chain, ess_and_rhat, finite_chain, exact_ising, controls):
            report(each)
    report(key_to_pixels)  # the browser, the server and the kernel are separate programs
