"""Imports the libraries once and forks a worker for each run (Linux).

The app talks to each worker directly, so this process never holds a card's text or a result,
and no worker inherits one. A worker lives as long as the app holds its lifeline; when the app
ends, however it ends, the lifelines close and everything here is cleared away.
"""

import gc
import os
import select
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rung.app.sandbox.worker import confine, libraries
from rung.app.sandbox.worker.scratch import remove_scratch
from rung.app.sandbox.worker.serve import rehearse, serve


class _Child(NamedTuple):
    """A worker that has been forked and not yet cleared away."""

    pid: int
    lifeline: socket.socket
    scratch: str


class _Server:
    """Forks a worker when the app asks, and ends it when its lifeline closes."""

    def __init__(self, control: socket.socket, scratch_root: str) -> None:
        self.control = control
        self.scratch_root = scratch_root
        self.children: dict[int, _Child] = {}
        self.loaded: set[str] = set()
        self.events = select.poll()
        self.events.register(control, select.POLLIN)

    def run(self) -> None:
        while True:
            ready = [descriptor for descriptor, _ in self.events.poll()]
            # Forking comes first: the app may be waiting for it, and seldom waits for an end.
            if self.control.fileno() in ready:
                message, descriptors, _, _ = socket.recv_fds(self.control, 2**16, 2)
                if not message:
                    return
                self._preload(message.decode().split())
                self._fork(*descriptors)
            for descriptor in self.children.keys() & ready:
                self.end(descriptor)

    def end(self, descriptor: int) -> None:
        child = self.children.pop(descriptor)
        self.events.unregister(descriptor)
        os.kill(child.pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child.pid, 0)[1])
        with child.lifeline, suppress(OSError):
            child.lifeline.send(str(status).encode())
        remove_scratch(child.scratch)

    def _preload(self, modules: list[str]) -> None:
        if wanted := libraries.PRELOADABLE.intersection(modules) - self.loaded:
            self.loaded |= wanted
            libraries.load(sorted(wanted))
            rehearse(wanted)
            # Or each worker's collector would touch, and so copy, every page.
            gc.freeze()

    def _fork(self, channel: int, lifeline: int) -> None:
        scratch = tempfile.mkdtemp(dir=self.scratch_root)
        pid = os.fork()
        if not pid:
            try:
                os.setsid()
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                for descriptor in (self.control.fileno(), lifeline, *self.children):
                    os.close(descriptor)
                serve(open(channel, "rb"), open(os.dup(channel), "wb"), Path(scratch))  # noqa: SIM115
            finally:
                os._exit(1)
        os.close(channel)
        self.children[lifeline] = _Child(pid, socket.socket(fileno=lifeline), scratch)
        self.events.register(lifeline, select.POLLIN)


def main(control_descriptor: int, temporary_folder: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    scratch_root = tempfile.mkdtemp(prefix="rung-", dir=temporary_folder)
    server = _Server(socket.socket(fileno=control_descriptor), scratch_root)
    try:
        os.environ["MPLCONFIGDIR"] = scratch_root
        confine.prepare()
        rehearse([])
        gc.freeze()
        server.run()
    finally:
        for descriptor in list(server.children):
            server.end(descriptor)
        remove_scratch(scratch_root)
        os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
