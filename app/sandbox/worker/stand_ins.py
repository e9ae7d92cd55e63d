"""Harmless substitutes for calls that confinement must refuse and that ordinary code makes."""

import multiprocessing.context
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any


def install(scratch: Path) -> None:
    # Landlock cannot limit these to one folder, so seccomp refuses them everywhere, and shutil
    # makes them on every copy.
    for name in ("chmod", "utime"):
        setattr(os, name, _skipped_inside(scratch, getattr(os, name)))
    # A ThreadPool takes a lock that is meant for processes, and lives in the shared /dev/shm.
    # With no processes here, a lock between threads does the same job.
    for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore"):
        setattr(multiprocessing.context.BaseContext, name, staticmethod(getattr(threading, name)))


def _skipped_inside(scratch: Path, call: Callable[..., None]) -> Callable[..., None]:
    def stand_in(path: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(path, int):
            return
        if not Path(os.fsdecode(path)).resolve(strict=True).is_relative_to(scratch.resolve()):
            call(path, *arguments, **options)

    return stand_in
