"""One job, run until it is killed: `python -m tests.crashing JOB FOLDER KILLS`.

Each trial is a fork of this process, so that the kill lands in the work and not in imports.
"""

import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from rung.app.collection.collection import Collection
from rung.app.collection.courses import add_course
from rung.app.study.journal import Journal
from rung.app.study.question_loader import QuestionLoader
from rung.app.study.sitting import Sitting
from rung.app.transfer import converting, importing
from rung.app.transfer.importing import import_deck
from rung.app.transfer.sync import sync
from rung.content.formats.opening import open_deck
from rung.content.formats.tables import TableOptions
from rung.db import backups, database, migrate
from tests.anki_fixture import write_package
from tests.support import caches_equal_a_replay, recall, write_files

NOTES = [
    (1, [f"q{n}", "a"], [{"due": 50, "interval": 9, "reviews": [(1, 3), (4, 1)]}])
    for n in range(200)
]
NEXT_MIGRATION = """
from alembic import op
revision, down_revision = "next", {!r}
def upgrade():
    op.execute("CREATE TABLE copy AS SELECT * FROM events")
    op.execute("ALTER TABLE schedules RENAME TO old")
    op.execute("INSERT INTO copy SELECT a.* FROM events a, events b LIMIT 3000")
    op.execute("ALTER TABLE old RENAME TO schedules")
"""


def review(folder, acknowledge):
    with Collection(folder / "home") as collection, QuestionLoader(collection) as loader:
        sitting = Sitting(collection, loader, ahead=True)
        for number in range(25):
            turn = sitting.advance()
            turn.answer(number % 3 > 0)
            acknowledge(turn.last.event)


def do_import(folder, acknowledge):
    with (
        Collection(folder / "home") as collection,
        open_deck(folder / "d.apkg", TableOptions()) as deck,
    ):
        import_deck(collection, deck, folder / "d.apkg", None, lambda done, total: None)


def do_sync(folder, acknowledge):
    with Collection(folder / "home") as collection:
        sync(collection, folder / "shared", lambda histories: True)


def do_migrate(folder, acknowledge):
    Collection(folder / "home").database.close()


JOBS = {"review": review, "import": do_import, "sync": do_sync, "migrate": do_migrate}


def events_of(home):
    with closing(sqlite3.connect(home / "rung.db")) as sqlite:
        return set(sqlite.execute("SELECT device, sequence FROM events"))


def prepare(template, course, job):
    write_package(write_files(template, {"shared/notes.txt": ""}) / "d.apkg", NOTES)
    for home in ("other", "home"):
        with Collection(template / home, bundled=False) as collection:
            add_course(collection, course)
            for card in collection.cards() * 3:
                Journal(collection).answer(card.number, True)
            if home == "other":
                sync(collection, template / "shared")
    if job == "migrate":
        migrate.MIGRATIONS = shutil.copytree(migrate.MIGRATIONS, template.parent / "migrations")
        write_files(
            migrate.MIGRATIONS,
            {"versions/next.py": NEXT_MIGRATION.format(database.SCHEMA_REVISION)},
        )
        database.SCHEMA_REVISION = "next"


def run(job, folder, kill_after):
    """Returns the events that were acknowledged, and whether the kill came in time."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        status = 1
        try:
            JOBS[job](
                folder, lambda event: os.write(writing, b"%d %d\n" % (event.device, event.sequence))
            )
            status = 0
        finally:
            os._exit(status)
    os.close(writing)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status in (0, -signal.SIGKILL)
    with open(reading) as pipe:
        return {tuple(map(int, line.split())) for line in pipe}, bool(status)


def verify(job, folder, expected, complete):
    with Collection(folder / "home") as collection:
        assert caches_equal_a_replay(collection)
    assert backups.is_sound(folder / "home/rung.db")
    assert all(map(backups.is_sound, backups.backups_of(folder / "home/rung.db")))
    found = events_of(folder / "home")
    assert expected <= found
    if job in ("import", "sync"):
        # All or nothing, and a second try finishes the job.
        assert found in (expected, complete)
        run(job, folder, None)
        assert events_of(folder / "home") == complete
    if job == "import":
        with Collection(folder / "home") as collection:
            assert len(collection.cards("course:d")) == len(NOTES) and not collection.notices()


def main(job, root, kills):
    rng, template, folder = random.Random(0), root / "template", root / "trial"
    # So that what a killed process leaves in the temporary folder goes with the test.
    tempfile.tempdir = str(root)
    # Few enough that this small import is shared between processes, as a large one is.
    converting.NOTES_IN_A_FILE = 40
    prepare(template, write_files(root / "c", "".join(map(recall, range(40)))), job)
    before, landed = events_of(template / "home"), 0
    for trial in count():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(template, folder)
        # Every other import does without the write-ahead log, as a large one does.
        importing._ENTRIES_IN_A_LARGE_DECK = len(NOTES) + trial % 2
        if not trial:
            started = time.monotonic()
            run(job, folder, None)
            seconds, complete = time.monotonic() - started, events_of(folder / "home")
            continue
        acknowledged, killed = run(job, folder, rng.uniform(0, seconds))
        verify(job, folder, before | acknowledged, complete)
        if (landed := landed + killed) == kills:
            break
    print(f"{landed} kills")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
