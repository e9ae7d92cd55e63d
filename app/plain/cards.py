"""Each kind of card as plain lines: nothing is redrawn, coloured or boxed."""

import re
import sys
from collections.abc import Callable
from typing import Any

from rung.app.common.errors import RungError
from rung.app.plain.console import say
from rung.app.plain.printing import figure_lines, print_lines, question_lines, text_width
from rung.app.questions.errors import Unreadable
from rung.app.questions.questions import ChoiceQuestion, CodeQuestion, Question, TypedQuestion
from rung.app.questions.verdict import Verdict
from rung.app.render.code import listing
from rung.app.render.lines import Lines, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import PLAIN
from rung.app.sandbox.errors import CannotGrade
from rung.app.study.drafts import Draft
from rung.app.study.external_editor import edit_file
from rung.app.study.turn import Turn
from rung.app.views import question_text

COMMANDS = (
    "At any prompt: :hint, :dunno, :skip, :undo, :quit or :help; :sure 70 notes your confidence."
)
_ASIDE = re.compile(r":hint|:help|:dunno|:sure +([1-9][0-9]?|100)%?")
_END_OF_LINES = "End with :submit on a line of its own."
_CODE_COMMANDS = (
    "Type the whole answer, imports and def line too. After a command, typing starts afresh. "
    "On a line of its own: :run, :submit, :edit (in $EDITOR), :show, "
    ":clear, :solution or, after a wrong submission, :next."
)


class Interruption(Exception):
    """The learner typed a command that is about the sitting, not the card."""

    def __init__(self, command: str) -> None:
        self.command = command


class _GaveUp(Exception):
    pass


def read_line(prompt: str) -> str:
    try:
        line = input(prompt)
    except EOFError:
        print()
        raise Interruption(":quit") from None
    if not sys.stdin.isatty():
        print()
    if line.strip() in (":skip", ":undo", ":quit"):
        raise Interruption(line.strip())
    return line.encode(errors="replace").decode()


