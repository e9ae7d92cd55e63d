"""An Exercism track, or some of its exercises, as code cards and lessons."""

import json
import re
from pathlib import Path

from rung.app.common.errors import RungError
from rung.content.formats import exercism_code as code
from rung.content.formats.exercism_scripts import Scripts, read_scripts
from rung.content.formats.exercism_source import (
    MAX_EXERCISES,
    Exercise,
    Listing,
    exercise_folders,
    read_exercise,
    read_inside,
    read_track,
    repository_of,
)
from rung.content.formats.exercism_text import SITE, sections, tidied, web_link, with_sketches
from rung.content.formats.notes import Deck, Skipped, WrittenCard, tags_from
from rung.content.parsing.placeholders import escaped
from rung.content.parsing.writing import fenced, lesson_prose, write_card

# The tag and the note for an exercise that the website does not offer, by its status.
_WITHHELD = {
    "wip": ("unfinished", "Exercism has not finished this exercise."),
    "deprecated": ("deprecated", "Exercism has deprecated this exercise."),
}
# For difficulties from 0, which is none given, to 10. The website divides them in the same way.
_LEVELS = ("", *["easy"] * 3, *["medium"] * 4, *["hard"] * 3)
# Where Exercism itself expects answers to take too long for its website.
_SLOW_EXERCISE_SECONDS = 120
_README = f"""\
# From Exercism

`rung import` made this course from exercises of [Exercism's Python track]({SITE}/tracks/python).
Their text, tests and example solutions are the work of Exercism and its contributors, who publish
them under the MIT licence at <https://github.com/exercism/python>. If you pass the course on, keep
that repository's LICENSE file with it. Each card names its authors and source, after the answer.
"""


def is_exercism(path: Path) -> bool:
    return path.is_dir() and any(exercise_folders(path))


def read_exercism(source: Path) -> Deck:
    try:
        return _read(source.resolve())
    except RungError as error:
        raise RungError(f"Cannot import {source}: {error}.") from None


def _read(source: Path) -> Deck:
    folders = list(exercise_folders(source))
    if len(folders) > MAX_EXERCISES:
        raise RungError(f"it is over the limit of {MAX_EXERCISES:,} exercises")
    repository = repository_of(folders[0])
    track = read_track(repository)
    if track.language != "Python":
        raise RungError(f"it is from Exercism's {track.language} track, and Rung runs only Python")

    course = _Course()
    for folder, listing in _in_order(folders, track.listings):
        try:
            if not folder.resolve().is_relative_to(source):
                raise RungError("it is a link that leads out of the folder")
            course.add(read_exercise(folder, listing))
        except RungError as error:
            if folder == source:
                raise
            course.deck.skipped.append(Skipped(folder.relative_to(source).as_posix(), str(error)))
    deck = course.deck
    deck.entries, deck.size = course.cards, len(course.cards)
    if source in folders:
        deck.title += f", {course.titles[0]}"
    deck.files["README.md"] = _README.encode()
    if repository and (repository / "LICENSE").exists():
        deck.files["LICENSE"] = read_inside(repository, "LICENSE").encode()
    return deck


def _in_order(folders: list[Path], listings: list[Listing]) -> list[tuple[Path, Listing]]:
    """As the track has them, but with those that it withholds at the end."""
    listed = {listing.slug: listing for listing in listings}
    places = {slug: place for place, slug in enumerate(listed)}
    pairs = [(folder, listed.get(folder.name) or Listing(folder.name)) for folder in folders]
    pairs.sort(key=lambda pair: places.get(pair[1].slug, len(places)))
    return sorted(pairs, key=lambda pair: pair[1].status in _WITHHELD)


