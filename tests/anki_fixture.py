"""Small Anki packages, built here in each of the three layouts."""

import json
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import zstandard

BACK = "{{FrontSide}}<hr id=answer>"
TYPES = {
    1: (0, ["Front", "Back"], [("{{Front}}", BACK + "{{Back}}"), ("{{Back}}", BACK + "{{Front}}")]),
    2: (1, ["Text", "Extra"], [("{{cloze:Text}}", "{{cloze:Text}}<br>{{Extra}}")]),
    3: (
        0,
        ["Word", "Note"],
        [("Say {{furigana:Word}}{{^Note}}!{{/Note}}", BACK + "{{kana:Word}}")],
    ),
}
# What follows the day and the rating in an entry of the log that is no plain review.
PREVIEW, EARLY, RESET, RESCHEDULED = (3, 0), (3, 2500), (4, 0), (4, 2500)
# 2026-01-01, 04:00 UTC
CREATED = 1_767_240_000


def _message(*fields):
    """Protocol Buffers."""
    return b"".join(
        bytes([number << 3, value])
        if isinstance(value, int)
        else bytes([number << 3 | 2]) + _varint(len(value)) + value
        for number, value in fields
    )


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _collection(notes, latest, guid="g", types=TYPES, css=""):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("""
            CREATE TABLE col (crt, conf, models, decks);
            CREATE TABLE notes (id INTEGER PRIMARY KEY, guid, mid, tags, flds);
            CREATE TABLE cards (id INTEGER PRIMARY KEY, nid, did, ord, mod, type, queue, due,
                ivl, odue, odid, factor, data);
            CREATE TABLE revlog (id INTEGER PRIMARY KEY, cid, ease, time, type, factor);
            CREATE INDEX ix_cards_nid ON cards (nid);
        """)
        models = {
            number: {
                "type": kind,
                "name": f"Type {number}",
                "css": css,
                "flds": [{"name": name} for name in fields],
                "tmpls": [
                    {"ord": n, "name": f"Card {n + 1}", "qfmt": q, "afmt": a}
                    for n, (q, a) in enumerate(templates)
                ],
            }
            for number, (kind, fields, templates) in types.items()
        }
        legacy = [{"creationOffset": 0}, models, {1: {"name": "Lang::Words"}}]
        db.execute(
            "INSERT INTO col VALUES (?, ?, ?, ?)",
            [CREATED, *("" if latest else json.dumps(v) for v in legacy)],
        )
        if latest:
            _fill_tables(db, types, css)
        for number, (note_type, fields, cards) in enumerate(notes, 1):
            db.execute(
                "INSERT INTO notes VALUES (?, ?, ?, ' a::b ', ?)",
                [number, f"{guid}{number}", note_type, "\x1f".join(fields)],
            )
            for order, card in enumerate(cards):
                due, interval = card.get("due"), card.get("interval", 0)
                queue = -1 if card.get("suspended") else 2 * bool(due)
                row = [
                    number * 10 + order,
                    number,
                    order,
                    CREATED + card.get("touched", 0) * 86_400,
                    2 * bool(due),
                    queue,
                    due or 0,
                    interval,
                    card.get("ease", 2500),
                    card.get("data", ""),
                ]
                db.execute("INSERT INTO cards VALUES (?, ?, 1, ?, ?, ?, ?, ?, ?, 0, 0, ?, ?)", row)
                for day, ease, *sort in card.get("reviews", []):
                    time_ms = round(CREATED + day * 86_400 + 30_000) * 1000 + row[0] * 4 + ease
                    db.execute(
                        "INSERT INTO revlog VALUES (?, ?, ?, 5000, ?, ?)",
                        [time_ms, row[0], ease, *(sort or (1, 2500))],
                    )
        db.commit()
        db.commit()
        # Python has no `serialize` with the oldest SQLite that Rung supports.
        with tempfile.TemporaryDirectory() as folder:
            db.execute("VACUUM INTO ?", [f"{folder}/collection"])
            return Path(folder, "collection").read_bytes()


def _fill_tables(db, types, css):
    db.executescript("""
        CREATE TABLE notetypes (id, name, config); CREATE TABLE fields (ntid, ord, name);
        CREATE TABLE templates (ntid, ord, name, config); CREATE TABLE decks (id, name);
        CREATE TABLE config (key, val);
        INSERT INTO decks VALUES (1, 'Lang' || char(31) || 'Words');
        INSERT INTO config VALUES ('creationOffset', '0');
    """)
    for number, (kind, fields, templates) in types.items():
        config = _message((1, kind), (3, css.encode()))
        db.execute("INSERT INTO notetypes VALUES (?, ?, ?)", [number, f"Type {number}", config])
        db.executemany(
            "INSERT INTO fields VALUES (?, ?, ?)", [(number, *field) for field in enumerate(fields)]
        )
        for order, (q, a) in enumerate(templates):
            db.execute(
                "INSERT INTO templates VALUES (?, ?, ?, ?)",
                [number, order, f"Card {order + 1}", _message((1, q.encode()), (2, a.encode()))],
            )


def write_package(path, notes, layout="anki21b", media=(), guid="g", types=TYPES, css=""):
    """A note is its type, its fields and a dict for each card. Its guid starts with `guid`.

    `media` has names, or maps names to contents.
    """
    latest = layout == "anki21b"
    pack = zstandard.ZstdCompressor(write_content_size=False).compress if latest else bytes
    listing = json.dumps(dict(enumerate(media))).encode()
    if latest:
        listing = _message(*((1, _message((1, name.encode()))) for name in media))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"collection.{layout}", pack(_collection(notes, latest, guid, types, css)))
        if layout != "anki2":
            archive.writestr("collection.anki2", _collection([(1, ["Decoy", "x"], [{}])], False))
        archive.writestr("media", pack(listing))
        for number, name in enumerate(media):
            content = media[name] if isinstance(media, dict) else b"picture"
            archive.writestr(str(number), pack(content))
    return path
