"""Each type of input as plain lines: nothing is redrawn, coloured or boxed."""

from collections.abc import Callable, Sequence
from typing import Any, assert_never

from rung.app.common.safe_text import printable
from rung.app.plain.card import AnsweredInOneGo, PlainCard
from rung.app.plain.code_card import PlainCode
from rung.app.plain.console import read_line, say
from rung.app.questions.answering import Stage
from rung.app.questions.entries import entry_text
from rung.app.questions.inputs import (
    ChoicesInput,
    CodeInput,
    MatchInput,
    OrderInput,
    PartsInput,
    RevealInput,
    TextInput,
)
from rung.app.questions.question import Question
from rung.app.render.code import listing
from rung.app.render.lines import Lines, indented, paragraph, stacked
from rung.app.render.markdown import render_entry, render_markdown
from rung.app.render.palette import PLAIN, Palette
from rung.app.study.drafts import Draft
from rung.app.study.turn import Turn
from rung.app.views.question_text import answer_lines, point_lines, step_lines, titled
from rung.scheduler.events import Rating

_YES_AND_NO = dict.fromkeys(("y", "yes"), Rating.GOOD)
_YES_AND_NO |= dict.fromkeys(("n", "no", ":dunno"), Rating.AGAIN)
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
        case PartsInput():
            return PlainParts(question, wanted, turn)
        case OrderInput():
            return PlainOrder(question, wanted, turn)
        case MatchInput():
            return PlainMatch(question, wanted, turn)
        case CodeInput():
            return PlainCode(question, wanted, turn)
        case _:
            assert_never(wanted)


class PlainRecall(AnsweredInOneGo[RevealInput]):
    """Shows the answer, and asks whether the learner knew it."""

    def ask(self) -> None:
        super().ask()
        if self.answering.stage is Stage.REVEALED:
            rating = self._read_rating()
            self.answering.rate(rating.passed, rating)
        say(self.answering.outcome)

    def _read_rating(self) -> Rating:
        ratings = self.turn.ratings
        gaps = {rating: self.turn.gap(rating.passed, rating) for rating in ratings}
        after = {rating: f" ({gap})" if gap else "" for rating, gap in gaps.items()}
        prompt = f"Did you know it? y{after[Rating.GOOD]} or n{after[Rating.AGAIN]}: "
        replies = dict(_YES_AND_NO)
        if self.turn.has_four_ratings:
            listed = ", ".join(f"{each.value} {each.name.title()}{after[each]}" for each in ratings)
            prompt = f"How well? {listed}: "
            replies |= {
                word: each for each in ratings for word in (str(each.value), each.name.lower())
            }
        while (reply := read_line(prompt).strip().lower()) not in replies:
            pass
        return replies[reply]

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
        return paragraph(_sentence(self.wanted), self.width, palette.muted)

    def read_response(self) -> str:
        if not self.wanted.multiline:
            return self.read_answer()
        say(_END_OF_LINES)
        return "\n".join(iter(lambda: self.read("> ").rstrip(), ":submit"))


class PlainChoices(AnsweredInOneGo[ChoicesInput]):
    """Numbers the choices from 1, and reads the numbers of those picked."""

    def input_lines(self, palette: Palette) -> Lines:
        listed = _numbered(self.wanted.entries, self.width, palette)
        return stacked(listed, paragraph(f"{self.wanted.instruction}.", self.width, palette.muted))

    def read_response(self) -> str:
        multiple, count = self.wanted.multiple, len(self.wanted.entries)
        while True:
            say("Give the numbers, with spaces between." if multiple else "Give its number.")
            picked = _positions_in(self.read_answer(), count)
            if picked is not None and (multiple or len(set(picked)) <= 1):
                return self.wanted.response_for(set(picked))
            say(f"The choices are numbered 1 to {count}.")


class PlainParts(AnsweredInOneGo[PartsInput]):
    """Reads a line for each part, and asks for it again at once if it cannot be read."""

    def input_lines(self, palette: Palette) -> Lines:
        texts = (f"{label}: {_sentence(box)}" for label, box in self.wanted.boxes.items())
        return [line for text in texts for line in paragraph(text, self.width, palette.muted)]

    def read_response(self) -> str:
        typed = []
        for label, box in self.wanted.boxes.items():
            while complaint := box.complaint_about(text := self.read(f"{printable(label)}: ")):
                say(complaint)
            typed.append(text)
        return self.wanted.response_for(typed)


class PlainOrder(AnsweredInOneGo[OrderInput]):
    """Numbers the steps from 1, and reads their numbers in the learner's order."""

    def input_lines(self, palette: Palette) -> Lines:
        listed = _numbered(self.wanted.entries, self.width, palette, step_lines)
        return stacked(listed, paragraph(f"{self.wanted.instruction}.", self.width, palette.muted))

    def read_response(self) -> str:
        count = len(self.wanted.entries)
        while True:
            say("Give their numbers in order, with spaces between.")
            placed = _positions_in(self.read_answer(), count)
            if placed is not None and len(set(placed)) == len(placed):
                return self.wanted.response_for(placed)
            say(f"The steps are numbered 1 to {count}, and each can be used once.")


class PlainMatch(AnsweredInOneGo[MatchInput]):
    """Numbers the right sides from 1, and reads a number for each left side in turn."""

    def input_lines(self, palette: Palette) -> Lines:
        lefts = []
        for left in self.wanted.lefts:
            lefts += indented(render_entry(left, self.width - 2, palette), "- ")
        return stacked(
            titled(self.wanted.instruction, lefts, palette),
            titled("From these", _numbered(self.wanted.rights, self.width, palette), palette),
        )

    def read_response(self) -> str:
        count, matched = len(self.wanted.rights), {}
        say("Give a number for each.")
        for position, left in enumerate(self.wanted.lefts):
            prompt = f"{printable(entry_text(left))}: "
            while (given := _positions_in(self.read(prompt), count)) is None or len(given) > 1:
                say(f"Give one number, from 1 to {count}.")
            if given:
                matched[position] = given[0]
        return self.wanted.response_for(matched)


def _sentence(box: TextInput) -> str:
    instruction, unit = box.instruction, box.unit
    return f"{instruction}." if unit in instruction else f"{instruction}, in {unit}."


def _numbered(
    entries: Sequence[str],
    width: int,
    palette: Palette,
    draw: Callable[[str, int, Palette], Lines] = render_entry,
) -> Lines:
    """The numbers are of one width, so that lines of code stay aligned."""
    digits, lines = len(str(len(entries))), []
    for number, entry in enumerate(entries, 1):
        lines += indented(draw(entry, width - 4, palette), f"{number:>{digits}}. ")
    return lines


def _positions_in(line: str, count: int) -> list[int] | None:
    """From 0, for numbers that were typed from 1. None if anything else is in the line."""
    positions = {str(position + 1): position for position in range(count)}
    words = line.replace(",", " ").split()
    return [positions[word] for word in words] if set(words) <= positions.keys() else None
