"""Turns a card and a seed into a question. The same seed gives the same question."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rung.app.questions.questions import ChoiceQuestion, CodeQuestion, Question, TextQuestion
from rung.app.questions.shuffling import shuffled
from rung.app.render.inline import plain_text
from rung.content.model.cards import Card
from rung.content.parsing.warnings import has_false_emphasis

if TYPE_CHECKING:
    from rung.app.sandbox.runner import Runner

MAX_SEED = 2**32 - 1


def new_seed() -> int:
    return random.SystemRandom().randint(0, MAX_SEED)


def pose(card: Card, seed: int, runner: Callable[[], "Runner"]) -> Question:
    """Blocks while a card's scripts run. One without scripts loads neither numpy nor a worker."""
    question = _question(card, seed, runner)
    for script in card.scripts_of("figure"):
        from rung.app.sandbox.notebook import LiveFigure, Notebook

        earlier = card.scripts_of("reference") if card.kind == "predict" else []
        notebook = Notebook(runner(), earlier, seed, card.timeout_seconds)
        question.figures.append(LiveFigure(notebook, script))
    return question


def _question(card: Card, seed: int, runner: Callable[[], "Runner"]) -> Question:
    if card.kind == "predict":
        from rung.app.questions.predict import pose_prediction

        return pose_prediction(card, seed, runner())
    texts: dict[str, Any] = {"prompt": card.prompt, "hints": card.hints, "why": card.why}
    if card.kind == "code":
        from rung.app.questions.code.exercise import Exercise

        return CodeQuestion(card=card, seed=seed, exercise=Exercise(card, seed, runner()), **texts)
    if card.kind == "type":
        answers = [text if has_false_emphasis(text) else plain_text(text) for text in card.accepted]
        return TextQuestion(card=card, seed=seed, answers=answers, **texts)
    if card.kind == "choice":
        choices = list(card.choices) if card.shuffle is False else shuffled(card.choices, seed)
        return ChoiceQuestion(card=card, seed=seed, choices=choices, **texts)
    return Question(card=card, seed=seed, **texts)
