"""Links, pictures and glossary terms, from the keyboard or by a click."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from rung.app.collection.lessons import lesson_at
from rung.app.common.errors import RungError
from rung.app.render.lines import Lines, literal, paragraph, wrapped
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.study.viewer import open_outside
from rung.app.tui.base import RungScreen
from rung.app.tui.keybar import KeyBar
from rung.app.tui.keys import settable
from rung.app.tui.menu import Entry, Menu
from rung.app.tui.pane import Pane
from rung.content.model.links import REVIEW_LINK, VIEWER_SUFFIXES, Link
from rung.content.parsing.links import definition, linked_file


class LinkingScreen(RungScreen):
    """A screen that shows text from one file of a course."""

    BINDINGS = [settable("pictures", "links", "Links")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "links" or bool(self.links())

    def open_lesson(self, path: Path, anchor: str) -> None:
        self.rung.learn(lesson_at(self.rung.collection, path), anchor)

    def open_reviews(self) -> None:
        self.rung.review()

    def source(self) -> tuple[Path, str]:
        """The course, and the file within it."""
        raise RungError("There is nothing to open here.")

    def glossary(self) -> Mapping[str, str]:
        # Keeps the parser out of a launch.
        from rung.content.parsing.course import shared_glossary  # noqa: PLC0415

        return shared_glossary(self.source()[0])

    def links(self) -> list[Link]:
        return []

    def go_to_section(self, anchor: str) -> None:
        raise RungError("Sections can be opened only from within their lesson.")

    def action_links(self) -> None:
        self.app.push_screen(LinksScreen(self.links(), self.glossary(), self.follow))

    def on_click(self, event: events.Click) -> None:
        if link := event.style.meta.get("link"):
            self.app.call_later(self.follow, Link(*link))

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
            elif (path := linked_file(link, *self.source())).suffix.lower() == ".md":
                self.open_lesson(path, link.anchor)
            elif path.suffix.lower() in VIEWER_SUFFIXES:
                open_outside(str(path))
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
