"""A sync asks before it makes one learner of two histories, and at no other time."""

import shutil

import pytest

from rung.app.collection.collection import Collection
from rung.app.study.journal import Journal
from rung.app.transfer.sync import sync
from tests.anki_fixture import write_package
from tests.app.transfer.devices import Device, as_rung_0_2_left_them
from tests.benchmarks.timing import Terminal
from tests.crashing import events_of
from tests.support import RUNG, TESTS, FakeClock, sqlite_of
from tests.systems import needs_posix

CARD = "regression/residual-sum"


class Learner(Device):
    def answer(self, days=1):
        clock = FakeClock()
        with Collection(self.home, clock) as collection:
            for _ in range(days):
                Journal(collection).answer(collection.card_named(CARD).number, True)
                clock.advance(days=1)

    def import_history(self):
        notes = [(1, ["q", "a"], [{"due": 50, "interval": 9, "reviews": [(1, 3), (4, 1)]}])]
        self("import", write_package(self.home.with_suffix(".apkg"), notes))


@pytest.fixture
def devices(rung, monkeypatch, tmp_path):
    return [Learner(rung, monkeypatch, tmp_path / name) for name in ("home", "laptop", "stranger")]


@pytest.fixture
def shared(tmp_path):
    return tmp_path / "shared"


def assert_refused(device, folder):
    before = events_of(device.home), set(folder.rglob("*"))
    result = device("sync", folder)
    assert result.status == 2 and "--yes" in result.err
    assert (events_of(device.home), set(folder.rglob("*"))) == before
    return result.err


def test_a_first_merge_says_what_is_on_each_side_and_waits_for_consent(devices, shared):
    mine, other, _ = devices
    other.answer(days=3)
    other("scheduler", "regression", "4", "9")
    other("sync", shared)
    mine.answer()
    message = assert_refused(mine, shared)
    assert "On this device: 1 answer on 2026-03-02, in regression (1)" in message
    assert "In the folder:  3 answers from 2026-03-02 to 2026-03-04, in regression (3)" in message
    assert not (mine.home / "settings.toml").exists()
    assert mine("sync", shared, "--yes").out == "Received 4 events and sent 1.\n"
    # One side's consent is not the other's.
    assert "In the folder:  1 answer" in assert_refused(other, shared)
    other("sync", shared, "--yes")
    for device in (mine, other, mine):
        device.answer()
        assert device("sync", shared).status == 0


@pytest.mark.parametrize(
    ("typed", "said", "events"), [("y\n", "Received 2", 3), ("\n", "Nothing was synced", 1)]
)
@needs_posix
def test_at_a_terminal_it_asks_and_the_default_is_no(devices, shared, typed, said, events):
    mine, other, _ = devices
    other.answer(days=2)
    other("sync", shared)
    mine("rate", CARD, "pass")
    with Terminal(*RUNG, "sync", str(shared)) as terminal:
        terminal.until("Merge them?")
        terminal.until(said, typed)
    assert len(events_of(mine.home)) == events


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("start", ["answer", "import_history"])
def test_ones_own_devices_are_never_asked(devices, shared, tmp_path, start, released):
    mine, laptop, copied = devices
    getattr(mine, start)()
    assert mine("sync", shared).status == laptop("sync", shared).status == 0
    shutil.copytree(mine.home, copied.home)
    if released:
        as_rung_0_2_left_them(shared, *devices)
        for device in devices:
            # Rewriting the batches changed their digests, which Rung 0.2 would have known.
            with Collection(device.home) as collection:
                sync(collection, shared, lambda histories: True)
                sqlite_of(collection).execute("DELETE FROM state WHERE key = 'origins'")
    for folder in (shared, tmp_path / "stick"):
        for device in (laptop, mine, copied):
            assert device("sync", folder).status == 0
            device.answer()
            assert device("sync", folder).status == 0


def test_a_side_without_answers_is_not_asked_and_asks_nobody(devices, shared):
    mine, laptop, _ = devices
    laptop("pause", 3)
    laptop("sync", shared)
    mine.answer()
    assert mine("sync", shared).out == "Received 1 event and sent 1.\n"
    assert laptop("sync", shared).out == "Received 1 event and sent 0.\n"


@pytest.mark.parametrize("arrival", ["copied in", "only a later batch", "consented", "from 0.2"])
def test_a_strangers_batches_in_a_folder_already_synced(devices, shared, tmp_path, arrival):
    mine, laptop, stranger = devices
    for device in (mine, laptop):
        device("sync", shared)
        device.answer()
        device("sync", shared)
    theirs = shared if arrival == "consented" else tmp_path / "theirs"
    stranger.answer(days=5)
    stranger("sync", theirs, "--yes")
    if arrival == "only a later batch":
        [first] = theirs.iterdir()
        stranger.answer(days=5)
        stranger("sync", theirs)
        first.unlink()
    if arrival == "from 0.2":
        as_rung_0_2_left_them(theirs)
    if theirs != shared:
        theirs.rename(shared / "subfolder")
    mine.answer()
    assert "In the folder:  5 answers" in assert_refused(mine, shared)


@pytest.mark.parametrize("released", [False, True])
def test_imported_history_counts_as_history(devices, shared, released):
    mine, other, stranger = devices
    stranger.import_history()
    stranger("sync", shared)
    if released:
        as_rung_0_2_left_them(shared)
    mine.answer()
    other.import_history()
    for device in (mine, other):
        assert "in stranger (2)" in assert_refused(device, shared)


def test_a_device_from_rung_0_2_goes_on_syncing(devices, tmp_path):
    mine, laptop, _ = devices
    stored = shutil.copytree(TESTS / "released/0.2.0", tmp_path / "stored")
    for device in (mine, laptop):
        shutil.copytree(stored / "home", device.home)
        device("add", "regression")
        device.answer()
    for device in (mine, laptop, mine):
        assert device("sync", stored / "shared").status == 0
    assert events_of(mine.home) == events_of(laptop.home)
