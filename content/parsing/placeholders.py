"""`{{ name }}` and `{{ name:.2f }}`: values from a script, shown in text."""

import re
from collections.abc import Iterable, Mapping

from rung.content.parsing.spans import Spans

# The inner spaces are required, so LaTeX's x^{{n}} is not a placeholder.
_PLACEHOLDER = re.compile(r"\{\{ +([^\W\d]\w*(?::[^{}\n]*?)?) +\}\}")
# Only what could start markup: snake_case and [1, 2] stay readable in Markdown source.
_MARKUP = re.compile(r"[\\*`$~|]|(?<!\w)_+|_+(?!\w)|\](?=\()|&(?=#?\w+;)|<(?=[\w!])")
_COULD_BE_MARKUP = re.compile(r"[\\*`$~|_\]&<]")
# A script's table arrives as Markdown, set off by blank lines.
TABLE_START = "\n\n|"


def placeholders(texts: Iterable[str]) -> list[str]:
    """Each distinct `name` or `name:format`, in order of first use."""
    return list(dict.fromkeys(_PLACEHOLDER.findall("\n".join(texts))))


def fill_code(code: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values[found[1]], code)


def fill_markdown(markdown: str, values: Mapping[str, str]) -> str:
    """Values stay text: in prose, whatever would read as markup is escaped."""
    spans = Spans(markdown)

    def value(found: re.Match[str]) -> str:
        text = values[found[1]]
        where = spans.at(found.start())
        if where == "maths":
            return re.sub(r"(?<!\\)%", r"\\%", text)
        return text if where == "code" or text.startswith(TABLE_START) else escaped(text)

    return _PLACEHOLDER.sub(value, markdown)


def with_gaps(markdown: str) -> str:
    """For showing a text whose script has not been run."""
    return _PLACEHOLDER.sub("…", markdown)


def escaped(text: str) -> str:
    """Markdown that shows as exactly this text."""
    if not _COULD_BE_MARKUP.search(text):
        return text
    return _MARKUP.sub(lambda found: "".join("\\" + c for c in found[0]), text)
