import gzip
import os
import random
import re
import shutil
from contextlib import ExitStack
from hashlib import sha256

import msgspec
import pytest

from rung.app.collection.collection import Collection, decode_card
from rung.app.collection.courses import add_course, own_course, remove_course
from rung.app.collection.statistics import gather
from rung.app.common.errors import RungError
from rung.app.study.file_edits import undo_last
from rung.app.study.moving import move_cards
from rung.app.transfer import file_changes
from rung.app.transfer.anki_guids import anki_origins
from rung.app.transfer.sync import sync
from rung.app.transfer.sync_batches import batches_in
from rung.app.transfer.sync_cards import carry
from rung.app.transfer.sync_revisions import Revision
from rung.db.notes import DeckFile
from tests.anki_fixture import write_package
from tests.support import FakeClock, div, edit_text, rate, write_files
from tests.systems import needs_links


def card(name, answer="first", attributes=""):
    return div(f".recall #{name} {attributes}", f"Front of {name}", f"Answer: {answer}")


class Device:
    def __init__(self, collection, folder):
        self.collection, self.folder = collection, folder
        self.root = collection.home.resolve() / "my-cards"

    def write(self, files):
        own_course(self.collection)
        write_files(self.root, files)

    def edit(self, old, new, file="deck.md"):
        edit_text(self.root / file, old, new)

    def sync(self):
        """Gives the notes."""
        self.last = sync(self.collection, self.folder, lambda _: True)
        return " ".join(note for news in self.last.courses for note in news.notes)

    @property
    def cards(self):
        self.collection.refresh()
        return {c.name.partition("/")[2]: c for c in self.collection.cards()}

    @property
    def answers(self):
        return {name: decode_card(stored.body).answer for name, stored in self.cards.items()}

    @property
    def files(self):
        paths = (path for path in self.root.rglob("[!.]*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def devices(tmp_path):
    (tmp_path / "shared").mkdir()
    with ExitStack() as stack:
        opened = (Collection(tmp_path / name, FakeClock(), bundled=False) for name in "abc")
        yield [Device(stack.enter_context(each), tmp_path / "shared") for each in opened]


@pytest.fixture
def pair(devices):
    """Two devices that have the same three cards and a picture."""
    a, b, _ = devices
    a.write({"deck.md": card("x") + card("y") + card("z"), "data/p.png": b"picture"})
    a.sync(), b.sync()
    return a, b


def settle(a, b):
    """What each is told."""
    first, second = a.sync(), b.sync()
    first += a.sync()
    assert a.files == b.files
    return first, second


def pieces(device, suffix):
    return sorted(device.folder.rglob(f"*{suffix}"))


def test_a_second_device_needs_no_second_import(rung, tmp_path, monkeypatch):
    package = write_package(
        tmp_path / "words.apkg", [(1, ["q", "a"], [{"due": 9}])], guid="f3Kq9zLm2x"
    )
    rung("import", package)
    write_files(tmp_path / "home/imported/words", {"data/p.png": b"picture"})
    assert "words: your changes sent." in rung("sync", tmp_path / "shared").out
    before = rung("cards", "course:words", "--json").json
    with Collection(tmp_path / "home") as collection:
        guids = anki_origins(collection, "words")
    monkeypatch.setenv("RUNG_HOME", str(other := tmp_path / "other"))
    assert "words: 1 card added." in rung("sync", tmp_path / "shared").out
    assert rung("cards", "course:words", "--json").json == before and before[0]["due"]
    assert (other / "imported/words/data/p.png").read_bytes() == b"picture"
    with Collection(other) as collection:
        assert anki_origins(collection, "words") == guids and guids.notes
    assert rung("import", package, "--json").json["course"] == "words"
    assert rung("cards", "course:words", "--json").json == before


def test_edits_deletions_and_moves_travel_and_combine(pair):
    a, b = pair
    rate(a.collection, True, "my-cards/x")
    a.write({"deck.md": card("y", attributes="tags=new"), "other.md": card("x") + card("from-a")})
    b.write(card("x", "edited") + card("y", "edited too") + card("z") + card("from-b"))
    told_a, told_b = settle(a, b)
    assert b.answers == {"y": "edited too", "from-b": "first", "x": "edited", "from-a": "first"}
    assert b.cards["x"].file == "other.md" and b.cards["x"].schedule.due_day
    assert decode_card(b.cards["y"].body).tags == ("new",) and "two devices" not in told_a + told_b
    [kept] = b.collection.home.glob("backups/earlier-versions/*/deck.md")
    assert "#z" in kept.read_text() and str(kept.parent) in told_b


def test_where_both_edited_a_card_both_texts_are_kept_and_both_are_told(pair):
    a, b = pair
    a.write(card("x", "from a", 'tags="one"') + card("y") + card("z"))
    b.write(card("x", "from b", "tags=two") + card("y") + card("z"))
    assert all("#x was edited on two devices" in told for told in settle(a, b))
    assert sorted(b.answers.values()) == ["first", "first", "from a", "from b"]
    [copy] = b.collection.cards("tag:conflict")
    assert decode_card(copy.body).tags == ("two", "conflict")
    assert settle(a, b) == ("", "")


def test_an_edit_outranks_a_deletion(pair):
    a, b = pair
    (a.root / "deck.md").unlink()
    b.write(card("x", "edited") + card("y") + card("z"))
    assert all("It is kept" in told for told in settle(a, b))
    assert a.answers == {"x": "edited"}


def test_other_text_and_media_that_both_changed_are_both_kept(pair):
    for device, name in zip(pair, "ab", strict=True):
        deck = f"---\ntitle: Title {name}\n---\n\n" + card("x") + card("y") + card("z")
        device.write({"deck.md": deck, "data/p.png": f"picture {name}"})
    assert all(told.count("was changed on two devices") == 2 for told in settle(*pair))
    everything = b"".join(pair[0].files.values())
    assert all(text in everything for text in (b"Title a", b"Title b", b"picture a", b"picture b"))
    assert pair[0].collection.notices() == [] and len(pair[0].cards) == 3


def test_courses_that_began_apart_are_joined_without_doubles(devices):
    a, b, _ = devices
    a.write(card("x") + card("from-a"))
    b.write("\N{BYTE ORDER MARK}" + (card("x") + card("from-b")).replace("\n", "\r\n"))
    assert settle(a, b) == ("", "")
    assert sorted(a.answers) == ["from-a", "from-b", "x"]


def test_a_lost_folder_or_an_older_copy_of_it_deletes_nothing(pair, tmp_path):
    a, b = pair
    older = shutil.copytree(a.root, tmp_path / "older")
    a.edit("Front of z", "New front")
    a.write({"new.md": card("new")})
    settle(a, b)
    wanted = a.files
    for replace in (lambda: shutil.copytree(older, a.root), lambda: own_course(a.collection)):
        shutil.rmtree(a.root)
        replace()
        settle(a, b)
        assert b.files == wanted


@pytest.mark.parametrize("suffix", [".revision", ".text", ".media"])
@pytest.mark.parametrize("damage", [lambda data: data[:-3], lambda data: data[::-1], None])
def test_a_damaged_or_missing_piece_changes_nothing_and_is_made_good(pair, suffix, damage):
    a, b = pair
    before, known = b.files, pieces(a, suffix)
    a.write({"deck.md": card("x", "edited"), "data/q.png": b"another"})
    a.sync()
    [piece] = set(pieces(a, suffix)) - set(known)
    if damage:
        piece.write_bytes(damage(piece.read_bytes()))
    else:
        piece.unlink()
    b.sync()
    assert b.files == before and b.last.unread == [str(piece)] * bool(damage)
    settle(a, b)
    assert b.answers == {"x": "edited"} and not pieces(a, ".again")


def test_a_sync_that_is_killed_among_its_files_loses_nothing(pair, monkeypatch):
    a, b = pair
    a.write({"deck.md": card("y") + card("z"), "other.md": card("x")})
    a.sync()
    b.write(card("x", "edited") + card("y") + card("z"))
    replace_file = file_changes.replace_file

    def killed_at_the_second(new, path):
        if path.name == "other.md":
            raise KeyboardInterrupt
        replace_file(new, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(file_changes, "replace_file", killed_at_the_second)
        patch.setattr(file_changes.FileChanges, "take_back", lambda _: None)
        b.sync()
    assert "x" not in b.answers
    assert settle(b, a) == ("", "") and a.answers["x"] == "edited"


def test_a_damaged_file_does_not_travel(pair):
    a, b = pair
    a.write({"deck.md": b"\0\0\0"})
    assert "not UTF-8" in a.sync()
    assert b.sync() == "" and len(b.cards) == 3


def test_trust_does_not_travel_or_outlast_a_change(pair):
    a, b = pair
    a.collection.set_trust(str(a.root))
    settle(a, b)
    assert a.collection.is_trusted(str(a.root)) and not b.collection.is_trusted(str(b.root))
    b.edit("first", "second")
    assert "not trusted" in settle(b, a)[1] and not a.collection.is_trusted(str(a.root))


def plant(device, course, name):
    """Put a revision in the folder that no Rung would write."""

    def put(data, suffix):
        digest = sha256(data).hexdigest()
        write_files(
            device.folder, {f"rung-cards/{digest[:2]}/{digest}{suffix}": gzip.compress(data)}
        )
        return digest

    text = put(card("planted").encode(), ".text")
    put(msgspec.json.encode(Revision(course, [], {name: text})), ".revision")


@pytest.mark.parametrize(
    ("course", "name"),
    [
        *(("my-cards", name) for name in ("../out.md", "a/../../out.md", "..\\out.md", "C:out.md")),
        ("my-cards", ".git/out.md"),
        ("my-cards", "out\0.md"),
        ("../..", "out.md"),
    ],
)
def test_nothing_is_written_outside_a_course(pair, tmp_path, course, name):
    plant(pair[0], course, name)
    pair[0].sync()
    assert len(pair[0].last.unread) == 1 and not list(tmp_path.rglob("*out*"))


@needs_links
def test_links_are_neither_carried_nor_written_through(pair, tmp_path):
    a, b = pair
    private = write_files(tmp_path / "private", {"secret.txt": "secret"})
    (a.root / "linked").symlink_to(private)
    assert "linked is not carried" in a.sync()
    assert b.sync() == "" and not (b.root / "linked").exists()
    plant(a, "my-cards", "linked/out.md")
    assert "leads outside" in a.sync() and not (private / "out.md").exists()


@needs_links
def test_media_that_are_emptied_or_moved_behind_a_link_are_not_lost_elsewhere(pair, tmp_path):
    a, b = pair
    (a.root / "data/p.png").write_bytes(b"")
    assert settle(a, b) == ("", "") and a.files["data/p.png"] == b"picture"
    (a.root / "data").symlink_to((a.root / "data").rename(tmp_path / "elsewhere"))
    a.sync(), b.sync()
    assert b.files["data/p.png"] == b"picture"


def test_a_card_moved_to_another_course_arrives_with_its_history(pair):
    a, b = pair
    add_course(a.collection, write_files(a.root.parent / "imported/words", card("w")))
    rate(a.collection, True, "my-cards/x")
    settle(a, b)
    move_cards(a.collection, [a.cards["x"].number], DeckFile("words", "deck", "deck.md"))
    settle(a, b)
    assert b.cards["x"].course == "words" and len(b.collection.cards()) == 4
    assert b.cards["x"].schedule == a.cards["x"].schedule and b.cards["x"].schedule.due_day


def test_a_folder_of_ones_own_is_carried_only_on_request(devices, tmp_path):
    a, b, c = devices
    add_course(a.collection, write_files(tmp_path / "a-notes/sql", card("x")))
    add_course(c.collection, untouched := write_files(tmp_path / "c-notes/sql", card("y")))
    assert "--carry sql" in a.sync() and a.sync() == "" and not pieces(a, ".text")
    carry(a.collection, "sql")
    a.sync(), b.sync()
    assert list(b.cards) == ["x"]
    assert "--carry sql" in c.sync() and list(untouched.iterdir()) == [untouched / "deck.md"]


def test_a_removed_course_stays_removed(pair):
    a, b = pair
    remove_course(b.collection, b.collection.course("my-cards"))
    a.edit("first", "second")
    a.sync(), b.sync()
    assert b.cards == {} and len(a.cards) == 3


def test_cards_wait_for_consent_and_no_piece_looks_like_a_batch(devices):
    a, b, _ = devices
    for device, name in ((a, "x"), (b, "y")):
        device.write(card(name))
        rate(device.collection, True, device.cards[name].name)
    a.sync()
    before = sorted(a.folder.rglob("*"))
    with pytest.raises(RungError, match="Nothing was synced"):
        sync(b.collection, b.folder)
    assert list(b.cards) == ["y"] and sorted(a.folder.rglob("*")) == before
    assert len(batches_in(a.folder)) == 1


class Learner:
    """Changes cards at random, and notes which texts they wrote and which they then discarded."""

    def __init__(self, rng):
        self.rng, self.written, self.discarded = rng, set(), set()

    def new_text(self):
        self.written.add(text := f"text{len(self.written)}")
        return text

    def act(self, device):
        rng = self.rng
        files = {name: data.decode() for name, data in device.files.items() if name.endswith(".md")}
        held = [
            (name, c)
            for name in sorted(files)
            for c in re.findall(r"(?s)::: .*?:::\n", files[name])
        ]
        action = rng.choice(["add", "edit", "edit", "delete", "move", "tag", "picture"])
        target = rng.choice(["one.md", "two.md", "deep/three.md"])
        if action == "picture":
            target = f"data/{rng.choice('pq')}.png"
            self.discarded.add(device.files.get(target, b"").decode())
            files[target] = self.new_text()
        elif action == "add" or not held:
            text = self.new_text()
            files[target] = files.get(target, "") + card(f"card{text[4:]}", text)
        else:
            name, old = rng.choice(held)
            [text], new = re.findall(r"text\d+", old), ""
            if action in ("edit", "delete"):
                self.discarded.add(text)
            if action == "edit":
                new = old.replace(text, self.new_text())
            elif action == "tag":
                new = re.sub(r"(#[\w-]+).*\}", rf"\1 tags=t{rng.randrange(99)}}}", old)
            files[name] = files[name].replace(old, new)
            if action == "move":
                files[target] = files.get(target, "") + old
        device.write(files)
        for name in [name for name in files if not files[name].strip()]:
            (device.root / name).unlink()


def deliver(source, target, rng=None):
    """Copy one device's view of the folder to another's. With `rng`, some files are late or cut."""
    for path in sorted(path for path in source.rglob("*") if path.is_file()):
        copy, data = target / path.relative_to(source), path.read_bytes()
        fate = rng.random() if rng else 1
        if fate < 0.1:
            data = data[: len(data) // 2]
        is_news = not copy.exists() or copy.stat().st_size < len(data)
        if is_news and not 0.1 <= fate < 0.2 and path.suffix != ".again":
            write_files(target, {path.relative_to(source): data})


@pytest.mark.parametrize("seed", range(int(os.environ.get("RUNG_SYNCS", "3"))))
def test_three_devices_converge_and_lose_no_text_however_files_arrive(devices, tmp_path, seed):
    rng = random.Random(seed)
    learner = Learner(rng)
    for device in devices:
        device.folder = tmp_path / f"view-{device.collection.home.name}"
        device.folder.mkdir()
    for _ in range(45):
        device, other = rng.sample(devices, 2)
        if rng.random() < 0.5:
            learner.act(device)
        else:
            deliver(other.folder, device.folder, rng)
            assert "not synced" not in device.sync()
    for device in devices * 3:
        for other in devices:
            deliver(other.folder, device.folder)
        device.sync()
    first = devices[0]
    assert first.files == devices[1].files == devices[2].files
    pictures = {data.decode() for name, data in first.files.items() if name.endswith(".png")}
    assert learner.written - learner.discarded <= {*first.answers.values(), *pictures}
    for device in devices:
        assert device.sync() == "" and device.last.courses == []
        assert not device.collection.problems(device.collection.course("my-cards"))


@pytest.mark.parametrize("was_begun", [True, False])
@pytest.mark.parametrize("mover_syncs_first", [True, False])
def test_an_answer_follows_a_card_that_was_moved_meanwhile(pair, was_begun, mover_syncs_first):
    a, b = pair
    for course in ("words", "more"):
        add_course(a.collection, write_files(a.root.parent / "imported" / course, card(course)))
    if was_begun:
        rate(a.collection, True, "my-cards/x")
    settle(a, b)
    for device in pair:
        device.collection.clock.advance(days=1)
    for course in ("words", "more"):
        move_cards(a.collection, [a.cards["x"].number], DeckFile(course, "deck", "deck.md"))
    rate(b.collection, True, "my-cards/x")
    answered = b.cards["x"].schedule
    settle(*(pair if mover_syncs_first else pair[::-1]))
    for device in pair:
        assert (device.cards["x"].course, device.cards["x"].schedule) == ("more", answered)
        assert sum(gather(device.collection).answers_by_day.values()) == 1 + was_begun


def test_an_answer_follows_a_card_whose_move_was_undone(pair):
    a, b = pair
    add_course(a.collection, write_files(a.root.parent / "imported/words", card("w")))
    move_cards(a.collection, [a.cards["x"].number], DeckFile("words", "deck", "deck.md"))
    settle(a, b)
    undo_last(a.collection)
    rate(b.collection, True, "words/x")
    answered = b.cards["x"].schedule
    settle(a, b)
    for device in pair:
        assert (device.cards["x"].course, device.cards["x"].schedule) == ("my-cards", answered)


def test_a_sync_counts_cards_as_every_other_screen_does(pair):
    a, b = pair
    a.write({"more.md": div(".cloze #two", "{{c1::one}} and {{c2::two}}")})
    a.sync(), b.sync()
    assert [news.added for news in b.last.courses] == [2]
    (a.root / "more.md").unlink()
    a.sync(), b.sync()
    assert [news.deleted for news in b.last.courses] == [2]


def test_a_card_edited_here_and_moved_there_keeps_both_texts_and_both_are_told(pair):
    a, b = pair
    add_course(a.collection, write_files(a.root.parent / "imported/words", card("w")))
    rate(a.collection, True, "my-cards/x")
    settle(a, b)
    move_cards(a.collection, [a.cards["x"].number], DeckFile("words", "deck", "deck.md"))
    b.edit("Front of x", "Edited")
    assert all("moved to another course" in told for told in settle(a, b))
    for device in pair:
        edited, moved = map(device.collection.card_named, ["my-cards/x", "words/x"])
        assert [decode_card(each.body).prompt for each in (edited, moved)] == [
            "Edited",
            "Front of x",
        ]
        assert edited.schedule == moved.schedule and moved.schedule.due_day
