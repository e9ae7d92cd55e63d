import pytest

from rung.content.model.marks import unmarked
from tests.support import div, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{c1::a}} {{c2::b::hint}}", [("[…] b", "a"), ("a [hint]", "b")]),
        ("{{c1::a}} and {{c1::b}}", [("[…] and […]", "a, b")]),
        (r"`{{c1::std\::vector}}`", [("`[…]`", "std::vector")]),
        ("{{c1::{'a': {1}}}}!", [("[…]!", "{'a': {1}}")]),
        (r"$x^{{c1::10}}$", [(r"$x^{\text{[…]}}$", "10")]),
        (r"$\frac{{{c1::e^{z}}}}{2}$", [(r"$\frac{{\text{[…]}}}{2}$", "e^{z}")]),
        ("`{{C1::xs[::-1]}}`", [("`[…]`", "xs[::-1]")]),
        ("{{c1::a {{c2::b}}}}", [("[…]", "a b"), ("a […]", "b")]),
    ],
)
def test_cloze(text, expected):
    cards = read(div(".cloze #z", text)).cards
    assert [(unmarked(card.prompt), card.answer) for card in cards] == expected
    assert [card.id for card in cards] == [f"z:c{n + 1}" for n in range(len(expected))]
