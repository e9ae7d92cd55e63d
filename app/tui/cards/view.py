"""What the widgets for every kind of card share."""

from collections.abc import Iterator
from functools import partial
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.message import Message
from textual.widget import Widget

from rung.app.questions.questions import Question
from rung.app.questions.verdict import Verdict
from rung.app.render.lines import Lines, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.study.turn import Turn
from rung.app.tui.backdrop import Backdrop
from rung.app.tui.keys import settable
from rung.app.tui.ordered_keys import takes_typing
from rung.app.tui.page import Page
from rung.app.views.question_text import hint_lines, source_lines, verdict_lines, why_lines

Asked = TypeVar("Asked", bound=Question)

HINT = settable("hint", "hint", "Hint")
GIVE_UP = settable("dont_know", "give_up", "Don't know")
CONFIDENCE = settable("confidence", "confidence", "How sure?")
_CONFIDENCES = (None, 90, 70, 50, 30, 10)
NEXT = Binding("enter,space", "next", "Next")


class CardView(VerticalGroup, Backdrop, Generic[Asked], can_focus=True):
    """The prompt, a way to answer, and the result once the learner has committed."""

    DEFAULT_CSS = """
    CardView {
        & > Page { padding-top: 1; }
        & > Pane > Page { padding: 1 1 0 0; }
        #result { display: none; }
    }
    """

    # Enough for the verdict and its reason, without scrolling the question away for the rest.
    result_rows_in_view: int | None = 9

    class Done(Message):
        """The learner is ready for the next card."""

        def __init__(self, turn: Turn) -> None:
            super().__init__()
            self.turn = turn

    class Answered(Message):
        pass

    def __init__(self, question: Asked, turn: Turn) -> None:
        super().__init__()
        self.front = Page(self.draw_front)
        self.result = Page(self.draw_result, id="result")
        self.begin(question, turn)

    def begin(self, question: Asked, turn: Turn) -> None:
        """Sets everything that belongs to one showing."""
        self.question, self.turn = question, turn
        self.hints_shown = 0
        self.verdict: Verdict | None = None
        # Why the answer is being asked for again.
        self.complaint = ""
        self.done = False

    def turn_to(self, question: Question, turn: Turn) -> bool:
        """Show another card in these widgets, if they suit it. Mounting new ones is slow."""
        return False

    def compose(self) -> ComposeResult:
        yield self.front
        yield from self.figures(after=False)
        yield from self.compose_input()
        yield self.result

    def compose_input(self) -> ComposeResult:
        yield from ()

    def figures(self, after: bool) -> Iterator[Widget]:
        for live in self.question.figures:
            if live.script.after == after:
                from rung.app.tui.figure import FigureView

                yield FigureView(live.script.height, live)

    def rest(self) -> list[Widget]:
        """What would have given the answer away."""
        rest = list(self.figures(after=True))
        if self.question.card.script("reference"):
            rest.append(Page(partial(source_lines, self.question)))
        return rest

    def show_the_rest(self) -> None:
        if (rest := self.rest()) and isinstance(self.result.parent, Widget):
            self.result.parent.mount(*rest, after=self.result)

    def visible_texts(self) -> list[str]:
        """For finding links. What is still hidden is left out."""
        question = self.question
        back = [question.card.answer or "", question.why] if self.committed else []
        return [question.prompt, *question.hints[: self.hints_shown], *back]

    @property
    def committed(self) -> bool:
        return bool(self.verdict)

    def keyboard_target(self) -> Widget:
        return self

    @property
    def is_typed_in(self) -> bool:
        """Whether its answer goes into a box that is still open, wherever the focus is."""
        return self.is_mounted and takes_typing(self.keyboard_target())

    def take_focus(self) -> None:
        self.screen.set_focus(self.keyboard_target(), scroll_visible=False)

    def on_focus(self) -> None:
        self.take_focus()

    def draw_front(self, width: int, palette: Palette) -> Lines:
        return stacked(
            render_markdown(self.question.prompt, width, palette),
            hint_lines(self.question, self.hints_shown, width, palette),
        )

    def draw_result(self, width: int, palette: Palette) -> Lines:
        if not self.verdict:
            return paragraph(self.complaint, width, f"bold {palette.warning}")
        return stacked(
            verdict_lines(self.verdict, self.turn.outcome, width, palette),
            why_lines(self.question, width, palette),
        )

    def show_result(self) -> None:
        self.result.display = True
        self.result.redraw()
        self.refresh_bindings()
        self.call_after_refresh(self._bring_result_into_view)

    def _bring_result_into_view(self) -> None:
        below = sum(f.script.height + 1 for f in self.question.figures if f.script.after)
        rows = self.result.size.height
        if below and self.committed:
            rows += below
        self.result.reveal_rows(0, rows if below else min(rows, self.result_rows_in_view or rows))

    def record(self, passed: bool, given: str | None = None, mistake: str = "") -> None:
        self.turn.answer(passed, given, mistake)
        self.post_message(self.Answered())

    def conclude(self, verdict: Verdict, given: str | None = None) -> None:
        """The answer is saved before the learner sees whether it was right."""
        self.record(verdict.correct, given, verdict.advice)
        self.verdict = verdict
        self.take_focus()
        self.show_the_rest()
        self.show_result()

    def complain(self, message: str) -> None:
        self.complaint = message
        self.show_result()

    def available(self, action: str) -> bool:
        if action == "confidence":
            return not self.verdict and self.question.card.kind == "predict"
        if action == "hint":
            return not self.verdict and self.hints_shown < len(self.question.hints)
        return bool(self.verdict) == (action == "next")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Keys pressed while the next card is on its way must not answer this one twice.
        return not self.done and self.available(action)

    def key_label(self, action: str, description: str) -> str:
        if action == "confidence" and self.turn.confidence:
            return f"{self.turn.confidence}% sure"
        gap = self.turn.gap(passed=action != "give_up")
        if gap and action in ("give_up", "commit"):
            return f"{description} · {gap}" + " if right" * (action == "commit")
        return description

    def action_confidence(self) -> None:
        following = _CONFIDENCES.index(self.turn.confidence) + 1
        self.turn.confidence = _CONFIDENCES[following % len(_CONFIDENCES)]
        self.refresh_bindings()

    def action_hint(self) -> None:
        self.hints_shown += 1
        self.front.redraw()
        self.refresh_bindings()
        self.call_after_refresh(lambda: self.front.reveal_rows(self.front.size.height - 2, 2))

    def action_next(self) -> None:
        self.done = True
        self.post_message(self.Done(self.turn))
