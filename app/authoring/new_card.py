"""Making a card of what is typed or pasted into a form."""

import ast
import re
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from rung.app.authoring.case_writing import ONE_RESULT, WrittenCases, write_cases
from rung.app.authoring.pasted_code import is_python, with_code_marked, with_names_marked
from rung.app.authoring.pasted_function import (
    PastedFunction,
    needed_by,
    read_function,
    signature_of,
    source_of,
    statements_in,
)
from rung.app.common.errors import RungError
from rung.app.questions.kinds import RunnerMaker, pose
from rung.app.questions.question import Question
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.runner import Runner
from rung.content.model.cards import Card
from rung.content.parsing.cloze import OPENING
from rung.content.parsing.options import words
from rung.content.parsing.starters import top_level_functions
from rung.content.parsing.writing import card_text, fenced, new_id, read_back, write_card

FormKind = Literal["recall", "both ways", "cloze", "type", "choice", "exercise", "output"]
# For each kind, what its boxes hold.
BOXES: dict[FormKind, tuple[str, ...]] = {
    "recall": ("Question", "Answer"),
    "both ways": ("Front", "Back"),
    "cloze": ("Text, with a blank as {{c1::this}}", "Why (optional)"),
    "type": ("Question", "Answers to accept, one on each line"),
    "choice": ("Question", "Choices, one on each line, with * before the right ones"),
    "exercise": ("Function", "Example calls", "What it should do (or else its docstring)"),
    "output": ("Code that prints", "Why (optional)"),
}
MAX_CHARACTERS = 20_000
_DOCUMENTED_EXAMPLES = re.compile(r"^\s*(?:>>>|Examples?\b.{0,10}$)", re.MULTILINE)
# Where a docstring goes on to list parameters, whose layout Markdown would not keep.
_DOCUMENTED_LISTS = re.compile(r"^(?=:param|:return|(?:Args|Parameters|Returns):?$)", re.MULTILINE)


class Form(msgspec.Struct, frozen=True):
    """What has been typed for a new card."""

    front: str = ""
    back: str = ""
    task: str = ""
    tags: str = ""
    # None leaves it to what is typed.
    chosen_kind: FormKind | None = None

    @property
    def is_blank(self) -> bool:
        return not (self.front + self.back + self.task).strip()

    @property
    def kind(self) -> FormKind:
        if self.chosen_kind:
            return self.chosen_kind
        if OPENING.search(self.front):
            return "cloze"
        if len(self.front) > MAX_CHARACTERS or not is_python(self.front):
            return "recall"
        functions = top_level_functions(textwrap.dedent(self.front))
        back = self.back.strip()
        if functions and _could_be_calls(back, functions):
            return "exercise"
        return "output" if "print(" in self.front and not back else "recall"

    @property
    def runs_code(self) -> bool:
        return self.kind in ("exercise", "output")

    def question_so_far(self) -> Card | None:
        """The front alone, to show and to look for while the rest is still to be typed."""
        if not self.front.strip() or len(self.front) > MAX_CHARACTERS:
            return None
        return Card("", "", "recall", 0, with_code_marked(self.front).strip())


class NewCard(NamedTuple):
    """A card that is ready to be saved."""

    text: str
    # What that reads as: several for a cloze or a pair.
    cards: list[Card]
    # The first of them, as it would be asked.
    question: Question
    remark: str = ""


def make_card(form: Form, runner: RunnerMaker, trusted: bool = False) -> NewCard:
    """Raises with whatever is wrong or missing. It blocks if the form `runs_code`.

    Unless this very code is `trusted`, it runs only confined, whatever else has been trusted.
    """
    if len(form.front + form.back + form.task) > MAX_CHARACTERS:
        raise RungError(f"That is over {MAX_CHARACTERS:,} characters. Write it in a course file.")
    if form.runs_code:
        with _apart(runner, trusted) as apart:
            return (_exercise if form.kind == "exercise" else _output)(form, apart)
    try:
        text = _text_of(form)
        cards = read_back(text)
    except RungError as error:
        raise RungError(_as_sentence(str(error))) from None
    return NewCard(text, cards, pose(cards[0], 0, runner))


def _text_of(form: Form) -> str:
    kind, identity = form.kind, new_id(form.front)
    front, back = with_code_marked(form.front), with_code_marked(form.back)
    lines = [line.strip() for line in form.back.split("\n") if line.strip()]
    tags = _tags_of(form)
    if kind == "cloze" and not OPENING.search(front):
        raise RungError("mark a blank, as in: The capital of Peru is {{c1::Lima}}")
    if kind != "cloze" and not (front.strip() and lines):
        raise RungError("a card needs both a question and an answer")
    if kind == "choice":
        if not any(line.startswith("*") for line in lines):
            raise RungError("put * before the right choice")
        choices = [
            ("[x] " if line[0] == "*" else "[ ] ")
            + with_names_marked(line.removeprefix("*").strip())
            for line in lines
        ]
        attributes = {"tags": " ".join(tags)}
        return write_card(
            kind, identity, front, attributes=attributes, parts=[("Choices", choices)]
        )
    if kind == "type":
        accepted = list(map(with_names_marked, lines))
        return card_text(identity, front, "", tags=tags, accepted=accepted)[0]
    return card_text(identity, front, back, kind == "both ways", tags)[0]


