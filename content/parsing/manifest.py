"""Reads what a course says about itself in course.toml."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import NamedTuple

from rung.app.common.words import did_you_mean
from rung.content.model.problems import Fault, Problem
from rung.content.parsing.course_files import MANIFEST, read_course_file

_KEYS = ("id", "title", "version", "requires")


class Manifest(NamedTuple):
    """A course's id, title and needs."""

    id: str
    title: str = ""
    version: str = ""
    requires: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    # False when course.toml cannot be read, and so the id is only a guess.
    readable: bool = True
    # False when the id is only the name of its file or folder.
    declares_id: bool = False


def id_fault(course_id: str) -> str | None:
    if not course_id.strip() or "/" in course_id or not course_id.isprintable():
        return f'a course id is printable text without "/", not "{course_id}"'
    return None


def read_manifest(root: Path) -> Manifest:
    default_id = unicodedata.normalize("NFC", root.name if root.is_dir() else root.stem)
    if not (root / MANIFEST).exists():
        return Manifest(default_id)
    try:
        return _parse(read_course_file(root, root / MANIFEST), default_id)
    except Fault as fault:
        return Manifest(default_id, problems=(fault.in_file(MANIFEST),), readable=False)


def _parse(data: bytes, default_id: str) -> Manifest:
    try:
        text = data.decode("utf-8-sig")
        # As text, so that version 1.10 is not 1.1.
        values = tomllib.loads(text, parse_float=str)
    except UnicodeDecodeError:
        raise Fault(1, "this file is not UTF-8 text: save it again as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise Fault(int(line[1]) if line else 1, f"this is not TOML: {error}") from None

    def fault(key: str, message: str) -> Fault:
        lines = enumerate(text.split("\n"), 1)
        number = next((n for n, line in lines if line.lstrip("[ ").startswith(key)), 1)
        return Fault(number, message)

    def word(key: str, default: str = "") -> str:
        if not isinstance(value := values.get(key, default), str | int):
            raise fault(key, f'"{key}" takes text in quotes')
        return unicodedata.normalize("NFC", str(value))

    if "id" in values and (message := id_fault(word("id"))):
        raise fault("id", message)
    requires = values.get("requires", [])
    if not isinstance(requires, list) or not all(map(_is_requirement, requires)):
        raise fault("requires", '"requires" takes a list such as ["statsmodels>=0.15"]')
    unknown = tuple(
        fault(key, f'unknown key "{key}"{did_you_mean(key, _KEYS)}').in_file(MANIFEST)
        for key in values
        if key not in _KEYS
    )
    return Manifest(
        word("id", default_id),
        word("title"),
        word("version"),
        tuple(requires),
        unknown,
        declares_id="id" in values,
    )


def _is_requirement(text: object) -> bool:
    # Slow to load, and few courses require anything.
    from packaging.requirements import InvalidRequirement, Requirement  # noqa: PLC0415

    try:
        # A URL would have the suggested install command fetch a stranger's file.
        return isinstance(text, str) and not Requirement(text).url
    except InvalidRequirement:
        return False
