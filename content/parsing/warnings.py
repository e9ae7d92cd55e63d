"""What is probably not what the author meant, though the card can still be asked."""

import re

from rung.content.model.cards import Card
from rung.content.model.problems import Fault
from rung.content.parsing.placeholders import placeholders
from rung.content.parsing.spans import Spans

_SWALLOWED_AS_MARKUP = re.compile(r"\w\*+\w[^*]*\*|__\w+__")
_ANY_PLACEHOLDER = re.compile(r"\{\{ [^{}\n]+ \}\}")
_TIGHT_PLACEHOLDER = re.compile(r"\{\{ ?([^\W\d]\w*)(?::[^{}]*)?(?<! )\}\}|\{\{([^\W\d]\w*) \}\}")


def warnings_about(card: Card) -> list[Fault]:
    if not (card.accepted or card.choices or card.scripts):
        return []
    messages = [
        f"the answer {text} is taken as written, though it could be emphasis: put it in backticks"
        for text in card.accepted
        if has_false_emphasis(text)
    ]
    if not card.is_prediction and any(choice.text.startswith("[] ") for choice in card.choices):
        messages.append('a choice starts with "[]": an empty box is "[ ]", with a space')
    if card.is_prediction:
        for text in (card.prompt, card.why, *card.hints, *(c.text for c in card.choices)):
            messages += false_placeholders(text)
    return [Fault(card.line, message) for message in messages]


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
