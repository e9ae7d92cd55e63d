"""Which widget answers which question."""

from typing import Any

from rung.app.questions.questions import ChoiceQuestion, CodeQuestion, Question, TypedQuestion
from rung.app.study.turn import Turn
from rung.app.tui.cards.choice import ChoiceView
from rung.app.tui.cards.recall import RecallView
from rung.app.tui.cards.view import CardView


def view_for(question: Question, turn: Turn, in_lesson: bool = False) -> CardView[Any]:
    match question:
        case CodeQuestion():
            from rung.app.tui.cards.code import CodeView

            return CodeView(question, turn, in_lesson)
        case ChoiceQuestion():
            return ChoiceView(question, turn)
        case TypedQuestion():
            from rung.app.tui.cards.typed import TypedView

            return TypedView(question, turn)
    return RecallView(question, turn)
