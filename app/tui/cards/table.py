"""Which widget takes which type of input. This is the full screen's only such table."""

from typing import Any, assert_never

from rung.app.questions.inputs import ChoicesInput, CodeInput, Input, RevealInput, TextInput
from rung.app.tui.cards.choice import ChoiceView
from rung.app.tui.cards.recall import RecallView
from rung.app.tui.cards.view import CardView


def view_class(wanted: Input) -> type[CardView[Any]]:
    match wanted:
        case RevealInput():
            return RecallView
        case ChoicesInput():
            return ChoiceView
        case TextInput():
            from rung.app.tui.cards.typed import TypedView  # noqa: PLC0415 (Textual's inputs)

            return TypedView
        case CodeInput():
            from rung.app.tui.cards.code import CodeView  # noqa: PLC0415 (the editor)

            return CodeView
        case _:
            assert_never(wanted)
