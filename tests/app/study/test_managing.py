"""Tagging, deleting, rewriting and moving cards, and undoing each."""

import zipfile

import pytest

from rung.app.collection.collection import Collection, decode_card
from rung.app.collection.courses import add_course
from rung.app.common.errors import RungError
from rung.app.study import file_edits
from rung.app.study.drafts import Draft
from rung.app.study.due_dates import days_typed, spread
from rung.app.study.file_edits import undo_last
from rung.app.study.journal import NOTHING_TO_UNDO, Journal
from rung.app.study.managing import CardEdit, delete_cards, tag_cards, tags_typed
from rung.app.study.moving import destinations, move_cards
from rung.app.study.sitting import Sitting
from rung.app.transfer import file_changes
from rung.app.transfer.sync import sync
from rung.db.notes import DeckFile
from rung.db.statistics import answers_by_day
from rung.scheduler.queue import Limits
from tests.support import (
    DOUBLE,
    answer,
    caches_equal_a_replay,
    code,
    div,
    lesson,
    predict,
    recall,
    write_files,
)

CLOZE = div(".cloze #z", "{{c1::one}} and {{c2::two}}")
OTHER = DeckFile("other", "o", "o.md")


def numbers(collection, *names):
    return [
        collection.card_named(name if "/" in name else f"course/{name}").number for name in names
    ]


def ids(collection, query=""):
    return [card.name for card in collection.cards(query)]


