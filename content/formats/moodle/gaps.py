"""Questions with gaps in their text. Each gap becomes a question of its own, graded as it was."""

import html
import re

from msgspec.structs import replace

from rung.app.common.errors import RungError
from rung.content.formats.moodle.questions import BLANK, Answer, Question, Text, number_of

MAX_GAPS = 100
ASKED = "[?]"

_TYPES = (
    "NUMERICAL|NM|SHORTANSWER(?:_C)?|SAC?|MWC?|MULTI(?:CHOICE|RESPONSE)(?:_[VHS]+)?|M[CR][VHS]*"
)
EMBEDDED_OPENING = re.compile(rf"\{{\d*:({_TYPES}):")
_EMBEDDED = re.compile(
    rf"{EMBEDDED_OPENING.pattern}((?:\\.|(?!\{{\d*:[A-Z])[^\\}}])++)\}}", re.DOTALL
)
_ALTERNATIVE = re.compile(r"\s*(?:(?P<right>=)|%(?P<percent>-?\d{1,3}(?:[.,]\d*)?)%)?")
_FEEDBACK = re.compile(r"(?<![\\&])(?<!&amp;)#")
_NUMBERED = re.compile(r"\[\[(\d{1,4})\]\]")


def split_at_gaps(question: Question) -> list[Question]:
    """The questions that it is made of. One without gaps is its own only part."""
    if question.type not in ("cloze", "gapselect"):
        return [question]
    pattern, read = (_EMBEDDED, _embedded) if question.type == "cloze" else (_NUMBERED, _numbered)
    source = question.text.source
    gaps = list(pattern.finditer(source))
    if not gaps or EMBEDDED_OPENING.search(pattern.sub("", source)):
        raise RungError("it has no gaps, or one that is never closed")
    if len(gaps) > MAX_GAPS:
        raise RungError(f"it has over {MAX_GAPS} gaps")
    parts = []
    for number, gap in enumerate(gaps, 1):
        before, after = (
            pattern.sub(BLANK, side) for side in (source[: gap.start()], source[gap.end() :])
        )
        part = read(question, gap)
        part.text = replace(question.text, source=before + ASKED + after)
        if len(gaps) > 1:
            part.id, part.where = f"{question.id}-{number}", f"gap {number} of {question.where}"
        parts.append(part)
    return parts


def _embedded(question: Question, gap: re.Match[str]) -> Question:
    """From a gap such as {1:MC:wrong#feedback~=right}."""
    kind, text_format = gap[1], question.text.format
    answers = [
        _alternative(text, text_format) for text in re.split(r"(?<!\\)~", gap[2]) if text.strip()
    ]
    if kind.startswith("N"):
        return replace(question, type="numerical", answers=list(map(_as_number, answers)))
    if kind.startswith(("S", "MW")):
        typed = [replace(a, text=Text(html.unescape(a.text.source))) for a in answers]
        return replace(question, type="shortanswer", answers=typed, minds_case=kind.endswith("C"))
    return replace(
        question,
        type="multichoice",
        answers=answers,
        picks_one=not kind.startswith(("MR", "MULTIRESPONSE")),
        shuffles=kind.endswith("S"),
    )


def _alternative(written: str, text_format: str) -> Answer:
    start = _ALTERNATIVE.match(written)
    assert start, "the pattern matches an empty text"
    percent = 100.0 if start["right"] else float(number_of(start["percent"] or "0"))
    text, feedback, *_ = *_FEEDBACK.split(written[start.end() :], maxsplit=1), ""
    text, feedback = (re.sub(r"\\([}#~])", r"\1", side).strip() for side in (text, feedback))
    return Answer(Text(text, text_format), percent, Text(feedback, text_format))


def _as_number(answer: Answer) -> Answer:
    value, _, tolerance = answer.text.source.partition(":")
    return replace(answer, text=Text(value), tolerance=tolerance)


def _numbered(question: Question, gap: re.Match[str]) -> Question:
    """From a gap such as [[2]], which the second word fills."""
    if not 1 <= int(gap[1]) <= len(question.answers):
        raise RungError(f"it has no word for the gap {gap[0]}")
    right = question.answers[int(gap[1]) - 1]
    words = dict.fromkeys(word.text for word in question.answers if word.group == right.group)
    answers = [Answer(word, 100 if word == right.text else 0) for word in words]
    # The words are usually written in the order of their gaps.
    return replace(question, type="multichoice", answers=answers, picks_one=True, shuffles=True)
