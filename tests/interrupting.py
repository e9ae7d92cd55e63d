"""Stopping a command at each of its steps in turn, so that no test depends on luck."""

import errno
import os
import signal
from contextlib import contextmanager

import pytest


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def ctrl_c():
    raise KeyboardInterrupt


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def stopped_at(step, stop):
    """Calls `stop` just after the rename or sync with this number, from 0."""
    steps = []

    def counted(real):
        def call(*arguments, **options):
            real(*arguments, **options)
            steps.append(real)
            if len(steps) == step + 1:
                stop()

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "replace", "fsync"):
            patch.setattr(os, name, counted(getattr(os, name)))
        yield


def status_of(command, step, stop):
    """The command's exit status, from a fork, which a kill can end."""
    if not (child := os.fork()):
        status = 1
        try:
            with stopped_at(step, stop):
                status = command().status
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def contents(folder):
    """Everything under it, with None for a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
