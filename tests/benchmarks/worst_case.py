"""Each parser on text made to be slow: a few of its tokens, repeated up to a card's limit.

uv run python -m tests.benchmarks.worst_case [PARSER...]
"""

import random
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from rung.app.common.errors import RungError
from rung.app.questions.errors import Unreadable
from rung.app.questions.typed_numbers import read_number
from rung.app.render import maths
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import DARK
from rung.content.formats.html import from_html
from rung.content.formats.markdown_decks import read_markdown
from rung.content.formats.notes import from_plain
from rung.content.formats.templates import TEXT_FILTERS, Template, TemplateError
from rung.content.parsing.document import read_document
from rung.content.parsing.kinds import MAX_CARD_CHARACTERS
from rung.content.parsing.writing import card_text

TRIALS = 3000
GIVE_UP_SECONDS = 10
REFUSALS = (RungError, TemplateError, Unreadable, maths.MathsError)
MARKDOWN = [*"`$*_[]()<>\\|#~! \na", "- ", "$$", "```", "~~~", "<!--", "\n\n"]
COURSE = [*MARKDOWN, "{{", "}}", "{{c1::", "::", ":::", "{{ ", "\nHint: ", "\n```python\n", "{.a "]
HTML = [*"<>&[] \na", "<b>", "</b>", "<br>", "<div>", "<li>", "<ul>", "<td>", "<table>", "<pre>"]
HTML += ["\\(", "\\[", "[$]", "[latex]", "[sound:", "<anki-mathjax", "<script", "<code>", "{{c1::"]


def course_file(kind, label="Why"):
    opening = f"::: {{.{kind} #a}}\n"
    return lambda text: read_document("a", f"{opening}{text}\n{label}: {text[:99]}\n:::".encode())


def markdown_deck(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "deck.md").write_text(text)
        return read_markdown(Path(folder, "deck.md"))


PARSERS = {
    "cloze card": (course_file("cloze"), COURSE),
    "cloze with maths": (lambda text: course_file("cloze")(f"$ {{{{c1::a}}}} {text}"), COURSE),
    "predict card": (lambda t: course_file("predict")(f"```python shown\n```\n{t}"), COURSE),
    "typed answer": (lambda text: course_file("type")(f"Q\nAnswer: {text}"), COURSE),
    "attributes": (lambda text: read_document("a", f"::: {{{text}}}".encode()), [*"a.#=\"'\\ "]),
    "lesson": (
        lambda text: read_document("a", f"---\nlesson: a\n---\n{text}".encode()),
        [*COURSE, "\n## a\n", "\n: "],
    ),
    "Markdown": (lambda text: render_markdown(text, 80, DARK), MARKDOWN),
    "maths": (maths.inline, [*"{}^_&' a1", "\\frac", "\\left(", "\\sqrt", "\\\\", "\\text{"]),
    "number": (read_number, [*"19.,/e- ", "²"]),
    "plain field": (lambda text: card_text("a", from_plain(text), "b"), COURSE),
    "HTML field": (lambda text: card_text("a", from_html(text), "b"), HTML),
    "template": (
        lambda text: Template(text + "{{furigana:A}}{{text:A}}").render({"A": text}, TEXT_FILTERS),
        [*"{}[]<> a", "{{", "{{A}}", "{{#A}}", "{{/A}}", "<script", "<style>"],
    ),
    "Markdown deck": (
        markdown_deck,
        [*MARKDOWN, "\nC: ", "\nQ: ", "::", "==", "\n?\n", "![", "<!--SR:", "[[", "{{c1::", "<a>"],
    ),
}


def give_up(*_):
    raise TimeoutError


def seconds(parse, text):
    started = time.perf_counter()
    signal.alarm(GIVE_UP_SECONDS)
    with suppress(TimeoutError, *REFUSALS):
        parse(text)
    signal.alarm(0)
    return time.perf_counter() - started


def slowest(parse, tokens):
    """Many texts are tried at a sixteenth of the size, and the slowest of them in full."""
    rng = random.Random(0)

    def some(fewest, most):
        return "".join(rng.choices(tokens, k=rng.randint(fewest, most)))

    def timed(shape, size):
        start, unit, end = shape
        return seconds(parse, start + unit * (size // len(unit)) + end), shape

    shapes = {(some(0, 2), some(1, 3), some(0, 2)) for _ in range(TRIALS)}
    trials = sorted(timed(shape, MAX_CARD_CHARACTERS // 16) for shape in shapes)
    return max(timed(shape, MAX_CARD_CHARACTERS - 1000) for _, shape in trials[-5:])


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, give_up)
    for name in sys.argv[1:] or PARSERS:
        took, (start, unit, end) = slowest(*PARSERS[name])
        print(f"{name}: {took:.2f} s for {start!r}, many {unit!r}, {end!r}", flush=True)
