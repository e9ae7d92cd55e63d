"""Writing course files."""

import json
import re
import shutil
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from secrets import token_hex

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.safe_text import printable, with_unix_lines
from rung.content.model.cards import Card
from rung.content.model.problems import Fault
from rung.content.parsing.cloze import OPENING
from rung.content.parsing.course_files import MANIFEST
from rung.content.parsing.document import read_document
from rung.content.parsing.fences import FENCE_OPENING, FenceFinder, could_hold_fence
from rung.content.parsing.kinds import MAX_CARD_CHARACTERS, cloze_cards, reversed_card
from rung.content.parsing.manifest import Manifest, id_fault
from rung.content.parsing.options import words
from rung.content.parsing.parts import LABEL, ROLES, label_meant_by
from rung.content.parsing.spans import Spans

_TEMPLATE = Path(__file__).parents[1] / "template"
_WORDS_IN_AN_ID = 4
_LANGUAGE_AND_MORE = re.compile(r"([\w+#-]+)[ ,{][^`]*")
_STRIPPED = re.compile(r"\n(?:(?<=[^\S\n]\n)|(?:Answer|Why): \s)")
_FILLER = re.compile(
    r"\{\{ .*? \}\}|\{\{c\d+::.*?\}\}|\b(?:a|an|the|is|are|of|what|which|does|do)\b"
)


def new_id(prompt: str) -> str:
    """Readable words, and a random end so that a deleted card's history is never inherited."""
    found = re.findall(r"[^\W_]+", _FILLER.sub(" ", prompt[:500].lower()))
    stem = "-".join(found[:_WORDS_IN_AN_ID])[:30].strip("-") or "card"
    return unicodedata.normalize("NFC", f"{stem}-{token_hex(2)}")


def manifest_text(course_id: str, title: str, requires: Sequence[str] = ()) -> str:
    # A JSON string, or a list of them, is also TOML.
    values: dict[str, object] = {"id": course_id, "title": title, "version": "1"}
    if requires:
        values["requires"] = list(requires)
    return "".join(f"{k} = {json.dumps(text, ensure_ascii=False)}\n" for k, text in values.items())


def is_unedited(root: Path, manifest: Manifest) -> bool:
    """Whether the course.toml that was read as `manifest` is just as Rung writes one."""
    written = manifest_text(manifest.id, manifest.title, manifest.requires)
    return (root / MANIFEST).is_file() and (root / MANIFEST).read_bytes() == written.encode()


def write_manifest(root: Path, course_id: str, title: str) -> None:
    write_whole(root / MANIFEST, manifest_text(course_id, title).encode())


