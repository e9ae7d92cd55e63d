"""What reading a course can show to be wrong with it, beyond its structure."""

import os
import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from unicodedata import normalize

from rung.app.common.errors import RungError
from rung.app.common.safe_text import windows_name
from rung.app.common.words import did_you_mean
from rung.app.render import maths
from rung.app.render.diagram import DiagramError, draw_diagram
from rung.app.render.markdown import parse
from rung.app.render.palette import PLAIN
from rung.app.render.references import links_in
from rung.content.model.cards import Card
from rung.content.model.lesson import Lesson, texts_of
from rung.content.model.links import REVIEW_LINK, Link
from rung.content.model.problems import Fault, Problem
from rung.content.parsing.course import GLOSSARY, Course, load_document, shared_glossary
from rung.content.parsing.course_files import SHARED_FOLDERS
from rung.content.parsing.document import Document
from rung.content.parsing.front_matter import FOREIGN_PREFIX
from rung.content.parsing.links import definition, linked_file
from rung.content.parsing.placeholders import placeholders
from rung.content.parsing.spans import Spans
from rung.content.parsing.warnings import false_placeholders

LIKE_MARKDOWN = re.compile(r".*\.(markdown|mdown|mkd|qmd|rmd|txt)|readme\.md", re.IGNORECASE)
_DATA_PATH = re.compile(r"""["'](data/[^"'{}*\n]+\.\w+)["']""")


def text_problems(course: Course, only: str | None) -> Iterator[Problem]:
    glossary = shared_glossary(course.root)
    for document in course.only(only).documents:
        terms = glossary | (document.lesson.glossary if document.lesson else {})
        for line, text, has_values in _texts(document, glossary):
            faults = [*_link_faults(course, document, terms, text, line)]
            # Text with values in it is checked once a script has supplied them.
            faults += [] if has_values else drawing_faults(text, line)
            yield from (fault.in_file(document.file) for fault in faults)
        faults = [*_missing_data(course.root, document), *_unset_placeholders(document.lesson)]
        faults += _unknown_keys(document)
        yield from (fault.in_file(document.file) for fault in faults)
    yield from (p for p in _prerequisites(course) if only in (None, p.file))
    if not only and course.root.is_dir():
        yield from _cards_in_unread_files(course.root)
        yield from _names_that_do_not_travel(course.root)


def drawing_faults(markdown: str, line: int) -> list[Fault]:
    """Maths and diagrams that would be shown as their source."""
    if "$" not in markdown and "mermaid" not in markdown:
        return []
    faults = []
    for node in parse(markdown).walk():
        if node.type in ("maths", "maths_block"):
            try:
                maths.inline(node.content)
            except maths.MathsError as error:
                at = _line_of(node.content.strip().partition("\n")[0], markdown, line)
                faults.append(Fault(at, f"this maths cannot be drawn: {error}"))
        elif node.type == "fence" and node.info.strip() == "mermaid":
            try:
                draw_diagram(node.content, 80, PLAIN)
            except DiagramError as error:
                at = line + (node.map[0] if node.map else 0) + error.line
                faults.append(Fault(at, f"this diagram cannot be drawn: {error}"))
    return faults


def _texts(document: Document, glossary: Mapping[str, str]) -> Iterator[tuple[int, str, bool]]:
    """Each with its first line, as near as is known, and whether it has placeholders."""
    for card in document.cards:
        yield card.line + 1, card.prompt, card.is_filled_in
        yield from ((card.line, text, card.is_filled_in) for text in _other_texts(card))
    for section in document.lesson.sections() if document.lesson else ():
        for block in section.blocks:
            for text in texts_of([block]):
                yield block.line, text, bool(section.scripts and placeholders([text]))
    if document.file == GLOSSARY:
        yield from ((1, text, False) for text in glossary.values())


def _other_texts(card: Card) -> list[str]:
    # A choice card's answer is among its choices, and a cloze's is in what it reveals.
    answer = "" if card.choices else card.revealed or card.answer
    listed = [*card.points, *card.decoys, *(choice.text for choice in card.choices)]
    return [answer or "", card.why, *card.hints, *listed]