def files_in(*roots):
    return {path: path.read_bytes() for root in roots for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def two_courses(collection, study, tmp_path):
    root = study({"a.md": recall("a") + recall("b") + CLOZE, "b.md": recall("c")})
    other = write_files(tmp_path / "other", {"o.md": recall("o")})
    add_course(collection, other)
    return root, other


def test_a_tag_changes_no_other_byte(collection, study):
    before = (
        "\ufeff::: { .recall #a TAGS='x, Hard' } \r\nQ  \r\nAnswer: A\r\n:::\r\n\r\n<!-- é -->\r\n"
        '::::{.type #b sibling="tags=}"}::::\r\nQ\r\nAnswer: 1\r\n:::'
    ).encode()
    path = study(recall("a")) / "odd.md"
    next(path.parent.glob("*.md")).unlink()
    path.write_bytes(before)
    collection.refresh()
    said = tag_cards(collection, numbers(collection, "a", "b"), *tags_typed('x "q" -hard'))
    assert said == "Changed the tags of 2 cards."
    tags = b' tags="x \\"q\\""'
    after = before.replace(b" TAGS='x, Hard'", tags).replace(b'=}"', b'=}"' + tags)
    assert path.read_bytes() == after and len(ids(collection, 'tag:"""q"""')) == 2
    assert undo_last(collection) == "Undid the tagging of 2 cards."
    assert path.read_bytes() == before and undo_last(collection) == NOTHING_TO_UNDO


def test_tags_are_indexed_as_reading_the_files_would(collection, study):
    reverse = div(".recall #r reverse=true tags='B b c'", "Q", "Answer: A")
    deck = "---\ntags: all\n---\n\n" + CLOZE + reverse + predict("answer = 1", "One?")
    root = study({"a.md": deck, "l.md": lesson(recall("taught"))})
    tag_cards(collection, [card.number for card in collection.cards()], ["É", "ALL"], ["b"])
    tagged = collection.cards("tag:é tag:all -tag:b")
    for path in root.glob("*.md"):
        path.write_bytes(path.read_bytes() + b"\n")
    collection.refresh()
    assert len(tagged) == 6 and collection.cards() == tagged


def test_a_files_own_tag_goes_with_a_card_and_cannot_be_taken_off_one(collection, study):
    study({"a.md": "---\ntags: verbs\n---\n\n" + recall("a"), "b.md": recall("b")})
    with pytest.raises(RungError, match="front matter of a"):
        tag_cards(collection, numbers(collection, "a"), [], ["Verbs"])
    move_cards(collection, numbers(collection, "a"), DeckFile("course", "b", "b.md"))
    assert ids(collection, "deck:b tag:verbs") == ["course/a"]


def test_undo_goes_back_through_files_and_the_log_in_order(collection, two_courses, clock):
    before = files_in(*two_courses)
    answer(collection, "a")
    assert delete_cards(collection, numbers(collection, "a", "z:c1")) == "Deleted 3 cards."
    assert ids(collection, "course:course") == ["course/b", "course/c"]
    Journal(collection).set_due(dict.fromkeys(numbers(collection, "b"), collection.today))
    move_cards(collection, numbers(collection, "b"), DeckFile("other", "New: one", ""))
    assert ids(collection, 'deck:"New: one"') == ["other/b"]
    with Collection(collection.home, clock) as later:
        undone = [undo_last(later).split()[2] for _ in range(3)]
    assert undone == ["move", "due", "deletion"] and files_in(*two_courses) == before
    assert collection.card_named("course/a").schedule.interval_days == 1


def test_undo_keeps_what_was_written_since(collection, study):
    path = study({"a.md": recall("a") + recall("b")}) / "a.md"
    delete_cards(collection, numbers(collection, "a"))
    tag_cards(collection, numbers(collection, "b"), ["x"])
    tag_cards(collection, numbers(collection, "b"), ["y"])
    path.write_text(recall("new") + path.read_text().replace("x y", "x z"))
    with pytest.raises(RungError, match="changed since"):
        undo_last(collection)
    path.write_text(path.read_text().replace("x z", "x"))
    undo_last(collection), undo_last(collection)
    assert ids(collection, "-tag:*") == ["course/new", "course/b", "course/a"]


def test_a_move_keeps_history_and_counts_it_once(collection, two_courses, clock, tmp_path):
    for passed in (True, True, False):
        answer(collection, "z:c2", passed)
        clock.advance(days=3)
    schedule = collection.card_named("course/z:c2").schedule
    counts = answers_by_day(collection.database)
    move_cards(collection, numbers(collection, "z:c1"), OTHER)
    assert collection.card_named("other/z:c2").schedule == schedule
    assert answers_by_day(collection.database) == counts and caches_equal_a_replay(collection)

    [moved] = numbers(collection, "other/z:c2")
    schedule = Journal(collection).answer(moved, True).schedule
    move_cards(collection, [moved], DeckFile("course", "b", "b.md"))
    assert collection.card_named("course/z:c2").schedule == schedule
    sync(collection, tmp_path)
    with Collection(tmp_path / "second", clock, bundled=False) as second:
        add_course(second, two_courses[0])
        sync(second, tmp_path)
        assert second.card_named("course/z:c2").schedule == schedule
        assert answers_by_day(second.database) == answers_by_day(collection.database)
    Journal(collection).undo()
    assert collection.card_named("course/z:c2").schedule.passes == 1
    assert answers_by_day(collection.database) == counts


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_moved_card_never_takes_anothers_id_or_history(collection, two_courses, is_deleted):
    write_files(two_courses[1], {"more.md": recall("a")})
    collection.refresh()
    Journal(collection).answer(*numbers(collection, "other/a"), True)
    if is_deleted:
        delete_cards(collection, numbers(collection, "other/a"))
    move_cards(collection, numbers(collection, "a"), OTHER)
    moved = collection.cards("deck:o")[-1]
    assert moved.name.endswith("-a") and moved.schedule.due_day is None


def test_pictures_and_sounds_come_along(collection, two_courses):
    root, other = two_courses
    card = div(
        ".recall #p",
        "![](data/a%20b.png) `f[0](x)` ![](<pic (1).png>)",
        "Answer: (sound: data/s.mp3)",
    )
    media = {"data/a b.png": "ours", "pic (1).png": "pic", "data/s.mp3": "sound"}
    write_files(root, {"p.md": card, "unit/u.md": recall("u"), **media})
    write_files(other, {"data/a b.png": "theirs"})
    collection.refresh()
    move_cards(collection, numbers(collection, "p"), OTHER)
    prompt = decode_card(collection.card_named("other/p").body).prompt
    assert prompt == "![](data/a%20b-2.png) `f[0](x)` ![](data/pic%20%281%29.png)"
    contents = {path.name: path.read_text() for path in (other / "data").iterdir()}
    assert contents == {
        "a b.png": "theirs",
        "a b-2.png": "ours",
        "pic (1).png": "pic",
        "s.mp3": "sound",
    }
    undo_last(collection)
    move_cards(collection, numbers(collection, "p"), DeckFile("course", "unit::u", "unit/u.md"))
    assert "![](../data/a%20b.png)" in (root / "unit/u.md").read_text()


def test_what_cannot_move_is_named(collection, two_courses):
    files = {"l.md": lesson(recall("taught")), "lib/helper.py": "N = 1"}
    write_files(two_courses[0], files | {"s.md": predict("from helper import N\nanswer = N", "N?")})
    collection.refresh()
    with pytest.raises(RungError, match="part of the lesson"):
        delete_cards(collection, numbers(collection, "a", "taught"))
    with pytest.raises(RungError, match="lib/ or data/"):
        move_cards(collection, numbers(collection, "a", "p"), OTHER)
    assert "course/a" in ids(collection)


def test_a_failure_changes_nothing(collection, two_courses, monkeypatch):
    write_files(two_courses[1], {"o.md": recall("o") + "```\nnever closed\n"})
    write_files(two_courses[0], {"b.md": div(".recall #c", "Q", "Answer:\n```\nx\n```")})
    collection.refresh()
    before, listed = files_in(*two_courses), collection.cards()
    with pytest.raises(RungError, match="no longer be read"):
        move_cards(collection, numbers(collection, "c"), OTHER)
    replace = file_changes.replace_file

    def fail_on_the_second(new, path):
        if path.name == "b.md" and b"tags" in new.read_bytes():
            raise OSError(28, "No space left on device", str(path))
        replace(new, path)

    monkeypatch.setattr(file_changes, "replace_file", fail_on_the_second)
    with pytest.raises(RungError, match="No space left"):
        tag_cards(collection, numbers(collection, "a", "c"), ["x"])
    assert files_in(*two_courses) == before and collection.cards() == listed


def test_a_file_that_is_saved_during_a_change_is_left_alone(collection, study, monkeypatch):
    path = study({"a.md": recall("a")}) / "a.md"
    splice = file_edits.spliced
    monkeypatch.setattr(file_edits, "spliced", lambda *a: path.write_text("mine") and splice(*a))
    with pytest.raises(RungError, match="just been changed"):
        tag_cards(collection, numbers(collection, "a"), ["x"])
    assert path.read_text() == "mine"


def test_an_edit_is_checked_and_respects_other_edits(collection, study):
    path = study({"a.md": recall("a") + recall("b")}) / "a.md"
    edit = CardEdit(collection, *numbers(collection, "b"))
    text = edit.text.replace("Back", "Rear")
    for wrong, message in {
        text.replace("#b", "#c"): "keep the id #b",
        text.replace("Answer:", ""): "needs an",
        text + recall("c"): "one card",
        "": "one card",
    }.items():
        with pytest.raises(RungError, match=message):
            edit.save(wrong)
    path.write_text(recall("new") + path.read_text().replace("Front of b", "Theirs"))
    with pytest.raises(RungError, match="since you opened it"):
        edit.save(text)
    edit.save(text)
    assert path.read_text() == recall("new") + recall("a") + recall("b").replace("Back", "Rear")


def test_a_bundled_course_is_changed_in_the_learners_copy(tmp_path, clock):
    with Collection(tmp_path / "home", clock) as collection:
        card = collection.cards("course:tour")[0]
        assert "your own copy of tour" in tag_cards(collection, [card.number], ["mine"])
        assert str(tmp_path.resolve()) in collection.cards("tag:mine")[0].location


def test_a_second_import_keeps_every_change_and_says_so(rung, tmp_path, home):
    table = tmp_path / "words.tsv"
    table.write_text("one\tuno\ntwo\tdos\nthree\ttres\nfour\tcuatro\n")
    rung("import", table)
    with Collection(home) as collection:
        one, two, three, _ = (card.number for card in collection.cards("course:words"))
        tag_cards(collection, [one], ["x"])
        move_cards(collection, [two], DeckFile("words", "Hard", ""))
        [own] = [deck for deck in destinations(collection, "my-c", "words") if deck.file]
        move_cards(collection, [three], own)
    table.write_text("one\tUno\ntwo\tDos\nthree\ttres\nfour\tcuatro\n")
    result = rung("import", table)
    assert all(words in result.out + result.err for words in ("yours is kept", "or moved it"))
    answers = {
        query: [card["answer"] for card in rung("cards", query, "--json").json]
        for query in ("tag:x", "deck:hard", "tres")
    }
    assert answers == {"tag:x": ["uno"], "deck:hard": ["Dos"], "tres": ["tres"]}


def test_an_update_keeps_a_change_or_says_where_it_is(rung, tmp_path, home):
    def publish(**files):
        with zipfile.ZipFile(tmp_path / "shared.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(f"{name}.md", text)

    publish(a=recall("a"), b=recall("b"))
    rung("add", tmp_path / "shared.zip")
    with Collection(home) as collection:
        said = tag_cards(collection, numbers(collection, "shared/a", "shared/b"), ["x"])
    publish(a=recall("a"), b=recall("b") + recall("c"))
    assert "`rung update`" in said and "edited are kept in" in rung("update").out
    assert [card["id"] for card in rung("cards", "tag:x", "--json").json] == ["shared/a"]


def test_a_move_to_ones_own_course_reaches_another_device(collection, study, clock, tmp_path):
    study(recall("a") + recall("b"))
    schedule = answer(collection, "a").schedule
    move_cards(collection, numbers(collection, "a"), DeckFile("my-cards", "Verbs", ""))
    (folder := tmp_path / "shared").mkdir()
    sync(collection, folder)
    with Collection(tmp_path / "second", clock, bundled=False) as second:
        sync(second, folder)
        [card] = second.cards("deck:verbs")
        assert (card.name, card.schedule) == ("my-cards/a", schedule)


def test_a_move_sees_a_file_as_it_is_now(collection, study):
    path = study({"a.md": recall("a"), "b.md": recall("b")}) / "a.md"
    path.write_text(recall("new") + recall("a"))
    move_cards(collection, numbers(collection, "a"), DeckFile("course", "b", "b.md"))
    assert path.read_text() == recall("new")


def test_typed_due_dates():
    today = 739_000
    assert spread([1, 2, 3, 4], days_typed("1-2", today)) == {
        1: today + 1, 2: today + 1, 3: today + 2, 4: today + 2,
    }  # fmt: skip
    assert list(days_typed(" Today", today)) == [today]
    assert list(days_typed("2024-04-25", today)) == [today + 1]
    for wrong in ("2020-01-01", "7-1", "soon", "999999", "2024-02-30"):
        with pytest.raises(RungError):
            days_typed(wrong, today)


def test_a_card_that_is_begun_and_moved_takes_one_place_in_the_days_limit(collection, two_courses):
    collection.settings = collection.settings._replace(limits=Limits(new_per_day=3))
    answer(collection, "a")
    move_cards(collection, numbers(collection, "a"), OTHER)
    assert len(collection.plan().new) == 2
    undo_last(collection)
    assert len(collection.plan().new) == 2
    undo_last(collection)
    assert len(collection.plan().new) == 3


@pytest.mark.parametrize("name", ["other/a", "course/a"])
def test_an_undone_answer_is_asked_again_wherever_its_card_is(
    collection, two_courses, loader, name
):
    answer(collection, "a")
    move_cards(collection, numbers(collection, "a"), OTHER)
    if name == "course/a":
        undo_last(collection)
    sitting = Sitting(collection, loader)
    assert sitting.undo() == f"Undid the pass on {name}."
    assert sitting.advance().stored.name == name


def test_a_card_begun_after_an_undo_and_a_move_counts_too(collection, two_courses):
    collection.settings = collection.settings._replace(limits=Limits(new_per_day=3))
    answer(collection, "a")
    undo_last(collection)
    move_cards(collection, numbers(collection, "a"), OTHER)
    Journal(collection).answer(*numbers(collection, "other/a"), True)
    assert len(collection.plan().new) == 2


def draft_of(collection, name):
    return Draft(collection.home, name, "python")


def test_a_draft_follows_its_card_there_and_back(collection, two_courses, tmp_path):
    write_files(two_courses[0], {"code.md": code(DOUBLE, name="double")})
    add_course(collection, write_files(tmp_path / "third", {"t.md": recall("t")}))
    collection.refresh()
    draft_of(collection, "course/double").save("half done")
    for deck in OTHER, DeckFile("third", "t", "t.md"):
        move_cards(collection, numbers(collection, "double"), deck)
        assert draft_of(collection, f"{deck.course}/double").read() == "half done"
        undo_last(collection)
        assert draft_of(collection, "course/double").read() == "half done"
    assert len(list((collection.home / "drafts").iterdir())) == 1


def test_a_draft_follows_a_move_on_another_device(collection, two_courses, clock, tmp_path):
    write_files(two_courses[0], {"code.md": code(DOUBLE, name="double")})
    collection.refresh()
    with Collection(tmp_path / "second", clock, bundled=False) as second:
        for root in two_courses:
            add_course(second, root)
        draft_of(second, "course/double").save("half done")
        move_cards(collection, numbers(collection, "double"), OTHER)
        sync(collection, tmp_path)
        second.refresh()
        sync(second, tmp_path)
        assert draft_of(second, "other/double").read() == "half done"
