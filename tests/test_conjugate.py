import copy
import subprocess
import sys

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from monte_carlo import agrees, fits

from lecture_lib.conjugate import Beta, Dirichlet, Gamma
from lecture_lib.trace import Estimate

positive = st.floats(0.05, 200)
counts = st.lists(st.integers(0, 50), max_size=8)


def test_the_toy_prediction():
    prior = Beta(2.3, 4.1)
    posterior = prior.update(successes=4, trials=17)
    assert (posterior.alpha, posterior.beta) == pytest.approx((6.3, 17.1))
    assert prior.predictive(trials=17).pmf(4) == pytest.approx(0.102868714227, abs=1e-12)
    assert posterior.predictive(trials=3).pmf(range(4)) == pytest.approx(
        [0.407632358928, 0.403363957264, 0.162682700996, 0.026320982812], abs=1e-12
    )


def test_a_poisson_prediction_from_an_improper_prior():
    posterior = Gamma(shape=0, rate=0).update(observed=[12, 21, 12, 13, 11, 19])
    assert posterior == Gamma(88, 6)
    assert posterior.predictive().pmf(18) == pytest.approx(0.063204, abs=5e-7)


def test_a_dirichlet_adds_counts_and_predicts_by_its_mean():
    posterior = Dirichlet([1, 1, 1, 1]).update(counts=[3, 3, 3, 1])
    assert posterior == Dirichlet([4, 4, 4, 2]) != Dirichlet([4, 4, 4, 3])
    assert posterior.mean == pytest.approx(posterior.dist.mean())
    assert posterior.predictive().pmf([0, 0, 0, 1]) == pytest.approx(2 / 14)


@pytest.mark.parametrize(
    ("prior", "data", "no_data"),
    [
        (Beta(2, 3), (1, 4), (0, 0)),
        (Beta(0, 0), (1, 4), (0, 0)),
        (Gamma(0, 0), ([1, 4],), ([],)),
        (Dirichlet([1, 2]), ([1, 4],), ([0, 0],)),
        (Dirichlet([1, 2]), ([1, 4],), ([],)),
    ],
)
def test_a_prior_survives_updates_and_is_the_answer_to_no_data(prior, data, no_data):
    before = copy.deepcopy(prior)
    assert prior.update(*data) == prior.update(*data) != prior
    assert prior == before == prior.update(*no_data)
    assert hash(prior) == hash(before)


def test_parameters_cannot_be_changed():
    alpha = np.ones(2)
    prior = Dirichlet(alpha)
    alpha[0] = 5
    assert prior.alpha.tolist() == [1, 1]
    with pytest.raises(ValueError, match="read-only"):
        prior.alpha[0] = 5
    with pytest.raises(AttributeError):
        Beta(1, 1).alpha = 2


@given(positive, positive, counts, counts)
def test_data_in_two_batches_give_the_same_posterior(shape, rate, first, second):
    prior = Gamma(shape, rate)
    assert prior.update(first).update(second).mean == pytest.approx(prior.update(second + first).mean)


@given(positive, positive)
def test_mean_and_density_agree_with_scipy(a, b):
    x = np.array([-1, 0.01, 0.3, 0.99, 2])
    for belief in (Beta(a, b), Gamma(a, b)):
        assert belief.mean == pytest.approx(belief.dist.mean())
        assert belief.pdf(x) == pytest.approx(belief.dist.pdf(x))


def test_densities_at_the_ends():
    assert Beta(1, 2).pdf([0, 1]) == pytest.approx([2, 0])
    assert Beta(0.5, 1).pdf(0) == np.inf
    assert Gamma(1, 3).pdf(0) == pytest.approx(3)


@pytest.mark.parametrize(("belief", "wrong"), [(Beta(2, 5), Beta(5, 2)), (Gamma(3, 2), Gamma(3, 1 / 2))])
def test_draws_follow_the_distribution(belief, wrong):
    def passes(draws):
        return fits(np.histogram(belief.dist.cdf(draws), 10, (0, 1))[0], [0.1] * 10)

    assert passes(belief.sample(20_000, rng=1))
    assert not passes(wrong.sample(20_000, rng=1))
    assert belief.sample(rng=2) == belief.sample(1, rng=2)[0]


def test_dirichlet_draws_have_the_right_mean():
    def first(alpha):
        return Estimate.from_sample(Dirichlet(alpha).sample(20_000, rng=1)[:, 0])

    assert agrees(first([4, 1, 5]), 0.4)
    assert not agrees(first([5, 2, 6]), 0.4)


@pytest.mark.parametrize(
    "use",
    [
        lambda: Gamma(0, 0).update([0, 0, 0]),
        lambda: Beta(0, 0).update(3, 3),
        lambda: Dirichlet([0, 0]).update([2, 0]),
        lambda: Gamma(0, 0).mean,
        lambda: Gamma(1, 0).sample(),
        lambda: Gamma(0, 0).predictive(),
        lambda: Beta(0, 1).dist,
        lambda: Beta(0, 1).pdf(0.5),
    ],
)
def test_an_improper_distribution_gives_a_message(use):
    with pytest.raises(ValueError, match="is improper"):
        use()


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: Beta(-1, 1), "alpha must be at least 0, but it is -1"),
        (lambda: Gamma(1, np.nan), "rate must be a finite number"),
        (lambda: Beta(1, 1).update(17, 4), "successes must be from 0 to 4, but it is 17"),
        (lambda: Beta(1, 1).update(1.5, 4), "successes must be a whole number, but it is 1.5"),
        (lambda: Gamma(1, 1).update([2, -1]), r"observed\[1\] is -1"),
        (lambda: Gamma(1, 1).update([1.5]), r"observed\[0\] is 1.5"),
        (lambda: Dirichlet([1, -2]), r"alpha\[1\] is -2"),
        (lambda: Dirichlet([1, 1]).update([0, 1, 1]), "bincount"),
        (lambda: Dirichlet([1, 1]).sample(10**9), "16.0 GB"),
    ],
)
def test_bad_input_is_named(use, message):
    with pytest.raises(ValueError, match=message):
        use()


def test_it_is_shown_as_mathematics():
    assert Beta(2.3, 4.1).update(4, 17)._repr_latex_() == r"$\operatorname{Beta}(6.3, 17.1)$"


def test_the_predictive_is_the_likelihood_averaged_over_the_belief():
    belief = Gamma(2.5, 0.5)
    average = belief.dist.expect(lambda rate: scipy.stats.poisson.pmf(3, rate))
    assert belief.predictive().pmf(3) == pytest.approx(average)


def test_means_and_draws_do_not_load_scipy_stats():
    code = (
        "import sys; from lecture_lib.conjugate import Beta; b = Beta(1, 2).update(1, 2); "
        "b.mean, b.sample(3), b.pdf(0.5); print('scipy.stats' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
