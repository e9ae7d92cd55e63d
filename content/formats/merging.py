"""Works out the course files for an import, leaving alone whatever the user has edited."""

import json
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import count
from pathlib import Path

import msgspec

from rung.content.course import load_document
from rung.content.errors import RungError
from rung.content.files import course_files
from rung.content.formats.notes import Skipped
from rung.content.scan import divs_in
from rung.content.spreadsheet import read_text
from rung.content.text import safe_file_name

# For each file imported into the course, a digest of each card as it was last written.
RECORD = ".imported.json"
# Small files keep the next launch after an edit quick.
_CARDS_IN_A_FILE = 1000


class Merge:
    def __init__(self, root: Path, source: str) -> None:
        self._root, self._source = root, source
        self._record = json.loads(read_text(root / RECORD)) if (root / RECORD).exists() else {}
        self._before: dict[str, str] = self._record.get(source, {})
        self._after: dict[str, str] = {}
        self.skipped: list[Skipped] = []
        self._lines: dict[str, list[str]] = {}
        self._changed: set[str] = set()
        self._places: dict[str, tuple[str, slice]] = {}
        # New cards by deck. Those that fill a file are joined at once, which takes less memory.
        self._new: dict[str, list[str]] = defaultdict(list)
        self._new_files: dict[str, list[bytes]] = defaultdict(list)
        for name, path in course_files(root).items():
            document = load_document(root, name, path)
            self._lines[name] = (
                read_text(Path(path)).replace("\r\n", "\n").replace("\r", "\n").split("\n")
            )
            for div in divs_in(document.nodes):
                # An unclosed one has no end, and so counts as edited.
                self._places.setdefault(
                    div.attributes.id, (name, slice(div.line - 1, div.end or div.line))
                )

    def take(self, identity: str, where: str, deck: str, text: str, digest: str) -> None:
        self._after[identity] = digest
        was = self._before.get(identity)
        if identity not in self._places:
            if was:
                self.skipped.append(Skipped(where, f"you deleted its card, #{identity}"))
            else:
                self._new[deck].append(text)
                if len(self._new[deck]) == _CARDS_IN_A_FILE:
                    self._fill_a_file(deck)
        elif (current := self._current(identity)) == was != digest:
            self._replace(identity, text)
        elif current != digest != was:
            file = self._places[identity][0]
            reason = f"it has changed, but you have edited #{identity} in {file}; yours is kept"
            self.skipped.append(Skipped(where, reason))
            # So that this is said again until the two agree.
            self._after[identity] = was or ""

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each file to write. Call it after the last `take`."""
        if len(self._before) > 1 and not self._before.keys() & self._after.keys():
            raise RungError(
                f"{self._root} came from another {self._source}, which has no card in common "
                "with this one. Import this one elsewhere, with --into DIR."
            )
        for gone in self._before.keys() - self._after.keys():
            if gone in self._places and self._current(gone) == self._before[gone]:
                name, lines = self._places[gone]
                front = "".join(self._lines[name][lines][1:2])[:60]
                reason = "it is no longer in the file, so it was removed; its history is kept"
                self.skipped.append(Skipped(f'#{gone} ("{front}")', reason))
                self._replace(gone, "")
        for name in self._changed:
            yield name, "\n".join(line for line in self._lines[name] if line != "\0").encode()
        for deck in self._new:
            self._fill_a_file(deck)
            stem = safe_file_name("-".join(deck.lower().replace("::", " ").split()) or "cards")
            names = (f"{stem}-{number:03}.md" for number in count(1))
            head = f"---\ntitle: {json.dumps(deck, ensure_ascii=False)}\n---\n\n" * bool(deck)
            for cards in filter(None, self._new_files.pop(deck)):
                name = next(name for name in names if name not in self._lines)
                self._lines[name] = []
                yield name, head.encode() + cards
        yield RECORD, msgspec.json.encode(self._record | {self._source: self._after})

    def _fill_a_file(self, deck: str) -> None:
        self._new_files[deck].append("\n".join(self._new[deck]).encode())
        self._new[deck].clear()

    def _current(self, identity: str) -> str:
        name, lines = self._places[identity]
        return digest_of(self._lines[name][lines])

    def _replace(self, identity: str, text: str) -> None:
        name, place = self._places[identity]
        # As many entries as before, so that the other cards' places stay true.
        self._lines[name][place] = [text.rstrip("\n") or "\0"] + ["\0"] * (
            place.stop - place.start - 1
        )
        self._changed.add(name)


def digest_of(lines: list[str]) -> str:
    return blake2b("\n".join(map(str.rstrip, lines)).strip().encode(), digest_size=8).hexdigest()
