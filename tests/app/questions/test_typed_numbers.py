from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.questions.errors import Unreadable
from rung.app.questions.typed_numbers import read_number


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        (
            0.25,
            [
                ".25",
                "1/4",
                "1 / 4",
                "25%",
                "25 %",
                "2.5e-1",
                "0,25",
                "0,250",
                "¼",
                "+.25",
                "０.２５",
            ],
        ),
        (-3, ["−3", "-3", "– 3", "-3.", "-6/2"]),
        (0.001, ["1e-3", "1E−3", "1×10^-3", "1 x 10⁻³"]),
        (1.5, ["1½", "1 1/2", "1,5", "1.500"]),
        (1500.5, ["1,500.5", "1.500,5", "1 500,5", "1'500.5"]),
        (1_500_000, ["1,500,000", "1.500.000", "1_500_000", "1\u202f500\u202f000"]),
        (10**30 + 1, [str(10**30 + 1)]),
    ],
)
def test_numbers_as_people_type_them(number, spellings):
    assert {read_number(text) for text in spellings} == {Fraction(str(number))}


@pytest.mark.parametrize(
    "text",
    ["1,500", "12,345", "abc", "1/0", "10²", "1 2", "1.2.3", "1,50,0", "--1", "nan", "1e999", "%"],
)
def test_a_doubtful_number_is_asked_again(text):
    with pytest.raises(Unreadable):
        read_number(text)


def test_the_unit_may_be_typed():
    assert [read_number(text, "%") for text in ("25", "25%", "25 %")] == [25] * 3
    assert read_number("3 M²", "m²") == read_number("$3", "$") == -read_number("-$3", "$") == 3


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back(number):
    assert float(read_number(repr(number))) == number


@given(st.text("0123456789.,/%e-+ ½²'x^"))
def test_any_text_is_a_number_or_asked_again(text):
    try:
        assert isinstance(read_number(text), Fraction)
    except Unreadable as error:
        assert str(error)
