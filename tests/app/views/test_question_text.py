"""Examples and verdicts as lines."""

import pytest

from rung.app.render.palette import DARK, PLAIN
from rung.app.views.question_text import example_lines, expected_lines, verdict_lines
from tests.support import div, fence

SHOPS = """
def cases(rng):
    yield {
        "orders": {"id": [1, 2], "shop": [7, 8]},
        "shops": {"id": [7], "town": ["東京"]},
        "staff": {"shop": [7, 7, 8], "name": ["Ana", "Bo", "Cy"]},
    }
"""
QUERY = fence("sql reference", "select id from orders")
CARD = div(".code #c", "Q", QUERY, fence("python cases", SHOPS))


def texts(lines):
    return [line.plain.rstrip() for line in lines]


def test_tables_stand_side_by_side_as_far_as_they_fit(ask):
    wanted = ask(CARD).input
    assert texts(example_lines(wanted, 76, DARK)) == [
        "Example",
        "orders  2 rows │ shops  1 row │ staff  3 rows",
        "id  shop       │ id  town     │ shop  name",
        " 1     7       │  7  東京     │    7   Ana",
        " 2     8       │              │    7    Bo",
        "               │              │    8    Cy",
        *texts(expected_lines(wanted, 76, DARK)),
    ]
    narrow = texts(example_lines(wanted, 40, DARK))
    assert narrow[1] == "orders  2 rows │ shops  1 row" and narrow[5].startswith("staff ")


def test_so_do_those_that_an_answer_fails_on(ask):
    lines = texts(verdict_lines(ask(CARD).grade("select 9"), "", 76, DARK))
    assert "  orders   │ shops    │ staff" in lines


@pytest.mark.parametrize(("width", "palette"), [(76, PLAIN), (20, DARK)])
def test_they_follow_one_another_in_plain_mode_and_without_room(ask, width, palette):
    lines = example_lines(ask(CARD).input, width, palette)
    assert all(line.cell_len <= width and "│" not in line.plain for line in lines)
