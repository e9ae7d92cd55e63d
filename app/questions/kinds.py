"""Turns a card and a seed into a question. The same seed gives the same question."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, assert_never

from rung.app.questions.choice import ChoiceQuestion
from rung.app.questions.question import Question
from rung.app.questions.recall import RecallQuestion
from rung.app.questions.text import TextQuestion
from rung.content.model.cards import Card, CardKind

if TYPE_CHECKING:
    from rung.app.sandbox.runner import Runner

MAX_SEED = 2**32 - 1
# Called only for a card with scripts, so that any other starts no process.
RunnerMaker = Callable[[], "Runner"]


class Way(NamedTuple):
    """How one kind of card is asked."""

    pose: Callable[[Card, int, RunnerMaker], Question]
    # Posing it takes long enough to be worth doing ahead.
    runs_scripts: bool = False
    # In an exam, one variant that nobody has seen grades everyone's answer.
    is_shared: bool = False


def way_of(kind: CardKind) -> Way:
    match kind:
        case "recall" | "cloze":
            return Way(_recollection)
        case "type":
            return Way(lambda card, seed, _: TextQuestion.of(card, seed))
        case "choice":
            return Way(lambda card, seed, _: ChoiceQuestion.of(card, seed))
        case "order":
            return Way(_ordering)
        case "match":
            return Way(_matching)
        case "predict":
            return Way(_prediction, runs_scripts=True)
        case "code":
            return Way(_exercise, runs_scripts=True, is_shared=True)
        case _:
            assert_never(kind)


def new_seed() -> int:
    return random.SystemRandom().randint(0, MAX_SEED)


def pose(card: Card, seed: int, runner: RunnerMaker) -> Question:
    """Blocks while the card's scripts run."""
    question = way_of(card.kind).pose(card, seed, runner)
    for script in card.scripts_of("figure"):
        from rung.app.sandbox.notebook import LiveFigure, Notebook  # noqa: PLC0415 (the sandbox)

        earlier = card.scripts_of("reference") if card.is_filled_in else []
        notebook = Notebook(runner(), earlier, seed, card.timeout_seconds)
        question.figures.append(LiveFigure(notebook, script))
    return question


def _recollection(card: Card, seed: int, runner: RunnerMaker) -> Question:
    if not card.is_filled_in:
        return RecallQuestion(card, seed)
    from rung.app.questions.predict import variant_of  # noqa: PLC0415 (numpy, the sandbox)

    return RecallQuestion(card, seed, values=variant_of(card, seed, runner()).values)


def _ordering(card: Card, seed: int, _: RunnerMaker) -> Question:
    from rung.app.questions.order import OrderQuestion  # noqa: PLC0415 (few launches need it)

    return OrderQuestion.of(card, seed)


def _matching(card: Card, seed: int, _: RunnerMaker) -> Question:
    from rung.app.questions.match import MatchQuestion  # noqa: PLC0415 (few launches need it)

    return MatchQuestion.of(card, seed)


def _prediction(card: Card, seed: int, runner: RunnerMaker) -> Question:
    from rung.app.questions.predict import pose_prediction  # noqa: PLC0415 (numpy, the sandbox)

    return pose_prediction(card, seed, runner())


def _exercise(card: Card, seed: int, runner: RunnerMaker) -> Question:
    from rung.app.questions.code.question import pose_code  # noqa: PLC0415 (numpy, the sandbox)

    return pose_code(card, seed, runner())
