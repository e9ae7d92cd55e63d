"""Takes packages into Rung and out again, and has the `anki` library compare the two.

uv run --group benchmark python -m tests.benchmarks.anki_round_trip LANGUAGE PACKAGE...
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import anki.lang
from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest

CARDS = """SELECT guid, ord, cards.id, type, queue, due, ivl
    FROM cards JOIN notes ON nid = notes.id"""


def load(collection, package):
    options = ImportAnkiPackageOptions(with_scheduling=True)
    request = ImportAnkiPackageRequest(package_path=str(package), options=options)
    return collection.import_anki_package(request).log


def words(side):
    text = re.sub(r"(?s)<(style|script).*?</\1>|\[anki:play.*?\]|\[\[type:.*?\]\]|<.*?>", " ", side)
    return set(re.findall(r"\w+", html.unescape(text)))


def cards_of(collection):
    """By guid and place: the schedule, the history, and the words of each side."""
    cards = {}
    for guid, order, number, kind, queue, due, gap in collection.db.all(CARDS):
        card = collection.get_card(number)
        log = collection.db.all("SELECT id, ease FROM revlog WHERE cid = ? AND ease", number)
        # A card that is being learnt is due at a time, and comes back as due on that day.
        if kind and due > 10**9:
            due = collection.sched.today + (due - collection.sched.day_cutoff) // 86_400 + 1
        cards[guid, order] = {
            "due": (queue == -1, due if kind else None),
            # On a ladder, it becomes the nearest of the ladder's.
            "gap": max(1, gap),
            "history": sorted(log),
            "front": words(card.question()),
            "back": words(card.answer()) | words(card.question()),
        }
    return cards


def compare(package, folder):
    for arguments in (["import", package], ["export", folder / "out", f'course:"{package.stem}"']):
        command = [Path(sys.executable).with_name("rung"), *arguments]
        home = os.environ | {"RUNG_HOME": str(folder / "home")}
        subprocess.run(command, env=home, check=True, stdout=subprocess.DEVNULL)
    exported = folder / "out/cards.apkg"
    old, new = (Collection(str(folder / f"{name}.anki2")) for name in ("old", "new"))
    load(old, package)
    load(new, exported)
    before, after = cards_of(old), cards_of(new)
    differ = Counter(
        part
        for key in before.keys() & after.keys()
        for part in before[key]
        if before[key][part] != after[key][part]
    )
    reviews = sum(len(card["history"]) for card in after.values())
    print(f"{package.name}: {len(before)} cards in, {len(after)} out, with {reviews} reviews")
    print(f"  unmatched: {len(before.keys() ^ after.keys())}; differences: {dict(differ)}")
    media = len(os.listdir(new.media.dir()))
    print(f"  media: {media}, and {len(new.media.check().missing)} missing")
    print(f"  Anki's check of the database: {new.fix_integrity()[0]!r}")
    for name, collection in (("the original", old), ("the export", new)):
        count, log = collection.card_count(), load(collection, exported)
        print(
            f"  onto {name}: {collection.card_count() - count} cards added, "
            f"{len(log.updated) + len(log.duplicate)} notes matched, {len(log.conflicting)} left"
        )
        collection.close()


if __name__ == "__main__":
    anki.lang.set_lang(sys.argv[1])
    for path in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(path).resolve(), Path(scratch))
