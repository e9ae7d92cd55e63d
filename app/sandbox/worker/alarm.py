"""An alarm clock that interrupts the main thread, on any system."""

import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType

Handler = Callable[[int, FrameType | None], None]

if sys.platform == "win32":
    # Windows has no alarm signal. This is the one that also ends a sleep there.
    _SIGNAL = signal.SIGINT
    _timers: list[threading.Timer] = []

    def ring_in(seconds: float) -> None:
        """In place of any earlier alarm; 0 for never."""
        while _timers:
            _timers.pop().cancel()
        if seconds:
            timer = threading.Timer(seconds, signal.raise_signal, [_SIGNAL])
            timer.daemon = True
            _timers.append(timer)
            timer.start()

else:
    _SIGNAL = signal.SIGALRM

    def ring_in(seconds: float) -> None:
        """In place of any earlier alarm; 0 for never."""
        signal.setitimer(signal.ITIMER_REAL, seconds)


def on_ringing(handler: Handler) -> None:
    signal.signal(_SIGNAL, handler)
