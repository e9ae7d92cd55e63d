"""Driving the real interface as a learner would."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key, key_to_character

from rung.app.tui.app import RungApp
from tests.systems import PATIENCE_SECONDS


class Learner:
    """A person at the keyboard. Each key carries its own time, so a busy machine changes
    nothing.
    """

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self._clock = 0.0

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        for key in keys:
            await self.timed((1, key))
            await self.pilot.pause()

    async def type(self, text):
        await self.timed(*((1, "enter" if c == "\n" else c) for c in text))

    async def burst(self, *keys):
        """Press the keys all at once, as they arrive over a slow link."""
        await self.timed(*((0, key) for key in keys))

    async def hold(self, key, delay=0.5, every=0.03, repeats=60):
        """Keep a key down, so that the terminal repeats it."""
        await self.timed((1, key), (delay, key), *[(every, key)] * repeats)

    async def timed(self, *presses):
        """Each press is the seconds since the key before, and a key's name or character."""
        for seconds, key in presses:
            if len(key) == 1:
                event = events.Key(_character_to_key(key), key)
            else:
                event = events.Key(key, " " if key == "space" else key_to_character(key))
            self._clock += seconds
            event.time = self._clock
            self.app.post_message(event)
        await self.pilot.pause()
        while self.app.is_running and self.app._keys:
            await asyncio.sleep(0.005)
        await self.pilot.pause()

    async def until(self, condition, what="it"):
        """Waits, since scripts run in the background. The deadline only ends a failed test."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"{what} never showed on\n{self.screen}"
            await self.pilot.pause(0.02)
        await self.pilot.pause()

    async def sees(self, *texts):
        def words():
            return " ".join(self.screen.replace("▌", "").split())

        await self.until(lambda: all(text in words() for text in texts), texts)

    async def find(self, text):
        await self.sees(text)
        row, line = next(
            (n, line) for n, line in enumerate(self.screen.split("\n")) if text in line
        )
        return line.index(text), row

    async def click(self, text):
        await self.pilot.click(offset=await self.find(text))
        await self.pilot.pause()


@asynccontextmanager
async def running(collection, loader, start=None, size=(80, 24)):
    app = RungApp(collection, loader, start)
    async with app.run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield Learner(app, pilot)
