"""Writing course files."""

import json
import re
import shutil
import unicodedata
from pathlib import Path
from secrets import token_hex

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.safe_text import printable
from rung.content.parsing.cloze import OPENING
from rung.content.parsing.course_files import MANIFEST
from rung.content.parsing.document import read_document
from rung.content.parsing.kinds import MAX_CARD_CHARACTERS
from rung.content.parsing.manifest import id_fault
from rung.content.parsing.parts import LABEL, label_meant_by
from rung.content.parsing.scan import Fence, scan

_TEMPLATE = Path(__file__).parents[1] / "template"
_WORDS_IN_AN_ID = 4
_FILLER = re.compile(
    r"\{\{ .*? \}\}|\{\{c\d+::.*?\}\}|\b(?:a|an|the|is|are|of|what|which|does|do)\b"
)


def new_id(prompt: str) -> str:
    """Readable words, and a random end so that a deleted card's history is never inherited."""
    words = re.findall(r"[^\W_]+", _FILLER.sub(" ", prompt[:500].lower()))
    stem = "-".join(words[:_WORDS_IN_AN_ID])[:30].strip("-") or "card"
    return unicodedata.normalize("NFC", f"{stem}-{token_hex(2)}")


def manifest_text(course_id: str, title: str) -> str:
    # A JSON string is also a TOML string.
    values = {"id": course_id, "title": title, "version": "1"}
    return "".join(f"{k} = {json.dumps(text, ensure_ascii=False)}\n" for k, text in values.items())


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


def quick_card(prompt: str, answer: str) -> str:
    try:
        return card_text(new_id(prompt), prompt, answer)[0]
    except RungError as error:
        raise RungError(f"Not saved: {error}.") from None


def card_text(
    identity: str, prompt: str, answer: str, reverse: bool = False, tags: tuple[str, ...] = ()
) -> tuple[str, list[str]]:
    """A recall card, or a cloze if the prompt has a blank, and the endings of its cards' ids.

    Raises if it would not read back as those cards.
    """
    kind, label = ("cloze", "Why") if OPENING.search(prompt) else ("recall", "Answer")
    prompt, answer = _cleaned(prompt), _cleaned(answer)
    if not prompt or (kind == "recall" and not answer):
        raise RungError("a card needs both a question and an answer")
    reverse &= kind == "recall"
    attributes = " reverse=true" if reverse else ""
    if tags:
        attributes += f' tags="{printable(" ".join(tags))}"'
    if "\n" in answer or answer.startswith(("`", "~", " ", ":")):
        back = f"\n{label}:\n{_inert(answer)}\n"
    else:
        back = f"\n{label}: {answer}\n" if answer else ""
    text = f"::: {{.{kind} #{identity}{attributes}}}\n{_inert(prompt)}\n{back}:::\n"
    if kind == "recall" and len(text) < MAX_CARD_CHARACTERS and not _has_fence(text):
        return text, ["", ":reverse"] if reverse else [""]
    document = read_document("card", text.encode())
    if not document.cards or any(card.note != identity for card in document.cards):
        raise RungError(document.problems[0].message if document.problems else "it holds a card")
    return text, [card.id.removeprefix(identity) for card in document.cards]


def _cleaned(text: str) -> str:
    return "" if text.isspace() else printable(text).replace("\u2028", " ").strip("\n")


def _has_fence(text: str) -> bool:
    return "```" in text or "~~~" in text


def _inert(markdown: str) -> str:
    """Indented by two spaces, a line can neither end the card nor start a part."""
    if not _has_fence(markdown):
        if ":" not in markdown and "<!--" not in markdown:
            return markdown
        return "\n".join(["  " * _could_be_syntax(line) + line for line in markdown.split("\n")])
    # A word after a fence's language would be taken for a script's role.
    markdown = re.sub(r"(?m)^([ >]*(?:`{3,}|~{3,}) *[\w+#-]+)[ ,{][^`\n]*$", r"\1", markdown)
    lines = markdown.split("\n")
    nodes, unclosed = scan([re.sub(r"^(:::|<!--)", r"  \1", line) for line in lines])
    for fault in unclosed:
        # It would pair with a fence on the card's other side.
        lines[fault.line - 1] = re.sub(r"[`~]", r"\\\g<0>", lines[fault.line - 1])
    fenced = {n.line + k for n in nodes if isinstance(n, Fence) for k in range(len(n.lines))}
    return "\n".join(
        "  " * (number not in fenced and _could_be_syntax(line)) + line
        for number, line in enumerate(lines, 1)
    )


def _could_be_syntax(line: str) -> bool:
    return bool(line.startswith((":::", "<!--")) or LABEL.match(line) or label_meant_by(line))
