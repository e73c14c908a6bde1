"""Comparing a sampler with an exact answer, to within its own Monte Carlo error."""

import numpy as np
import scipy


def agrees(estimate, exact):
    """Is an `Estimate` within four of its errors of the exact value?"""
    return bool(abs(estimate - exact) < 4 * estimate.error < np.inf)


def fits(counts, probabilities):
    """Do counts of independent draws pass a chi-square test, at about the level of four errors?"""
    counts, probabilities = np.asarray(counts), np.asarray(probabilities)
    possible = probabilities > 0
    expected = counts.sum() * probabilities[possible]
    statistic = ((counts[possible] - expected) ** 2 / expected).sum()
    return not counts[~possible].any() and scipy.stats.chi2.sf(statistic, possible.sum() - 1) > 1e-4