def _exercise(form: Form, runner: Runner) -> NewCard:
    function = read_function(form.front, form.back)
    written = write_cases(function, runner)
    scripts = {"starter": function.starter, "reference": function.reference}
    scripts |= {"cases": written.cases, "driver": written.driver}
    prompt = _task_of(function, form.task, written)
    text = write_card(
        "code",
        new_id(function.node.name),
        prompt,
        attributes={"tags": " ".join(_tags_of(form)), "raises": written.raises},
        scripts=[(f"python {role}", source) for role, source in scripts.items() if source],
    )
    cards = read_back(text)
    question = pose(cards[0], 0, lambda: runner)
    if not question.repeats(pose(cards[0], 0, lambda: runner)):
        raise RungError("It gives different results for the same call, so it cannot be graded.")
    for flaw in question.flaws(thorough=True):
        if "a constant passes" in flaw.message or "already passes" in flaw.message:
            raise RungError(ONE_RESULT)
        raise RungError(_as_sentence(flaw.message))
    remark = "Checked: the function passes, and a constant answer fails."
    if not form.task.strip() and not ast.get_docstring(function.node):
        remark += " Say what it should do, unless its name does."
    if written.fixed:
        remark += f" Not varied beyond the examples: {', '.join(written.fixed)}."
    return NewCard(text, cards, question, remark)


def _output(form: Form, runner: Runner) -> NewCard:
    statements = statements_in(form.front, "The code")
    if not statements:
        raise RungError("Paste some Python that prints.")
    nodes = [statement.node for statement in statements]
    imports = [s for s in needed_by(nodes, statements) if s not in statements]
    code = textwrap.dedent(form.front).strip("\n")
    last, last_text = statements[-1]
    if isinstance(last, ast.Expr) and "print(" not in code:
        # As a notebook would show it.
        start, _, end = code.rpartition(last_text)
        code = f"{start}print({last_text}){end}"
    text = write_card(
        "predict",
        new_id(f"prints {last_text.removeprefix('print')}"),
        "What does this print?",
        attributes={"tags": " ".join(_tags_of(form))},
        parts=[("Why", with_code_marked(form.back))],
        scripts=[("python shown", "\n\n".join(filter(None, [source_of(imports), code])))],
    )
    cards = read_back(text)
    question, again = (pose(cards[0], seed, lambda: runner) for seed in (0, 1))
    if question.solution() != again.solution() or " at 0x" in question.solution()[0].text:
        raise RungError("It prints something else each time, so nobody could predict it.")
    return NewCard(text, cards, question, "Checked: it prints the same each time.")


@contextmanager
def _apart(runner: RunnerMaker, trusted: bool) -> Iterator[Runner]:
    """A runner that has no course's files in its reach."""
    with tempfile.TemporaryDirectory(prefix="rung-", ignore_cleanup_errors=True) as empty:
        try:
            yield runner().apart(Path(empty), trusted)
        except ScriptFailed as failure:
            message = re.sub(r"^the (shown|reference)( script)?", "it", str(failure))
            raise RungError(_as_sentence(message)) from None


def _task_of(function: PastedFunction, typed: str, written: WrittenCases) -> str:
    documented = _DOCUMENTED_EXAMPLES.split(ast.get_docstring(function.node) or "")[0]
    summary, *listed = _DOCUMENTED_LISTS.split(documented, maxsplit=1)
    task = [with_code_marked(typed.strip() or re.sub(r":$", ".", summary.strip()))]
    if listed and not typed.strip():
        task.append(fenced("text", listed[0].strip()))
    if written.raises:
        calls = " and ".join(f"`{call}`" for call in written.raising_calls)
        task.append(f"{calls} must raise `{written.raises}`.")
    return "\n\n".join(filter(None, [f"Write `{signature_of(function.node)}`.", *task]))


def _tags_of(form: Form) -> tuple[str, ...]:
    return tuple(words(re.sub(r"""["\\#]""", " ", form.tags)))


def _could_be_calls(text: str, functions: list[str]) -> bool:
    """Whether it has a call to one of these, or is the start of one that is being typed."""
    return any(f"{name}(" in text or name.startswith(text) for name in functions) or is_python(text)


def _as_sentence(message: str) -> str:
    return message[:1].upper() + message[1:].removesuffix(".") + "."
