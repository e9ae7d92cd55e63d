"""Unfinished answers, a file for each card, so that it outlives a crash and suits any editor."""

import re
import shutil
import tempfile
import weakref
from pathlib import Path

from rung.app.collection.draft_files import draft_file
from rung.app.common.files import write_whole
from rung.content.model.cards import Card


class Draft:
    """The file of one unfinished answer. Others may save it too, so ask `saved_elsewhere` first."""

    @classmethod
    def of(cls, card: Card, home: Path, card_name: str) -> "Draft | None":
        """None for a card whose answers are too short to need one."""
        return cls(home, card_name, card.language) if card.language or card.write else None

    @classmethod
    def scratch(cls, language: str) -> "Draft":
        """For code that is not kept, as in a preview. Its file lasts as long as it does."""
        folder = tempfile.mkdtemp(prefix="rung-")
        draft = cls(Path(folder), "code", language)
        weakref.finalize(draft, shutil.rmtree, folder, ignore_errors=True)
        return draft

    def __init__(self, home: Path, card_name: str, language: str) -> None:
        suffix = {"sql": ".sql", "python": ".py"}.get(language, ".txt")
        self.path = draft_file(home, card_name, suffix)
        # The file as this object last read or wrote it.
        self._last_seen: bytes | None = None

    def read(self) -> str | None:
        self._last_seen = self._on_disk()
        if self._last_seen is None:
            return None
        text = self._last_seen.decode("utf-8-sig", errors="replace")
        text = re.sub(r"\r\n?", "\n", text)
        # Rung's editor indents with spaces, and Python refuses a mix.
        return re.sub(r"(?m)^\t+", lambda tabs: "    " * len(tabs[0]), text)

    def saved_elsewhere(self) -> str | None:
        """What an editor or another window has saved since this last read or wrote, if anything."""
        return None if self._on_disk() == self._last_seen else self.read()

    def save(self, code: str) -> None:
        data = code.encode(errors="replace")
        # An editor that has the file open would take even the same text for a change.
        if data != self._on_disk():
            write_whole(self.path, data, durable=False)
        self._last_seen = data

    def clear(self) -> None:
        """Unless it holds something that was saved elsewhere and has not been seen here."""
        if self._on_disk() == self._last_seen:
            self.path.unlink(missing_ok=True)
            self._last_seen = None

    def _on_disk(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError:
            # Windows refuses to read a file while an editor is saving it.
            return self._last_seen
