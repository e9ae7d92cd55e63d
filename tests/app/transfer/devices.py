"""Several data folders behind one `rung` command."""

import gzip
import json

from rung.app.collection.collection import Collection
from tests.support import sqlite_of


class Device:
    def __init__(self, rung, monkeypatch, home):
        self._rung, self._monkeypatch, self.home = rung, monkeypatch, home

    def __call__(self, *arguments):
        self._monkeypatch.setenv("RUNG_HOME", str(self.home))
        return self._rung(*arguments)


def as_rung_0_2_left_them(folder, *devices):
    """It wrote no ratings, and no origins in a batch or in the database."""
    for device in devices:
        with Collection(device.home) as collection:
            sqlite_of(collection).execute("DELETE FROM state WHERE key = 'origins'")
    for path in folder.glob("*.rung-events"):
        events = json.loads(gzip.decompress(path.read_bytes()))["events"]
        events = [event[:16] for event in events]
        path.write_bytes(gzip.compress(json.dumps({"format": 1, "events": events}).encode()))
