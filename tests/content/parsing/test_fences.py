"""The block scan, the code spans and the card writer agree on what a fence is."""

import pytest

from rung.content.parsing.fences import Fence
from rung.content.parsing.scan import scan
from rung.content.parsing.spans import Spans
from rung.content.parsing.writing import card_text


@pytest.mark.parametrize(
    ("opening", "margin", "closing", "is_fence"),
    [
        ("```", "", "```", True),
        ("~~~", "", "~~~~ ", True),
        ("> ```", "> ", "```", True),
        ("- ```", "  ", "```", True),
        ("1. > ~~~", "   > ", "~~~", True),
        ("````", "", "```", False),
        ("```", "", "~~~", False),
        ("```", "", "> ```", False),
        ("```", "", "```sql", False),
    ],
)
def test_every_scanner_sees_the_same_fences(opening, margin, closing, is_fence):
    lines = [f"{opening}python title", f"{margin}a", margin, f"{margin}code", margin + closing]
    text = "\n".join(lines)
    nodes, _ = scan(lines)
    assert isinstance(nodes[0], Fence) == is_fence
    assert (Spans(text).at(text.index("code")) == "code") == is_fence
    written, _ = card_text("a", text, "b")
    assert (f"{opening}python\n" in written) == is_fence


def test_backticks_that_close_a_span_open_no_fence():
    text = "Q: ```\na\n```\n\nprose\n\n```\nb\n```"
    assert Spans(text).at(text.index("prose")) == "prose"
