"""The first picture of the course: a chain that draws a word it cannot see."""

from functools import lru_cache

import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from .. import style
from . import controls, walks
from .explorer import Explorer

WIDTH, HEIGHT, STEPS = 360, 100, 20_000


def hidden_word(word: str = "MCMC") -> Explorer:
    """One chain on a density that is high on the letters of `word`."""
    figure, ax = style.panels(
        {"xlim": (0, WIDTH), "ylim": (0, HEIGHT), "aspect": 1, "xticks": [], "yticks": []}, height=3.2
    )
    ax.spines[:].set(visible=True, color=style.PALE)

    @lru_cache(maxsize=2)
    def run(word: str, size: int, seed: int) -> np.ndarray:
        heights, rng = np.log(_ink(word) + 0.003).tolist(), np.random.default_rng(seed)

        def log_h(point: complex) -> float:  # x + iy, which Python adds far faster than an array of two
            x, y = point.real, point.imag
            return heights[int(y)][int(x)] if 0 <= x < WIDTH and 0 <= y < HEIGHT else -np.inf

        jumps = size * rng.standard_normal(2 * STEPS).view(complex)
        return walks.walk(log_h, complex(WIDTH, HEIGHT) / 2, jumps, rng.random(STEPS))

    def draw(word: str, size: int, hundreds: int, seed: int) -> str:
        steps = 100 * hundreds
        path = run(word, size, seed)[: steps + 1]
        places = path[np.r_[True, np.diff(path) != 0]]
        x, y = places.real, places.imag
        ax.plot(x, y, "o", **style.SIMULATED, markersize=3, markeredgewidth=0, label="places visited")
        ax.plot(x[-12:], y[-12:], color=style.INK, linewidth=1, label="the latest moves")
        ax.plot(x[-1], y[-1], **style.DATA, markersize=9, markeredgecolor="white", label="the walker")
        return (
            f"In {steps:,} steps the walker has moved {len(x) - 1:,} times and otherwise stayed put. "
            "It never sees the word: it only compares the ink where it is with the ink where it might go."
        )

    return Explorer(
        figure,
        draw,
        {
            "word": controls.text("word", word),
            "size": controls.slider("step size", 20, 1, 150),
            "hundreds": controls.Timeline("steps, in hundreds", 200, last=STEPS // 100, interval=60),
            "seed": controls.NewDraw(),
        },
        {"The first steps": {"hundreds": 2}, "Timid steps": {"size": 1}, "Wild steps": {"size": 150}},
    )


def _ink(word: str) -> np.ndarray:
    """From 0 on paper to 1 on the letters, with row 0 at the bottom."""
    if not word.strip() or len(word) > 12:
        raise ValueError(f"Type a word of 1 to 12 letters; this one has {len(word.strip())}.")
    path = font_manager.findfont("DejaVu Sans:bold")  # it comes with matplotlib
    size = min(HEIGHT * 0.9, 0.9 * WIDTH * 100 / max(ImageFont.truetype(path, 100).getlength(word), 1))
    page = Image.new("L", (WIDTH, HEIGHT))
    ImageDraw.Draw(page).text((WIDTH / 2, HEIGHT / 2), word, 255, ImageFont.truetype(path, size), "mm")
    return np.asarray(page)[::-1] / 255
