import shutil

import pytest

from rung.app.collection import reindex
from rung.app.collection.courses import add_course, remove_course
from rung.app.common.errors import RungError
from rung.app.study.journal import Journal
from tests.support import div, recall, write_files


def answer(collection, name, passed=True):
    return Journal(collection).answer(collection.card_named(name).number, passed)


def interval(collection, name):
    collection.refresh()
    return collection.card_named(name).schedule.interval_days


def queue(collection, query=""):
    collection.refresh()
    cards = collection.plan(query).cards
    return [collection.card_numbered(card.card).name.partition("/")[2] for card in cards]


def test_history_follows_the_id_through_edits_moves_removal_and_return(collection, study):
    root = study({"a.md": recall("x"), "keep.md": recall("y")})
    answer(collection, "course/x")
    write_files(root, {"a.md": recall("x").replace("Front", "Fresh")})
    assert interval(collection, "course/x") == 1
    assert len(collection.cards("fresh")) == 1
    (root / "a.md").rename(root / "z.md")
    assert interval(collection, "course/x") == 1
    (root / "z.md").unlink()
    assert queue(collection) == ["y"] and len(collection.cards()) == 1
    write_files(root, {"back.md": recall("x")})
    assert interval(collection, "course/x") == 1


def test_only_changed_files_are_parsed_again(collection, study, monkeypatch):
    root = study({"a.md": recall("a"), "b.md": recall("b")})
    parsed, real = [], reindex.read_document
    monkeypatch.setattr(reindex, "read_document", lambda *a: parsed.append(a[0]) or real(*a))
    write_files(root, {"b.md": recall("c")})
    assert (queue(collection), parsed) == (["a", "c"], ["b.md"])


def test_a_missing_course_is_reported_and_nothing_is_dropped(collection, study, tmp_path):
    root = study(recall("x") + recall("y"))
    answer(collection, "course/x")
    root.rename(tmp_path / "unplugged")
    assert interval(collection, "course/x") == 1
    assert "is missing" in collection.notices()[0]
    (tmp_path / "unplugged").rename(root)
    assert queue(collection) == ["y"] and collection.notices() == []


@pytest.mark.parametrize("new_path", ["elsewhere/course", "renamed"])
def test_a_moved_course_is_relinked(collection, study, tmp_path, new_path):
    root = study(recall("x"))
    answer(collection, "course/x")
    (tmp_path / "elsewhere").mkdir()
    assert add_course(collection, root.rename(tmp_path / new_path)).id == "course"
    assert interval(collection, "course/x") == 1


def test_another_deck_with_the_same_ids_is_not_taken_for_a_missing_one(collection, study):
    shutil.rmtree(study(recall("1")))
    study(recall("1").replace("Front", "Other"), name="other")
    assert [course.id for course in collection.courses()] == ["course", "other"]


def test_an_id_that_another_folder_holds_is_refused(collection, study, tmp_path):
    study(recall("x"))
    twin = write_files(tmp_path / "twin/course", recall("x"))
    with pytest.raises(RungError, match="--as"):
        add_course(collection, twin)
    course = add_course(collection, twin, "second")
    remove_course(collection, course)
    assert add_course(collection, twin).id == "second"


def test_trust_stays_with_the_location(collection, study, tmp_path):
    root = study(recall("x"))
    collection.set_trust(str(root))
    moved = add_course(collection, root.rename(tmp_path / "moved"))
    assert moved.id == "course" and not collection.is_trusted(moved.location)


def test_a_duplicate_id_is_reported_until_the_first_use_goes(collection, study):
    root = study({"a.md": recall("x"), "b.md": recall("y") + recall("x")})
    assert collection.notices() == [f"{root}/b.md:6: the id #x is already used at a.md:1"]
    assert queue(collection) == ["x", "y"]
    (root / "a.md").unlink()
    assert queue(collection) == ["y", "x"] and collection.notices() == []


def test_twenty_new_cards_a_day_and_reviews_oldest_first(collection, study, clock):
    study("".join(recall(n) for n in range(50)))
    assert queue(collection) == [str(n) for n in range(20)]
    answer(collection, "course/7")
    assert len(queue(collection)) == 19
    clock.advance(days=1)
    answer(collection, "course/3")
    clock.advance(days=5)
    assert queue(collection)[:3] == ["7", "3", "0"] and len(queue(collection)) == 22


def test_siblings_come_on_different_days(collection, study, clock):
    study(div(".cloze #z", "{{c1::a}} {{c2::b}}") + recall("r", "reverse=true"))
    days = []
    for _ in range(3):
        days.append(queue(collection))
        for name in days[-1]:
            answer(collection, f"course/{name}")
        assert queue(collection) == []
        clock.advance(days=1)
    assert days == [["z:c1", "r"], ["z:c1", "r"], ["z:c2", "r:reverse"]]


def test_cards_of_lessons_and_exams_are_not_new_cards(collection, study):
    study({f"{role}.md": f"---\n{role}: x\n---\n{recall(role)}" for role in ("lesson", "exam")})
    assert queue(collection) == [] and len(collection.cards()) == 2


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ÉCOLE", ["fr"]),
        ("勉強", ["ja"]),
        ("tag:Lang", ["fr", "ja"]),
        ("tag:lan", []),
        ("kind:type course:course", ["pct"]),
        ("%", ["pct"]),
        ("'; DROP TABLE cards; --", []),
        ('"une école" school', ["fr"]),
        ("is:due", ["ja"]),
    ],
)
def test_search(collection, study, clock, query, found):
    study(
        div(".recall #fr tags=lang", "une e\u0301cole", "Answer: school")
        + div(".recall #ja tags=lang", "勉強する", "Answer: study")
        + div(".type #pct", "5% of 100?", "Answer: 5")
    )
    answer(collection, "course/ja")
    clock.advance(days=1)
    assert [card.name for card in collection.cards(query)] == [f"course/{n}" for n in found]
