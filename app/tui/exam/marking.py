"""Marking prose: one question at a time, without names, with similar answers side by side."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from rung.app.exams.prose import Essay, Pile, next_unmarked
from rung.app.questions.recall import without_points
from rung.app.render.lines import Lines, indented, paragraph, stacked
from rung.app.render.markdown import render_entry, render_markdown
from rung.app.render.palette import Palette
from rung.app.tui.base import RungScreen
from rung.app.tui.keybar import KeyBar
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.app.views.question_text import beside, titled


class MarkingScreen(RungScreen):
    """A screen that shows one written answer at a time, and takes its mark."""

    CSS = """
    MarkingScreen #status { dock: top; background: $panel; padding: 0 1; }
    MarkingScreen Pane > Page { padding-top: 1; max-width: 160; }
    """
    BINDINGS = [
        Binding("1", "tick(0)", "Tick", key_display="1-9"),
        *(Binding(str(n + 1), f"tick({n})", show=False) for n in range(1, 9)),
        Binding("enter", "give_ticked", "Give"),
        Binding("y", "give(1)", "Full"),
        Binding("h", "give(0.5)", "Half"),
        Binding("n", "give(0)", "None"),
        Binding("right", "move(1)", "Answers", key_display="←→"),
        Binding("left", "move(-1)", show=False),
        Binding("tab", "other_question(1)", "Next question"),
        Binding("shift+tab", "other_question(-1)", show=False),
        Binding("escape", "leave", "Done"),
    ]

    def __init__(self, piles: list[Pile], when_done: Callable[[], object]) -> None:
        super().__init__()
        self._piles, self._when_done = piles, when_done
        self._question = self._answer = 0
        self._ticked: set[int] = set()
        self._find_unmarked()

    @property
    def pile(self) -> Pile:
        return self._piles[self._question]

    @property
    def essay(self) -> Essay:
        return self.pile.essays[self._answer]

    def compose(self) -> ComposeResult:
        yield Page(self._draw_status, id="status")
        yield Pane(Page(self._draw))
        yield KeyBar()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("tick", "give_ticked") or bool(self.pile.card.points)

    def key_label(self, action: str, description: str) -> str:
        if action != "give_ticked":
            return description
        return f"Give {self.essay.points * len(self._ticked) / len(self.pile.card.points):.3g}"

    def action_tick(self, point: int) -> None:
        if point < len(self.pile.card.points):
            self._ticked ^= {point}
            self.redraw_pages()

    def action_give_ticked(self) -> None:
        self._give(len(self._ticked) / len(self.pile.card.points), self._ticked)

    def action_give(self, share: float) -> None:
        self._give(share, set(range(len(self.pile.card.points))) if share == 1 else set())

    def action_move(self, step: int) -> None:
        self._open(self._question, (self._answer + step) % len(self.pile.essays))
        self.redraw_pages()

    def action_other_question(self, step: int) -> None:
        self._open((self._question + step) % len(self._piles), 0)
        self.redraw_pages()

    def action_leave(self) -> None:
        self._when_done()

    def _give(self, share: float, ticked: set[int]) -> None:
        was_open = not self.essay.mark
        try:
            self.pile.give(self.essay, share, ticked)
            if not self._find_unmarked() and was_open:
                self.action_leave()
        finally:
            self.redraw_pages()

    def _find_unmarked(self) -> bool:
        """Open the next unmarked answer, or stay on this one if there is none."""
        found = next_unmarked(self._piles, self._question, self._answer)
        question, answer = found or (self._question, self._answer)
        self._open(question, answer)
        return found is not None

    def _open(self, question: int, answer: int) -> None:
        self._question, self._answer = question, answer
        self.pile.refresh(self.essay)
        self._ticked = set(self.essay.mark.ticked if self.essay.mark else ())

    def _draw_status(self, width: int, palette: Palette) -> Lines:
        question = f"Question {self._question + 1} of {len(self._piles)}"
        left = sum(pile.unmarked for pile in self._piles)
        facts = f" · answer {self._answer + 1} of {len(self.pile.essays)} · {left} left to mark"
        return [Text.assemble((question, "bold"), (facts, palette.muted))]

    def _draw(self, width: int, palette: Palette) -> Lines:
        pile, score = self.pile, self.essay.score
        near = [n for n in (self._answer - 1, self._answer + 1) if 0 <= n < len(pile.essays)]
        columns = [
            (f"This answer, {_state(self.essay)}", partial(paragraph, score.given, style="bold"))
        ]
        neighbours_shown = 2 if width >= 120 else 1
        for position in near[:neighbours_shown]:
            other = pile.essays[position]
            draw = partial(paragraph, other.score.given, style=palette.muted)
            columns.append((f"Similar, {_state(other)}", draw))
        model = without_points(score.right, pile.card)
        return stacked(
            render_markdown(score.prompt, width, palette),
            paragraph(f"Flagged: {score.flag}", width, palette.warning) if score.flag else [],
            beside(columns, width, palette),
            titled("Model answer", render_markdown(model, width, palette), palette),
            titled("Key points", self._point_lines(width, palette), palette),
        )

    def _point_lines(self, width: int, palette: Palette) -> Lines:
        suggested = self.pile.suggested(self.essay) if self.pile.card.points else set()
        lines = []
        for number, point in enumerate(self.pile.card.points):
            ticked = number in self._ticked
            box = ("[x] ", f"bold {palette.good}") if ticked else ("[ ] ", palette.muted)
            maybe = ("maybe " if number in suggested else " " * 6, palette.warning)
            margin = Text.assemble((f"{number + 1} ", palette.muted), box, maybe)
            lines += indented(render_entry(point, width - margin.cell_len, palette), margin)
        return lines


def _state(essay: Essay) -> str:
    if not essay.mark:
        return "not marked"
    return f"given {essay.mark.share * essay.points:.3g} of {essay.points:g}"
