"""Grading an answer that is given all at once, as on the command line."""

from collections.abc import Sequence

from rung.app.common.errors import RungError
from rung.app.questions.questions import ChoiceQuestion, CodeQuestion, Question, TypedQuestion
from rung.app.questions.verdict import Verdict


def grade_answers(question: Question, answers: Sequence[str]) -> Verdict:
    if isinstance(question, ChoiceQuestion):
        return question.grade({question.position_of(text) for text in answers})
    if not isinstance(question, CodeQuestion | TypedQuestion):
        raise RungError(f"A {question.card.kind} card is graded by the learner, not by Rung.")
    if len(answers) > 1:
        raise RungError("Only a choice takes more than one --answer.")
    if isinstance(question, CodeQuestion):
        return question.exercise.submit(answers[0])
    return question.grade(answers[0])
