"""GIFT: questions as plain text, with their answers in braces and blank lines between them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from rung.app.common.errors import RungError
from rung.content.formats.moodle.gaps import EMBEDDED_OPENING
from rung.content.formats.moodle.pictures import Pictures
from rung.content.formats.moodle.questions import BLANK, Answer, Question, Text, deck_of, number_of
from rung.content.formats.notes import Skipped

# While a question is split up, each escaped character is held as one that means nothing.
_HELD = {escaped: chr(0xFDD0 + number) for number, escaped in enumerate("\\:#={}~n")}
_RELEASED = {ord(held): escaped.replace("n", "\n") for escaped, held in _HELD.items()}
_ESCAPE = re.compile(r"\\([\\:#={}~n])")
_FORMAT = re.compile(r"\[(html|markdown|plain|moodle)\]")
_WEIGHT = re.compile(r"\s*%(-?\d{1,3}(?:[.,]\d*)?)%")
_TAG_OR_ID = re.compile(r"\[(tag|id):((?:\\\]|[^\[\]])+)\]")
# The one in "&#39;" does not start feedback.
_FEEDBACK = re.compile(r"(?<!&)#")
_ANSWERS = re.compile(r"(?<!\{)\{\s*(?:[=~]|#\s*[-=\d.]|(?:T|F|TRUE|FALSE)\s*[#}])[^{]*")
_CATEGORY = "$CATEGORY:"


def looks_like_gift(start: str) -> bool:
    """Whether a .txt file that starts so is GIFT, and not a table."""
    blocks = [_held(text) for _, text, _ in _blocks(start)]
    if any(block.startswith(_CATEGORY) for block in blocks):
        return True
    if any(re.match(r"::.*::[^\t{]*\{", block.replace("\t{", "{")) for block in blocks):
        return True
    questions = [block for block in blocks if _is_like_a_question(block, len(blocks) == 1)]
    return bool(questions) and 2 * len(questions) >= len(blocks)


def _is_like_a_question(block: str, is_alone: bool) -> bool:
    if block.count("{") != 1 or not _ANSWERS.search(block):
        return False
    # With no blank line, this could be a table that has braces in one cell.
    around = block.partition("{")[0] + "{" + block.partition("}")[2]
    return not is_alone or not all(re.search(r"\S(\t|[,;|]\S)", row) for row in around.split("\n"))


def read_gift(text: str, pictures: Pictures) -> Iterator[Question | Skipped]:
    deck = ""
    for line, block, comments in _blocks(text):
        block = _held(block)
        if block.startswith(_CATEGORY):
            deck = deck_of(_released(block.removeprefix(_CATEGORY)))
            continue
        name = ""
        if block.startswith("::") and "::" in block[2:]:
            name, _, block = block[2:].partition("::")
        name = " ".join(_released(name).split())
        where = f'line {line} ("{name[:60]}")' if name else f"line {line}"
        try:
            question = _Reader(block.strip(), pictures).question()
        except RungError as error:
            yield Skipped(where, str(error))
            continue
        question.name, question.where, question.deck = name, where, deck
        for what, value in _TAG_OR_ID.findall(comments):
            if what == "id":
                question.id_number = value.strip()
            else:
                question.tags.append(value.replace("\\]", "]"))
        yield question


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Each question or category, with its first line and its comments."""
    first = 0
    lines: list[str] = []
    comments: list[str] = []
    # Moodle ends a question at a blank line among its answers, but no other can start like this.
    goes_on = re.compile(r"\s*[=~}]")
    rows = [*re.split(r"\r\n?|\n", text), "", ""]
    for number, line in enumerate(rows[:-1], 1):
        bare = line.strip()
        if lines and not bare and goes_on.match(rows[number]) and "}" not in _held(lines[-1]):
            continue
        if lines and (not bare or _starts_another(bare, lines[-1].strip())):
            yield first, "\n".join(lines).strip(), " ".join(comments)
            lines, comments = [], []
        if not bare:
            comments = []
        elif bare.startswith("//"):
            comments.append(bare)
        else:
            first = first if lines else number
            lines.append(line)


def _starts_another(line: str, previous: str) -> bool:
    """Where a blank line has plainly been left out."""
    if line.startswith(_CATEGORY) or previous.startswith(_CATEGORY):
        return True
    return line.startswith("::") and previous.endswith("}")


def _held(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _HELD[escape[1]], text)


def _released(text: str) -> str:
    return text.translate(_RELEASED).strip()


