"""Which widget takes which type of input. This is the full screen's only such table."""

from typing import Any, assert_never

from rung.app.questions.inputs import (
    ChoicesInput,
    CodeInput,
    Input,
    MatchInput,
    OrderInput,
    PartsInput,
    RevealInput,
    TextInput,
)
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
        case PartsInput():
            from rung.app.tui.cards.parts import PartsView  # noqa: PLC0415 (Textual's inputs)

            return PartsView
        case OrderInput():
            from rung.app.tui.cards.order import OrderView  # noqa: PLC0415 (few launches need it)

            return OrderView
        case MatchInput():
            from rung.app.tui.cards.match import MatchView  # noqa: PLC0415 (few launches need it)

            return MatchView
        case CodeInput():
            from rung.app.tui.cards.code import CodeView  # noqa: PLC0415 (the editor)

            return CodeView
        case _:
            assert_never(wanted)
