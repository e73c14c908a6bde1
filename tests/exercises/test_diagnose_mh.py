"""Right samplers in many styles pass, and each fault gets its own name, whatever the seed."""

import contextlib
import math
import random
import time

import numpy as np
import pytest

from lecture_lib import exercises, mcmc, proposals
from lecture_lib.exercises import diagnose_mh as mh


def check(sampler, seed=0):
    return exercises.check("metropolis-hastings", sampler, rng=seed)


def with_test(moves):
    """A plain loop round `moves(rng, log h(x), log h(z), log g(z | x), log g(x | z))`."""

    def sampler(log_h, propose, log_g, x, steps, rng):
        chain = [x]
        for _ in range(steps):
            z = propose(x, rng)
            if moves(rng, log_h(x), log_h(z), log_g(z, x), log_g(x, z)):
                x = z
            chain.append(x)
        return chain

    return sampler


def with_coin(moves):
    return with_test(lambda rng, hx, hz, out, back: moves(rng, hz - hx + back - out))


plain = with_coin(lambda rng, r: math.log(rng.random()) < r)


def uniforms_first(log_h, propose, log_g, start, steps, rng):
    log_u, chain = np.log(rng.random(steps)), np.full(steps, start)
    for n in range(1, steps):
        x = chain[n - 1]
        z = propose(x, rng)
        chain[n] = z if log_u[n] < log_h(z) + log_g(x, z) - log_h(x) - log_g(z, x) else x
    return chain


def as_generator(log_h, propose, log_g, x, steps, rng):
    height = log_h(x)
    for _ in range(steps):
        u, z = rng.random(), propose(x, rng)
        if u <= math.exp((new := log_h(z)) - height + log_g(x, z) - log_g(z, x)):
            x, height = z, new
        yield x


def with_library(log_h, propose, log_g, start, steps, rng):
    proposal = proposals.from_density(propose, log_g)
    return mcmc.metropolis_hastings(log_h, start, steps, proposal=proposal, chains=1, rng=rng).draws


def own_generator(log_h, propose, log_g, start, steps, rng):
    return plain(log_h, propose, log_g, start, steps, random.Random(int(rng.integers(2**30))))


def only_moves(*arguments):
    chain = np.array(plain(*arguments))
    return chain[np.r_[True, np.diff(chain) != 0]]


def zeros_for_rejections(*arguments):
    chain = np.array(plain(*arguments))
    return chain * np.r_[True, np.diff(chain) != 0]


def until_accepted(accepts):
    def sampler(log_h, propose, log_g, x, steps, rng):
        chain = []
        while len(chain) < steps:
            with contextlib.suppress(Exception):
                z = propose(x, rng)
                if accepts(math.log(rng.random()), log_h(z) - log_h(x) + log_g(x, z) - log_g(z, x)):
                    chain.append(x := z)
        return chain

    return sampler


def records_candidates(log_h, propose, log_g, start, steps, rng):
    x, chain = start, []
    for _ in range(steps):
        z = propose(x, rng)
        if math.log(rng.random()) < log_h(z) - log_h(x) + log_g(x, z) - log_g(z, x):
            x = z
        chain.append(z)
    return chain


def stale(log_h, propose, log_g, start, steps, rng):
    moves = with_test(lambda rng, hx, hz, out, back: math.log(rng.random()) < hz - log_h(start) + back - out)
    return moves(log_h, propose, log_g, start, steps, rng)


def rooted(log_h, propose, log_g, start, steps, rng):
    return [plain(log_h, propose, log_g, start, 1, rng)[1] for _ in range(steps)]


def with_log_ratio(log_ratio):
    return with_test(lambda rng, *logs: math.log(rng.random()) < log_ratio(*logs))


