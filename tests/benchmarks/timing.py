"""Timing whole commands, and the real interface in a pseudo-terminal."""

import os
import re
import select
import statistics
import struct
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl
    import pty
    import termios

RUNG = str(Path(sys.executable).with_name("rung"))
_ESCAPE = re.compile(rb"\x1b\[[0-9;?<>]*[$ ]?[A-Za-z]")


def milliseconds(action):
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def command_ms(*command):
    return milliseconds(lambda: subprocess.run(command, check=True, capture_output=True))


def whole_process_seconds(*command, env=None):
    """The seconds that a command takes, and the peak megabytes of it and its children together."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=env)
    ended = os.pidfd_open(process.pid)
    # Often at first, so that a short command is seen near its end.
    while not select.select([ended], [], [], min(0.05, (time.perf_counter() - started) / 20))[0]:
        peak = max(peak, peak_megabytes(process.pid))
    seconds = time.perf_counter() - started
    os.close(ended)
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, peak


def peak_megabytes(pid):
    """The larger of a process's peak, and its present size plus its children's private pages."""

    def kilobytes(pid, file, fields):
        with suppress(OSError):
            text = Path(f"/proc/{pid}/{file}").read_text()
            return sum(map(int, re.findall(rf"(?m)^(?:{fields}):\s+(\d+)", text)))
        return 0

    children = []
    with suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    theirs = sum(kilobytes(child, "smaps_rollup", "Private_\\w+") for child in children)
    return max(kilobytes(pid, "status", "VmHWM"), kilobytes(pid, "status", "VmRSS") + theirs) / 1024


def spread(times):
    times = sorted(times)
    return f"{statistics.median(times):.1f} ms (p95 {times[int(0.95 * (len(times) - 1))]:.1f})"


class Terminal:
    """A command that runs in a pseudo-terminal, to send keys to and to time."""

    def __init__(self, *command, columns=80, rows=24):
        self._screen, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.process = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.wait()
        os.close(self._screen)

    def hang_up(self):
        """As when the window is closed."""
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self._screen)

    def until(self, pattern, keys=""):
        """Milliseconds from sending `keys` until text that matches has been painted."""
        started, output = time.perf_counter(), b""
        os.write(self._screen, keys.encode())
        while not re.search(pattern.encode(), _ESCAPE.sub(b"", output)):
            if not select.select([self._screen], [], [], 120)[0]:
                raise TimeoutError(f"{pattern} never showed in {_ESCAPE.sub(b'', output)[-2000:]}")
            output += os.read(self._screen, 2**16)
        return (time.perf_counter() - started) * 1000

    def until_sent(self, text, keys):
        """Like `until`, for a text that comes after too much output to search again and again."""
        started, output = time.perf_counter(), b""
        os.write(self._screen, keys.encode())
        while text.encode() not in output:
            if not select.select([self._screen], [], [], 120)[0]:
                raise TimeoutError(f"{text} was never sent")
            output = output[-100:] + os.read(self._screen, 2**16)
        return (time.perf_counter() - started) * 1000

    def rest(self, seconds):
        """As a person would between keys."""
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self._screen], [], [], left)[0]:
                os.read(self._screen, 2**16)
