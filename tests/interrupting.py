"""Stopping a command at each of its steps in turn, so that no test depends on luck."""

import errno
import os
import signal
from contextlib import contextmanager

import pytest

_RAN_TO_THE_END = 99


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
        yield steps


def status_of(command, step, stop):
    """The command's exit status, from a fork, which a kill can end. None if it has no such step."""
    if not (child := os.fork()):
        status = 1
        try:
            with stopped_at(step, stop) as steps:
                status = command().status
            if len(steps) <= step and not status:
                status = _RAN_TO_THE_END
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return None if status == _RAN_TO_THE_END else status


def contents(folder):
    """Everything under it, with None for a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
