"""Splits the inside of a card into its prompt, labelled parts and scripts."""

import re
import textwrap
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rung.app.common.words import closest, did_you_mean
from rung.content.model.problems import Fault
from rung.content.model.scripts import Script
from rung.content.parsing.attributes import read_attributes, unquoted
from rung.content.parsing.fences import Fence
from rung.content.parsing.options import require_known, whole_number
from rung.content.parsing.scan import Div, Prose

LABELS = ("Answer", "Points", "Choices", "Hint", "Why")
# Labels on order and match cards alone. On any other, a line such as "Steps:" is ordinary text.
ARRANGING_LABELS = ("Steps", "Pairs", "Decoys")
ROLES = ("starter", "shown", "reference", "cases", "mistake", "check", "figure", "driver", "tests")
FIGURE_ROWS = 14
LABEL = re.compile(rf"({'|'.join(LABELS)}) ?:(?!:)\s*", re.IGNORECASE)

_ANY_LABEL = re.compile(rf"({'|'.join(LABELS + ARRANGING_LABELS)}) ?:(?!:)\s*", re.IGNORECASE)
_OWN_LABEL = re.compile(r"[^\W\d]+:(?= |$)")
_LABEL_LIKE = re.compile(r" ?[*_]{0,2}([A-Za-z]{3,8})[*_]{0,2}:(?![:/])")
_ROLE_WORD = re.compile(rf"\b({'|'.join(ROLES)})\b", re.IGNORECASE)
_SCRIPT_INFO = re.compile(r"(?P<language>\w+)\s+(?P<role>\S+)\s*(?P<rest>.*)")
_LANGUAGES = {"python": "python", "py": "python", "python3": "python", "sql": "sql"}
_LIST_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?:\s+|$)")


class Part(Struct, gc=False):
    """A card's prompt, or the text under one of its labels, such as "Answer:"."""

    label: str
    line: int
    lines: list[str]
    text: str = ""

    def items(self) -> list[str] | None:
        """The entries, if the part is a Markdown list."""
        entries: list[list[str]] = []
        for line in textwrap.dedent(self.text).split("\n"):
            if bullet := _LIST_ITEM.match(line):
                entries.append([line[bullet.end() :]])
            elif entries:
                entries[-1].append(line)
            else:
                return None
        texts = (first + "\n" + textwrap.dedent("\n".join(rest)) for first, *rest in entries)
        return [text.strip() for text in texts]


class Parts(Struct, gc=False):
    """The inside of one card."""

    # The prompt, whose label is empty, and then the labelled parts.
    in_order: list[Part]
    # The first part with each label.
    labelled: dict[str, Part]
    scripts: list[Script]

    def listed(self, label: str) -> list[str]:
        """The entries under a label that takes a list, or none if the label is missing."""
        part = self.labelled.get(label)
        if not part:
            return []
        items = part.items()
        if not items or not all(items):
            raise Fault(part.line, f'"{label}:" takes a list, with "- " and some text on each line')
        # Points show only with the answer, so what trails them gives nothing away.
        for line, text in enumerate(part.lines[1:], part.line + 1) if label != "Points" else ():
            if own_label := _OWN_LABEL.match(text):
                entry = label.lower().removesuffix("s")
                message = f'"{own_label[0]}" would show in the last {entry}'
                raise Fault(line, f'{message}: write "Why:", or indent it')
        return items


def split_parts(card: Div, warnings: list[Fault]) -> Parts:
    """`warnings` collects what is worth reporting but leaves the card usable."""
    part = Part("", card.line, [])
    parts = Parts([part], {}, [])
    arranges = "order" in card.attributes.classes or "match" in card.attributes.classes
    labels, pattern = (LABELS + ARRANGING_LABELS, _ANY_LABEL) if arranges else (LABELS, LABEL)
    for node in _flattened(card):
        if isinstance(node, Fence):
            script = read_script(node)
            if script and script.role == "figure":
                if part.label not in ("", "Answer", "Why"):
                    raise Fault(script.line, 'a figure goes in the prompt, "Answer:" or "Why:"')
                script = replace(script, after=bool(part.label))
            if script:
                parts.scripts.append(script)
            if not script or script.role == "shown":
                part.lines += node.lines
            continue
        for line, text in enumerate(node.lines, node.line):
            # Most lines have no colon where a label's would be, and this is quicker than a match.
            if ":" not in text or ":" not in text[:13]:
                part.lines.append(text)
            elif label := pattern.match(text):
                part = Part(label[1].capitalize(), line, [text[label.end() :]])
                parts.in_order.append(part)
                parts.labelled.setdefault(part.label, part)
            else:
                part.lines.append(text)
                if meant := label_meant_by(text, labels):
                    written = text.partition(":")[0]
                    message = f'"{written}:" is not a label; did you mean "{meant}:"?'
                    warnings.append(Fault(line, f"{message} (Indent ordinary text by two spaces.)"))
    for part in parts.in_order:
        part.text = "\n".join(part.lines).strip("\n")
    return parts


@lru_cache(maxsize=256)
def _nearest_label(word: str, labels: tuple[str, ...]) -> str | None:
    return closest(word, labels, 0.8)


def label_meant_by(line: str, labels: tuple[str, ...] = LABELS) -> str | None:
    word = _LABEL_LIKE.match(line)
    return _nearest_label(word[1], labels) if word else None


def read_script(fence: Fence, roles: tuple[str, ...] = ROLES) -> Script | None:
    """The script in a fence, or None for an ordinary listing.

    Whatever is neither is a fault, since showing it could give a solution away.
    """
    info = _SCRIPT_INFO.fullmatch(fence.info)
    if not info:
        if role := _ROLE_WORD.search(fence.info):
            raise Fault(fence.line, f'write the language, then the role: "python {role[1]}"')
        return None
    role_name, rest = info["role"].lower(), info["rest"]
    if role_name not in roles:
        raise Fault(fence.line, f'unknown role "{role_name}"{did_you_mean(role_name, roles)}')
    language = _LANGUAGES.get(info["language"].lower())
    if not language:
        raise Fault(fence.line, f'a script is python or sql, not "{info["language"]}"')
    if role_name == "figure":
        return _figure(fence, language, rest)
    if role_name != "mistake" and rest:
        raise Fault(fence.line, f'nothing follows the role {role_name}, but here is "{rest}"')
    if role_name == "mistake" and not re.fullmatch(r"\".+\"|'.+'", rest):
        raise Fault(fence.line, 'a mistake needs its message in quotes: python mistake "…"')
    return Script(role_name, language, fence.source, fence.line, unquoted(rest))


def require_language(script: Script, language: str) -> None:
    if script.language != language:
        raise Fault(script.line, f"this {script.role} script must be {language}")


def _figure(fence: Fence, language: str, attributes: str) -> Script:
    if language != "python":
        raise Fault(fence.line, "a figure script must be python")
    given = read_attributes(f"{{{attributes}}}", fence.line)
    require_known([*given.classes, *given.values], ["height"], "a figure", fence.line)
    height = whole_number(given.values, "height", FIGURE_ROWS, range(4, 61), fence.line)
    return Script("figure", language, fence.source, fence.line, height=height)


def _flattened(div: Div) -> list[Prose | Fence]:
    if div.fault:
        raise div.fault
    nodes = []
    for node in div.children:
        nodes += _flattened(node) if isinstance(node, Div) else [node]
    return nodes
