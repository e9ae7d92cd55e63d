"""Writes ids for the cards that lack one, changing no other byte."""

import re
from pathlib import Path

from rung.app.common.files import write_whole
from rung.content.parsing.course import Course
from rung.content.parsing.course_files import course_files
from rung.content.parsing.scan import Div, divs_in, prose_lines
from rung.content.parsing.writing import new_id

_KIND_IN_BRACES = re.compile(rb"\{.*?(?<![^\s{])\.[A-Za-z]+")
_BARE_KIND = re.compile(rb"[A-Za-z]+")


def write_missing_ids(course: Course, only: str | None) -> int:
    """Returns how many it wrote."""
    paths = course_files(course.root)
    taken = {div.attributes.id for d in course.documents for div in divs_in(d.nodes)}
    written = 0
    for document in course.only(only).documents:
        if document.unnamed:
            path = Path(paths[document.file]).resolve()
            lines = path.read_bytes().splitlines(keepends=True)
            for div in document.unnamed:
                lines[div.line - 1] = _with_id(lines[div.line - 1], _new_id(div, taken))
            write_whole(path, b"".join(lines))
            written += len(document.unnamed)
    return written


def _new_id(div: Div, taken: set[str]) -> str:
    first_line = next((line for line in prose_lines(div.children) if line), "")
    identity = new_id(first_line)
    while identity in taken:
        identity = new_id(first_line)
    taken.add(identity)
    return identity


def _with_id(opening: bytes, identity: str) -> bytes:
    mark = b" #" + identity.encode()
    if b"{" in opening:
        return _KIND_IN_BRACES.sub(lambda kind: kind[0] + mark, opening, count=1)
    return _BARE_KIND.sub(lambda kind: b"{." + kind[0] + mark + b"}", opening, count=1)
