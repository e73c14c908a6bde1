"""The numbers that the worked answers of notebook 07 quote, and other right answers."""

import numpy as np
import pytest
import scipy

from lecture_lib import curve, examples, exercises
from lecture_lib.exercises.questions import curve_fit


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        ("curve-known-parameters", "0.236"),
        ("curve-acceptance", "0.180"),
        ("curve-below-limit", "0.6793"),
        ("curve-tail-takes-over", "940"),
        ("decay-prediction", "0.141"),
    ],
)
def test_the_explanation_quotes_the_answer(name, quoted):
    exercise = exercises.catalogue()[name]
    assert quoted in exercise.explanation
    assert exercise.expected() == pytest.approx(float(quoted), rel=0.004)


def test_the_questions_quote_the_real_posterior():
    assert examples.curve_sse([0.38, 0.4]).round(4).tolist() == [curve_fit.HERE_SSE, curve_fit.THERE_SSE]
    assert curve.Posterior(bound=940).cdf(2) == pytest.approx(0.5, abs=0.005)


def test_a_log_posterior_with_all_its_constants_passes():
    def log_posterior(theta, x, y):
        if theta[2] <= 0:
            return -np.inf
        log_prior = scipy.stats.expon.logpdf(theta, scale=[10, 1, 1]).sum()
        return log_prior + scipy.stats.norm.logpdf(y, theta[0] * np.exp(-theta[1] * x), theta[2]).sum()

    assert exercises.check("decay-log-posterior", log_posterior)


def test_a_prediction_from_the_posterior_means_alone_fails():
    assert not exercises.check("decay-prediction", scipy.stats.norm.sf(10.5, 9.87, 0.443))
