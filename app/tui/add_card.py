"""Making a card without leaving Rung."""

from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from secrets import token_hex

import msgspec
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content
from textual.events import DescendantBlur, DescendantFocus
from textual.timer import Timer
from textual.widgets import Label, TextArea

from rung.app.authoring.adding import add_card, courses_to_add_to, duplicates_of
from rung.app.authoring.new_card import BOXES, Form, FormKind, NewCard, make_card
from rung.app.collection.courses import OWN_COURSE
from rung.app.common.digest import digest
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.common.words import counted
from rung.app.questions.kinds import RunnerMaker
from rung.app.render.lines import Lines, paragraph
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.sandbox.errors import NeedsTrust
from rung.app.study.drafts import Draft
from rung.app.tui.background import when_done
from rung.app.tui.base import RungScreen
from rung.app.tui.cards.answer_box import AnswerBox, AnswerLine
from rung.app.tui.keybar import KeyBar
from rung.app.tui.keys import settable
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.app.tui.picker import Picker
from rung.app.views.new_card_text import duplicate_notice, preview_lines

_ABOUT = """\
- Type a question and its answer. Markdown and `$maths$` work, and code stays code.
- `{{c1::this}}` in the question makes a blank to fill.
- Paste a Python function and a call or two, and it becomes an exercise.
- Paste code that prints, and it becomes "What does this print?"."""
_NEEDS_TRUST = (
    "Code cannot be confined on this machine, and this could read, change or send your files. "
    "Rung would call it some hundreds of times, with varied arguments. Run it only if you trust it."
)
_LAST_COURSE = "course last added to"
# How long typing must pause before the card is made, and before its code is run.
_PAUSE_SECONDS, _LONG_PAUSE_SECONDS = 0.15, 0.6


class _Preview(Page, can_focus=True):
    """The card as it will be. It takes the focus so that the arrows scroll it."""


