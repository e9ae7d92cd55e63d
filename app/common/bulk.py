"""Help for work on very many small objects."""

import gc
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
