"""Two decks of one name, imported on two devices: one course if they are one deck, or else two."""

import shutil

import pytest

from rung.app.collection.collection import Collection
from rung.app.study.moving import move_cards
from rung.app.transfer import sync_parting
from rung.db.choices import chosen_scheduler
from rung.db.notes import DeckFile
from tests.anki_fixture import write_package
from tests.app.transfer.devices import Importer, as_rung_0_2_left_them, backs
from tests.crashing import events_of
from tests.support import edit_text, recall, write_files

SPANISH = "dog,perro\ncat,gato\nhouse,casa\n"
FRENCH = "dog,chien\ncat,chat\nbread,pain\n"


APART = {"cards": backs(SPANISH), "cards-2": backs(FRENCH)}


@pytest.fixture
def devices(rung, monkeypatch, tmp_path):
    return [Importer(rung, monkeypatch, tmp_path / name) for name in "abc"]


@pytest.fixture
def pair(devices):
    a, b, _ = devices
    a.take(SPANISH), b.take(FRENCH)
    a.miss("perro"), b.miss("chat", "chat", "pain")
    return a, b


def assert_apart(*devices, misses=(), answers=4):
    for device in devices * 2:
        device.sync()
    for device in devices:
        assert device.sync() == ""
        assert device.courses() == APART
        assert device.misses() == {"perro": 1, "chat": 2, "pain": 1} | dict(misses)
        assert device.answers() == answers


def deliver(source, target, pattern="*"):
    files = (path for path in source.rglob(pattern) if path.is_file())
    write_files(target, {path.relative_to(source): path.read_bytes() for path in files})


def test_each_deck_keeps_its_own_course_and_history(pair, devices):
    a, b = pair
    b("scheduler", "cards", "fsrs")
    before = b.cards()["chat"].schedule
    a.sync()
    assert "cards-2: " in b.sync()
    assert_apart(*devices)
    assert a.cards()["chat"].schedule == before
    for device in devices:
        with Collection(device.home) as collection:
            assert chosen_scheduler(collection.database, "cards") is None
            assert collection.settings.schedulers.get("cards", "ladder") == "ladder"
            assert collection.settings.schedulers["cards-2"] == "fsrs"


def test_a_new_version_of_either_goes_to_its_course(pair):
    a, b = pair
    assert_apart(a, b)
    b.take(FRENCH + "sun,soleil\n"), b.take(SPANISH + "sun,sol\n")
    assert b.courses() == {
        "cards": backs(SPANISH) | {"sol"},
        "cards-2": backs(FRENCH) | {"soleil"},
    }


@pytest.mark.parametrize("version", [SPANISH, SPANISH + "a,1\nb,2\nc,3\nd,4\n", SPANISH[:-11]])
def test_versions_of_one_deck_are_one_course(devices, version):
    a, b, _ = devices
    a.take(SPANISH), b.take(version)
    a.miss("perro"), b.miss("perro")
    assert a.sync() + b.sync() + a.sync() == ""
    assert a.courses() == b.courses() == {"cards": backs(SPANISH) | backs(version)}
    assert a.misses() == b.misses() == {"perro": 2}


@pytest.mark.parametrize("has_both", ["a", "b", "ab"])
def test_a_deck_that_has_two_ids_becomes_one_course(pair, has_both):
    a, b = pair
    if "a" in has_both:
        a.take(FRENCH)
    if "b" in has_both:
        b.take(SPANISH)
    a.sync(), b.sync(), a.sync()
    assert a.courses() == b.courses()
    assert sorted(map(sorted, a.courses().values())) == sorted(map(sorted, APART.values()))
    assert a.misses() == b.misses() == {"perro": 1, "chat": 2, "pain": 1}
    assert not list(a.home.rglob("*conflict*"))


def test_nothing_is_parted_or_kept_without_consent(pair, tmp_path):
    a, b = pair
    a.sync()
    before = events_of(b.home)
    assert b("sync", tmp_path / "shared").status == 2
    assert events_of(b.home) == before and b.courses() == {"cards": backs(FRENCH)}
    assert not (b.home / "sync").exists()


def test_decks_are_parted_that_were_both_sent_while_offline(pair, devices, tmp_path):
    a, b, c = devices
    a.sync(), b.sync(tmp_path / "offline")
    deliver(tmp_path / "offline", tmp_path / "shared")
    assert "two different decks" in c.sync() and c.courses() == {}
    assert_apart(b, a, c)


