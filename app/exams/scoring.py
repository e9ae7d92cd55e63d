"""One answer's score, found by asking the card again as the student saw it."""

from contextlib import suppress

from rung.app.exams.papers import Dealt
from rung.app.exams.shared_questions import SharedQuestions
from rung.app.questions.kinds import pose, way_of
from rung.app.questions.paper import as_on_paper
from rung.app.questions.score import Score
from rung.app.sandbox.errors import Cancelled, CannotGrade, NeedsTrust, ScriptFailed
from rung.app.sandbox.runner import Runner
from rung.content.model.cards import Card

PROMPT_CHANGED = "the prompt has changed since the paper was built, so it was not rescored"


def score(
    dealt: Dealt,
    answer: str,
    now: Card | None,
    as_built: Card,
    earlier: Score | None,
    runner: Runner,
    shared: SharedQuestions,
) -> Score:
    """`now` is the card as the course has it, and `earlier` this same answer's last score."""
    if earlier and not now:
        # The key's copy may be the very one that a fix has since put right.
        return earlier
    card, flag = now or as_built, PROMPT_CHANGED
    try:
        if way_of(card.kind).is_shared:
            question = shared.question_for(card, as_built)
        else:
            question = as_on_paper(card, dealt.seed, dealt.fingerprint, lambda: runner)
        if question and card != as_built:
            # The old script may need a module that has changed since.
            with suppress(ScriptFailed):
                question.allow_for(lambda: pose(as_built, dealt.seed, lambda: runner))
        if question:
            return question.score(answer, as_built)
    except (NeedsTrust, Cancelled):
        raise
    except CannotGrade as error:
        flag = f"it could not be rerun: {error}"
    if not earlier and now and now != as_built:
        earlier = score(dealt, answer, None, as_built, None, runner, shared)
    kept = earlier or Score.of(None, as_built.prompt, answer)
    kept.flag = flag
    return kept
