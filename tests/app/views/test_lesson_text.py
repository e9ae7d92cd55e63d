from rung.app.render.palette import DARK
from rung.app.views.lesson_text import static_lines
from rung.content.model.lesson import Columns, Passage


def test_columns_stand_side_by_side_until_there_is_no_room():
    block = Columns(line=1, cells=[(title, "text") for title in "ABCD"], across=2)
    wide, narrow = ([line.plain for line in static_lines(block, str, w, DARK)] for w in (60, 30))
    assert wide[0].split() == ["A", "│", "B"] and "┼" in wide[2] and len(wide) == 5
    assert [line for line in narrow if len(line) == 1] == list("ABCD")


def test_a_passage_of_link_definitions_shows_nothing():
    assert static_lines(Passage(line=1, markdown="[//]: # (a note)"), str, 60, DARK) == []
