"""The insides of an .apkg or .colpkg: a zip of a SQLite file and media, in one of three layouts."""

import json
import os
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import zstandard

from rung.app.common.errors import RungError
from rung.app.common.files import read_at_most
from rung.content.formats.anki_types import NoteType
from rung.content.formats.notes import media_path

MAX_UNPACKED_BYTES = 8 * 2**30
_MAX_PICTURE_BYTES = 2**26
# Newest first: the newer two come with a decoy under the oldest name.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
# Columns that Rung can do without, which a package that a script made may lack, and their values.
_MAY_BE_LEFT_OUT = {
    "cards": {"factor": "0", "data": "''"},
    "notes": {"mod": "0"},
    "revlog": {"type": "0", "factor": "0"},
    "notetypes": {"name": "''"},
    "templates": {"name": "''"},
}
# The log is stored by time. Sorting it by card once is quicker than seeking each review.
_INDEXES = """PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA threads=2;
    CREATE INDEX IF NOT EXISTS ix_cards_nid ON cards (nid);
    CREATE INDEX reviews_by_card ON revlog (cid, time, ease, type, factor)"""


class Package:
    """An opened package, whose collection has been unpacked into a scratch folder."""

    def __init__(self, archive: zipfile.ZipFile, scratch: Path) -> None:
        self._archive, self._unpacked, self._process = archive, 0, os.getpid()
        name = next((name for name in _COLLECTIONS if name in archive.namelist()), None)
        if not name:
            raise RungError("it holds no Anki collection")
        self._is_latest = name.endswith("b")
        self._path = scratch / "collection"
        self._extract(name, self._path)
        with closing(self.connect(to_read=False)) as sqlite:
            kinds = sqlite.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            tables = {name for (name,) in kinds}
            # A view under one of these names could compute for ever.
            if not tables >= {"col", "notes", "cards", "revlog"}:
                raise RungError("its collection lacks Anki's tables")
            for table in tables & _MAY_BE_LEFT_OUT.keys():
                present = [row[1] for row in sqlite.execute(f"PRAGMA table_info({table})")]
                for column, value in _MAY_BE_LEFT_OUT[table].items():
                    if column not in present:
                        sqlite.execute(f"ALTER TABLE {table} ADD COLUMN {column} DEFAULT {value}")
            sqlite.executescript(_INDEXES)
        self._has_tables = tables >= {"notetypes", "fields", "templates", "decks", "config"}
        self.sqlite = self.connect()

    def connect(self, to_read: bool = True) -> sqlite3.Connection:
        # Without locks, which would cost more than the queries.
        sqlite = sqlite3.connect(f"{self._path.as_uri()}?immutable={to_read:d}", uri=True)
        sqlite.text_factory = lambda data: data.decode(errors="replace")
        sqlite.create_collation("unicase", lambda a, b: (a > b) - (a < b))
        return sqlite

    def note_types(self) -> dict[int, NoteType]:
        if not self._has_tables:
            return {
                int(number): NoteType(
                    model["type"] == 1,
                    [field["name"] for field in model["flds"]],
                    {t["ord"]: (t["qfmt"], t["afmt"]) for t in model["tmpls"]},
                    {t["ord"]: t.get("name", "") for t in model["tmpls"]},
                    model.get("name", ""),
                    model.get("css") or "",
                    model.get("latexPre") or "",
                )
                for number, model in self._json("models").items()
            }
        types = {}
        for number, name, config in self.sqlite.execute("SELECT id, name, config FROM notetypes"):
            values = dict(_fields(config))
            css, preamble = (values.get(place, b"").decode() for place in (3, 5))
            types[number] = NoteType(values.get(1) == 1, [], {}, {}, name, css, preamble)
        for number, name in self.sqlite.execute("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
            if number in types:
                types[number].fields.append(name)
        templates = self.sqlite.execute("SELECT ntid, ord, name, config FROM templates")
        for number, order, name, config in templates:
            front, back = (dict(_fields(config)).get(side, b"").decode() for side in (1, 2))
            if number in types:
                types[number].templates[order] = front, back
                types[number].template_names[order] = name
        return types

    def decks(self) -> dict[int, str]:
        if self._has_tables:
            rows = self.sqlite.execute("SELECT id, name FROM decks")
            return {number: name.replace("\x1f", "::") for number, name in rows}
        return {int(number): deck["name"] for number, deck in self._json("decks").items()}

    def setting(self, key: str) -> Any:
        if not self._has_tables:
            return self._json("conf").get(key)
        found = self.sqlite.execute("SELECT val FROM config WHERE key = ?", [key]).fetchone()
        return found and json.loads(found[0])

    def copy_media(self, folder: Path) -> None:
        for path, entry in self._media.items():
            self._extract(entry, folder / path)

    def read_media(self, path: str) -> bytes:
        """By its path in the course. Empty if it is not there."""
        if path not in self._media:
            return b""
        with self._open(self._media[path]) as file:
            return read_at_most(file, _MAX_PICTURE_BYTES)

    @cached_property
    def _media(self) -> dict[str, str]:
        """The archive's entry for each picture and sound, by its path in the course."""
        entries = set(self._archive.namelist())
        if "media" not in entries:
            return {}
        with self._open("media") as file:
            listing = read_at_most(file, 2**27)
        if self._is_latest:
            names = [dict(_fields(entry))[1].decode() for _, entry in _fields(listing)]
            by_entry = {str(number): name for number, name in enumerate(names)}
        else:
            by_entry = json.loads(listing or b"{}")
        return {media_path(name): entry for entry, name in by_entry.items() if entry in entries}

    def _json(self, column: str) -> Any:
        return json.loads(self.sqlite.execute(f"SELECT {column} FROM col").fetchone()[0] or "{}")

    def _open(self, entry: str) -> IO[bytes]:
        if self._process != os.getpid():
            # A fork shares its parent's place in the file, and so needs a handle of its own.
            self._process, self._archive = (
                os.getpid(),
                zipfile.ZipFile(self._archive.filename or ""),
            )
        file = self._archive.open(entry)
        # Anki's frames do not state their size, so they must be streamed.
        unpacker = zstandard.ZstdDecompressor()
        return unpacker.stream_reader(file, closefd=True) if self._is_latest else file

    def _extract(self, entry: str, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        with self._open(entry) as packed, path.open("wb") as file:
            while chunk := packed.read(2**20):
                self._unpacked += file.write(chunk)
                if self._unpacked > MAX_UNPACKED_BYTES:
                    raise RungError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB")


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """The numbered fields of a Protocol Buffers message: numbers, and bytes for the rest."""
    position = 0

    def varint() -> int:
        nonlocal position
        value = 0
        for shift in range(0, 70, 7):
            value |= (message[position] & 127) << shift
            position += 1
            if message[position - 1] < 128:
                break
        return value

    while position < len(message):
        number, wire_type = divmod(varint(), 8)
        if wire_type == 0:
            yield number, varint()
        else:
            fixed_size = 8 if wire_type == 1 else 4
            size = varint() if wire_type == 2 else fixed_size
            position += size
            yield number, message[position - size : position]
