"""A section's blocks, laid out as far as the learner may see."""

from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.widget import Widget

from rung.app.render.lines import Lines, indented, paragraph, wrapped
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.sandbox.notebook import LiveFigure
from rung.app.study.lesson import LessonPlayer
from rung.app.tui.background import when_done
from rung.app.tui.lesson.asked import AskedView
from rung.app.tui.lesson.failures import explain
from rung.app.tui.page import Page
from rung.app.views.lesson_text import NO_VALUES, static_lines, titled_section, tone_of
from rung.content.model.lesson import Asked, Block, Label, Listing, Plot, Section, texts_of

# Enough to fill a tall screen. The rest follows once that has been painted.
_BLOCKS_AT_ONCE = 12


class SectionView(VerticalGroup):
    """A widget for each block of a section, up to any prompt that hides the rest."""

    DEFAULT_CSS = """
    SectionView > * { margin-top: 1; }
    SectionView > .framed { padding-left: 1; border-left: outer $foreground 15%; }
    SectionView > .accent { border-left: outer $primary 30%; }
    SectionView > .good { border-left: outer $success 60%; }
    SectionView > .warning { border-left: outer $warning 60%; }
    SectionView > .joined { margin-top: 0; padding: 1 0 0 1; }
    SectionView > .snug { margin-top: 0; }
    SectionView > .framed.current { border-left: outer $primary; }
    """

    def __init__(self, section: Section, player: LessonPlayer, at_least: int = 0) -> None:
        super().__init__()
        self.section, self._player = section, player
        self._first_batch = at_least + _BLOCKS_AT_ONCE
        self.shown: list[Widget] = []
        self._note = Page(self._draw_note)

    @property
    def is_held(self) -> bool:
        """Whether the last block shown is a prompt that hides the rest."""
        last = self.section.blocks[len(self.shown) - 1] if self.shown else None
        return (
            isinstance(last, Asked) and last.hides_what_follows and self._player.is_open(last.card)
        )

    @property
    def is_whole(self) -> bool:
        return len(self.shown) == len(self.section.blocks)

    def compose(self) -> ComposeResult:
        self._player.prepare(self.section)
        yield from self._next_blocks(self._first_batch)
        yield self._note

    def on_mount(self) -> None:
        self._await_values()

    def _await_values(self) -> None:
        if (values := self._player.values(self.section)) and not values.done():
            when_done(self, values, self._redraw_text)
        self._redraw_text()

    async def on_card_view_answered(self) -> None:
        await self._extend()

    def visible_texts(self) -> Iterator[str]:
        for block, widget in zip(self.section.blocks, self.shown, strict=False):
            if isinstance(widget, AskedView) and widget.view:
                yield from widget.view.visible_texts()
            elif isinstance(widget, AskedView):
                yield widget.card.prompt
                if not widget.is_open:
                    yield widget.card.why
            elif isinstance(widget, FoldView) and widget.inside:
                yield from widget.inside.visible_texts()
            yield from texts_of([block])

    async def _extend(self) -> None:
        await self.mount_all(self._next_blocks(_BLOCKS_AT_ONCE), before=self._note)
        self._settle()

    def _settle(self) -> None:
        self._note.display = bool(self._draw_note(40, self._note.palette))
        self._note.redraw()
        if not self.is_whole and not self.is_held:
            self.call_after_refresh(self._extend)

    def _redraw_text(self) -> None:
        for widget in self.shown:
            if type(widget) is Page:
                widget.redraw()
        self._settle()

    def _draw_note(self, width: int, palette: Palette) -> Lines:
        values = self._player.values(self.section)
        if values and values.done() and (error := values.exception()):
            reason = explain(error, self._player, self, self._await_values)
            return paragraph(f"{NO_VALUES} {reason}", width, palette.warning)
        if self.is_held and not self.is_whole:
            return paragraph("The rest appears once you have answered.", width, palette.muted)
        return []

    def _next_blocks(self, most: int) -> list[Widget]:
        start = len(self.shown)
        while not self.is_whole and not self.is_held and len(self.shown) < start + most:
            block = self.section.blocks[len(self.shown)]
            before = self.section.blocks[len(self.shown) - 1] if self.shown else None
            widget = self._widget(block)
            if block.box:
                widget.add_class("framed", tone_of(block.box))
                if before and before.box == block.box and not isinstance(block, Label):
                    widget.add_class("snug" if isinstance(before, Label) else "joined")
            elif isinstance(block, Asked | Listing | Plot):
                widget.add_class("framed")
            self.shown.append(widget)
        return self.shown[start:]

    def _widget(self, block: Block) -> Widget:
        match block:
            case Asked():
                return AskedView(block.card, self._player)
            case Section():
                return FoldView(block, self._player)
            case Plot():
                return self._figure(block)
            case Listing():
                # Keeps the editor and tree-sitter out of a page that has no listing.
                from rung.app.tui.lesson.listing import ListingView  # noqa: PLC0415

                return ListingView(block, self._player)
        fill = partial(self._player.filled, section=self.section)
        return Page(partial(static_lines, block, fill))

    def _figure(self, plot: Plot) -> Widget:
        # Keeps the plotting modules out of a page that has no figure.
        from rung.app.tui.figure import FigureView  # noqa: PLC0415

        view = FigureView(plot.script.height)
        view.explain = self._player.explain

        def draw() -> None:
            drawing = self._player.figure(plot)
            when_done(self, drawing, partial(fill_in, drawing))

        def fill_in(drawing: Future[LiveFigure]) -> None:
            if error := drawing.exception():
                view.error = explain(error, self._player, view, draw)
                view.redraw()
            else:
                view.error = ""
                view.show(drawing.result())
            self.refresh_bindings()

        draw()
        return view


class FoldView(VerticalGroup, can_focus=True):
    """An optional chapter, folded under its title. Nothing in it runs until it is opened."""

    BINDINGS = [Binding("enter", "fold", "Open")]

    def __init__(self, section: Section, player: LessonPlayer) -> None:
        super().__init__()
        self.section, self._player = section, player
        self.inside: SectionView | None = None
        self.heading = Page(self._draw_heading)

    @property
    def verb(self) -> str:
        return "Fold" if self.inside else "Unfold"

    def compose(self) -> ComposeResult:
        yield self.heading

    def key_label(self, action: str, description: str) -> str:
        return self.verb

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.has_focus

    def activate(self) -> None:
        self.call_later(self.action_fold)

    async def on_click(self, event: events.Click) -> None:
        if self.heading.region.contains_point(event.screen_offset):
            await self.action_fold()

    def on_mount(self) -> None:
        self.watch(self, "has_focus", self.heading.redraw, init=False)

    async def action_fold(self) -> None:
        if self.inside:
            await self.inside.remove()
            self.inside = None
        else:
            self.inside = SectionView(self.section, self._player)
            await self.mount(self.inside)
            # Back to reading, with the chapter at the top of the screen.
            self.screen.set_focus(None)
            self.call_after_refresh(lambda: self.heading.reveal_rows(0, self.outer_size.height))
        self.heading.redraw()
        self.screen.refresh_bindings()

    def _draw_heading(self, width: int, palette: Palette) -> Lines:
        title = titled_section(self.section, "", palette)
        if self.has_focus:
            title.stylize("reverse", 0, len(self.section.title))
        lines = wrapped(title, width - 2)
        lines += render_markdown(self.section.summary, width - 2, palette)
        return indented(lines, Text("▾ " if self.inside else "▸ ", palette.accent))
