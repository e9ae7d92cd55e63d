"""Several data folders behind one `rung` command."""

import gzip
import json

from rung.app.collection.collection import Collection, decode_card
from rung.app.collection.statistics import gather
from rung.db.events import history_of
from rung.scheduler.events import in_force
from tests.support import sqlite_of, write_files


class Device:
    def __init__(self, rung, monkeypatch, home):
        self._rung, self._monkeypatch, self.home = rung, monkeypatch, home

    def __call__(self, *arguments):
        self._monkeypatch.setenv("RUNG_HOME", str(self.home))
        return self._rung(*arguments)


class Importer(Device):
    def take(self, table, *options):
        folder = self.home.with_name(f"{self.home.name}-{min(backs(table))}")
        result = self("import", write_files(folder, {"cards.csv": table}) / "cards.csv", *options)
        assert result.status == 0, result.err
        return result.out

    def sync(self, folder=None):
        result = self("sync", folder or self.home.with_name("shared"), "--yes")
        assert result.status == 0, result.err
        return result.err

    def cards(self):
        with Collection(self.home, bundled=False) as collection:
            own = collection.cards("-course:tour -course:regression")
            return {decode_card(card.body).answer: card for card in own}

    def miss(self, *backs):
        for back in backs:
            assert self("rate", self.cards()[back].name, "miss").status == 0

    def misses(self):
        """For each card that has a schedule, how many events that comes from."""
        begun = {back: card.number for back, card in self.cards().items() if card.schedule.due_day}
        with Collection(self.home) as collection:
            return {
                back: len(in_force(history_of(collection.database, number)))
                for back, number in begun.items()
            }

    def courses(self):
        courses = {}
        for back, card in self.cards().items():
            courses.setdefault(card.course, set()).add(back)
        return courses

    def answers(self):
        with Collection(self.home, bundled=False) as collection:
            return sum(gather(collection).answers_by_day.values())


def backs(table):
    return {row.partition(",")[2] for row in table.splitlines()}


def as_rung_0_2_left_them(folder, *devices):
    """It wrote no ratings, and no origins in a batch or in the database."""
    for device in devices:
        with Collection(device.home) as collection:
            sqlite_of(collection).execute("DELETE FROM state WHERE key = 'origins'")
    for path in folder.glob("*.rung-events"):
        events = json.loads(gzip.decompress(path.read_bytes()))["events"]
        events = [event[:16] for event in events]
        path.write_bytes(gzip.compress(json.dumps({"format": 1, "events": events}).encode()))
