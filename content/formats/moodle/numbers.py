"""Numerical and calculated questions, as predict cards."""

import re
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from rung.app.common.errors import RungError
from rung.content.formats.html import without_tags
from rung.content.formats.moodle.draft import ANYTHING_ELSE, Draft
from rung.content.formats.moodle.formulas import value_of
from rung.content.formats.moodle.questions import Answer, Question, Text, number_of
from rung.content.formats.moodle.text import literal

MAX_VARIANTS = 100

_COMPUTED = re.compile(r"\{=(?P<formula>(?:[^{}]|\{[^{}]+\})*+)\}|\{(?P<name>[^{}]+)\}")
# Stands for a placeholder until the card is written, since the writer makes those inert.
_MARK = re.compile("\ufdda(\\d+)\ufddb")


class _Range(NamedTuple):
    """The numbers that an answer accepts."""

    low: Decimal
    high: Decimal

    @classmethod
    def of(cls, answer: Answer) -> "_Range":
        value, tolerance = number_of(answer.text.source), abs(number_of(answer.tolerance or "0"))
        return cls(value - tolerance, value + tolerance)

    @property
    def middle(self) -> str:
        return _written((self.low + self.high) / 2)

    @property
    def tolerance(self) -> str:
        return _written((self.high - self.low) / 2)

    def meets(self, other: "_Range") -> bool:
        return self.low <= other.high and other.low <= self.high

    def __str__(self) -> str:
        return self.middle if self.low == self.high else f"{self.middle} ± {self.tolerance}"


def numerical_card(draft: Draft) -> str:
    answers = draft.question.answers
    ranges = [None if answer.text.source == "*" else _Range.of(answer) for answer in answers]
    names = [literal(str(accepted)) if accepted else ANYTHING_ELSE for accepted in ranges]
    right: list[_Range] = []
    # Moodle takes the first answer that fits, so a wrong one can cut into a later right one.
    wrong: list[_Range] = []
    is_cut = False
    for answer, accepted in zip(answers, ranges, strict=True):
        if accepted and answer.is_right:
            right.append(accepted)
            is_cut = is_cut or any(map(accepted.meets, wrong))
        elif accepted:
            wrong.append(accepted)
        elif answer.is_right:
            raise RungError("it takes any number as right")
    if not right:
        raise RungError("none of its answers earns full marks")
    draft.note_part_marks(names)
    unit = _unit(draft)
    solution = literal(f"{' or '.join(map(str, right))} {unit}")
    if is_cut or not all(map(right[0].meets, right)):
        return draft.self_graded("its right answers are not one range", solution, names)
    whole = _Range(min(each.low for each in right), max(each.high for each in right))
    script = f"answer = {whole.middle}"
    return draft.card("predict", [], names, script, tolerance=whole.tolerance, unit=unit)


def calculated_card(draft: Draft) -> str:
    """Its script holds a row of values for each of the question's variants, and draws one."""
    variants = _Variants(draft.question)
    marked = Draft(variants.marked_question())
    marked.losses = draft.losses
    write = _with_choices if draft.question.type == "calculatedmulti" else _with_a_number
    return variants.with_placeholders(write(marked, variants))


