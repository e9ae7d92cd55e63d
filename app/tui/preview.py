"""An author's view of a card or a lesson: the learner's own screens, recording nothing."""

import os
from pathlib import Path

from rich.text import Text
from textual.binding import Binding
from watchfiles import awatch

from rung.app.authoring.preview import Preview
from rung.app.common.errors import RungError
from rung.app.render.lines import Lines, literal
from rung.app.render.palette import Palette
from rung.app.sandbox.errors import CannotGrade, NeedsTrust, ScriptFailed
from rung.app.study.lesson import LessonPlayer
from rung.app.study.turn import Turn
from rung.app.tui.background import when_done
from rung.app.tui.base import BaseApp
from rung.app.tui.card_screen import CardScreen
from rung.app.tui.lesson.screen import LessonScreen
from rung.app.tui.links import LinkingScreen
from rung.app.tui.trust import TRUST, TrustingScreen
from rung.content.model.cards import Card
from rung.content.model.lesson import Lesson
from rung.content.parsing.course_files import location_of


class Previewer:
    """The driver of a preview: it shows the current slide, and again when a file changes."""

    def __init__(self, app: BaseApp, preview: Preview) -> None:
        self.app, self.preview = app, preview
        self.location = location_of(preview.root)
        self._screen: _Previewing | None = None

    def start(self) -> None:
        self.app.call_later(self.show)
        self.app.run_worker(self._watch())

    async def show(self, keep_place: bool = False) -> None:
        slide, old = self.preview.slide, self._screen
        while old and self.app.screen is not old:
            await self.app.pop_screen()
        if slide and isinstance(slide.subject, Lesson):
            player = LessonPlayer(slide.subject, self.location, slide.file, self.app.loader)
            player.seed_for = lambda card: self.preview.seed
            if keep_place and isinstance(old, _LessonPreview):
                old.save_place()
                player.place = old.player.place
                player.answers = {
                    card: given
                    for card, given in old.player.answers.items()
                    if given.seed == self.preview.seed
                }
            self._screen = _LessonPreview(player)
        elif isinstance(old, _CardPreview):
            await old.show_slide()
        else:
            self._screen = _CardPreview()
        assert self._screen
        self._screen.previewer = self
        if not old:
            await self.app.push_screen(self._screen)
        elif self._screen is not old:
            await self.app.switch_screen(self._screen)
        self.app.clear_notifications()
        if slide and (problems := self.preview.problems):
            self.app.tell("\n".join(map(str, problems[:3])), failed=True)

    async def _watch(self) -> None:
        root = self.preview.root
        # Its folder, since many editors save by replacing the file.
        folder = root if root.is_dir() else root.parent
        # The timeout is how long quitting may have to wait for the watcher.
        async for changes in awatch(
            folder, recursive=root.is_dir(), step=10, debounce=100, rust_timeout=200
        ):
            paths = [path for _, path in changes if not Path(path).name.startswith(".")]
            if any(root.is_dir() or path == str(root) for path in paths):
                before = self.preview.slide, self.preview.problems
                self.preview.reload(paths)
                # Saving another deck must not restart the card that is being tried.
                shared = any(not path.endswith(".md") and os.path.isfile(path) for path in paths)
                if shared or before != (self.preview.slide, self.preview.problems):
                    self.app.call_later(self.show, keep_place=True)


class _Previewing(LinkingScreen):
    """The actions that both preview screens have: another seed, and another slide."""

    previewer: Previewer

    async def action_other_seed(self, step: int) -> None:
        preview = self.previewer.preview
        preview.seed = max(0, preview.seed + step)
        await self.previewer.show(keep_place=True)

    async def action_other_slide(self, step: int) -> None:
        self.previewer.preview.step(step)
        await self.previewer.show()

    def open_lesson(self, path: Path, anchor: str) -> None:
        self.previewer.preview.go_to_file(path)
        self.app.call_later(self.previewer.show)

    def open_reviews(self) -> None:
        raise RungError("a preview records nothing, so it starts no review.")


# These work even while typing. The function keys need priority over the editor's own.
_KEYS = [
    Binding("ctrl+l", "other_seed(1)", "Seed", key_display="^B ^L"),
    Binding("ctrl+b", "other_seed(-1)", show=False),
    Binding("f6", "other_seed(1)", show=False, priority=True),
    Binding("f5", "other_seed(-1)", show=False, priority=True),
    Binding("f8", "other_slide(1)", "Other cards", key_display="F7 F8", priority=True),
    Binding("f7", "other_slide(-1)", show=False, priority=True),
    # Not settable here, or the keys from the settings would take F7 back.
    Binding("z", "enlarge", "Enlarge"),
]


class _LessonPreview(LessonScreen, _Previewing):
    """A lesson's screen, with the preview's keys."""

    BINDINGS = [*_KEYS]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action.startswith("other_") or super().check_action(action, parameters)

    # A preview records nothing, not even trust.
    trust_words, action_trust = TrustingScreen.trust_words, TrustingScreen.action_trust


class _CardPreview(CardScreen, _Previewing):
    """A card's screen, with the preview's keys."""

    BINDINGS = [
        TRUST,
        *_KEYS,
        Binding("escape", "app.quit", "Quit"),
        Binding("q", "app.quit", show=False),
    ]

    async def on_mount(self) -> None:
        await self.show_slide()

    async def on_card_view_done(self) -> None:
        await self.show_slide()

    def source(self) -> tuple[Path, str]:
        preview = self.previewer.preview
        return (preview.root, preview.slide.file) if preview.slide else super().source()

    async def show_slide(self) -> None:
        preview, location = self.previewer.preview, self.previewer.location
        self.retire_card()
        self.status.redraw()
        slide = preview.slide
        if not slide or not isinstance(slide.subject, Card):
            await self.show_message("\n".join(map(str, preview.problems)) or "Nothing is left.")
            return
        self._posing = posing = self.rung.loader.start(slide.subject, preview.seed, location)

        async def ask() -> None:
            if posing is self._posing and preview.slide:
                try:
                    await self.show_card(posing.result(), Turn())
                except ScriptFailed as error:
                    await self.show_message(f"{slide.file}:{error.line}: {error}")
                except NeedsTrust:
                    await self.show_message("This card runs once you trust its course.")
                    self.ask_for_trust(self, self.show_slide)
                except CannotGrade as error:
                    await self.show_message(str(error))

        if posing.done():
            await ask()
        else:
            await self.show_waiting()
            when_done(self, posing, ask)

    def draw_status(self, width: int, palette: Palette) -> Lines:
        preview = self.previewer.preview
        facts = ""
        if slide := preview.slide:
            place = f"{preview.position + 1} of {len(preview.slides)}"
            facts = f" · {slide.file}#{slide.subject.id} · seed {preview.seed} · {place}"
        return [Text.assemble(("Preview", "bold"), literal(facts, palette.muted))]
