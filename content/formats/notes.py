"""What every importer produces."""

import re
import shutil
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from rung.app.common.errors import RungError
from rung.app.common.safe_text import safe_file_name
from rung.content.formats.anki_types import Origins
from rung.content.model.cards import Card
from rung.content.model.likeness import Sides, sides_by_id
from rung.content.parsing.cloze import OPENING
from rung.content.parsing.course_files import SHARED_FOLDERS
from rung.content.parsing.placeholders import escaped
from rung.content.parsing.writing import card_text, read_back

_BLOCK_START = re.compile(r"(?:#+|[-+]|(\d+)[.)])(?= |$)|>|[-=][-= ]*$|\[(?=.*\]:)|:(?= )")
_SUFFIX = re.compile(r"(?<=[^/])\.[A-Za-z0-9]{1,5}\Z")
_SPECIAL = re.compile(r"[\\*`$~|_\]&<\n]")
_SPECIAL_START = re.compile(r"\s*(?:[-+#>=:\[]|\d+[.)])")
# Copying one is quicker than making one.
_ID_HASHER = blake2b(digest_size=6)


class Progress(Struct, frozen=True, gc=False):
    """Where one card stood in the other tool."""

    # As date ordinals and milliseconds since 1970. A new card has no due day.
    due_day: int | None
    interval_days: int
    # Just after the answer that earned it this schedule, as nearly as the tool says.
    as_of_ms: int
    # When anything about it last changed, which may have been no more than a flag or its deck.
    changed_ms: int
    suspended: bool = False
    # For each: its time, its rating from 1 (Again) to 4 (Easy), and the milliseconds that it took.
    # A preview, which left the schedule alone, has its rating negated.
    reviews: Sequence[tuple[int, int, int]] = ()
    # When it was made new again.
    resets_ms: Sequence[int] = ()
    # Its stability and difficulty, if the tool used FSRS.
    memory: tuple[float, float] | None = None
    # Or else what the tool multiplied its gap by at a pass, if it says.
    ease: float | None = None
    # When it was last answered, previews aside. 0 if that is not known.
    answered_ms: int = 0

    @property
    def is_scheduled(self) -> bool:
        return 1 < (self.due_day or 0) < 3_000_000


def memory_from(stability: float, difficulty: float) -> tuple[float, float] | None:
    """For `Progress.memory`: None unless FSRS could have given these."""
    return (stability, difficulty) if 0 < stability < 10**6 and 1 <= difficulty <= 10 else None


class Note(Struct, gc=False):
    """A recall card or a cloze from another tool, with its texts as Markdown."""

    id: str
    where: str
    prompt: str
    answer: str
    reverse: bool = False
    tags: tuple[str, ...] = ()
    deck: str = ""
    # By the ending of each card's id: "", ":reverse" or ":c1".
    progress: dict[str, Progress] | None = None
    # As the attribute and the labels of these names.
    sibling: str = ""
    hints: tuple[str, ...] = ()
    # What may be typed, on a card that is answered so. `answer` is then its "Why:".
    accepted: tuple[str, ...] = ()

    @property
    def is_cloze(self) -> bool:
        return bool(OPENING.search(self.prompt))

    @property
    def sides(self) -> Sides:
        return Sides(self.prompt, self.accepted[0] if self.accepted else self.answer)

    def written(self, identity: str) -> tuple[str, list[Card]]:
        """Its text under this id, and the cards that that makes. Raises if it is no card."""
        return card_text(
            identity,
            self.prompt,
            self.answer,
            self.reverse,
            self.tags,
            sibling=self.sibling,
            hints=self.hints,
            accepted=self.accepted,
        )


class WrittenCard(Struct, gc=False):
    """A card of any kind, as `write_card` wrote it with this id."""

    id: str
    where: str
    deck: str
    text: str
    # What its source had that it lacks. Each is listed with what was skipped.
    losses: tuple[str, ...] = ()

    @property
    def sides(self) -> Sides:
        try:
            [sides] = sides_by_id(read_back(self.text)).values()
        except RungError:
            return Sides("", "")
        return sides

    def written(self, identity: str) -> tuple[str, list[Card]]:
        """As `Note.written`."""
        text = self.text.replace(f"#{self.id}", f"#{identity}", 1)
        return text, read_back(text)


