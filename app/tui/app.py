"""The Textual application: themes, global keys and the way between screens."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from textual.binding import Binding
from textual.theme import Theme

from rung.app.collection.bundled_copies import follow_upgrades
from rung.app.collection.collection import Collection
from rung.app.collection.lessons import MappedLesson, require_released
from rung.app.common.errors import RungError
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import DARK, LIGHT, Palette
from rung.app.settings import write_setting
from rung.app.study.journal import NOTHING_TO_UNDO
from rung.app.study.question_loader import QuestionLoader
from rung.app.study.sitting import Sitting
from rung.app.tui.base import BaseApp, RungScreen
from rung.app.tui.help import help_text
from rung.app.tui.keys import keymap, settable
from rung.app.tui.reader import ReaderScreen
from rung.app.tui.review import ReviewScreen
from rung.app.views.schedule_text import describe_schedules
from rung.scheduler.queue import Plan

# Too slow for the launch, and loaded in the background right after it.
_WANTED_SOON = (
    "rung.app.render.parser",
    "rung.app.collection.daily_backup",
    "rung.app.study.lesson_study",
)


def _theme(name: str, palette: Palette, text: str, page: str, panel: str) -> Theme:
    return Theme(
        name,
        primary=palette.accent,
        success=palette.good,
        warning=palette.warning,
        error=palette.bad,
        foreground=text,
        background=page,
        surface=page,
        panel=panel,
        dark=palette is DARK,
        variables={"scrollbar": f"{palette.muted} 45%", "scrollbar-background": page},
    )


# Pure greys, since a 256-colour terminal rounds a bluish one to navy.
_THEMES = (
    _theme("rung-dark", DARK, "#dfe3ea", "#181818", "#2b2b2b"),
    _theme("rung-light", LIGHT, "#1d2129", "#fcfcfc", "#e4e4e4"),
)


class RungApp(BaseApp):
    """The application, which opens every screen.

    Screens that a launch does not need are imported when they are first opened.
    """

    TITLE = "Rung"
    ENABLE_COMMAND_PALETTE = False
    CSS = "Toast { margin: 0 0 2 0; padding: 0 1; }"
    BINDINGS = [
        settable("help", "help", "Help"),
        Binding("f2", "switch_theme", show=False),
        Binding("ctrl+c", "quit", show=False),
    ]

    def __init__(
        self,
        collection: Collection,
        loader: QuestionLoader,
        start: Callable[["RungApp"], object] | None = None,
        after_launch: Callable[[], object] = lambda: None,
    ) -> None:
        """`start` opens the first screen, if that is not the home screen."""
        # First, since a theme that is set any later has every style worked out twice.
        self.set_reactive(BaseApp.theme, f"rung-{collection.settings.theme}")
        super().__init__(collection, loader)
        self._start = start or RungApp._open_home
        self._after_launch = after_launch
        self.animation_level = "none"

    @property
    def available_themes(self) -> dict[str, Theme]:
        return {theme.name: theme for theme in _THEMES}

    def on_mount(self) -> None:
        self.set_keymap(keymap(self.collection.settings.keys))
        try:
            upgraded = follow_upgrades(self.collection)
            self._start(self)
            for notice in upgraded:
                self.call_after_refresh(self.notify, notice, timeout=20, markup=False)
        except RungError as error:
            self.failure = error
            self.exit()
        self.call_after_refresh(self.set_timer, 0.1, self._finish_launching)

    def _finish_launching(self) -> None:
        self._after_launch()
        for module in _WANTED_SOON:
            self.loader.in_background(partial(import_module, module))

    def review(
        self,
        query: str = "",
        undo_first: bool = False,
        ahead: bool = False,
        plan: Plan | None = None,
    ) -> None:
        sitting = Sitting(self.collection, self.loader, query, ahead, plan)
        if undo_first:
            undone = sitting.undo()
            self.tell(undone or NOTHING_TO_UNDO)
            # Only an answer or a skip leaves a card to ask again.
            if not sitting.next_turn:
                return
        # With no home screen below, the learner has not seen the notices.
        if len(self.screen_stack) < 2:
            self.call_after_refresh(self.attempt, self._tell_notices)
        self.push_screen(ReviewScreen(sitting))

    def _tell_notices(self) -> None:
        if notices := self.collection.notices():
            message, *others = notices
            if others:
                message += f" (and {len(others):,} more: `rung due` lists them)"
            self.tell(message, failed=True)

    def _open_home(self) -> None:
        from rung.app.tui.home.screen import HomeScreen  # noqa: PLC0415

        self.push_screen(HomeScreen())

    def learn(self, lesson: MappedLesson, anchor: str = "") -> None:
        from rung.app.study.lesson_study import LessonStudy  # noqa: PLC0415
        from rung.app.tui.lesson.screen import LessonScreen  # noqa: PLC0415

        require_released(self.collection, lesson)
        self.push_screen(LessonScreen(LessonStudy(self.collection, self.loader, lesson), anchor))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "help" or type(self.screen) is not ReaderScreen

    async def action_quit(self) -> None:
        if all(s.may_close("Quitting") for s in self.screen_stack if isinstance(s, RungScreen)):
            self.exit()

    def action_add_card(self) -> None:
        from rung.app.tui.add_card import AddCardScreen  # noqa: PLC0415

        self.push_screen(AddCardScreen())

    def action_browse(self, query: str = "") -> None:
        from rung.app.tui.browser import BrowserScreen  # noqa: PLC0415

        self.push_screen(BrowserScreen(query))

    def action_stats(self) -> None:
        from rung.app.tui.stats import StatsScreen  # noqa: PLC0415

        self.push_screen(StatsScreen())

    def action_help(self) -> None:
        # A screen with no topic, such as a question, has that of the one that opened it.
        topics = (s.HELP_TOPIC for s in reversed(self.screen_stack) if isinstance(s, RungScreen))
        text = help_text(next(filter(None, topics), ""), describe_schedules(self.collection))
        self.push_screen(ReaderScreen(partial(render_markdown, text)))

    def action_switch_theme(self) -> None:
        theme = "light" if self.current_theme.dark else "dark"
        self.theme = f"rung-{theme}"
        write_setting(self.collection.home, theme, "theme")
