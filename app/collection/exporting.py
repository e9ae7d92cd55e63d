"""Taking everything out: cards as Anki's text, and the log as CSV."""

import csv
import html
import io
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from rung.app.collection.collection import Collection, decode_card
from rung.app.render.html import as_html
from rung.app.render.references import links_in
from rung.content.cards import Card
from rung.content.cloze import Cloze
from rung.content.errors import RungError
from rung.content.files import path_of, write_whole
from rung.content.links import linked_file
from rung.content.spreadsheet import write_table
from rung.content.text import safe_file_name, spreadsheet_text
from rung.db import reading, replay
from rung.db.reading import StoredCard
from rung.scheduler.days import iso_date
from rung.scheduler.events import Context, Event, Kind

_ANKI_HEADER = """#separator:tab
#html:true
#guid column:1
#notetype column:2
#deck column:3
#tags column:6
"""


def export_cards(collection: Collection, query: str, folder: Path) -> int:
    """Returns how many cards Anki will make of them."""
    text, total = io.StringIO(), 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    found = ((stored, decode_card(stored.body)) for stored in collection.cards(query))
    for (course, note), group in groupby(found, lambda pair: (pair[0].course, pair[1].note)):
        (stored, card), *others = group
        kind, front, back = (
            "Basic (and reversed card)" if others else "Basic",
            as_html(_front(card)),
            as_html(_back(card)),
        )
        if card.kind == "cloze":
            kind, front, back = (
                "Cloze",
                _cloze_html(card, {c.id for _, c in [(stored, card), *others]}),
                as_html(card.why),
            )
        total += 1 + len(others)
        front, back = (_with_pictures(side, stored, card, folder) for side in (front, back))
        cells = [f"rung/{course}/{note}", kind, f"Rung::{course}", front, back, " ".join(card.tags)]
        writer.writerow([*cells[:3], *map(_no_formula, cells[3:5]), spreadsheet_text(cells[5])])
    write_whole(folder / "cards.txt", (_ANKI_HEADER + text.getvalue()).encode())
    return total


def export_log(collection: Collection, path: Path) -> int:
    total = 0

    def rows() -> Iterator[list[object]]:
        nonlocal total
        yield ["card", "time", *Event._fields[2:]]
        kinds, contexts = (
            {member.value: member.name.lower() for member in e} for e in (Kind, Context)
        )
        for history in replay.histories(collection.sqlite):
            name = reading.name_of(collection.sqlite, history[0].card)
            total += len(history)
            for event in history:
                moment = datetime.fromtimestamp(event.time_ms / 1000, UTC).isoformat(
                    timespec="milliseconds"
                )
                what = [
                    kinds.get(event.kind, event.kind),
                    iso_date(event.day),
                    contexts.get(event.context or 0, event.context),
                ]
                yield [name, moment, event.device, event.sequence, *what, *event[7:]]

    write_table(path, rows())
    return total


def _front(card: Card) -> str:
    listed = "".join(f"\n- {choice.text}" for choice in sorted(card.choices, key=lambda c: c.text))
    return f"{card.prompt}\n{listed}"


def _back(card: Card) -> str:
    """Anki runs no scripts, so a scripted card shows its reference instead."""
    scripts = (f"````{s.language}\n{s.source}\n````" for s in card.scripts_of("reference"))
    points = "".join(f"- {point}\n" for point in card.points)
    answer = (card.answer or "").replace("\n", "\n\n") if card.kind == "choice" else card.answer
    return "\n\n".join(filter(None, [answer, points, *scripts, card.why]))


def _cloze_html(card: Card, wanted: set[str]) -> str:
    def marked(number: int, text: str, hint: str) -> str:
        if f"{card.note}:c{number}" not in wanted:
            return text
        return f"\ue002{number}\ue003{text}" + f"\ue003{hint}" * bool(hint) + "\ue004"

    text = as_html(Cloze(card.source, card.line).rewritten(marked))
    # Anki ends a blank at the first }} and splits it at any ::.
    text = re.sub(r"\}(?=[}\ue004])", "} ", text).replace("::", ":&#58;")
    return text.replace("\ue002", "{{c").replace("\ue003", "::").replace("\ue004", "}}")


def _with_pictures(side: str, stored: StoredCard, card: Card, folder: Path) -> str:
    """Anki keeps all media in one folder."""
    for link in links_in([card.prompt, card.answer or "", card.why]) if "<img" in side else ():
        with suppress(RungError):
            source = linked_file(link, path_of(stored.location), stored.file)
            if link.kind == "image":
                name = safe_file_name(f"{stored.course}/{link.target}") + source.suffix
                (folder / "media").mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / "media" / name)
                side = side.replace(f'src="{html.escape(link.target)}"', f'src="{name}"')
    return side


def _no_formula(cell: str) -> str:
    return f"&#{ord(cell[0])};{cell[1:]}" if spreadsheet_text(cell) != cell else cell
