"""What a source's lessons share with those that an earlier import wrote."""

from collections.abc import Mapping
from pathlib import Path

from rung.content.formats.import_record import digest_of_file, recorded_files
from rung.content.formats.notes import is_course_text
from rung.content.model.likeness import Overlap, Sides, overlap
from rung.content.parsing.document import read_document


def lesson_overlap(root: Path, name_in_record: str, lessons: Mapping[str, bytes]) -> Overlap:
    """Lessons count as cards do, and are known by the names of their files."""
    old = {}
    for name, digest in recorded_files(root, name_in_record).items():
        if name in lessons and digest == digest_of_file(lessons[name]):
            old[name] = _lesson_sides(lessons[name])
        elif name in lessons and (root / name).is_file():
            old[name] = _lesson_sides((root / name).read_bytes())
        elif is_course_text(name):
            old[name] = Sides("", "")
    return overlap(old, {name: _lesson_sides(data) for name, data in lessons.items()})


def _lesson_sides(data: bytes) -> Sides:
    title = read_document("lesson", data).front_matter.title
    return Sides(title, data.decode(errors="replace"))