def test_a_third_device_follows_its_deck_with_its_unsent_answers(pair, devices, tmp_path):
    a, b, c = devices
    b.sync(tmp_path / "other"), c.sync(tmp_path / "other")
    c.miss("chien")
    a.sync(), b.sync(), a.sync()
    assert_apart(c, a, b, misses={"chien": 1}, answers=5)


def test_answers_that_arrive_before_their_deck_stay_with_it(pair, tmp_path):
    a, b = pair
    a.sync(tmp_path / "slow")
    deliver(tmp_path / "slow", tmp_path / "shared", "*.rung-events")
    b.sync()
    deliver(tmp_path / "slow", tmp_path / "shared")
    assert_apart(b, a)


def test_answers_that_rung_0_2_has_mixed_stay_with_both_decks(pair, tmp_path):
    a, b = pair
    for device in (a, b):
        device.sync(own := tmp_path / f"of-{device.home.name}")
        deliver(own, tmp_path / "shared", "*.rung-events")
        shutil.rmtree(device.home / "sync")
    as_rung_0_2_left_them(tmp_path / "shared", a, b)
    a.sync(), b.sync(), a.sync()
    assert a.courses() == b.courses() == APART
    assert a.misses().items() >= {"perro": 1, "chat": 2, "pain": 1}.items()
    assert a.answers() == b.answers() == 4


@pytest.mark.parametrize("state", ["removed", "lost", "elsewhere"])
def test_a_course_that_is_not_carried_gives_its_answers_to_no_other(devices, tmp_path, state):
    a, b, _ = devices
    a.take(SPANISH)
    b.take(FRENCH, *["--into", tmp_path / "french"] * (state == "elsewhere"))
    b.miss("chat")
    if state == "removed":
        b("remove", "cards")
    elif state == "lost":
        shutil.rmtree(b.home / "imported")
    a.sync(), b.sync(), a.sync()
    assert a.courses() == {"cards": backs(SPANISH)} and a.misses() == {}
    assert b.courses()["cards"] == backs(SPANISH)
    if state == "removed":
        b("add", b.home / "imported/cards")
    elif state == "lost":
        b.take(FRENCH)
    assert b.courses() == APART and b.misses() == {"chat": 1}


def test_a_card_that_had_left_the_deck_keeps_its_history(pair):
    a, b = pair
    b("add", write_files(b.home / "imported/more", recall("x")))
    with Collection(b.home, bundled=False) as collection:
        move_cards(collection, [b.cards()["pain"].number], DeckFile("more", "deck", "deck.md"))
    a.sync(), b.sync(), a.sync()
    assert a.cards()["pain"].course == "more"
    assert a.misses() == b.misses() == {"perro": 1, "chat": 2, "pain": 1}


def test_a_synced_deck_may_be_rewritten_and_its_folder_lost(devices):
    a, b, _ = devices
    a.take(SPANISH)
    a.sync(), b.sync()
    for back in backs(SPANISH):
        edit_text(a.home / "imported/cards/cards-001.md", back, back[::-1])
    shutil.rmtree(b.home / "imported")
    a.sync(), b.sync()
    assert a.courses() == b.courses()


def test_importing_again_doubles_none_of_ankis_reviews(devices, tmp_path):
    a, b, _ = devices
    a.take(SPANISH)
    for reviews in ([(1, 3), (4, 1)], [(1, 3), (4, 1), (6, 3)]):
        notes = [(1, ["q", "a"], [{"due": 50, "interval": 9, "reviews": reviews}])]
        b("import", write_package(tmp_path / "cards.apkg", notes, guid="f3Kq9zLm2x"))
        a.sync(), b.sync(), a.sync()
        assert a.answers() == b.answers() == len(reviews)
        assert a.cards()["a"].course == "cards-2"


def test_a_sync_that_is_killed_while_it_parts_them_can_be_run_again(pair, monkeypatch):
    a, b = pair
    a.sync()

    def killed(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(sync_parting, "change_course", killed)
        assert b("sync", b.home.with_name("shared"), "--yes").status
    assert_apart(b, a)


def test_going_back_to_a_backup_from_before_mixes_nothing(pair):
    a, b = pair
    [backup] = b("restore", "--list", "--json").json
    assert_apart(a, b)
    assert b("restore", backup).status == 0
    assert_apart(b, a)
