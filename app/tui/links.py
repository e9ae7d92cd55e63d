"""Links, pictures and glossary terms, from the keyboard or by a click."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from rung.app.collection.lessons import lesson_at
from rung.app.common.errors import RungError
from rung.app.render.lines import Lines, literal, paragraph, wrapped
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.render.references import links_in, media_in
from rung.app.study.viewer import open_outside
from rung.app.tui.base import RungScreen
from rung.app.tui.keybar import KeyBar
from rung.app.tui.keys import settable
from rung.app.tui.menu import Entry, Menu
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.content.model.links import REVIEW_LINK, VIEWER_SUFFIXES, Link
from rung.content.parsing.links import definition, linked_file

if TYPE_CHECKING:
    from rung.app.render.pictures.reading import Source


class LinkingScreen(RungScreen):
    """A screen that shows text from one file of a course."""

    BINDINGS = [
        settable("enlarge", "enlarge", "Enlarge"),
        settable("play", "play", "Play"),
        settable("pictures", "links", "Links"),
    ]

    _heard: tuple[Link, ...] = ()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "enlarge":
            return bool(self.rung.gallery and self.rung.gallery.shown_on(self))
        if action == "play":
            return bool(self.sounds())
        return action != "links" or bool(self.links())

    def open_lesson(self, path: Path, anchor: str) -> None:
        self.rung.learn(lesson_at(self.rung.collection, path), anchor)

    def open_reviews(self) -> None:
        self.rung.review()

    def glossary(self) -> Mapping[str, str]:
        # Keeps the parser out of a launch.
        from rung.content.parsing.course import shared_glossary  # noqa: PLC0415

        return shared_glossary(self.source()[0])

    def visible_texts(self) -> list[str]:
        """The Markdown that is shown. What is still hidden is left out."""
        return []

    def links(self) -> list[Link]:
        return [link for link in links_in(self.visible_texts()) if not self._is_played(link)]

    @staticmethod
    def _is_played(link: Link) -> bool:
        return link.kind == "image" and link.is_sound

    def sounds(self) -> list[Link]:
        return [link for link in media_in(self.visible_texts()) if link.is_sound]

    def play(self, sounds: Sequence[Link]) -> None:
        try:
            self.rung.play([linked_file(sound, *self.source()) for sound in sounds])
        except RungError as error:
            self.rung.tell(f"Cannot play that: {error}", failed=True)

    def play_new_sounds(self) -> None:
        """Those that have come into view, as on turning a card over."""
        new = [sound for sound in self.sounds() if sound not in self._heard]
        self._heard = (*self._heard, *new)
        if new and self.rung.collection.settings.autoplay:
            self.play(new)

    def leave_sounds(self) -> None:
        """Call when the card or the page goes."""
        self._heard = ()
        self.rung.stop_sound()

    on_unmount = leave_sounds

    def action_play(self) -> None:
        self.play(self.sounds())

    def action_enlarge(self) -> None:
        self._enlarge()

    def _enlarge(self, first: "Source | None" = None) -> None:
        from rung.app.tui.enlarged import EnlargedScreen  # noqa: PLC0415 (Pillow)

        if pictures := self.rung.open_gallery().shown_on(self):
            position = pictures.index(first) if first in pictures else 0
            self.app.push_screen(EnlargedScreen(pictures, position))

    def go_to_section(self, anchor: str) -> None:
        raise RungError("Sections can be opened only from within their lesson.")

    def action_links(self) -> None:
        self.app.push_screen(LinksScreen(self.links(), self.glossary(), self.follow))

    def on_click(self, event: events.Click) -> None:
        if link := event.style.meta.get("link"):
            self.app.call_later(self.follow, Link(*link))
        elif "picture" in event.style.meta:
            page = self.get_widget_at(*event.screen_offset)[0]
            # Where the page takes the keys, as a list of choices does, a click is its own.
            if isinstance(page, Page) and not page.can_focus:
                clicked = dict(enumerate(page.pictures)).get(event.style.meta["picture"])
                self.app.call_later(self._enlarge, clicked)

    def follow(self, link: Link) -> None:
        try:
            if link.kind == "term":
                self.app.push_screen(LinksScreen([link], self.glossary(), self.follow))
            elif link.is_on_the_web:
                open_outside(link.target)
            elif link.target == REVIEW_LINK:
                self.open_reviews()
            elif link.target.startswith("#"):
                self.go_to_section(link.anchor)
            elif link.is_sound:
                self.play([link])
            elif (path := linked_file(link, *self.source())).suffix.lower() == ".md":
                self.open_lesson(path, link.anchor)
            elif path.suffix.lower() in VIEWER_SUFFIXES:
                open_outside(str(path))
            else:
                # An SVG can hold a script, which the system's viewer might run.
                from rung.app.tui.enlarged import EnlargedScreen  # noqa: PLC0415

                picture = self.rung.open_gallery().find(link, *self.source())
                self.app.push_screen(EnlargedScreen([picture]))
        except RungError as error:
            self.rung.tell(f"Cannot open that: {error}", failed=True)


class LinksScreen(RungScreen):
    """A menu of a page's links and pictures, with the definitions of its terms."""

    CSS = "LinksScreen Pane > Menu { padding-top: 1; }"
    BINDINGS = [
        Binding("escape", "app.pop_screen", "Close"),
        Binding("q,l", "app.pop_screen", show=False),
    ]

    def __init__(
        self, links: Sequence[Link], glossary: Mapping[str, str], follow: Callable[[Link], None]
    ) -> None:
        super().__init__()
        self._links, self._glossary, self._follow = links, glossary, follow

    def compose(self) -> ComposeResult:
        yield Pane(Menu(self._entries))
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Menu), scroll_visible=False)

    def _entries(self, width: int, palette: Palette) -> list[Entry]:
        entries = []
        for link in self._links:
            lines = self._lines(link, width, palette)
            verb = "Close" if link.kind == "term" else "Open"
            entries.append(Entry(lines, verb, partial(self._open, link), starts_group=True))
        return entries

    def _lines(self, link: Link, width: int, palette: Palette) -> Lines:
        if link.is_picture:
            # Its name or its description could be the answer.
            number = [other for other in self._links if other.is_picture].index(link) + 1
            return paragraph(f"Picture {number}", width, "bold")
        title = wrapped(literal(link.text or link.target, "bold"), width)
        if link.kind != "term":
            where = "Today's reviews" if link.target == REVIEW_LINK else link.target
            return title + paragraph(where, width, palette.muted)
        try:
            return title + render_markdown(definition(link.target, self._glossary), width, palette)
        except RungError as error:
            return title + paragraph(str(error), width, palette.warning)

    def _open(self, link: Link) -> None:
        self.app.pop_screen()
        if link.kind != "term":
            self._follow(link)
