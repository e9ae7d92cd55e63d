"""Finds and reads Exercism's exercises, in a track's repository or as its client downloads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from rung.app.common.errors import RungError
from rung.app.common.safe_text import with_unix_lines
from rung.app.common.spreadsheet import read_text
from rung.content.formats.exercism_text import parts_of_readme, tidied

MAX_FILE_BYTES = 2**20
MAX_EXERCISES = 2000
_IN_A_TRACK, _DOWNLOADED = ".meta/config.json", ".exercism/config.json"
# An exercise, a folder of them, the client's workspace, and a repository.
_PLACES = ("", "*/", "*/*/", "exercises/*/*/")

Shape = TypeVar("Shape")


class Listing(Struct):
    """What a track's config.json says of one exercise."""

    slug: str
    name: str = ""
    status: str = ""
    difficulty: int = 0
    concepts: list[str] = []
    practices: list[str] = []
    prerequisites: list[str] = []


class _Listings(Struct):
    concept: list[Listing] = []
    practice: list[Listing] = []


class Track(Struct):
    """A track's config.json."""

    language: str = "Python"
    exercises: _Listings = field(default_factory=_Listings)

    @property
    def listings(self) -> list[Listing]:
        return self.exercises.concept + self.exercises.practice


class _Files(Struct):
    solution: list[str] = []
    test: list[str] = []
    editor: list[str] = []
    # The track's solution, to a practice exercise and to a concept exercise.
    example: list[str] = []
    exemplar: list[str] = []


class Config(Struct):
    """An exercise's config.json."""

    files: _Files
    blurb: str = ""
    authors: list[str] = []
    source: str = ""
    source_url: str = ""
    # False where the tests are too slow for Exercism's website.
    test_runner: bool = True


@dataclass
class Exercise:
    """One exercise's folder, with its texts as Rung's Markdown."""

    folder: Path
    listing: Listing
    config: Config
    is_downloaded: bool
    introduction: str
    instructions: str
    hints: str

    @property
    def title(self) -> str:
        return " ".join((self.listing.name or self.listing.slug.replace("-", " ").title()).split())

    @property
    def teaches_a_concept(self) -> bool:
        return bool(self.config.files.exemplar)

    def read(self, name: str) -> str:
        return read_inside(self.folder, name)


def exercise_folders(source: Path) -> Iterator[Path]:
    """Those at the first depth that has any."""
    for place in _PLACES:
        found = sorted(
            config.parents[1]
            for name in (_IN_A_TRACK, _DOWNLOADED)
            for config in source.glob(place + name)
        )
        # A track describes each of its concepts in a folder that looks much the same.
        if found := [folder for folder in dict.fromkeys(found) if folder.parent.name != "concepts"]:
            yield from found
            return


def repository_of(folder: Path) -> Path | None:
    """The track's repository that an exercise stands in, if it does."""
    parents = folder.parents
    is_in_one = len(parents) > 2 and parents[1].name == "exercises"
    return parents[2] if is_in_one and (parents[2] / "config.json").is_file() else None


def read_track(repository: Path | None) -> Track:
    return _read_json(repository, "config.json", Track) if repository else Track()


def read_exercise(folder: Path, listing: Listing) -> Exercise:
    is_downloaded = not (folder / _IN_A_TRACK).exists()
    config = _read_json(folder, _DOWNLOADED if is_downloaded else _IN_A_TRACK, Config)
    if foreign := [name for name in config.files.solution if not name.endswith(".py")]:
        raise RungError(f"it is solved in {foreign[0]}, and Rung runs only Python exercises")

    def optional(name: str) -> str:
        return tidied(read_inside(folder, name)) if (folder / name).exists() else ""

    if is_downloaded:
        title, introduction, instructions = parts_of_readme(read_inside(folder, "README.md"))
        listing.name = title
        hints = optional("HINTS.md")
    else:
        parts = (optional(f".docs/introduction{end}.md") for end in ("", ".append"))
        introduction = "\n\n".join(parts).strip()
        instructions = tidied(read_inside(folder, ".docs/instructions.md"))
        instructions += "\n\n" + optional(".docs/instructions.append.md")
        hints = optional(".docs/hints.md")
    return Exercise(folder, listing, config, is_downloaded, introduction, instructions, hints)


def read_inside(folder: Path, name: str) -> str:
    """A file's text, with Unix line ends. Neither its name nor a link may lead out of `folder`."""
    try:
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise RungError(f"{name} leads out of its folder")
        if not path.is_file():
            raise RungError(f"it has no {name}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RungError(f"{name} is over the limit of {MAX_FILE_BYTES >> 20} MB")
        return with_unix_lines(read_text(path))
    except (OSError, ValueError, RuntimeError) as error:
        raise RungError(f"{name} cannot be read: {error}") from None


def _read_json(folder: Path, name: str, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(read_inside(folder, name), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RungError(f"{name} is not as Exercism writes it: {error}") from None
