import pytest

from tests.support import DOUBLE, code, div, predict, recall, write_files

CHOICE = div(".choice #pick", "Pick", "Choices:\n- [x] one\n- [x] two\n- [ ] three")


DECK = (
    recall("a")
    + predict("n = rng.integers(2, 99)\nanswer = 2 * n", "Double {{ n }}")
    + code(DOUBLE)
    + CHOICE
)


@pytest.fixture
def deck(tmp_path, rung):
    for course in {card["id"].partition("/")[0] for card in rung("cards", "--json").json}:
        rung("remove", course)
    return write_files(tmp_path / "my déck", DECK)
