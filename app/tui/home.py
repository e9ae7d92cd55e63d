"""The home screen: today's work, the courses and the ladder."""

from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from rung.app.render.lines import Lines, literal, paragraph, wrapped
from rung.app.render.palette import Palette
from rung.app.study.overview import overview
from rung.app.tui.base import RungScreen
from rung.app.tui.keybar import KeyBar
from rung.app.tui.menu import Entry, Menu
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.app.tui.reader import ReaderScreen
from rung.app.views.overview_text import course_line, lesson_line, notice_lines, today_lines
from rung.app.views.question_text import titled
from rung.app.views.schedule_text import rules_in_use

_REFRESH_SECONDS = 3
_NOTICES_SHOWN = 2


class HomeScreen(RungScreen):
    """The first screen: today's work, and a menu of courses and lessons."""

    CSS = """
    HomeScreen Pane > * { max-width: 76; padding: 1 1 0 0; }
    HomeScreen #notices { padding: 0; }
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
        yield Pane(Page(self._draw_today), Page(self._draw_notices, id="notices"), self._menu)
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self._menu, scroll_visible=False)
        self._was_left = False
        # Files get edited, and the day turns over, while this screen stands open.
        self.set_interval(_REFRESH_SECONDS, self._poll)
        self._shown_for = self.rung.collection.revision

    def on_screen_suspend(self) -> None:
        self._was_left = True

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if self._was_left:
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
            ReaderScreen(lambda w, p: titled("Problems", notice_lines(notices, w, p), p))
        )

    def action_undo(self) -> None:
        self.rung.review(undo_first=True)

    def _poll(self) -> None:
        collection = self.rung.collection
        if not self.is_active:
            return
        self.rung.attempt(collection.refresh)
        if self._shown_for != collection.revision:
            self._shown_for, self._overview = collection.revision, overview(collection)
            self.redraw_pages()

    def _draw_today(self, width: int, palette: Palette) -> Lines:
        return today_lines(self._overview, rules_in_use(self.rung.collection), width, palette)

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
            entries.append(Entry(lines, "Review this course", review, starts_group=True))
            for lesson in course.lessons:
                is_next = lesson == self._overview.next_lesson
                line = lesson_line(lesson, course, is_next, width, palette)
                entries.append(Entry([line], "Learn", partial(self.rung.learn, lesson)))
        return entries

    def _draw_notices(self, width: int, palette: Palette) -> Lines:
        if not self._overview.courses:
            return paragraph("You have no courses. Add one with: rung add PATH", width)
        notices = self._overview.notices
        shown = notices[:_NOTICES_SHOWN]
        if len(notices) > _NOTICES_SHOWN:
            shown.append(f"and {len(notices) - _NOTICES_SHOWN:,} more")
        return [Text(), *notice_lines(shown, width, palette)] if shown else []
