"""What was imported on any device counts as imported on all of them."""

import re

import pytest

from tests.app.transfer.devices import Importer, backs
from tests.support import edit_text

DECK = "dog,perro\ncat,gato\nhouse,casa\nsun,sol\n"


@pytest.fixture
def apart(rung, monkeypatch, tmp_path):
    return [Importer(rung, monkeypatch, tmp_path / name) for name in "ab"]


@pytest.fixture
def pair(apart):
    apart[0].take(DECK)
    settle(*apart)
    return apart


def settle(a, b):
    return a.sync() + b.sync() + a.sync()


def delete(device, front):
    for path in device.home.glob("imported/cards/*.md"):
        path.write_text(re.sub(rf"(?s):::[^\n]*\n{front}\n.*?:::\n", "", path.read_text()))


def root_of(device):
    return device.home / "imported/cards"


def test_after_two_imports_the_next_doubles_nothing_and_brings_nothing_back(pair):
    a, b = pair
    a.take(DECK + "one,uno\nten,diez\nred,rojo\n"), b.take(DECK + "two,dos\nsix,seis\nsea,mar\n")
    settle(a, b)
    delete(a, "one"), delete(a, "two")
    settle(a, b)
    b.take(DECK + "one,uno\ntwo,dos\nten,X\nsix,VI\n")
    assert b.courses() == {"cards": backs(DECK) | {"X", "VI"}}


def test_a_card_that_an_import_updated_elsewhere_is_no_edit(pair):
    a, b = pair
    a.take(DECK.replace("perro", "can")), b.take(DECK.replace("gato", "minino"))
    assert settle(a, b) == ""
    assert "Skipped" not in b.take(third := DECK.replace("perro", "I").replace("gato", "II"))
    assert b.courses() == {"cards": backs(third)}


@pytest.mark.parametrize("was_synced", [True, False])
@pytest.mark.parametrize("editor_syncs_first", [True, False])
def test_the_same_import_on_another_device_undoes_no_change(apart, was_synced, editor_syncs_first):
    a, b = apart
    if was_synced:
        a.take(DECK.replace("perro", "can").replace("cat,gato\n", ""))
        settle(a, b)
    a.take(DECK), b.take(DECK)
    delete(a, "cat")
    edit_text(root_of(a) / "cards-001.md", "perro", "el perro")
    assert "two devices" not in settle(*(apart if editor_syncs_first else apart[::-1]))
    b.take(DECK)
    assert a.courses() == b.courses() == {"cards": {"el perro", "casa", "sol"}}


@pytest.mark.parametrize("damage", [b"", b"{", b"\0\xff", None])
def test_a_damaged_or_lost_record_is_made_good_and_does_not_travel(pair, damage):
    a, b = pair
    record = root_of(a) / ".imported.json"
    sound = record.read_bytes()
    record.unlink() if damage is None else record.write_bytes(damage)
    assert settle(a, b) == ""
    assert record.read_bytes() == (root_of(b) / record.name).read_bytes() == sound


def test_a_restored_file_that_a_sync_brings_up_to_date_is_no_edit(pair):
    a, b = pair
    a.miss("sol")
    a.take(DECK.replace("perro", "can"))
    a.sync()
    (root_of(a) / "cards-001.md").unlink()
    a("restore")
    assert "perro" in a.cards()
    settle(a, b)
    for device in pair:
        assert "Skipped" not in device.take(DECK.replace("perro", "chucho"))
        assert "chucho" in device.cards()


def test_a_deck_that_was_rewritten_by_hand_is_still_known(apart):
    a, b = apart
    a.take(DECK), b.take(DECK)
    for back in backs(DECK):
        edit_text(root_of(a) / "cards-001.md", back, back[::-1])
    settle(a, b)
    assert b.courses() == {"cards": {back[::-1] for back in backs(DECK)}}
