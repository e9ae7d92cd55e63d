"""Making keys take effect in the order they were pressed, and a held key act only once."""

import asyncio
import math
from collections import deque
from contextlib import suppress
from functools import partial

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.worker import WorkType

# Longer than the time between repeats, and shorter than a finger's double tap.
REPEAT_SECONDS = 0.11
_FIRST_REPEAT_SECONDS = 0.75
# Actions that only move about, which a held key may repeat.
_MOVEMENTS = ("scroll_pane", "move", "nudge", "lift", "step", "turn")


class KeyRun:
    """A run of events for one key, and whether their times say that it is held down.

    A terminal reports no releases. It repeats a held key after 250 to 660 ms, and then every 30 to
    90 ms. So the first repeat looks like a second press, and only what follows shows which it was.
    """

    def __init__(self) -> None:
        self._key = ""
        self._time = -math.inf
        # It came again soon enough to be a repeat.
        self.may_be_held = False
        # It came a third time, too soon for a finger.
        self.is_held = False

    def note(self, event: events.Key) -> None:
        # A slow link can stall in the middle of a hold, for any length of time.
        soon = self.is_held or event.time - self._time <= _FIRST_REPEAT_SECONDS
        self.is_held = self.may_be_held and self.is_repeated_by(event)
        self.may_be_held = event.key == self._key and soon
        self._key, self._time = event.key, event.time

    def is_repeated_by(self, event: events.Event) -> bool:
        same_key = isinstance(event, events.Key) and event.key == self._key
        return same_key and event.time - self._time <= REPEAT_SECONDS


class OrderedKeysApp(App[None]):
    """An app that delivers one key at a time, and drops the repeats of a held command.

    Textual hands a letter straight to the input, but Enter goes the long way, through bindings.
    On a slow link keys come in bursts, and the next answer's letters would land in this card.

    A command that may be a held key's first repeat waits to see whether a second one follows,
    unless the screen lists it in `HARMLESS_ACTIONS`.
    """

    def __init__(self) -> None:
        super().__init__()
        self._keys: deque[events.Event] = deque()
        self._key_arrived = asyncio.Event()
        self._key_run = KeyRun()
        self._run_gave_a_command = False
        # The name of the last key's action.
        self._action = ""

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._keys.append(event)
            self._key_arrived.set()
            if len(self._keys) == 1:
                await self._take_key()
        else:
            await super().on_event(event)

    async def _take_key(self) -> None:
        event, run = self._keys[0], self._key_run
        if not isinstance(event, events.Key):
            await self._deliver()
            return
        run.note(event)
        command = self._command_for(event)
        # A hold that began as a command must not go on as typing in the next card's box.
        began_as_command = run.may_be_held and self._run_gave_a_command
        self._run_gave_a_command = bool(command) or began_as_command
        if not run.may_be_held or not self._run_gave_a_command:
            await self._deliver()
        elif run.is_held:
            self.call_later(self._next_key)
        elif command in getattr(self.screen, "HARMLESS_ACTIONS", ()):
            await self._deliver()
        else:
            self.run_worker(self._wait_for_a_repeat(), group="keys")

    def _command_for(self, event: events.Key) -> str | None:
        """The name of the key's action, unless it types, edits text, moves or does nothing."""
        # Looking up a binding lays the screen out again, which is too slow for each scrolled line.
        if not (self._key_run.may_be_held and self._action == "scroll_pane"):
            self._action = self._action_of(event)
        # Enter may move to a question where it types.
        only_moves = self._action in _MOVEMENTS and event.key != "enter"
        return None if only_moves else self._action or None

    def _action_of(self, event: events.Key) -> str:
        if self.focused and self.focused.check_consume_key(event.key, event.character):
            return ""
        active = self.screen.active_bindings.get(event.key)
        if not active or takes_typing(active.node):
            return ""
        return active.binding.action.partition("(")[0]

    async def _wait_for_a_repeat(self) -> None:
        if len(self._keys) == 1:
            self._key_arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._key_arrived.wait(), REPEAT_SECONDS)
        # Decide later, once any key that is still in the app's own queue has arrived.
        self.call_later(self._deliver_unless_repeated)

    async def _deliver_unless_repeated(self) -> None:
        if len(self._keys) > 1 and self._key_run.is_repeated_by(self._keys[1]):
            await self._next_key()
        else:
            await self._deliver()

    async def _deliver(self) -> None:
        route = (self.focused or self.screen).ancestors_with_self
        await super().on_event(self._keys[0])
        # Not a coroutine yet: after a key that quits, Python would warn that it never ran.
        wait: WorkType[None] = partial(self._wait_along, route)
        self.run_worker(wait, group="keys")

    async def _wait_along(self, route: list[DOMNode]) -> None:
        # The route is waited on twice: for the key, then for any message that its action posted.
        for node in (*route, *route):
            await _caught_up(node)
        if self.screen_stack:
            await _caught_up(self.screen)
        self.call_later(self._next_key)

    async def _next_key(self) -> None:
        self._keys.popleft()
        if self._keys and self.screen_stack:
            await self._take_key()


def takes_typing(node: DOMNode) -> bool:
    return node.check_consume_key("a", "a")


async def _caught_up(node: DOMNode) -> None:
    """Returns when the node has handled what is in its queue now, or has gone."""
    reached: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    with suppress(AssertionError):
        if node.call_later(reached.set_result, None):
            await asyncio.wait([reached, node.task], return_when=asyncio.FIRST_COMPLETED)