class AddCardScreen(RungScreen):
    """A form for a new card, above its preview. What is typed is kept until it is saved."""

    CSS = """
    AddCardScreen {
        align-horizontal: center;
        & > * { max-width: 100; }
        KeyBar { max-width: 100%; }
        #choices { padding: 0 1 0 2; }
        #choices Label { color: $text-muted; padding-right: 1; }
        #choices Input { width: 1fr; }
        #kind { width: 25; }
        AnswerBox { margin: 0 1; max-width: 100; }
        AnswerBox TextArea { min-height: 1; max-height: 10vh; scrollbar-size: 1 0; }
        AnswerBox TextArea:focus { max-height: 34vh; }
        &.-short AnswerBox {
            margin: 0 2 0 0;
            border-left: none;
            border-right: none;
            border-bottom: none;
        }
        &.-short AnswerBox TextArea:focus { max-height: 30vh; }
        #status { padding: 0 2; }
        #preview { border-top: solid $panel; border-title-color: $text-muted; }
        #preview:focus-within { border-top: solid $primary; }
    }
    """
    # Where there are few rows, a box has only its top edge, which leaves more to the preview.
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]
    BINDINGS = [
        settable("submit", "save", "Save", letters=False, priority=True),
        Binding("tab", "app.focus_next", "Next"),
        Binding("shift+tab", "app.focus_previous", show=False),
        settable("kind", "turn_kind", "Kind", letters=False, priority=True),
        settable("clear", "clear", "Clear", letters=False, priority=True),
        settable("trust", "trust", "Run it unconfined", letters=False, priority=True),
        Binding("escape", "leave", "Close"),
    ]
    HELP_TOPIC = "Adding a card"
    HARMLESS_ACTIONS = ("app.focus_next", "app.focus_previous", "turn_kind")

    def __init__(self, given: Form | None = None) -> None:
        """With `given`, it is for that one card, and closes once that is saved."""
        super().__init__()
        collection = self.rung.collection
        self._given = given
        self._draft_name = f"new-card-{digest(given.front)}" if given else "new-card"
        self._draft = Draft(collection.home, self._draft_name, "")
        spares = sorted(self._draft.path.parent.glob(f"spare-*-{self._draft_name}.txt"))
        if spares and not self._draft.path.exists():
            self._draft = Draft(collection.home, spares[0].stem, "")
        form = given or Form()
        with suppress(msgspec.MsgspecError):
            form = msgspec.json.decode(self._draft.read() or "", type=Form)
        last_course = collection.interface_state(_LAST_COURSE) or OWN_COURSE
        self._course = Picker("Course", courses_to_add_to(collection), last_course)
        kinds: dict[FormKind | None, str] = {None: "", **{kind: kind for kind in BOXES}}
        self._kind = Picker("Kind", kinds, form.chosen_kind)
        self._kind.id = "kind"
        self._tags = AnswerLine(printable(form.tags))
        texts = (form.front, form.back, form.task)
        self._boxes = [AnswerBox("", multiline=True, text=printable(text)) for text in texts]
        self._status = Page(self._draw_status, id="status")
        self._preview = _Preview(self._draw_preview)
        # The last form that was made into a card, and that card or why there is none.
        self._made_from: Form | None = None
        self._made: NewCard | str = ""
        self._duplicate = ""
        self._is_checking = False
        # The form that is to be saved as soon as it has been checked.
        self._to_save: Form | None = None
        self._pause: Timer | None = None
        self._warned_about: Form | None = None
        # The code that the learner has let run unconfined. Any change to it is asked about again.
        self._trusted: tuple[str, str] | None = None

    @property
    def form(self) -> Form:
        front, back, task = (box.typed for box in self._boxes)
        return Form(front, back, task, self._tags.value, self._kind.value)

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._course, self._kind, Label("Tags"), self._tags, id="choices")
        yield from self._boxes
        yield self._status
        frame = Vertical(Pane(self._preview), id="preview")
        frame.border_title = "Preview"
        yield frame
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self._boxes[0].field)
        self._changed()

    def on_descendant_blur(self, event: DescendantBlur) -> None:
        """A box shrinks when it is left, and its first lines say most."""
        if isinstance(event.widget, TextArea):
            event.widget.scroll_home(animate=False)

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        if isinstance(event.widget, TextArea):
            self.call_after_refresh(event.widget.scroll_cursor_visible)

    def source(self) -> tuple[Path, str]:
        return Path(self.rung.collection.course(self._course.value).location), "cards.md"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "trust" or self._made == _NEEDS_TRUST

    def action_trust(self) -> None:
        if self.form == self._made_from:
            self._trusted, self._made_from = (self.form.front, self.form.back), None
            self._make()

    def action_turn_kind(self) -> None:
        self._kind.action_turn(1)

    def action_clear(self) -> None:
        self._empty_the_boxes()
        self.rung.tell("Cleared. ^Z in a box brings its text back.")

    def action_save(self) -> None:
        self._to_save = self.form
        self._make()

    def action_leave(self) -> None:
        if not self._keep_draft() and self._warned_about != self.form:
            # Only a second Esc discards what could not be kept.
            self._warned_about = self.form
            return
        if self._draft.path.exists():
            self.rung.tell("Not saved yet. It is kept for when you come back.")
        super().action_leave()

    def on_unmount(self) -> None:
        self._keep_draft()

    def _changed(self) -> None:
        form = self.form
        titles = BOXES[form.kind]
        for position, box in enumerate(self._boxes):
            is_used = position < len(titles)
            box.display = is_used or bool(box.typed)
            box.border_title = Content(titles[position] if is_used else "Not part of this kind")
        self._kind.names[None] = f"auto: {msgspec.structs.replace(form, chosen_kind=None).kind}"
        self._kind.redraw()
        self._status.redraw()
        if self._pause:
            self._pause.stop()
        seconds = _LONG_PAUSE_SECONDS if form.runs_code else _PAUSE_SECONDS
        self._pause = self.set_timer(seconds, self._make)

    on_text_area_changed = on_input_changed = on_picker_changed = _changed

    def _make(self) -> None:
        """Bring the card up to date with the form. Only one check runs at a time."""
        self._keep_draft()
        form = self.form
        trusted = self._trusted == (form.front, form.back)
        work = partial(_card_or_reason, form, self.rung.loader.runner_maker(OWN_COURSE), trusted)
        if form == self._made_from:
            self._save_if_asked()
        elif not form.runs_code:
            self._show(form, work())
        elif not self._is_checking:
            self._is_checking = True
            future = self.rung.loader.in_background(work)
            when_done(self, future, partial(self._checked, form, future))
        self._status.redraw()

    def _checked(self, form: Form, future: Future[NewCard | str]) -> None:
        self._is_checking = False
        if form == self.form:
            self._show(form, future.result())
        else:
            self._make()

    def _show(self, form: Form, made: NewCard | str) -> None:
        self._made_from, self._made, self._duplicate = form, made, ""
        asked = made.cards[0] if isinstance(made, NewCard) else form.question_so_far()
        if asked and (duplicates := duplicates_of(self.rung.collection, asked)):
            self._duplicate = duplicate_notice(duplicates)
        self._status.redraw()
        self._preview.redraw()
        self.refresh_bindings()
        self._save_if_asked()

    def _save_if_asked(self) -> None:
        asked, self._to_save = self._to_save, None
        if asked == self._made_from:
            if isinstance(self._made, NewCard):
                self.rung.attempt(partial(self._save, self._made))
            else:
                self.rung.tell(f"Not saved. {self._made}", failed=True)

    def _save(self, new: NewCard) -> None:
        collection, course = self.rung.collection, self._course.value
        add_card(collection, course, new.text)
        self._empty_the_boxes()
        self._made_from = None
        self._keep_draft()
        saved = f"Saved {counted(len(new.cards), 'card')} in {self._course.names[course]}."
        self.rung.tell(f"{saved} {self._duplicate}".strip())
        with suppress(RungError):
            collection.save_interface_state({_LAST_COURSE: course})
        if self._given and self.is_current:
            self.app.pop_screen()

    def _empty_the_boxes(self) -> None:
        for field in self.query(TextArea):
            field.clear()
        self.set_focus(self._boxes[0].field)

    def _keep_draft(self) -> bool:
        form = self.form
        if self._draft.saved_elsewhere() is not None:
            # That file is now another window's. Each card comes back in its turn.
            name = f"spare-{token_hex(4)}-{self._draft_name}"
            self._draft = Draft(self.rung.collection.home, name, "")
        try:
            if form.is_blank or form == self._given:
                self._draft.clear()
            else:
                self._draft.save(msgspec.json.encode(form).decode())
        except (RungError, OSError) as error:
            self.rung.tell(f"What you typed cannot be kept. {error}", failed=True)
            return False
        return True

    def _draw_status(self, width: int, palette: Palette) -> Lines:
        form, made = self.form, self._made
        if form.runs_code and form != self._made_from and form.front.strip():
            return paragraph("Running it…", width, palette.muted)
        lines = paragraph(self._duplicate, width, palette.warning) if self._duplicate else []
        if isinstance(made, NewCard) and made.remark:
            return lines + paragraph(made.remark, width, palette.good)
        if isinstance(made, str) and not form.is_blank:
            return lines + paragraph(
                made, width, palette.warning if form.runs_code else palette.muted
            )
        return lines

    def _draw_preview(self, width: int, palette: Palette) -> Lines:
        if isinstance(self._made, NewCard):
            return preview_lines(self._made, width, palette)
        so_far = self._made_from.question_so_far() if self._made_from else None
        return render_markdown(so_far.prompt if so_far else _ABOUT, width, palette)


def _card_or_reason(form: Form, runner: RunnerMaker, trusted: bool) -> NewCard | str:
    try:
        return make_card(form, runner, trusted)
    except NeedsTrust:
        return _NEEDS_TRUST
    except RungError as error:
        return str(error)
    except RecursionError:
        return "That code is nested too deeply to be read."
