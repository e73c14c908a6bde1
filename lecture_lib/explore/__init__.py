"""Explorers: figures with controls. Each function in `__all__` makes one, and works with no arguments."""

import ast
import importlib
from pathlib import Path
from typing import Any

from .explorer import Explorer as Explorer

# A topic file lists its explorers in its own __all__, and is imported when one of them is asked for.
_TOPICS = {
    name: path.stem
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    for found in path.read_text(encoding="utf-8").split("\n__all__ = ")[1:]
    for name in ast.literal_eval(found[: found.index("]") + 1])
}
__all__ = list(_TOPICS)


def __getattr__(name: str) -> Any:
    if name not in _TOPICS:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_TOPICS[name]}"), name)