def _link_faults(
    course: Course, document: Document, glossary: Mapping[str, str], text: str, line: int
) -> Iterator[Fault]:
    for link in links_in([text]):
        try:
            if link.kind == "term":
                definition(link.target, glossary)
            elif not link.is_on_the_web and link.target != REVIEW_LINK:
                _require_target(course, document, link)
        except RungError as error:
            at = _line_of(f"[{link.text}]", text, line)
            yield Fault(at, str(error) if link.kind == "term" else f"broken {link.kind}: {error}")


def _require_target(course: Course, document: Document, link: Link) -> None:
    path = linked_file(link, course.root, document.file)
    if path.suffix.lower() != ".md":
        return
    folder = course.root if course.root.is_dir() else course.root.parent
    lesson = next((d.lesson for d in course.documents if folder / d.file == path), None)
    if not lesson:
        raise RungError(f"{path.name} is not a lesson")
    anchors = [section.anchor for section in lesson.sections() if section.anchor]
    if link.anchor and link.anchor not in anchors:
        raise RungError(
            f'{path.name} has no section "#{link.anchor}"{did_you_mean(link.anchor, anchors)}'
        )


def _unknown_keys(document: Document) -> Iterator[Fault]:
    for key, line in document.front_matter.unknown:
        advice = f'remove it, or call it "{FOREIGN_PREFIX}{key}" if it is for another tool'
        yield Fault(line, f'unknown key "{key}" has no effect in this {document.role}: {advice}')


def _missing_data(root: Path, document: Document) -> Iterator[Fault]:
    """A starter is never run whole, so nothing else would notice a file that only it names."""
    for script in (s for card in document.cards for s in card.scripts_of("starter")):
        for name in _DATA_PATH.findall(script.source):
            if not os.path.exists(root / name):
                yield Fault(
                    _line_of(name, script.source, script.line + 1), f"there is no file {name}"
                )


def _unset_placeholders(lesson: Lesson | None) -> Iterator[Fault]:
    for section in lesson.sections() if lesson else ():
        for block in section.blocks:
            for text in texts_of([block]):
                yield from (Fault(block.line, message) for message in false_placeholders(text))
                for shown in (f"{{{{ {field} }}}}" for field in placeholders([text])):
                    if Spans(text).at(text.find(shown)) != "code" and not section.scripts:
                        message = f"no script in this section sets {shown}"
                        yield Fault(_line_of(shown, text, block.line), message)


def _prerequisites(course: Course) -> Iterator[Problem]:
    files: dict[str, str] = {}
    after: dict[str, tuple[str, ...]] = {}
    for document in course.documents:
        if lesson := document.lesson:
            if (first := files.setdefault(lesson.id, document.file)) != document.file:
                yield Problem(document.file, 2, f'the lesson id "{lesson.id}" is taken by {first}')
            after.setdefault(lesson.id, lesson.front_matter.after)
    for lesson_id, earlier in after.items():
        for name in (name for name in earlier if name not in after):
            message = f'"after" names no lesson: "{name}"{did_you_mean(name, after)}'
            yield Problem(files[lesson_id], 2, message)
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        cycle = error.args[1]
        yield Problem(files[cycle[0]], 2, f"prerequisites form a cycle: {' → '.join(cycle)}")


def _cards_in_unread_files(root: Path) -> Iterator[Problem]:
    for folder, folders, names in os.walk(root):
        shared = SHARED_FOLDERS if folder == str(root) else ()
        folders[:] = [name for name in folders if name[0] != "." and name not in shared]
        for path in (Path(folder, name) for name in names if LIKE_MARKDOWN.fullmatch(name)):
            file = path.relative_to(root).as_posix()
            for card in load_document(root, file, path).cards[:1]:
                message = "cards here are not read: they belong in a .md file other than README.md"
                yield Problem(file, card.line, message)


def _names_that_do_not_travel(root: Path) -> Iterator[Problem]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "."]
        place = Path(folder).relative_to(root)
        seen: dict[str, str] = {}
        for name in sorted(name for name in names + folders if name[0] != "."):
            file = (place / name).as_posix()
            if (twin := seen.setdefault(normalize("NFC", name).casefold(), name)) != name:
                yield Problem(file, 1, f'Windows and macOS cannot tell this name from "{twin}"')
            # Rung follows a link to a file that had to be renamed, but a script would not.
            elif windows_name(name) != name and file.partition("/")[0] in SHARED_FOLDERS:
                yield Problem(file, 1, "Windows does not allow this name")


def _line_of(needle: str, text: str, first_line: int) -> int:
    return first_line + text.count("\n", 0, max(0, text.find(needle)))
