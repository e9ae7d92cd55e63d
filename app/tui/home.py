"""The home screen: today's work, the courses and the ladder."""

from collections import Counter
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.render.lines import Lines, indented, literal, paragraph, wrapped
from rung.app.render.palette import Palette
from rung.app.study.overview import overview
from rung.app.tui.base import RungScreen
from rung.app.tui.course_map import course_line, lesson_line
from rung.app.tui.keybar import KeyBar
from rung.app.tui.menu import Entry, Menu
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.app.tui.reader import ReaderScreen
from rung.app.views.question_text import titled
from rung.app.views.schedule_text import rules_in_use
from rung.scheduler.ladder import GAPS_DAYS, Ladder

_REFRESH_SECONDS = 3
_NOTICES_SHOWN = 2


class HomeScreen(RungScreen):
    CSS = """
    HomeScreen Pane > * { max-width: 76; padding: 1 1 0 0; }
    HomeScreen #standing { padding: 0; }
    """
    BINDINGS = [
        Binding("l", "learn", "Next lesson"),
        Binding("a", "app.add_card", "Add a card"),
        Binding("b", "app.browse", "Browse"),
        Binding("s", "app.stats", "Stats"),
        Binding("p", "problems", "Problems"),
        Binding("u,ctrl+z", "undo", "Undo"),
        Binding("q", "app.quit", "Quit"),
    ]

    def compose(self) -> ComposeResult:
        self._overview = overview(self.rung.collection)
        self._menu = Menu(self._entries)
        yield Pane(Page(self._draw_today), Page(self._draw_standing, id="standing"), self._menu)
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self._menu, scroll_visible=False)
        self._left = False
        # Files get edited, and the day turns over, while this screen stands open.
        self.set_interval(_REFRESH_SECONDS, self._poll)
        self._shown_for = self.rung.collection.revision

    def on_screen_suspend(self) -> None:
        self._left = True

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if self._left:
            self._poll()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "learn":
            return bool(self._overview.next_lesson)
        return action != "problems" or bool(self._overview.notices)

    def action_learn(self) -> None:
        if lesson := self._overview.next_lesson:
            self.rung.learn(lesson)

    def action_problems(self) -> None:
        notices = self._overview.notices
        self.app.push_screen(
            ReaderScreen(lambda w, p: titled("Problems", _listed(notices, w, p), p))
        )

    def action_undo(self) -> None:
        self.rung.review(undo_first=True)

    def _poll(self) -> None:
        collection = self.rung.collection
        if not self.is_active:
            return
        try:
            collection.refresh()
        except RungError as error:
            self.rung.tell(str(error), failed=True)
        if self._shown_for != collection.revision:
            self._shown_for, self._overview = collection.revision, overview(collection)
            for page in self.query(Page):
                page.redraw()

    def _draw_today(self, width: int, palette: Palette) -> Lines:
        plan = self._overview.plan
        if plan.cards:
            today = Text.assemble(
                (f"{len(plan.due):,} due", "bold"),
                (" · ", palette.muted),
                (f"{len(plan.new):,} new", "bold"),
                (f" · about {counted(plan.minutes, 'minute')}", palette.muted),
            )
        else:
            done = ("All done for today. ", f"bold {palette.good}")
            today = Text.assemble(done, (self._overview.coming_up, palette.muted))
        rows = [
            Text("Rung", f"bold {palette.accent}"),
            today,
            *wrapped(self._ladder(palette), width - 5),
        ]
        return indented(rows, *[Text("╟─╢  ", palette.accent)] * 2)

    def _entries(self, width: int, palette: Palette) -> list[Entry]:
        entries = []
        if self._overview.plan.cards:
            entries.append(Entry([Text("Start today's review", "bold")], "Start", self.rung.review))
        if lesson := self._overview.next_lesson:
            verb = "Continue" if lesson.place.page or lesson.place.block else "Next lesson"
            title = Text.assemble((f"{verb}: ", "bold"), literal(lesson.outline.title))
            entries.append(Entry(wrapped(title, width), "Learn", self.action_learn))
        for course in self._overview.courses:
            review = partial(self.rung.review, f'course:"{course.id}"')
            lines = [course_line(course, width, palette)]
            entries.append(Entry(lines, "Review this course", review, [Text()] * bool(entries)))
            for lesson in course.lessons:
                line = lesson_line(
                    lesson, course, lesson == self._overview.next_lesson, width, palette
                )
                entries.append(Entry([line], "Learn", partial(self.rung.learn, lesson)))
        return entries

    def _draw_standing(self, width: int, palette: Palette) -> Lines:
        notices = self._overview.notices
        more = len(notices) - _NOTICES_SHOWN
        listed = _listed(
            notices[:_NOTICES_SHOWN] + [f"and {more:,} more"] * (more > 0), width, palette
        )
        if not self._overview.courses:
            return paragraph("You have no courses. Add one with: rung add PATH", width)
        return [Text(), *listed] if listed else []

    def _ladder(self, palette: Palette) -> Text:
        """How many cards stand on each rung. Under several rules, or FSRS, in each span of gaps."""
        rule, *others = rules_in_use(self.rung.collection)
        gaps: tuple[int, ...] = GAPS_DAYS
        unit = "d+"
        if isinstance(rule, Ladder) and not others:
            gaps, unit = rule.gaps_days, "d"
        per_rung: Counter[int] = Counter()
        for gap, count in self._overview.cards_per_rung.items():
            if gap:
                per_rung[max((rung for rung in gaps if rung <= gap), default=gaps[0])] += count
        rungs = (
            Text.assemble((f"{gap}{unit} ", palette.muted), f"{per_rung[gap]:,}") for gap in gaps
        )
        return Text(" › ", palette.muted).join(rungs)


def _listed(notices: list[str], width: int, palette: Palette) -> Lines:
    bullet = Text("! ", f"bold {palette.warning}")
    return [line for text in notices for line in indented(paragraph(text, width - 2), bullet)]
