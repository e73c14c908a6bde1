"""Stopping a student's loop that never ends, on any system and without slowing their code."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .kinds import Wrong


class Stopped(BaseException):
    """Not an `Exception`, so that an `except Exception` in an endless loop does not swallow it."""


@contextmanager
def time_limit(seconds: float, message: str) -> Iterator[None]:
    """Raise `Wrong(message)` if the block raises `Stopped`, or uses more than `seconds` of processor time.

    A busy machine does not count against the student, as it would if the clock on the wall were used.
    """
    student, began = ctypes.c_ulong(threading.get_ident()), time.process_time()
    over, deciding = threading.Event(), threading.Lock()

    def watch() -> None:
        while not over.wait(0.1):
            with deciding:
                if time.process_time() - began > seconds and not over.is_set():
                    # Python's own way to raise an exception in another thread, much as Ctrl-C does.
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(student, ctypes.py_object(Stopped))

    threading.Thread(target=watch, daemon=True).start()
    try:
        try:
            yield
        finally:
            with deciding:
                over.set()
    except Stopped:
        over.set()
        raise Wrong(message) from None
