"""Makes the processor round in another direction, to show which results are only noise."""

import ctypes
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def rounded(direction: int) -> Iterator[None]:
    """0 is to the nearest, as usual. 1, 2 and 3 are down, up and towards zero, in some order."""
    if not direction:
        yield
        return
    # C's constants are the direction, shifted to its place in the processor's control register.
    if sys.platform == "win32":
        library, shift = ctypes.CDLL("ucrtbase"), 8
    else:
        library, shift = ctypes.CDLL(None), 22 if platform.machine() in ("arm64", "aarch64") else 10
    library.fesetround(direction << shift)
    try:
        yield
    finally:
        library.fesetround(0)
