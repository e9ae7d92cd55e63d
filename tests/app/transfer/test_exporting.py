from itertools import count

import pytest

from tests.interrupting import contents, ctrl_c, full_disk, status_of
from tests.support import div, recall, write_files

PICTURE_CARD = div(".recall #map", "![map](data/map.png)", "Answer: Peru")


@pytest.mark.parametrize(("stop", "status"), [(full_disk, 2), (ctrl_c, 130)])
@pytest.mark.parametrize("has_earlier_export", [False, True])
def test_an_export_is_all_or_nothing(rung, tmp_path, stop, status, has_earlier_export):
    course, disk = tmp_path / "c", write_files(tmp_path / "disk", {"other.txt": "mine"})
    rung("add", write_files(course, {"a.md": PICTURE_CARD, "data/map.png": "old"}))

    def export():
        return rung("export", disk / "new/out", "course:c", "--force")

    if has_earlier_export:
        export()
    write_files(course, {"b.md": recall("b"), "data/map.png": "new"})
    rung("rate", "c/b", "pass")
    before = contents(disk)
    for step in count():
        if (outcome := status_of(export, step, stop)) is None:
            break
        assert (outcome, contents(disk)) == (status, before), step
    _, cards, log, _, picture = (data for _, data in sorted(contents(disk / "new/out").items()))
    assert step > 3 and b"Front of b" in cards and b"c/b" in log and picture == b"new"


def test_an_export_brings_every_picture_and_lists_those_that_are_missing(rung, tmp_path):
    deck = PICTURE_CARD + div(".recall #web", "![](https://example.org/a.png)", "Answer: a")
    deck += div(".choice #pick", "Which?", "Choices:\n- [x] ![](data/one.png)\n- [ ] none")
    rung("add", write_files(tmp_path / "c", {"a.md": deck, "data/one.png": "one"}))
    result = rung("export", tmp_path / "out", "course:c", "--json")
    assert result.json == {"cards": 3, "events": 0}
    assert result.err == 'c/map was exported without a picture: there is no file "data/map.png"\n'
    [picture] = (tmp_path / "out/media").iterdir()
    assert picture.read_text() == "one" and picture.name in (tmp_path / "out/cards.txt").read_text()


def test_an_export_to_a_file_names_the_cause(rung, tmp_path):
    file = write_files(tmp_path, {"out": "mine"}) / "out"
    assert "it is a file, not a folder" in rung("export", file).err and file.read_text() == "mine"


def test_order_and_match_cards_are_found_and_exported_with_their_lists(rung, tmp_path):
    order = div(".order #o", "Go.", "Steps:\n- `if a:`\n- `    b()`\nDecoys:\n- spill")
    match = div(".match #m", "Go.", "Pairs:\n- Peru :: Lima\n- Chile :: Santiago")
    rung("add", write_files(tmp_path / "c", order + match))
    for query, kind in (("spill", "order"), ("santiago", "match"), ("kind:order", "order")):
        assert [card["kind"] for card in rung("cards", f"course:c {query}", "--json").json] == [
            kind
        ]
    rung("export", tmp_path / "out", "course:c")
    text = (tmp_path / "out/cards.txt").read_text("utf-8")
    assert "spill" in text and text.count("    b()") == 2 and "Peru → Lima" in text


def test_a_bundled_course_that_was_never_chosen_is_exported_only_if_asked_for(rung, tmp_path):
    rung("add", write_files(tmp_path / "c", {"a.md": recall("a")}))
    assert rung("export", tmp_path / "all", "--json").json["cards"] == 1
    assert rung("export", tmp_path / "tour", "course:tour", "--json").json["cards"] == 3