class _Course:
    """The course being made, one exercise after another."""

    def __init__(self) -> None:
        self.deck = Deck(title="Exercism: Python")
        self.cards: list[WrittenCard] = []
        self.titles: list[str] = []
        self._ids: set[str] = set()
        self._lesson_count = 0
        self._lessons_by_concept: dict[str, str] = {}

    def add(self, exercise: Exercise) -> None:
        listing = exercise.listing
        identity = "-".join(re.findall(r"[a-z0-9]+", listing.slug.lower())) or "exercise"
        if identity in self._ids:
            raise RungError("another folder has the same name")
        try:
            scripts = read_scripts(exercise)
        except RecursionError:
            raise RungError("its code is nested too deeply to be read") from None
        self._share_helpers(scripts)
        if exercise.teaches_a_concept and exercise.introduction:
            self._add_lesson(exercise, identity, _card(exercise, identity, scripts, ""))
        else:
            card = _card(exercise, identity, scripts, exercise.introduction)
            deck = "Retired" if listing.status == "deprecated" else "Practice"
            self.cards.append(WrittenCard(identity, listing.slug, deck, card))
        self._ids.add(identity)
        self.titles.append(exercise.title)
        if exercise.is_downloaded and not self.deck.remarks:
            self.deck.remarks.append(
                "A download has no example solution, so yours stands in for it. Nothing was run: "
                "`rung check` on the course tells you whether yours passes its tests."
            )

    def _share_helpers(self, scripts: Scripts) -> None:
        """All exercises share one lib/, where two modules of one name must be told apart."""
        files = self.deck.files
        taken = [name for name in scripts.helpers if f"lib/{name}.py" in files]
        for name in taken:
            scripts.rename_helper(name, f"{scripts.module}_{name}")
        files |= {f"lib/{name}.py": source.encode() for name, source in scripts.helpers.items()}

    def _add_lesson(self, exercise: Exercise, identity: str, card: str) -> None:
        listing, taught = exercise.listing, self._lessons_by_concept
        title = exercise.title
        if listing.concepts:
            title = f"{', '.join(listing.concepts).replace('-', ' ').capitalize()}: {title}"
        if listing.status in _WITHHELD:
            title += f" ({_WITHHELD[listing.status][0]})"
        earlier = dict.fromkeys(taught[name] for name in listing.prerequisites if name in taught)
        front_matter = {"lesson": identity, "title": title, "after": list(earlier)}
        lines = [f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in front_matter.items() if v]
        pieces = ["\n".join(["---", *lines, "---"]), lesson_prose(tidied(exercise.config.blurb))]
        for heading, text in sections(exercise.introduction):
            if text:
                page = lesson_prose(f"## {heading or 'Introduction'}\n\n{text}")
                pieces.append(with_sketches(page))
        pieces += ["## Exercise", card]
        self._lesson_count += 1
        name = f"concepts/{self._lesson_count:02}-{identity}.md"
        self.deck.files[name] = "\n\n".join(pieces).encode()
        for concept in listing.concepts:
            taught.setdefault(concept, identity)


def _card(exercise: Exercise, identity: str, scripts: Scripts, introduction: str) -> str:
    hints = [
        f"**{heading}**\n\n{text}" if heading not in ("", "General") else text
        for heading, text in sections(exercise.hints)
        if text
    ]
    # On Exercism they are there to be read, and some exercises say nowhere else what is wanted.
    hints.append(f"These are all the tests.\n\n{fenced('python', scripts.tests)}")
    return write_card(
        "code",
        identity,
        _prompt(exercise, scripts, introduction),
        attributes={
            "module": scripts.module,
            "tags": " ".join(_tags(exercise)),
            "timeout": "" if exercise.config.test_runner else str(_SLOW_EXERCISE_SECONDS),
        },
        scripts=[
            ("python starter", scripts.starter),
            ("python reference", scripts.reference),
            ("python tests", scripts.tests),
        ],
        parts=[*(("Hint", hint) for hint in hints), ("Why", _credit(exercise))],
    )


def _prompt(exercise: Exercise, scripts: Scripts, introduction: str) -> str:
    title = f"**{escaped(exercise.title)}**"
    # A story comes first, so the task is told in a line before it.
    pieces = [f"{title}: {tidied(exercise.config.blurb)}" if introduction else title]
    if exercise.listing.status in _WITHHELD:
        pieces.append(f"*{_WITHHELD[exercise.listing.status][1]}*")
    pieces += scripts.notes
    if introduction:
        pieces += [introduction, "## Instructions"]
    pieces.append(exercise.instructions.strip())
    if given := sorted(
        code.imported_modules(code.tree_of(scripts.starter)) & scripts.helpers.keys()
    ):
        names = " and ".join(f"`lib/{name}.py`" for name in given)
        pieces.append(f"The starter imports from {names}, in this course's folder.")
    # A concept exercise gives examples of its own for each task.
    if not exercise.teaches_a_concept:
        defined = code.defined_in(code.tree_of(scripts.reference))
        if examples := code.telling_tests(scripts.tests, code.tree_of(scripts.tests), defined):
            pieces += ["## From the tests", fenced("python", examples)]
        pieces.append("The last hint shows all the tests.")
    return "\n\n".join(pieces)


def _tags(exercise: Exercise) -> tuple[str, ...]:
    listing = exercise.listing
    tags = ["concept" if exercise.teaches_a_concept else "practice"]
    if 0 < listing.difficulty < len(_LEVELS):
        tags.append(_LEVELS[listing.difficulty])
    if listing.status in _WITHHELD:
        tags.append(_WITHHELD[listing.status][0])
    return tags_from(" ".join(dict.fromkeys(tags + listing.concepts + listing.practices)))


def _credit(exercise: Exercise) -> str:
    config = exercise.config
    credit = "From Exercism's Python track (MIT licence)"
    if config.authors:
        credit += f", by {escaped(', '.join(config.authors))}"
    if source := (config.source or config.source_url).rstrip("."):
        credit += f". Based on: {web_link(escaped(source), config.source_url)}"
    return f"{credit}. The solution is your own." if exercise.is_downloaded else f"{credit}."
