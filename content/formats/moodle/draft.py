"""A card in the making: what every type of question shares, and what is lost on the way."""

import re
from collections.abc import Sequence

from rung.app.common.errors import RungError
from rung.content.formats.moodle.gaps import ASKED
from rung.content.formats.moodle.questions import BLANK, Answer, Question, Text
from rung.content.formats.moodle.text import literal, markdown_from
from rung.content.formats.notes import tags_from
from rung.content.parsing.writing import write_card

ANYTHING_ELSE = "Anything else"

_VERDICT_TITLES = ("If you were right", "If you were partly right", "If you were wrong")
_STOCK_VERDICT = re.compile(r"(Your answer is )?(partially |in)?correct\W*", re.IGNORECASE)
_WORDS_IN_A_STOCK_VERDICT = 6


class Draft:
    """Writes one question's card. `losses` says what of the question the card does not have."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.losses: list[str] = []
        self.prompt = self.essential(question.text) or literal(question.name)
        if ASKED in question.text.source and BLANK in question.text.source:
            self.prompt += f"\n\n*Fill in the gap marked* {ASKED}"

    def essential(self, text: Text) -> str:
        """Markdown for a text without which the question cannot be asked."""
        if text.lacks:
            raise RungError(f"it needs {text.lacks[0]}, which is missing or cannot be shown")
        return markdown_from(text)

    def optional(self, text: Text) -> str:
        """Markdown for feedback or a hint."""
        self.losses += [f"{what} in its feedback or hints is left out" for what in text.lacks]
        return markdown_from(text)

    def note_part_marks(self, names: Sequence[str]) -> None:
        """`names` has the Markdown for each of the question's answers."""
        for name, answer in zip(names, self.question.answers, strict=True):
            if answer.percent > 0 and not answer.is_right:
                self.losses.append(f'"{name[:40]}" earns {answer.percent:g}%, but is wrong here')

    def card(
        self,
        kind: str,
        parts: Sequence[tuple[str, str | Sequence[str]]] = (),
        names: Sequence[str] = (),
        script: str = "",
        **attributes: str,
    ) -> str:
        """`names` has the Markdown that stands for each answer, beside its feedback."""
        question = self.question
        hints = [("Hint", self.optional(hint)) for hint in question.hints]
        named = list(zip(names, question.answers, strict=False))
        why = [self.optional(question.feedback), self._on_answers(named), *self._verdicts()]
        tags = (tag for name in question.tags for tag in tags_from("-".join(name.split())))
        return write_card(
            kind,
            question.id,
            self.prompt,
            attributes=attributes | {"tags": " ".join(tags)},
            parts=[*parts, *hints, ("Why", "\n\n".join(filter(None, why)))],
            scripts=[("python reference", script)] if script else [],
        )

    def self_graded(self, reason: str, answer: str, names: Sequence[str] = ()) -> str:
        """For a question that Rung would grade otherwise than Moodle does."""
        self.losses.append(f"{reason}, so you write your answer and grade it yourself")
        return self.card("recall", [("Answer", answer)], names, write="true")

    def _on_answers(self, named: list[tuple[str, Answer]]) -> str:
        """A list of the answers that have feedback. Those that share theirs share an entry."""
        names_by_feedback: dict[str, list[str]] = {}
        for name, answer in named:
            if feedback := self.optional(answer.feedback):
                names_by_feedback.setdefault(feedback, []).append(name)
        entries = []
        for feedback, names in names_by_feedback.items():
            has_blocks = any("\n" in text for text in (feedback, *names))
            pieces = [*names, feedback] if has_blocks else [f"{' / '.join(names)} → {feedback}"]
            entries.append("\n\n".join(pieces))
        if len(entries) == 1:
            return entries[0]
        return "\n".join("- " + re.sub(r"\n(?=.)", "\n  ", entry) for entry in entries)

    def _verdicts(self) -> list[str]:
        texts = [self.optional(verdict) for verdict in self.question.verdicts]
        # Moodle fills in all three with "Your answer is correct." and so on, in any language.
        if all(0 < len(text.split()) <= _WORDS_IN_A_STOCK_VERDICT for text in texts):
            return []
        return [
            f"*{title}:*" + ("\n\n" if "\n" in text else " ") + text
            for title, text in zip(_VERDICT_TITLES, texts, strict=False)
            if text and not _STOCK_VERDICT.fullmatch(text)
        ]