class _Reader:
    """The reading of one question, after its name."""

    def __init__(self, block: str, pictures: Pictures) -> None:
        self._block, self._pictures = block, pictures
        named = _FORMAT.match(block)
        self._format = named[1] if named else "moodle"

    def question(self) -> Question:
        block = self._block
        if "{" not in block and "}" not in block:
            return Question("description", self._text(block))
        if EMBEDDED_OPENING.search(block):
            return Question("cloze", self._text(block))
        before, _, rest = block.partition("{")
        inside, closing, after = rest.partition("}")
        if not closing or "}" in before:
            raise RungError("its braces do not pair; a blank line ends a question")
        if "{" in rest or "}" in after:
            raise RungError(
                "it has braces besides those around its answers: write \\{ and \\} in text, "
                "and leave a blank line between questions"
            )
        general = ""
        if "####" in inside:
            inside, _, general = inside.rpartition("####")
        question = Question("", self._text(before + BLANK + after if after else before))
        question.feedback = self._text(general)
        self._add_answers(question, inside.strip())
        return question

    def _add_answers(self, question: Question, inside: str) -> None:
        verdict = inside.partition("#")[0].strip()
        if not inside:
            question.type = "essay"
        elif inside.startswith("#"):
            question.type, question.answers = "numerical", self._numbers(inside[1:])
        elif inside.startswith(">"):
            question.type, question.answers = "ordering", self._steps(inside)
        elif "~" in inside:
            question.type = "multichoice"
            # Moodle reads "~=" as an empty choice, which it drops, and then a right one.
            entries = _entries(inside.replace("~=", " =").strip(), "=~")
            question.answers = [self._answer(entry, self._format) for entry in entries]
            question.picks_one = any(entry.startswith("=") for entry in entries)
        elif "=" in inside and "->" in inside:
            question.type = "matching"
            question.answers = [self._pair(entry) for entry in _entries(inside, "=")]
        # Moodle wants capitals, and would have the learner type the word "true".
        elif verdict.upper() in ("T", "TRUE", "F", "FALSE") and verdict not in ("t", "f"):
            question.type, question.answers = "truefalse", self._true_and_false(inside)
        else:
            question.type = "shortanswer"
            question.answers = [self._answer(entry, "plain") for entry in _entries(inside, "=")]

    def _text(self, text: str, default_format: str = "") -> Text:
        text = text.strip()
        if named := _FORMAT.match(text):
            return self._pictures.text(_released(text[named.end() :]), named[1])
        return self._pictures.text(_released(text), default_format or self._format)

    def _answer(self, entry: str, text_format: str) -> Answer:
        """`entry` starts with its = or ~."""
        percent, text = 100.0 if entry[0] == "=" else 0.0, entry[1:]
        if weight := _WEIGHT.match(text):
            percent, text = float(number_of(weight[1])), text[weight.end() :]
        text, feedback, *_ = *_FEEDBACK.split(text, maxsplit=1), ""
        return Answer(self._text(text, text_format), percent, self._text(feedback))

    def _pair(self, entry: str) -> Answer:
        left, arrow, right = entry[1:].partition("->")
        if not arrow:
            raise RungError(f'"{_released(entry)[:40]}" is not a pair: write "=left -> right"')
        return Answer(Text(_released(right)), left=self._text(left))

    def _true_and_false(self, inside: str) -> list[Answer]:
        verdict, if_wrong, if_right, *_ = *_FEEDBACK.split(inside, maxsplit=2), "", ""
        return [
            Answer(Text(word), 100, self._text(if_right))
            if word[0] == verdict[0].upper()
            else Answer(Text(word), 0, self._text(if_wrong))
            for word in ("True", "False")
        ]

    def _numbers(self, inside: str) -> list[Answer]:
        answers = []
        for entry in _entries(inside.strip(), "=~"):
            answer = self._answer(entry, "plain")
            value, _, tolerance = answer.text.source.partition(":")
            if ".." in value:
                low, high = map(number_of, value.split("..", 1))
                value, tolerance = str((low + high) / 2), str(abs(high - low) / Decimal(2))
            answers.append(replace(answer, text=Text(value.strip() or "*"), tolerance=tolerance))
        return answers

    def _steps(self, inside: str) -> list[Answer]:
        """The first line holds an ordering question's settings."""
        return [Answer(self._text(line)) for line in inside.split("\n")[1:]]


def _entries(inside: str, marks: str) -> list[str]:
    """The answers between the braces, each with the mark that starts it."""
    if not inside.startswith(tuple(marks)):
        # Only a lone right answer can do without its mark.
        inside = ("~" if "~" in inside and "=" in inside and "~" in marks else "=") + inside
    by_line = re.split(rf"\n[ \t]*(?=[{marks}])", inside)
    entries = re.findall(rf"[{marks}][^{marks}]*", inside)
    if len(by_line) > 1 and not any(re.search(rf"\s[{marks}][^\s=]", line) for line in by_line):
        # One answer to a line, so that the sign in "x = 3" can only be text.
        return by_line
    # "{=a~b}" and "{=a=b}" are plain, but "{=x=1 ~x=2}" is not what Moodle would make of it.
    is_spaced = bool(re.search(rf"\s[{marks}]", inside))
    is_doubtful = is_spaced or ("~" in inside and inside.count("=") > 1)
    if is_doubtful and re.search(r"\S=", inside):
        raise RungError('an "=" in it could be text, or start an answer: in text, write \\=')
    return entries
