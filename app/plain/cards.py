"""Each type of input as plain lines: nothing is redrawn, coloured or boxed."""

from typing import Any, assert_never

from rung.app.plain.card import AnsweredInOneGo, PlainCard
from rung.app.plain.code_card import PlainCode
from rung.app.plain.console import read_line, say
from rung.app.questions.answering import Stage
from rung.app.questions.inputs import ChoicesInput, CodeInput, RevealInput, TextInput
from rung.app.questions.question import Question
from rung.app.render.code import listing
from rung.app.render.lines import Lines, indented, paragraph, stacked
from rung.app.render.markdown import render_entry, render_markdown
from rung.app.render.palette import PLAIN, Palette
from rung.app.study.drafts import Draft
from rung.app.study.turn import Turn
from rung.app.views.question_text import answer_lines, point_lines, titled

_END_OF_LINES = "End with :submit on a line of its own."


def plain_card(question: Question, turn: Turn) -> PlainCard[Any]:
    """Plain mode's only table from the type of input to what takes it."""
    match wanted := question.input:
        case RevealInput():
            return PlainRecall(question, wanted, turn)
        case TextInput():
            return PlainText(question, wanted, turn)
        case ChoicesInput():
            return PlainChoices(question, wanted, turn)
        case CodeInput():
            return PlainCode(question, wanted, turn)
        case _:
            assert_never(wanted)


class PlainRecall(AnsweredInOneGo[RevealInput]):
    """Shows the answer, and asks whether the learner knew it."""

    def ask(self) -> None:
        super().ask()
        if self.answering.stage is Stage.REVEALED:
            yes, no = (f" ({gap})" if gap else "" for gap in map(self.turn.gap, (True, False)))
            reply = ""
            while reply not in ("y", "yes", "n", "no", ":dunno"):
                reply = read_line(f"Did you know it? y{yes} or n{no}: ").strip().lower()
            self.answering.rate(reply.startswith("y"))
        say(self.answering.outcome)

    def read_response(self) -> str:
        """A written answer goes on from its draft, and is saved there line by line."""
        if not self.wanted.must_write:
            return self.read("Type your answer or just press Enter: ")
        draft = self.turn.draft or Draft.scratch("text")
        if text := draft.read() or "":
            shown = listing(text, "", self.width, PLAIN)
            self.print(titled("Your draft, which you can add to", shown, PLAIN))
        say(_END_OF_LINES)
        while (line := self.read("> ").rstrip()) != ":submit":
            text = draft.saved_elsewhere() or text
            text = f"{text}\n{line}" if text else line
            draft.save(text)
        return text

    def print_step(self) -> None:
        if self.answering.is_open:
            say(self.answering.complaint)
            return
        self.print(
            render_markdown(self.question.card.revealed, self.width, PLAIN),
            answer_lines(self.question, "", self.width, PLAIN),
            titled("Points", point_lines(self.question, self.width, PLAIN), PLAIN),
            self.explanation(),
        )


class PlainText(AnsweredInOneGo[TextInput]):
    """Reads one line, or several up to :submit."""

    def input_lines(self, palette: Palette) -> Lines:
        instruction, unit = self.wanted.instruction, self.wanted.unit
        sentence = f"{instruction}." if unit in instruction else f"{instruction}, in {unit}."
        return paragraph(sentence, self.width, palette.muted)

    def read_response(self) -> str:
        if not self.wanted.multiline:
            return self.read_answer()
        say(_END_OF_LINES)
        return "\n".join(iter(lambda: self.read("> ").rstrip(), ":submit"))


class PlainChoices(AnsweredInOneGo[ChoicesInput]):
    """Numbers the choices from 1, and reads the numbers of those picked."""

    def input_lines(self, palette: Palette) -> Lines:
        listed = []
        for number, entry in enumerate(self.wanted.entries, 1):
            listed += indented(render_entry(entry, self.width - 4, palette), f"{number}. ")
        return stacked(listed, paragraph(f"{self.wanted.instruction}.", self.width, palette.muted))

    def read_response(self) -> str:
        multiple = self.wanted.multiple
        positions = {str(position + 1): position for position in range(len(self.wanted.entries))}
        while True:
            say("Give the numbers, with spaces between." if multiple else "Give its number.")
            words = set(self.read_answer().replace(",", " ").split())
            if words <= positions.keys() and (multiple or len(words) <= 1):
                return self.wanted.response_for([positions[word] for word in words])
            say(f"The choices are numbered 1 to {len(positions)}.")