class PlainCard:
    def __init__(self, question: Question, turn: Turn) -> None:
        self.question, self.turn = question, turn
        self.width = text_width()
        self._hints_shown = 0

    def ask(self) -> None:
        question = self.question
        self._print(question_lines(question, self.width, PLAIN))
        if isinstance(question, CodeQuestion):
            self._code(question)
        elif isinstance(question, ChoiceQuestion | TypedQuestion):
            self._graded(question)
        else:
            self._recall()

    def _recall(self) -> None:
        card = self.question.card
        try:
            written = "" if card.write else self._read("Type your answer or just press Enter: ")
            while card.write and not written.strip():
                written = self._written()
            self.turn.reveal(written := written.strip())
        except _GaveUp:
            written = None
            self.turn.answer(False)
        back = render_markdown(card.revealed, self.width, PLAIN)
        self._print(
            back,
            question_text.answer_lines(self.question, "", self.width, PLAIN),
            question_text.titled(
                "Points", question_text.point_lines(self.question, self.width, PLAIN), PLAIN
            ),
            self._explanation(),
        )
        if written is not None:
            yes, no = (f" ({gap})" if (gap := self.turn.gap(p)) else "" for p in (True, False))
            reply = ""
            while reply not in ("y", "yes", "n", "no", ":dunno"):
                reply = read_line(f"Did you know it? y{yes} or n{no}: ").strip().lower()
            self.turn.answer(reply.startswith("y"), written or None)
        if self.turn.draft:
            self.turn.draft.clear()
        say(self.turn.outcome)

    def _graded(self, question: ChoiceQuestion | TypedQuestion[Any]) -> None:
        verdict = given = None
        while not verdict:
            try:
                if isinstance(question, ChoiceQuestion):
                    picked = self._picks(question)
                    verdict, given = question.grade(picked), question.texts(picked)
                else:
                    given = self._lines() if question.multiline else self._read(self._answer_prompt)
                    verdict = question.grade(given)
            except Unreadable as error:
                say(str(error))
            except _GaveUp:
                verdict, given = Verdict(False, question_text.NOT_KNOWN, question.solution()), None
        self._conclude(verdict, given)
        if not verdict.correct and given and isinstance(question, TypedQuestion):
            reply = read_line("Press Enter to go on, or type :right if you were right: ")
            if reply.strip() == ":right":
                self.turn.override()
                say(f"Counted as right. {self.turn.outcome}")

    @property
    def _answer_prompt(self) -> str:
        gaps = f" ({self.turn.gap(True)} if right, {self.turn.gap(False)} if not)"
        return f"Answer{gaps * bool(self.turn.gap(True))}: "

    def _picks(self, question: ChoiceQuestion) -> set[int]:
        say("Give the numbers, with spaces between." if question.multiple else "Give its number.")
        words = self._read(self._answer_prompt).replace(",", " ").split()
        numbers = [str(position + 1) for position in range(len(question.choices))]
        if not set(words) <= set(numbers) or (len(set(words)) > 1 and not question.multiple):
            raise Unreadable(f"The choices are numbered 1 to {len(numbers)}.")
        return set(map(numbers.index, words))

    def _lines(self) -> str:
        say(_END_OF_LINES)
        return "\n".join(iter(lambda: self._read("> ").rstrip(), ":submit"))

    def _written(self) -> str:
        """A written answer, which goes on from its draft and is saved there line by line."""
        draft = self.turn.draft or Draft.scratch("text")
        if text := draft.read() or "":
            self._print_code("Your draft, which you can add to", text)
        say(_END_OF_LINES)
        while (line := self._read("> ").rstrip()) != ":submit":
            text = draft.saved_elsewhere() or text
            text = f"{text}\n{line}" if text else line
            draft.save(text)
        return text

    def _code(self, question: CodeQuestion) -> None:
        exercise = question.exercise
        draft = self.turn.draft or Draft.scratch(exercise.language)
        code = draft.read() or ""
        say(_CODE_COMMANDS)
        if code:
            code = self._take_up("Your draft", code)
        # A typed line starts the code afresh, unless it follows another or the code is from a file.
        typing, from_file = False, bool(code)
        while True:
            exercise.warm_up()
            try:
                line = self._read("> ")
            except _GaveUp:
                line = ":solution"
            command = line.strip() if re.fullmatch(r"\s*:[a-z]+\s*", line) else None
            if (saved := draft.saved_elsewhere()) is not None:
                code, from_file = self._take_up("Saved in your editor", saved), True
                if command == ":clear":
                    continue
            if command is None:
                if typing or line.strip():
                    earlier = code.rstrip(" ") if typing or from_file else ""
                    code, typing = f"{earlier}{line}\n", True
                    draft.save(code)
                continue
            typing = False
            if command == ":next" and self.turn.comes_back:
                return
            if command == ":clear":
                code, from_file = "", False
                draft.save(code)
            elif command == ":edit":
                draft.save(code := code or exercise.starter)
                self._edit(draft)
            elif verdict := self._final_verdict(question, code, command):
                self._conclude(verdict, code)
                draft.clear()
                return

    def _take_up(self, title: str, code: str) -> str:
        self._print_code(title, code)
        say("Lines that you type are added to it, until :clear.")
        return code.rstrip() + "\n"

    def _edit(self, draft: Draft) -> None:
        try:
            edit_file(draft.path)
        except RungError as error:
            say(str(error))
        else:
            say("Your next command uses what you have saved by then.")

    def _final_verdict(self, question: CodeQuestion, code: str, command: str) -> Verdict | None:
        """Carry out a command on the code. None if the card goes on."""
        if command == ":solution":
            return Verdict(False, "Compare yours with this one.")
        if command == ":show":
            self._print_code("Your code", code)
        elif command == ":run":
            if verdict := self._try(question.exercise.run, code):
                self._print(question_text.verdict_lines(verdict, "", self.width, PLAIN))
        elif command != ":submit":
            say(_CODE_COMMANDS)
        elif verdict := self._try(question.exercise.submit, code):
            if verdict.correct:
                return verdict
            outcome = question_text.NOT_RECORDED
            if not verdict.ask_again:
                self.turn.answer(False, code, verdict.advice)
                outcome = self.turn.outcome
            self._print(question_text.verdict_lines(verdict, outcome, self.width, PLAIN))
        return None

    def _try(self, grade: Callable[[str], Verdict], code: str) -> Verdict | None:
        try:
            return grade(code)
        except CannotGrade as error:
            say(f"{error} This is not a miss.")
        except KeyboardInterrupt:
            say("Stopped. Nothing was recorded.")
        return None

    def _conclude(self, verdict: Verdict, given: str | None) -> None:
        self.turn.answer(verdict.correct, given, verdict.advice)
        self._print(
            question_text.verdict_lines(verdict, self.turn.outcome, self.width, PLAIN),
            self._explanation(),
        )

    def _explanation(self) -> Lines:
        return stacked(
            question_text.why_lines(self.question, self.width, PLAIN),
            *figure_lines(self.question, self.width, PLAIN, after=True),
            question_text.source_lines(self.question, self.width, PLAIN),
        )

    def _read(self, prompt: str) -> str:
        while _ASIDE.fullmatch(command := (line := read_line(prompt)).strip()):
            if command == ":dunno":
                raise _GaveUp
            if command.startswith(":sure"):
                self.turn.confidence = int(command.removeprefix(":sure").strip(" %"))
            elif command == ":help":
                say(COMMANDS)
            elif self._hints_shown < len(self.question.hints):
                self._print(
                    render_markdown(self.question.hints[self._hints_shown], self.width, PLAIN)
                )
                self._hints_shown += 1
            else:
                say("There are no more hints.")
        return line

    def _print_code(self, title: str, code: str) -> None:
        self._print(question_text.titled(title, listing(code, "", self.width, PLAIN), PLAIN))

    def _print(self, *blocks: Lines) -> None:
        print_lines(stacked(*blocks), PLAIN)