AnyNote = Note | WrittenCard


class Skipped(NamedTuple):
    """Something that was not imported, and why."""

    where: str
    reason: str


@dataclass
class Deck:
    """An opened file or folder: its raw entries, and the means to make notes of them."""

    # Quick to read and to pickle, such as a table's rows.
    entries: Iterable[Any] = ()
    # The slow part. It changes nothing, so other processes can each do it for some entries.
    notes_of: Callable[[list[Any]], Iterable[AnyNote | Skipped]] = iter
    # The id of an entry's first note, found without the slow part.
    id_of: Callable[[Any], str] = attrgetter("id")
    # What is equal for the entries of one deck, found likewise.
    deck_of: Callable[[Any], Hashable] = attrgetter("deck")
    # Whether its ids come from guids, which no unrelated deck has.
    has_global_ids: bool = False
    # Roughly how many entries there are, for a progress bar.
    size: int = 0
    # Filled while the entries are read.
    skipped: list[Skipped] = field(default_factory=list)
    # How the file was understood, where that was a judgement.
    remarks: list[str] = field(default_factory=list)
    # Writes pictures and sounds into a folder, given the paths of the pictures that notes show.
    copy_media: Callable[[Path, set[str]], None] = lambda folder, shown: None
    # Whole files by their paths in the course, such as lessons, "lib/tools.py" or "data/x.csv".
    files: dict[str, bytes] = field(default_factory=dict)
    # For course.toml. By default the title is the source's name.
    title: str = ""
    requires: tuple[str, ...] = ()
    # How many cards have each gap, if that is known before the slow part.
    gaps_days: Mapping[int, int] = field(default_factory=dict)
    # What Anki knows its notes by, which an export gives back.
    origins: Callable[[], Origins] = Origins

    @property
    def lessons(self) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if is_course_text(name)}


def is_course_text(name: str) -> bool:
    """Whether a file of this name is read as part of the course."""
    in_shared_folder = name.partition("/")[0] in SHARED_FOLDERS
    return name.endswith(".md") and not in_shared_folder and name.lower() != "readme.md"


class Ids:
    """A maker of ids. A key gives the same id in every import, and a repeat gets one of its own."""

    def __init__(self) -> None:
        self._seen: dict[str, int] = {}

    def of(self, key: str) -> str:
        hasher = _ID_HASHER.copy()
        hasher.update(unicodedata.normalize("NFC", key).encode("utf-8", "replace"))
        digest = hasher.hexdigest()
        times = self._seen[digest] = self._seen.get(digest, 0) + 1
        return digest if times == 1 else f"{digest}-again{times}"


def from_plain(text: str) -> str:
    """Markdown that shows as this text, line breaks included."""
    could_start_a_block = not text[:1].isalpha() and _SPECIAL_START.match(text)
    if not could_start_a_block and not _SPECIAL.search(text):
        return text.strip()

    paragraphs = re.split(r"\n\s*\n", text.strip()) if "\n" in text else [text]
    return "\n\n".join(
        "<br>\n".join(inert_start(escaped(line.strip())) for line in p.split("\n"))
        for p in paragraphs
    )


def inert_start(line: str) -> str:
    """With a backslash before whatever would make it a heading, a list or the like."""
    start = _BLOCK_START.match(line)
    if not start:
        return line
    number = start[1] or ""
    return f"{number}\\{line[len(number) :]}"


@lru_cache(maxsize=4096)
def tags_from(text: str) -> tuple[str, ...]:
    return tuple(re.sub(r"[\s,\"\\{}]+", " ", text).split())


def copy_pictures(folder: Path, sources: Mapping[str, Path]) -> None:
    """`sources` is by each picture's path in the course."""
    for name, source in sources.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source, folder / name)


def media_path(name: str) -> str:
    """Where a picture or sound goes in the course, whatever its name was."""
    found = _SUFFIX.search(name)
    suffix = found[0].lower() if found else ""
    return f"data/{safe_file_name(name[: len(name) - len(suffix)])}{suffix}"