RIGHT = {
    "plain": plain,
    "uniforms first": uniforms_first,
    "generator": as_generator,
    "library, with burn-in": with_library,
    "own generator": own_generator,
    "no U when uphill": with_coin(lambda rng, r: r >= 0 or rng.random() < math.exp(r)),
    "exponential": with_coin(lambda rng, r: rng.exponential() > -r),
    "binomial": with_coin(lambda rng, r: rng.binomial(1, min(1, math.exp(r)))),
    "upper end of U": with_coin(lambda rng, r: rng.random() > 1 - math.exp(r)),
    "float32 column": lambda *arguments: np.float32(plain(*arguments))[1:, None],
}
FAULTS = {
    "only moves": (mh.DROPPED, only_moves),
    "zeros": (mh.DROPPED, zeros_for_rejections),
    "until accepted": (mh.DROPPED, until_accepted(lambda log_u, r: log_u < r)),
    "missing": (mh.MISSING, with_log_ratio(lambda hx, hz, out, back: hz - hx)),
    "upside down": (mh.UPSIDE_DOWN, with_log_ratio(lambda hx, hz, out, back: hz - hx + out - back)),
    "reversed": (mh.REVERSED, with_coin(lambda rng, r: rng.random() > min(1, math.exp(r)))),
    "0 / 0 raises": (
        mh.UNDERFLOW,
        with_test(lambda rng, hx, hz, out, back: rng.random() < math.exp(hz + back) / math.exp(hx + out)),
    ),
    "nan accepts": (
        mh.UNDERFLOW,
        with_test(lambda rng, hx, hz, out, back: rng.random() < min(1, np.exp(hz + back) / np.exp(hx + out))),
    ),
    "0 < 0 rejects": (
        mh.UNDERFLOW,
        with_test(lambda rng, hx, hz, out, back: rng.random() * math.exp(hx + out) < math.exp(hz + back)),
    ),
    "inverted": (mh.INVERTED, with_coin(lambda rng, r: math.log(rng.random()) < -r)),
    "brackets": (mh.BRACKETS, with_log_ratio(lambda hx, hz, out, back: hz + back - hx + out)),
    "no way out": (mh.HALF, with_log_ratio(lambda hx, hz, out, back: hz + back - hx)),
    "no way back": (mh.HALF, with_log_ratio(lambda hx, hz, out, back: hz - hx - out)),
    "divided logs": (mh.DIVIDED_LOGS, with_test(lambda rng, hx, hz, out, back: rng.random() < hz / hx)),
    "U against log α": (mh.UPHILL, with_coin(lambda rng, r: rng.random() < r)),
    "no coin": (mh.UPHILL, with_coin(lambda rng, r: r > 0)),
    "log U against α": (mh.ALWAYS, with_coin(lambda rng, r: math.log(rng.random()) < math.exp(r))),
    "candidates recorded": (mh.ALWAYS, records_candidates),
    "stale": (mh.STALE, stale),
    "rooted": (mh.ROOTED, rooted),
    "frozen": (mh.FROZEN, with_coin(lambda rng, r: False)),
}
SEEDS = [range(1), pytest.param(range(1, 201), marks=pytest.mark.slow)]


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("style", RIGHT)
def test_a_right_sampler_passes(style, seeds):
    for seed in seeds:
        verdict = check(RIGHT[style], seed)
        assert verdict, (seed, verdict)


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_its_own_name(fault, seeds):
    message, sampler = FAULTS[fault]
    for seed in seeds:
        verdict = check(sampler, seed)
        assert not verdict and message in str(verdict), (seed, verdict)


def test_a_loop_that_never_accepts_is_stopped_quickly():
    began = time.process_time()
    assert mh.ENDLESS in str(check(until_accepted(lambda log_u, r: False)))
    assert time.process_time() - began < 2


def test_a_loop_that_only_draws_uniforms_is_stopped(monkeypatch):
    def toss_for_ever(rng, log_ratio):
        while rng.random() < 1:
            pass

    monkeypatch.setattr(mh, "SECONDS", 0.2)
    assert mh.ENDLESS in str(check(with_coin(toss_for_ever)))


@pytest.mark.parametrize(
    ("sampler", "words"),
    [
        (lambda *arguments: plain(*arguments)[-1], "Return only the states"),
        (lambda *arguments: (plain(*arguments), 0.4), "Return only the states"),
        (lambda *arguments: plain(*arguments)[500:], "returned 2,001 of the states"),
        (lambda *arguments: [], "returned 0 of the states"),
        (lambda *arguments: np.int64(plain(*arguments)), "neither `start` nor a candidate"),
        (lambda h, _, *rest: plain(h, lambda x, rng: x + rng.normal(), *rest), "neither `start` nor"),
        (lambda h, propose, g, x, steps, rng: propose(x), "raised TypeError at line"),
        (with_coin(lambda rng, r: math.log(rng.random()) < r / 2), "steps from x should go to z"),
    ],
)
def test_other_slips_are_described(sampler, words):
    assert words in str(check(sampler))
