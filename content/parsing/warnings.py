"""What is probably not what the author meant, though the card can still be asked."""

import re
from collections.abc import Iterator

from rung.content.model.cards import Card
from rung.content.model.problems import Fault
from rung.content.parsing.placeholders import placeholders
from rung.content.parsing.spans import Spans, code_in, without_comments

_SWALLOWED_AS_MARKUP = re.compile(r"\w\*+\w[^*]*\*|__\w+__")
_OWN_NUMBER = re.compile(r"(?:step |\()?(\d+)[.):] ", re.IGNORECASE)
_ANY_PLACEHOLDER = re.compile(r"\{\{ [^{}\n]+ \}\}")
_TIGHT_PLACEHOLDER = re.compile(r"\{\{ ?([^\W\d]\w*)(?::[^{}]*)?(?<! )\}\}|\{\{([^\W\d]\w*) \}\}")


def warnings_about(card: Card) -> list[Fault]:
    if card.answer and "<!--" in card.answer and not without_comments(card.answer).strip():
        return [Fault(card.line, "the answer is only a comment, so it shows as blank")]
    if card.steps or card.pairs:
        return [Fault(card.line, message) for message in _giveaways(card)]
    if not (card.accepted or card.choices or card.scripts):
        return []
    messages = [
        f"the answer {text} is taken as written, though it could be emphasis: put it in backticks"
        for text in card.accepted
        if has_false_emphasis(text)
    ]
    if not card.is_prediction and any(choice.text.startswith("[] ") for choice in card.choices):
        messages.append('a choice starts with "[]": an empty box is "[ ]", with a space')
    if card.is_filled_in:
        choices = (choice.text for choice in card.choices)
        for text in (card.prompt, card.answer or "", card.why, *card.hints, *choices):
            messages += false_placeholders(text)
    return [Fault(card.line, message) for message in messages]


def _giveaways(card: Card) -> Iterator[str]:
    """Of an order or a match card."""
    numbers = [found[1] for step in card.steps if (found := _OWN_NUMBER.match(step))]
    if card.steps and numbers == [str(number) for number in range(1, len(card.steps) + 1)]:
        yield "the steps' own numbers give the answer away"
    if card.steps and _holds_in_order(card.prompt, [code_in(s) or s for s in card.steps]):
        yield "the prompt gives the answer away"
    if card.pairs and all(pair.left == pair.right for pair in card.pairs):
        yield "each pair has the same text on both sides, which gives the answer away"


def _holds_in_order(prompt: str, steps: list[str]) -> bool:
    position = 0
    for step in map(str.strip, steps):
        position = prompt.find(step, position)
        # A short step, such as 7, can stand in a prompt for reasons of its own.
        if position < 0 or len(step) < 4:
            return False
        position += len(step)
    return True


def has_false_emphasis(text: str) -> bool:
    """Whether Markdown would swallow marks that belong to the text, as in __init__ or a*b*c."""
    return bool(_in_prose(_SWALLOWED_AS_MARKUP, text))


def false_placeholders(text: str) -> list[str]:
    return [
        f"{found[0]} shows as it is: a placeholder is one name, so compute this in the script"
        for found in _in_prose(_ANY_PLACEHOLDER, text)
        if not placeholders([found[0]])
    ] + [
        f"{found[0]} shows as it is: a placeholder has spaces, as in {{{{ name }}}}"
        for found in _in_prose(_TIGHT_PLACEHOLDER, text)
    ]


def _in_prose(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    spans = Spans(text)
    return [found for found in pattern.finditer(text) if spans.at(found.start()) == "prose"]
