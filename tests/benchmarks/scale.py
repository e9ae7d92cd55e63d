"""Rung and the anki library in turn, on the same cards with ten reviews each.

uv run --group benchmark python -m tests.benchmarks.scale [CARDS...]
"""

import compileall
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from rung.app.collection.collection import Collection
from rung.app.collection.statistics import gather
from rung.app.study.browsing import Search
from tests.benchmarks import decks, unmatched
from tests.benchmarks.decks import PEER
from tests.benchmarks.timing import RUNG, Terminal, command_ms, milliseconds, whole_process_seconds

ROUNDS = 9
BARE_APP = """
import sys
from sqlalchemy import create_engine, text
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        with create_engine("sqlite:///" + sys.argv[1]).connect() as connection:
            yield Static("Front " + connection.scalar(text("SELECT name FROM names LIMIT 1")))

Bare().run()
"""


def report(what, ours, theirs, unit):
    print(f"  {what}: {ours:.4g} against {theirs:.4g} {unit}, {ours / theirs:.2f}x", flush=True)


def import_in_turn(folder, job, file, rounds):
    """Each into a new collection. The last two stay, as `home` and `peer.anki2`."""

    def both(measure):
        shutil.rmtree(folder / "home", ignore_errors=True)
        (folder / "peer.anki2").unlink(missing_ok=True)
        command_ms(RUNG, "due")
        command_ms(*PEER, "due", folder / "peer.anki2")
        os.sync()
        theirs = measure(*PEER, job, folder / "peer.anki2", file)
        os.sync()
        return measure(RUNG, "import", file), theirs

    times = [both(command_ms) for _ in range(rounds)]
    report(f"import {file.name}, time", *map(median, zip(*times, strict=True)), "ms")
    # In a run of its own, since watching the memory takes from a core that Rung would use.
    megabytes = both(lambda *command: whole_process_seconds(*command)[1])
    report(f"import {file.name}, memory", *megabytes, "MB")


def imports(folder, cards):
    # A table's import is short, and five rounds leave its ratio uncertain by a fifth.
    table_rounds, package_rounds = (25, 5) if cards <= 100_000 else (1, 1)
    for name, write_table in (("rich", decks.write_rich_table), ("deck", decks.write_plain_table)):
        table = write_table(folder / f"{name}.tsv", cards)
        import_in_turn(folder, "import_csv", table, table_rounds)
        package = decks.write_package(folder / f"{name}.apkg", folder / "peer.anki2")
        import_in_turn(folder, "import_package", package, package_rounds)


def in_process(folder, word):
    ours, theirs = [], []
    with Collection(folder / "home") as collection:
        search = Search(collection)
        opening = milliseconds(lambda: search.find(""))
        for _ in range(3):
            output = subprocess.check_output([*PEER, "in_process", folder / "peer.anki2", word])
            theirs.append(list(map(float, output.split())))
            ours.append(
                [milliseconds(lambda: search.find(word)), milliseconds(lambda: gather(collection))]
            )
    for position, what in enumerate((f"search (after {opening:.0f} ms to open)", "statistics")):
        report(what, *(median(row[position] for row in rows) for rows in (ours, theirs)), "ms")


def first_card_ms(*command, text="Front"):
    started = time.perf_counter()
    with Terminal(*command) as terminal:
        terminal.until(text)
        return (time.perf_counter() - started) * 1000


def launches(folder, course, cards_in_a_file):
    decks.rearrange(course, cards_in_a_file)
    indexing = command_ms(RUNG, "due")
    print(f" {cards_in_a_file:,} cards a file (indexed in {indexing:.0f} ms)")
    bare = [sys.executable, "-c", BARE_APP, folder / "home/rung.db"]
    times = [
        (
            command_ms(RUNG, "due"),
            command_ms(*PEER, "due", folder / "peer.anki2"),
            first_card_ms(RUNG, "review"),
            first_card_ms(*bare),
            first_card_ms(RUNG, text="Start today"),
        )
        for _ in range(ROUNDS)
    ]
    due, peer_due, launch, bare_launch, home = map(median, zip(*times, strict=True))
    report("rung due", due, peer_due, "ms")
    report("launch to first card", launch, bare_launch, "ms")
    report("launch to the home screen", home, bare_launch, "ms")
    edited, unedited, path = [], [], min(course.glob("*.md"))
    for _ in range(3):
        unedited.append(first_card_ms(RUNG, "review"))
        path.write_text(path.read_text().replace("Answer: ", "Answer: x", 1))
        edited.append(first_card_ms(RUNG, "review"))
        time.sleep(2.1)
        command_ms(RUNG, "due")
    report("launch after editing a card", median(edited), median(unedited), "ms")


def measure(folder, cards):
    os.environ["RUNG_HOME"] = str(folder / "home")
    course = folder / "home/imported/deck"
    imports(folder, cards)
    in_process(folder, decks.WORDS[0][1:6])
    # One file holds at most 64 MB.
    for cards_in_a_file in dict.fromkeys((min(cards, 100_000), 20, 1000)):
        launches(folder, course, cards_in_a_file)
    unmatched.reviewing(min(200, cards // 30 - 3))
    unmatched.screens()
    unmatched.commands(folder, course)


def compile_sources():
    """As an installer would."""
    for package in ("app", "content", "db", "scheduler"):
        source = Path(__file__).parents[2] / package
        compileall.compile_dir(source, rx=re.compile("/(courses|template)/"), quiet=1)


if __name__ == "__main__":
    compile_sources()
    for size in map(int, sys.argv[1:] or ["1000", "10000", "100000"]):
        print(f"{size:,} cards")
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), size)