class _Variants:
    """What a calculated question shows: a column for each value, and a row for each variant."""

    def __init__(self, question: Question) -> None:
        self._question = question
        datasets = question.datasets
        count = min([MAX_VARIANTS, *map(len, datasets.values())])
        if not datasets or not count:
            raise RungError("the file has no values for its variables")
        self._rows = [
            {name: float(number_of(values[row])) for name, values in datasets.items()}
            for row in range(count)
        ]
        # Each column's values as Python, by what the question wrote for it.
        self._columns: dict[str, list[str]] = {}

    def marked_question(self) -> Question:
        question = self._question
        return replace(
            question,
            text=self._marked(question.text),
            feedback=self._marked(question.feedback),
            verdicts=tuple(map(self._marked, question.verdicts)),
            hints=list(map(self._marked, question.hints)),
            answers=[replace(a, feedback=self._marked(a.feedback)) for a in question.answers],
        )

    def values(self, formula: str) -> list[float]:
        return [value_of(without_tags(formula), row) for row in self._rows]

    def mark_for(self, written: str, texts: list[str]) -> str:
        """What to put in the card's text to show these, one in each variant."""
        self._columns.setdefault(written, list(map(repr, texts)))
        return f"\ufdda{list(self._columns).index(written)}\ufddb"

    def filled(self, source: str, number_format: str) -> list[str]:
        """The text as each variant shows it."""
        shown = self._shown
        return [
            _COMPUTED.sub(lambda found: shown(found, number_format)[row], source)  # noqa: B023
            for row in range(len(self._rows))
        ]

    def script(self, answers: list[str]) -> str:
        """`answers` has each variant's answer, as Python."""
        names = [*map(self._name, range(len(self._columns))), "answer"]
        rows = (
            f"    ({', '.join(row)},),"
            for row in zip(*self._columns.values(), answers, strict=True)
        )
        draw = f"({', '.join(names)},) = variants[rng.integers(len(variants))]"
        return "\n".join(["variants = [", *rows, "]", draw]).replace(
            ",)", ")" if self._columns else ",)"
        )

    def with_placeholders(self, card: str) -> str:
        return _MARK.sub(lambda mark: f"{{{{ {self._name(int(mark[1]))} }}}}", card)

    def _name(self, column: int) -> str:
        return f"value{column + 1}"

    def _marked(self, text: Text) -> Text:
        def mark(found: re.Match[str]) -> str:
            if found["name"] and found["name"] not in self._question.datasets:
                return found[0]
            return self.mark_for(found[0], self._shown(found, ""))

        return replace(text, source=_COMPUTED.sub(mark, text.source))

    def _shown(self, found: re.Match[str], number_format: str) -> list[str]:
        if name := found["name"]:
            written = self._question.datasets.get(name, [found[0]] * len(self._rows))
            return written[: len(self._rows)]
        return [format(value, number_format or ".14g") for value in self.values(found["formula"])]


def _with_a_number(draft: Draft, variants: _Variants) -> str:
    answers = draft.question.answers
    right = [answer for answer in answers if answer.is_right]
    if len(right) != 1:
        raise RungError(f"{len(right)} of its formulas earn full marks, and Rung needs just one")
    [answer] = right
    draft.note_part_marks([each.text.source for each in answers])
    names = []
    for each in answers:
        if each.text.source == "*":
            names.append(ANYTHING_ELSE)
        elif each.feedback.source:
            texts = [f"{value:.6g}" for value in variants.values(each.text.source)]
            names.append(variants.mark_for(each.text.source, texts))
        else:
            names.append("")
    size = abs(number_of(answer.tolerance or "0"))
    tolerance = (
        _written(size) if answer.tolerance_type == "absolute" else f"{_written(size * 100)}%"
    )
    if answer.tolerance_type == "geometric" and size:
        draft.losses.append(f"its geometric tolerance becomes {tolerance} either way")
    results = [f"{value:.14g}" for value in variants.values(answer.text.source)]
    script = variants.script(results)
    script = f"# The answer is {' '.join(answer.text.source.split())}\n{script}"
    return draft.card("predict", [], names, script, tolerance=tolerance, unit=_unit(draft))


def _with_choices(draft: Draft, variants: _Variants) -> str:
    question = draft.question
    right = [place for place, answer in enumerate(question.answers) if answer.is_right]
    if not question.picks_one or len(right) != 1:
        raise RungError("Rung takes a calculated choice only if it has just one right answer")
    if any(re.search(r"\\[(\[]|\$\$|<img", answer.text.source) for answer in question.answers):
        raise RungError("its calculated choices hold maths or pictures")
    draft.note_part_marks([answer.text.source for answer in question.answers])
    texts = [
        [
            " ".join(without_tags(text).split())
            for text in variants.filled(a.text.source, a.number_format)
        ]
        for a in question.answers
    ]
    marks = [variants.mark_for(f"choice {place}", each) for place, each in enumerate(texts)]
    script = variants.script(list(map(repr, texts[right[0]])))
    shuffle = "" if question.shuffles else "false"
    return draft.card("predict", [("Choices", marks)], marks, script, shuffle=shuffle)


def _unit(draft: Draft) -> str:
    if not draft.question.units:
        return ""
    unit, *others = draft.question.units
    if others:
        draft.losses.append(f"it takes an answer in {unit} only, and not in {', '.join(others)}")
    if draft.question.grades_unit:
        draft.losses.append("its unit is shown, and is not graded")
    return unit


def _written(number: Decimal) -> str:
    """Without needless zeros, and with an exponent only if it is very large or small."""
    number = (number + 0).normalize()
    return format(number, "f" if -7 < number.adjusted() < 16 else "e")
