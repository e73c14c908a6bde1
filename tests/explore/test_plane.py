import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from lecture_lib import examples, style
from lecture_lib.explore import plane


@pytest.mark.parametrize("name", examples.TARGETS)
def test_shading_leaves_the_limits_alone(name):
    _, ax = style.panels({})
    plane.shade(ax, examples.TARGETS[name])
    assert (ax.get_xlim(), ax.get_ylim()) == ((0, 1), (0, 1))


def test_each_region_holds_its_share_of_exact_draws():
    _, ax = style.panels({})
    plane.shade(ax, examples.correlated(0.9))
    draws = np.random.default_rng(1).multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 20_000)
    shares = [path.contains_points(draws).mean() for path in ax.collections[0].get_paths()]
    assert shares == pytest.approx(plane.MASSES, abs=4 * 0.5 / len(draws) ** 0.5)


def test_the_modes_are_shaded_and_the_valley_is_not():
    figure, ax = style.panels({"xlim": (-4, 4), "ylim": (-4, 4)})
    plane.shade(ax, examples.two_modes())
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    places = ax.transData.transform([(-2, 0), (0, 0), (2, 0)]).astype(int)
    assert [pixels[y, x, 0] < 255 for x, y in places] == [True, False, True]
