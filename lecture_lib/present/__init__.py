"""Showing a notebook as live slides: Voilà, with the template in this folder."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from tornado.web import RedirectHandler
from traitlets.config import Config
from voila.app import Voila

from .. import course


class Slides(Voila):
    """Serves a notebook's whole folder, so that the next one is a click away, and opens on that notebook."""

    first = ""

    def init_handlers(self) -> list:
        address = f"{self.base_url}voila/render/{quote(self.first)}"
        return [
            (self.server_url, RedirectHandler, {"url": address, "permanent": False}),
            *super().init_handlers(),
        ]


def serve(notebook: Path, options: Sequence[str]) -> None:
    """Serve until Ctrl-C. `options` are Voilà's own."""
    here = str(Path(__file__).parent)  # Voilà looks for voila/templates in each folder of JUPYTER_PATH
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [here, os.environ.get("JUPYTER_PATH")]))
    os.environ["TQDM_DISABLE"] = "1"  # a finished progress bar would leave an empty box on its slide
    Slides.first = notebook.name
    settings = {
        "Voila": {"ip": "127.0.0.1", "tornado_settings": course.SERVER_SETTINGS},
        "VoilaConfiguration": {"template": "slides", "strip_sources": False, "show_tracebacks": True},
    }
    Slides.launch_instance([str(notebook.resolve().parent), *options], config=Config(settings))
