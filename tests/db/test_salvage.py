import shutil
from contextlib import closing
from pathlib import Path

from rung.db.connection import Connection
from rung.db.salvage import salvaged_events
from rung.db.state import schema_revision

RELEASED = Path(__file__).parents[1] / "released/0.2.0/home"


def test_events_are_salvaged_from_before_there_were_ratings(tmp_path):
    [database] = shutil.copytree(RELEASED, tmp_path / "home").glob("*.db")
    with closing(Connection(database)) as old:
        assert schema_revision(old) == "0001"
    forwards, backwards = salvaged_events(database)
    assert len(forwards) == len(backwards) > 10 and {event[-1] for event in forwards} == {None}
