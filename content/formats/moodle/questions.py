"""A question of Moodle's, whichever format it was read from."""

import re
from decimal import Decimal

from msgspec import Struct

from rung.app.common.errors import RungError

BLANK = "_____"
# Moodle stores a third as 33.333%.
_NEARLY_ALL = 99.99
_NUMBER = re.compile(r"[-+]?(\d{1,40}[.,]?\d{0,40}|[.,]\d{1,40})([eE][-+]?\d{1,2})?")


class Text(Struct, frozen=True):
    """Some text of a question, as Moodle holds it."""

    source: str = ""
    # "html", "markdown", "plain", or "moodle", which is HTML in which line breaks count.
    format: str = "plain"
    # The pictures, sounds and files that it shows, and that cannot be carried over.
    lacks: tuple[str, ...] = ()


class Answer(Struct, frozen=True):
    """A choice, an answer to type, a step to put in order, or the right side of a pair."""

    text: Text
    percent: float = 0
    feedback: Text = Text()
    tolerance: str = ""
    # Of a calculated answer: "absolute", "relative" or "geometric".
    tolerance_type: str = "absolute"
    # How a calculated choice writes its numbers, such as ".2f".
    number_format: str = ""
    # The left side of a pair. A decoy has none.
    left: Text = Text()
    # A gap offers the words of one group.
    group: str = ""

    @property
    def is_right(self) -> bool:
        return self.percent > _NEARLY_ALL


class Question(Struct):
    """One question. Its `type` is as Moodle's XML names it, such as "multichoice"."""

    type: str
    text: Text
    where: str = ""
    name: str = ""
    id_number: str = ""
    # These two are set once the whole bank is read.
    id: str = ""
    deck: str = ""
    answers: list[Answer] = []
    feedback: Text = Text()
    # What is said of a right, a partly right and a wrong response.
    verdicts: tuple[Text, ...] = ()
    hints: list[Text] = []
    tags: list[str] = []
    picks_one: bool = True
    shuffles: bool = True
    minds_case: bool = False
    # The unit that answers are in, and then any others that are accepted.
    units: list[str] = []
    grades_unit: bool = False
    # An ordering question can ask for only some of its steps.
    asks_a_sample: bool = False
    # Of an essay: what the answer box starts with, and the notes for its marker.
    template: Text = Text()
    marking_notes: Text = Text()
    # The values that each variable of a calculated question takes. The nth values go together.
    datasets: dict[str, list[str]] = {}


def deck_of(category: str) -> str:
    """A category such as "$course$/top/Unit 1/Sets" as a deck. Two slashes are a real one."""
    names = [name.replace("//", "/").strip() for name in re.split("(?<!/)/(?!/)", category)]
    if re.fullmatch(r"\$\w+\$", names[0]):
        del names[0]
    if names[:1] == ["top"]:
        del names[0]
    return "::".join(filter(None, names))


def number_of(text: str) -> Decimal:
    if not _NUMBER.fullmatch(text.strip()):
        raise RungError(f'"{text.strip()[:40]}" is not a number')
    return Decimal(text.strip().replace(",", "."))
