"""An alarm clock that interrupts the main thread, on any system."""

import _thread
import signal
import sys
from collections.abc import Callable
from functools import cache
from queue import Empty, SimpleQueue
from types import FrameType

Handler = Callable[[int, FrameType | None], None]

if sys.platform == "win32":
    # Windows has no alarm signal. This is the one that also ends a sleep there.
    _SIGNAL = signal.SIGINT
    # Unlike a Timer's locks, this may be used by a signal's handler and by what it interrupted.
    _settings: SimpleQueue[float] = SimpleQueue()

    def ring_in(seconds: float) -> None:
        """In place of any earlier alarm; 0 for never."""
        _start_clock()
        _settings.put(seconds)

    @cache
    def _start_clock() -> None:
        # Unknown to `threading`, so that code which waits for all its threads does not wait for it.
        _thread.start_new_thread(_keep_time, ())

    def _keep_time() -> None:
        seconds = 0.0
        while True:
            try:
                seconds = _settings.get(timeout=seconds or None)
            except Empty:
                seconds = 0
                signal.raise_signal(_SIGNAL)

else:
    _SIGNAL = signal.SIGALRM

    def ring_in(seconds: float) -> None:
        """In place of any earlier alarm; 0 for never."""
        signal.setitimer(signal.ITIMER_REAL, seconds)


def on_ringing(handler: Handler) -> None:
    signal.signal(_SIGNAL, handler)
