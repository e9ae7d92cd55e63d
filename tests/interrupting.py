"""Stopping a command at each of its steps in turn, so that no test depends on luck."""

import errno
import os
import signal
from contextlib import contextmanager

import pytest

from tests.systems import IS_WINDOWS, KILLED, needs_posix

_RAN_TO_THE_END = 99


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def ctrl_c():
    raise KeyboardInterrupt


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


STOPS = [full_disk, ctrl_c, pytest.param(kill, marks=needs_posix)]
STATUS_AFTER = {full_disk: 2, ctrl_c: 130, kill: KILLED}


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
    """The command's exit status, or None if it has no such step."""

    def run():
        with stopped_at(step, stop) as steps:
            status = command().status
        return _RAN_TO_THE_END if len(steps) <= step and not status else status

    status = run() if IS_WINDOWS else _in_a_fork(run)
    return None if status == _RAN_TO_THE_END else status


def _in_a_fork(run):
    """Which a kill can end."""
    if not (child := os.fork()):
        status = 1
        try:
            status = run()
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def contents(folder):
    """Everything under it, with None for a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
