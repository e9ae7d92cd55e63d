"""A card's sounds in plain mode."""

import sys
from collections.abc import Callable
from pathlib import Path

from rung.app.common.errors import RungError
from rung.app.plain.console import say
from rung.app.render.references import media_in
from rung.content.model.links import Link
from rung.content.parsing.links import linked_file

Play = Callable[[list[Path]], object]


class CardSounds:
    """Plays each of a card's sounds when it is first printed, and all of them on request."""

    def __init__(self, play: Play, root: Path, file: str, autoplay: bool) -> None:
        self._play, self._root, self._file = play, root, file
        # A script that pipes answers in is not listening.
        self._autoplay = autoplay and sys.stdin.isatty()
        self._printed: list[Link] = []

    def note_printed(self, texts: list[str]) -> None:
        new = [link for link in media_in(texts) if link.is_sound and link not in self._printed]
        self._printed += new
        if new and self._autoplay:
            self._play_these(new)

    def replay(self) -> None:
        if self._printed:
            self._play_these(self._printed)
        else:
            say("This card has no sound.")

    def _play_these(self, sounds: list[Link]) -> None:
        try:
            self._play([linked_file(sound, self._root, self._file) for sound in sounds])
        except RungError as error:
            say(f"Cannot play that: {error}")
