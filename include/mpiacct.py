"""Lets a Python program name its regions, as mpiacct.h does for C. Unmonitored, it does nothing.

    with mpiacct.region("solve"):
        ...

    @mpiacct.region("halo")
    def exchange():
        ...
"""

import contextlib
import ctypes

__all__ = ["region", "region_begin", "region_end"]


def _find_marker(symbol):
    # PyDLL keeps the interpreter's lock, which takes longer to give up than the call does.
    marker = getattr(ctypes.PyDLL(None), symbol, None)
    if marker:
        marker.argtypes = (ctypes.c_char_p, ctypes.c_size_t)
        marker.restype = None
    return marker


_begin_marker = _find_marker("mpiacct_probe_region_begin")
_end_marker = _find_marker("mpiacct_probe_region_end")


def _mark(marker, name):
    if not marker:
        return
    if not isinstance(name, bytes):
        name = b"" if name is None else str(name).encode(errors="replace")
    marker(name, len(name))


def region_begin(name):
    """Opens the region in the calling thread."""
    _mark(_begin_marker, name)


def region_end(name):
    """Closes it."""
    _mark(_end_marker, name)


class region(contextlib.ContextDecorator):
    """A region around a block or a function, which is closed even if that raises."""

    def __init__(self, name):
        self.name = name

    def __enter__(self):
        region_begin(self.name)
        return self

    def __exit__(self, *exception):
        region_end(self.name)
