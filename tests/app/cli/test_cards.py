"""Adding a course, and listing and rating its cards."""

from datetime import date, timedelta

from rung.app.collection.clock import system_clock
from rung.scheduler.days import study_day
from tests.support import div, recall, write_files


def test_a_first_run_has_cards_of_every_kind(rung):
    kinds = {card["kind"] for card in rung("cards", "tag:first-steps", "--json").json}
    assert kinds == {"recall", "cloze", "type", "choice", "predict", "code"}
    assert rung("due", "--json").json["new"] >= 12


def test_add_rate_cards_and_remove(rung, deck):
    assert rung("add", deck).out == "Studying my déck: 4 cards.\n"
    tomorrow = str(date.fromordinal(study_day(system_clock())) + timedelta(days=1))
    rated = rung("rate", "my déck/a", "pass", "--json").json
    assert rated == {"id": "my déck/a", "interval": 1, "due": tomorrow}
    assert rung("due", "--json").json.items() >= {"due": 0, "new": 3}.items()
    first, second, *_ = rung("cards", 'course:"my déck"', "--json").json
    assert first.items() >= {**rated, "prompt": "Front of a", "answer": "Back of a"}.items()
    assert (second["answer"], second["interval"], second["due"]) == (None, None, None)
    assert rung("remove", "my déck").status == 0 and rung("cards", "--json").json == []
    rung("add", deck)
    assert rung("cards", "front", "--json").json[0]["interval"] == 1


def test_a_single_file_is_a_course_and_problems_go_to_standard_error(rung, deck):
    write_files(deck, {"deck.md": recall("a") + div(".recal #b", "\x1b[2J", "Answer: x")})
    rung("add", deck / "deck.md")
    result = rung("cards", "--json")
    assert [card["id"] for card in result.json] == ["deck/a"]
    assert result.status == 0 and f"{deck / 'deck.md'}:6: unknown kind" in result.err
