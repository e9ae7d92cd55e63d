"""The card that each type of question becomes."""

import re
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from msgspec.structs import replace

from rung.app.common.errors import RungError
from rung.content.formats.moodle.draft import ANYTHING_ELSE, Draft
from rung.content.formats.moodle.gaps import split_at_gaps
from rung.content.formats.moodle.numbers import calculated_card, numerical_card
from rung.content.formats.moodle.questions import Question, Text
from rung.content.formats.moodle.text import literal
from rung.content.formats.notes import Skipped, WrittenCard
from rung.content.parsing.kinds import MAX_CARD_CHARACTERS
from rung.content.parsing.spans import Spans

NO_MODEL_ANSWER = "This question has no model answer."

_WILDCARD = re.compile(r"(?<!\\)\*")
# Such as "Both A and C", or "a) y b) son correctas".
_NAMES_OTHER_CHOICES = re.compile(
    r"(?:\w+ ){0,3}\(?[a-e]\)?(?:, \(?[a-e]\)?)*,? (?:and|&|und|y|et) \(?[b-f]\)?(?: \w+){0,3}\.?",
    re.IGNORECASE,
)


def cards_of(questions: list[Question]) -> Iterator[WrittenCard | Skipped]:
    """As `Deck.notes_of`. What a card lacks of its question is listed as skipped too."""
    for question in questions:
        try:
            if len(question.text.source) > 2 * MAX_CARD_CHARACTERS:
                raise RungError(f"its text is over {2 * MAX_CARD_CHARACTERS:,} characters")
            parts = split_at_gaps(question)
        except RungError as error:
            yield Skipped(question.where, str(error))
            continue
        for part in parts:
            yield _card(part)


def _card(question: Question) -> WrittenCard | Skipped:
    if question.type == "description":
        reason = "it is a description, which asks nothing; copy it into any card that needs it"
        return Skipped(question.where, reason)
    if question.type not in _WRITERS:
        return Skipped(question.where, f'Rung has no card for the type "{question.type[:40]}"')
    try:
        # On a copy, since a writer may change its question.
        draft = Draft(replace(question))
        text = _WRITERS[question.type](draft)
    except RungError as error:
        return Skipped(question.where, str(error))
    losses = tuple(dict.fromkeys(draft.losses))
    return WrittenCard(question.id, question.where, question.deck, text, losses)


def _choice(draft: Draft) -> str:
    question = draft.question
    # Moodle's own editor passes over a choice that was left empty.
    answers = [answer for answer in question.answers if answer.text.source or answer.text.lacks]
    question.answers = answers
    texts = [draft.essential(answer.text) for answer in answers]
    if not all(texts):
        raise RungError("one of its choices shows as nothing")
    if question.picks_one:
        marks = [answer.is_right for answer in answers]
        draft.note_part_marks(texts)
        if sum(marks) > 1:
            draft.losses.append(f"any one of {sum(marks)} choices is right, but here you pick all")
    else:
        marks = [answer.percent > 0 for answer in answers]
        if len({round(answer.percent) for answer in answers if answer.percent > 0}) > 1:
            draft.losses.append("its right choices have different weights, but count alike here")
    if not any(marks):
        raise RungError("none of its choices earns full marks")
    shuffles = question.shuffles and question.type != "truefalse"
    if any(map(_NAMES_OTHER_CHOICES.fullmatch, texts)) and len(texts) <= len(ascii_lowercase):
        shuffles = False
        if not re.match(r"\(?[aA]\\?[.)]", texts[0]):
            texts = [
                f"({letter}) {text}" for letter, text in zip(ascii_lowercase, texts, strict=False)
            ]
    choices = dict.fromkeys(map(_task, marks, texts))
    return draft.card(
        "choice", [("Choices", list(choices))], texts, shuffle="" if shuffles else "false"
    )


def _task(is_right: bool, text: str) -> str:
    # A fence must start its line.
    return (
        ("[x]" if is_right else "[ ]") + ("\n" if text.startswith(("```", "~~~")) else " ") + text
    )


def _short_answer(draft: Draft) -> str:
    answers = draft.question.answers
    patterns = [answer.text.source for answer in answers]
    names = [_as_shown(pattern) for pattern in patterns]
    right = [pattern for pattern, answer in zip(patterns, answers, strict=True) if answer.is_right]
    right = list(dict.fromkeys(filter(None, right)))
    if not right:
        raise RungError("none of its answers earns full marks")
    if not all(pattern.strip("*") for pattern in right):
        raise RungError("it takes any answer as right")
    draft.note_part_marks(names)
    solution = " or ".join(map(_as_shown, right))
    exact = [pattern for pattern in right if not _WILDCARD.search(pattern)]
    if draft.question.minds_case and any(text.lower() != text.upper() for text in right):
        return draft.self_graded("letter case counts in it", f"{solution}\n\nCase counts.", names)
    if not exact:
        return draft.self_graded("its answers have wildcards", solution, names)
    if wild := [pattern for pattern in right if pattern not in exact]:
        draft.losses.append(f"it does not accept the answers with wildcards: {', '.join(wild)}")
    accepted = list(map(_as_shown, exact))
    return draft.card("type", [("Answer", accepted if len(accepted) > 1 else accepted[0])], names)


def _as_shown(pattern: str) -> str:
    if pattern == "*":
        return ANYTHING_ELSE
    return literal(_WILDCARD.sub("…", pattern).replace("\\*", "*"))


def _matching(draft: Draft) -> str:
    sides = [(draft.essential(a.left), draft.essential(a.text)) for a in draft.question.answers]
    pairs = dict.fromkeys((left, right) for left, right in sides if left)
    if not all(right for _, right in pairs):
        raise RungError("one of its pairs has no right side")
    in_use = {right for _, right in pairs}
    decoys = dict.fromkeys(right for _, right in sides if right and right not in in_use)
    entries = []
    for left, right in pairs:
        gap = "\n" if "\n" in left + right else " "
        entries.append(gap.join([_side(left), "::", _side(right)]))
    return draft.card("match", [("Pairs", entries), ("Decoys", list(map(_side, decoys)))])


def _side(markdown: str) -> str:
    """With no "::" that could be taken for the one between the two sides."""
    spans = Spans(markdown)
    return re.sub(
        "::", lambda mark: "\\::" if spans.at(mark.start()) == "prose" else "::", markdown
    )


def _ordering(draft: Draft) -> str:
    steps = [draft.essential(answer.text) for answer in draft.question.answers]
    if draft.question.asks_a_sample:
        draft.losses.append("it can ask for a few of its steps, but here you order them all")
    return draft.card("order", [("Steps", list(filter(None, steps)))])


def _essay(draft: Draft) -> str:
    question = draft.question
    if template := draft.optional(question.template):
        draft.prompt += f"\n\n{template}"
    answer = draft.optional(question.marking_notes)
    if not answer:
        answer, question.feedback = draft.optional(question.feedback), Text()
    if not answer:
        draft.losses.append("it has no model answer to compare yours with")
    return draft.card("recall", [("Answer", answer or NO_MODEL_ANSWER)], write="true")


_WRITERS: dict[str, Callable[[Draft], str]] = {
    "multichoice": _choice,
    "truefalse": _choice,
    "shortanswer": _short_answer,
    "numerical": numerical_card,
    "calculated": calculated_card,
    "calculatedmulti": calculated_card,
    "matching": _matching,
    "ordering": _ordering,
    "essay": _essay,
}
