"""Generated decks, the same on every run."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

PEER = [sys.executable, str(Path(__file__).with_name("anki_peer.py"))]
_rng = random.Random(0)
WORDS = ["".join(_rng.choices("abcdefghijklmnop", k=7)) for _ in range(5000)]
_DAY_MS = 86_400_000


def _words(rng, count):
    return " ".join(rng.choices(WORDS, k=count))


def write_plain_table(path, cards):
    rng = random.Random(1)
    rows = (f"Front {n} {_words(rng, 6)}\t{_words(rng, 9)}\n" for n in range(cards))
    path.write_text("#separator:tab\n" + "".join(rows))
    return path


def write_rich_table(path, cards):
    """As Anki's editor leaves fields, in 20 decks with tags. A third of the cards are clozes."""
    rng, rows, made = random.Random(2), [], 0
    while made < cards:
        front = f"Front {made} <b>{_words(rng, 1)}</b>&nbsp;{_words(rng, 4)}"
        back = f'<div>{_words(rng, 5)}</div><div><span style="color: red;">{_words(rng, 2)}</span>'
        back += f"<br>{_words(rng, 2)}</div>"
        if made % 4 == 0:
            back += f"[sound:{made}.mp3]"
        is_cloze = made % 6 == 0 and made + 2 <= cards
        blanks = f" {{{{c1::{_words(rng, 1)}}}}} and {{{{c2::{_words(rng, 2)}}}}}"
        if is_cloze:
            front += blanks
        about = ["Cloze" if is_cloze else "Basic", f"Deck {rng.randrange(20)}", f"tag{made % 50}"]
        rows.append("\t".join([*about, front, back]) + "\n")
        made += 2 if is_cloze else 1
    head = "#separator:tab\n#html:true\n#notetype column:1\n#deck column:2\n#tags column:3\n"
    path.write_text(head + "".join(rows))
    return path


def write_package(path, collection):
    """Of Anki's collection, given ten reviews a card over a year and a thirtieth due today."""
    rng, now_ms = random.Random(3), int(time.time()) * 1000
    with closing(sqlite3.connect(collection)) as sqlite, sqlite:
        sqlite.create_collation("unicase", lambda a, b: (a > b) - (a < b))
        cards = [card for (card,) in sqlite.execute("SELECT id FROM cards")]
        reviews = sorted(
            (now_ms - days_ago * _DAY_MS + rng.randrange(40) * len(cards) + number, card)
            for number, card in enumerate(cards)
            for days_ago in rng.sample(range(2, 366), 10)
        )
        sqlite.executemany(
            "INSERT INTO revlog VALUES (?, ?, 0, ?, 30, 14, 2500, ?, 1)",
            ((*review, 3 if rng.randrange(6) else 1, rng.randrange(20_000)) for review in reviews),
        )
        sqlite.executemany(
            "UPDATE cards SET type = 2, queue = 2, ivl = 30, factor = 2500, due = ? WHERE id = ?",
            ((number % 30, card) for number, card in enumerate(cards)),
        )
    subprocess.run([*PEER, "export_package", collection, path], check=True)
    return path


def rearrange(course, cards_in_a_file):
    """The same cards, in files of another size."""
    cards = []
    for path in sorted(course.glob("*.md")):
        cards += ["::: {" + text for text in path.read_text().split("::: {")[1:]]
        path.unlink()
    for start in range(0, len(cards), cards_in_a_file):
        (course / f"{start:07}.md").write_text("".join(cards[start : start + cards_in_a_file]))
    # A file counts as settled only once it is two seconds old.
    time.sleep(2.1)
