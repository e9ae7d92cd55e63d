"""Starts one worker and ends it when the app lets go, where forking is unsafe or absent.

A worker that is stuck in C code cannot notice that the app has gone. This process can: it
passes the app's requests on, and their end is its signal to kill the worker and clear up.
The worker waits for whatever this module imports, so it does without tempfile and the like.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from rung.app.sandbox.worker.scratch import random_name, remove_scratch

# An exit status above this stands for a signal, as in a shell.
_SIGNALLED = 128
# Windows has no signals. It ends a process that crashes with a status in this range.
_WINDOWS_CRASHES = range(0xC000_0000, 0xD000_0000)


def start_python(
    module: str, *arguments: str, environment: Mapping[str, str], **options: Any
) -> subprocess.Popen[bytes]:
    """Run one of this package's modules, out of reach of Ctrl-C and of a closed terminal."""
    python = sys.executable
    if sys.platform == "win32":
        # A virtual environment's python.exe only starts the real one. It would hold the pipes
        # open after that has gone, and be killed in its place.
        environment = {**environment, "__PYVENV_LAUNCHER__": python}
        python = sys._base_executable  # type: ignore[attr-defined]
        options["creationflags"] = subprocess.DETACHED_PROCESS
    command = [python, "-P", "-m", f"rung.app.sandbox.worker.{module}", *arguments]
    return subprocess.Popen(command, env=environment, start_new_session=True, **options)


def main(temporary_folder: str) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    scratch = os.path.join(temporary_folder, f"rung-{random_name()}")
    os.mkdir(scratch, 0o700)
    pipes = {"stdin": subprocess.PIPE, "stdout": 1, "stderr": subprocess.DEVNULL}
    worker = start_python("serve", scratch, environment=os.environ, **pipes)
    try:
        # The worker now holds the only other end, so the app sees it die.
        os.close(1)
        chunks: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=_feed, args=(chunks, worker.stdin), daemon=True).start()
        while chunk := os.read(0, 2**20):
            chunks.put(chunk)
    finally:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(worker.pid, signal.SIGKILL)
        worker.kill()
        status = worker.wait()
        remove_scratch(scratch)
    if sys.platform == "win32":
        # Windows reports a status as unsigned, and takes it as signed.
        return status - 2**32 if status >= 2**31 else status
    return _SIGNALLED - status if status < 0 else status


def status_of_worker(status_of_keeper: int) -> int:
    """Negative if it crashed: minus the signal, or minus Windows' code for the cause."""
    if sys.platform == "win32":
        return -status_of_keeper if status_of_keeper in _WINDOWS_CRASHES else status_of_keeper
    is_signal = _SIGNALLED < status_of_keeper < _SIGNALLED + signal.NSIG
    return _SIGNALLED - status_of_keeper if is_signal else status_of_keeper


def _feed(chunks: SimpleQueue[bytes], worker: IO[bytes]) -> None:
    with suppress(OSError):
        while True:
            worker.write(chunks.get())
            worker.flush()


if __name__ == "__main__":
    os._exit(main(sys.argv[1]))
