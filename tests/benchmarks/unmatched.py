"""The commands and screens that have no peer, to show how each grows with the collection."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.benchmarks.timing import RUNG, Terminal, peak_megabytes, spread, whole_process_seconds


def reviewing(cards):
    with Terminal(RUNG, "review", "course:deck") as terminal:
        terminal.until("Front")
        revealing, moving_on = [], []
        for _ in range(cards):
            terminal.rest(0.25)
            revealing.append(terminal.until("Knew it", " "))
            terminal.rest(0.15)
            moving_on.append(terminal.until(r"Front \d", "y"))
        peak = peak_megabytes(terminal.process.pid)
    print(f"  key to next card, answer committed: {spread(moving_on)}; peak {peak:.0f} MB")
    print(f"  key to the answer: {spread(revealing)}", flush=True)


def screens():
    home, escape = "Start today", "\x1b[27u"
    tour = [
        ("start a review", "\r", "Front"),
        ("undo", "u", "Undid"),
        ("home, after a change", escape, home),
        ("browser", "b", "Practise these"),
        ("type a search", "7", r"\d cards"),
        ("type a filter", "\x7fis:due", r"  [\d,]+ cards|─ [\d,]+ cards"),
        ("suspend", "\x13", "suspended"),
        ("home, after a change", escape, home),
        ("statistics", "s", "A streak of"),
        ("recall estimate", "", "you would remember about"),
        ("home", escape, home),
        ("add a card", "a", "Question"),
        ("save it", "q\ta\x13", "Saved"),
        ("home, after a change", escape, home),
        ("help", "?", "Keys|keys"),
        ("home", escape, home),
        ("lesson", "l", "Next section"),
    ]
    # The imported deck has no lesson.
    subprocess.run([RUNG, "add", "regression"], check=True, capture_output=True)
    with Terminal(RUNG) as terminal:
        terminal.until(home)
        for name, keys, text in tour:
            terminal.rest(0.5 if keys else 0)
            print(f"  screen: {name}: {terminal.until(text, keys):.0f} ms", flush=True)


def commands(folder, course):
    home, shared = Path(os.environ["RUNG_HOME"]), folder / "shared"
    card = subprocess.check_output([RUNG, "cards", '"Front 77 "'], text=True).split()[0]
    shutil.rmtree(home / "backups", ignore_errors=True)

    def timed(name, *arguments, home=home):
        environment = os.environ | {"RUNG_HOME": str(home)}
        seconds, megabytes = whole_process_seconds(RUNG, *arguments, env=environment)
        print(f"  rung {name}: {seconds:.2f} s, {megabytes:.0f} MB", flush=True)

    timed("rate, with the day's backup", "rate", card, "pass")
    timed("rate", "rate", card, "pass")
    timed("due, after that answer", "due")
    timed("restore", "restore", max((home / "backups").glob("*.db")))
    timed("cards QUERY", "cards", "Front 77", "--json")
    timed("cards, all", "cards", "--json")
    timed("stats", "stats", "--json")
    timed("check", "check", course)
    timed("try", "try", course, card.partition("/")[2])
    timed("sync, the first time", "sync", shared)
    timed("sync, on a new device", "sync", shared, home=folder / "new")
    subprocess.run([RUNG, "rate", card, "miss"], check=True, capture_output=True)
    timed("sync, sending one answer", "sync", shared)
    timed("sync, receiving it", "sync", shared, home=folder / "new")
    timed("export", "export", folder / "out")
    timed("import, again", "import", folder / "deck.apkg")
    timed("scheduler, to another ladder", "scheduler", "deck", "1", "5", "30")
    timed("scheduler, to FSRS", "scheduler", "deck", "fsrs")
    timed("pause", "pause", "0")
    timed("remove", "remove", "deck")
    timed("add, again", "add", course)
    timed("doctor", "doctor")
