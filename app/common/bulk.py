"""Help for work on very many small objects."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

Element = TypeVar("Element")


def batches(elements: Iterable[Element], size: int) -> Iterator[list[Element]]:
    rest = iter(elements)
    while batch := list(islice(rest, size)):
        yield batch


@contextmanager
def in_bulk() -> Iterator[None]:
    """Pauses the cycle collector, which would sweep new objects again and again in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def importing() -> Iterator[None]:
    """For heavy imports. What they load stays for good, so the collector never sweeps it."""
    modules_before = len(sys.modules)
    with in_bulk():
        yield
        if len(sys.modules) > modules_before:
            gc.freeze()
