import shutil

import pytest

from rung.app.collection.courses import add_course, remove_course
from rung.app.common.errors import RungError
from tests.support import interval, rate, recall, write_files


@pytest.mark.parametrize("new_path", ["elsewhere/course", "renamed"])
def test_a_moved_course_is_relinked(collection, study, tmp_path, new_path):
    root = study(recall("x"))
    rate(collection, name="course/x")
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