def new_course(root: Path) -> None:
    root = root.resolve()
    course_id = unicodedata.normalize("NFC", "-".join(root.name.split()))
    if message := id_fault(course_id):
        raise RungError(f"Choose another name: {message}.")
    if root.exists() and (not root.is_dir() or any(p.name[0] != "." for p in root.iterdir())):
        raise RungError(f"{root} is not an empty folder, so nothing was written.")
    for file in (p for p in _TEMPLATE.rglob("*") if p.suffix in (".md", ".py")):
        copy = root / file.relative_to(_TEMPLATE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    write_manifest(root, course_id, root.name.replace("-", " ").capitalize())


def card_text(
    identity: str,
    prompt: str,
    answer: str,
    reverse: bool = False,
    tags: tuple[str, ...] = (),
    *,
    sibling: str = "",
    hints: Sequence[str] = (),
    accepted: Sequence[str] = (),
) -> tuple[str, list[Card]]:
    """A recall card, or a cloze if the prompt has a blank, and the cards that it reads back as.

    With `accepted` it is a type card, and `answer` is what shows afterwards.
    Raises if it would not read back as one note.
    """
    kind, label = ("cloze", "Why") if OPENING.search(prompt) else ("recall", "Answer")
    if accepted:
        kind, label = "type", "Why"
    prompt, answer = _cleaned(prompt), _cleaned(answer)
    if not prompt or (kind == "recall" and not answer):
        raise RungError("a card needs both a question and an answer")
    reverse = reverse and kind == "recall"
    attributes = " reverse=true" if reverse else ""
    written_tags, read_tags = _tags(tags)
    attributes += written_tags
    if sibling:
        attributes += f" sibling={_quoted(sibling)}"
    back = _labelled(label, answer) if answer else ""
    if len(accepted) > 1:
        back = "\nAnswer:\n" + "".join(_list_entry(_cleaned(text)) for text in accepted) + back
    elif accepted:
        back = _labelled("Answer", _cleaned(accepted[0])) + back
    if hints:
        back = "".join(_labelled("Hint", text) for text in map(_cleaned, hints) if text) + back
    inert = _inert(prompt)
    # Making text inert only ever adds to it, unless it has a fence.
    is_answer_inert = len(back) == len(label) + len(answer) + len("\n: \n") or not back
    text = f"::: {{.{kind} #{identity}{attributes}}}\n{inert}\n{back}:::\n"
    # Reading it back is slow, and a card as simple as this reads as it was given.
    is_simple = not accepted and not hints and len(text) < MAX_CARD_CHARACTERS
    if is_simple and inert == prompt and is_answer_inert and _reads_as_written(text):
        if kind == "recall":
            card = Card(
                identity, identity, "recall", 1, prompt, answer, tags=read_tags, sibling=sibling
            )
            return text, [card, reversed_card(card)] if reverse else [card]
        card = Card(
            identity, identity, "cloze", 1, prompt, why=answer, tags=read_tags, sibling=sibling
        )
        with suppress(Fault):
            return text, cloze_cards(card)
    document = read_document("card", text.encode())
    if not document.cards or any(card.note != identity for card in document.cards):
        raise RungError(document.problems[0].message if document.problems else "it holds a card")
    return text, document.cards


def _reads_as_written(text: str) -> bool:
    """Whether a card has no fence, and no space that the parser would strip."""
    return not could_hold_fence(text) and not _STRIPPED.search(text)


@lru_cache(maxsize=1024)
def _tags(tags: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """Their attribute, and what it reads back as."""
    text = printable(" ".join(tags))
    return f' tags="{text}"' if tags else "", tuple(dict.fromkeys(words(text)))


def write_card(
    kind: str,
    identity: str,
    prompt: str,
    *,
    attributes: Mapping[str, str] | None = None,
    parts: Iterable[tuple[str, str | Sequence[str]]] = (),
    scripts: Iterable[tuple[str, str]] = (),
) -> str:
    """A card of any kind, in which text from elsewhere stays text. `read_back` checks it.

    A part is a label with its Markdown, or with the entries of its list. A script is its fence's
    words, such as "python tests", with its source. Empty attributes and parts are left out.
    """

    def text_of(markdown: str) -> str:
        markdown = _cleaned(with_unix_lines(markdown))
        is_filled_in = kind == "predict"
        return without_placeholders(markdown) if is_filled_in else markdown

    given = [f"{name}={_quoted(value)}" for name, value in (attributes or {}).items() if value]
    opening = " ".join([f".{kind}", f"#{identity}", *given])
    pieces = [f"::: {{{opening}}}\n{_inert(text_of(prompt))}\n"]
    pieces += [f"\n{fenced(info, source)}\n" for info, source in scripts]
    for label, content in parts:
        if isinstance(content, str):
            if text := text_of(content):
                pieces.append(_labelled(label, text))
        elif content:
            pieces.append(f"\n{label}:\n")
            pieces += [_list_entry(text_of(entry)) for entry in content]
    return "".join([*pieces, ":::\n"])


def read_back(text: str) -> list[Card]:
    """The cards that one written note makes. Raises at anything that the parser would report."""
    document = read_document("card", text.encode())
    if document.problems:
        raise RungError(document.problems[0].message)
    if len({card.note for card in document.cards}) != 1:
        raise RungError("it does not make one card")
    return document.cards


def fenced(info: str, source: str) -> str:
    """A code fence that no run of backticks in the source can close."""
    source = _cleaned(with_unix_lines(source))
    mark = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", source))])
    return f"{mark}{info}\n{source}\n{mark}"


def lesson_prose(markdown: str) -> str:
    """Text from elsewhere, changed so that it opens no card, script or placeholder in a lesson."""
    return _inert(without_placeholders(_cleaned(with_unix_lines(markdown))))


def without_placeholders(markdown: str) -> str:
    """Text that shows the same, but in which `{{ name }}` is not filled in."""
    if "{{" not in markdown:
        return markdown
    spans = Spans(markdown)

    def inert(braces: re.Match[str]) -> str:
        if spans.at(braces.start()) == "prose":
            return "{\\" * (len(braces[1]) - 1) + "{" + braces[2]
        # A backslash would show in code and maths, and a no-break space looks like a space.
        return braces[0].replace(" ", "\N{NO-BREAK SPACE}")

    return re.sub(r"(\{{2,})( ?)", inert, markdown)


def _labelled(label: str, text: str) -> str:
    if "\n" in text or text.startswith(("`", "~", " ", ":")):
        return f"\n{label}:\n{_inert(text)}\n"
    return f"\n{label}: {text}\n"


def _list_entry(text: str) -> str:
    first, *rest = _inert(text).split("\n")
    return "".join([f"- {first}\n", *(f"  {line}\n" if line else "\n" for line in rest)])


def _quoted(value: str) -> str:
    value = printable(" ".join(value.split()))
    return (
        value
        if re.fullmatch(r"true|false|[\d.]+", value)
        else '"' + value.replace('"', '\\"') + '"'
    )


def _cleaned(text: str) -> str:
    if text.isspace():
        return ""
    return text if text.isprintable() else printable(text).replace("\u2028", " ").strip("\n")


def _inert(markdown: str) -> str:
    """The text, changed so that no line can end the card, start a part or become a script."""
    if not could_hold_fence(markdown):
        if ":" not in markdown and "<!--" not in markdown:
            return markdown
        return "\n".join(map(_inert_line, markdown.split("\n")))
    lines = list(map(_without_role, markdown.split("\n")))
    fences = FenceFinder(lines)
    written: list[str] = []
    while len(written) < len(lines):
        line, fence = lines[len(written)], fences.at(len(written))
        if isinstance(fence, Fault):
            # Left unclosed, it would pair with a fence on the card's other side.
            written.append(re.sub(r"[`~]", r"\\\g<0>", line))
        elif fence:
            written += fence.lines
        else:
            written.append(_inert_line(line))
    return "\n".join(written)


def _without_role(line: str) -> str:
    """A word after a fence's language would be taken for a script's role."""
    opening = FENCE_OPENING.match(line)
    if not opening:
        return line
    wordy = _LANGUAGE_AND_MORE.fullmatch(opening["info"])
    language = wordy[1] if wordy else opening["info"]
    return line[: opening.start("info")] + ("" if language.lower() in ROLES else language)


def _inert_line(line: str) -> str:
    could_be_syntax = line.startswith((":::", "<!--")) or LABEL.match(line) or label_meant_by(line)
    return f"  {line}" if could_be_syntax else line
