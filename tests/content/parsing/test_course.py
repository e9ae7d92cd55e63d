from rung.content.parsing.course import read_course
from tests.support import recall, write_files
from tests.systems import needs_links


def test_a_course_is_its_markdown_files_in_path_order(tmp_path):
    names = ["b.md", "a/é z.md", "README.md", ".git/x.md", "lib/x.md", "data/x.md", "notes.txt"]
    course = read_course(write_files(tmp_path, {n: recall(f"c{i}") for i, n in enumerate(names)}))
    assert [file for file, _ in course.cards()] == ["a/é z.md", "b.md"]


def test_the_second_use_of_an_id_is_reported(tmp_path):
    course = read_course(write_files(tmp_path, {"a.md": recall("x"), "b.md": recall("x")}))
    assert list(map(str, course.problems)) == ["b.md:1: the id #x is already used at a.md:1"]
    assert [file for file, _ in course.cards()] == ["a.md"]


@needs_links
def test_a_link_out_of_the_course_is_not_read(tmp_path):
    write_files(tmp_path, {"private.md": recall("secret"), "course/a.md": recall("a")})
    (tmp_path / "course/link.md").symlink_to(tmp_path / "private.md")
    (tmp_path / "course/folder").symlink_to(tmp_path)
    course = read_course(tmp_path / "course")
    assert [card.id for _, card in course.cards()] == ["a"]
    assert [problem.file for problem in course.problems] == ["folder/", "link.md"]
