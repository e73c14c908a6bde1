import base64
import gc
import io

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from lecture_lib import examples, mcmc, plots, style

NAMES = ["$x_$", "<b>&"]


@pytest.fixture(scope="module")
def run():
    return mcmc.metropolis_hastings(examples.correlated().log_density, [0, 0], 3000, names=NAMES, rng=1)


def rendered(picture):
    data, metadata = picture._repr_mimebundle_()
    assert metadata["image/png"]["alt"] == picture.alt != ""
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).width >= 1300
    return picture.figure


def test_a_long_trace_keeps_its_extremes(run):
    first = rendered(plots.trace(run)).axes[0]
    assert first.get_ylabel() == r"\$x_\$"
    assert first.lines[0].get_ydata().max() == run.draws[0, :, 0].max()


def test_pairs_shows_the_correlation(run):
    _, cloud, _ = rendered(plots.pairs(run)).axes
    assert np.corrcoef(cloud.lines[0].get_data())[0, 1] == pytest.approx(0.95, abs=0.02)


def test_predictive_bands_are_quantiles_of_the_simulations(run):
    picture = plots.predictive(run, lambda theta, x, rng: x + rng.normal(size=len(x)), [0, 10], rng=1)
    band = rendered(picture).axes[0].collections[0].get_paths()[0].vertices[:, 1]
    assert [band.min(), band.max()] == pytest.approx([-1.96, 11.96], abs=0.15)
    with pytest.raises(ValueError, match="one y for each of 2 x"):
        plots.predictive(run, lambda theta, x, rng: 1.0, [0, 10])


def test_a_histogram_does_not_rescale_for_values_off_the_edge():
    _, ax = style.panels()
    plots.add_histogram(ax, [0.5, 0.5, 1.5, 99], [0, 1, 2])
    assert ax.patches[0].get_xy()[1:5, 1].tolist() == [0.5, 0.5, 0.25, 0.25]


def test_histogram_and_compare_label_both_answers(run):
    for picture in plots.histogram(run.draws[..., 0], np.exp), plots.compare(NAMES, [0.4, 0.6], [0.5, 0.5]):
        assert {text.get_text() for text in rendered(picture).legends[0].texts} == {"simulated", "exact"}


def test_draws_in_place_of_a_trace_are_named(run):
    with pytest.raises(TypeError, match="Pass the trace"):
        plots.trace(run.draws)


def test_a_shown_picture_keeps_no_pixels_and_shows_the_same_again():
    def renderers():
        gc.collect()
        return sum(type(each) is RendererAgg for each in gc.get_objects())

    picture, before = plots.histogram([1, 2, 2, 3.5]), renderers()
    shown = picture._repr_mimebundle_()
    assert renderers() == before
    assert picture._repr_mimebundle_() == shown
