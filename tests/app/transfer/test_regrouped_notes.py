"""Importing a package again after a change in Anki has given a note's cards other ids."""

import pytest

from rung.app.study.journal import Journal
from rung.app.study.managing import delete_cards, tag_cards
from rung.app.study.moving import move_cards
from rung.app.transfer.importing import import_deck
from rung.content.formats.opening import open_deck
from rung.content.formats.tables import TableOptions
from rung.db.notes import DeckFile
from rung.db.statistics import answers_by_day
from tests.anki_fixture import BACK, write_package
from tests.support import caches_equal_a_replay

FORWARD, BACKWARD = ("{{Front}}", BACK + "{{Back}}"), ("{{Back}}", BACK + "{{Front}}")
SPOKEN = ("Say {{Back}}", BACK + "{{Front}}")


def basic(*templates):
    return (0, ["Front", "Back"], list(templates)), ["Hund", "dog"]


def cloze(front):
    return (1, ["Text"], [(front, "{{cloze:Text}}")]), ["{{c1::one}} and {{c2::two}}"]


PAIR, APART = basic(FORWARD, BACKWARD), basic(FORWARD, SPOKEN)
ONE_CLOZE, WRITTEN_OUT = cloze("{{cloze:Text}}"), cloze("{{#c1}}First: {{/c1}}{{cloze:Text}}")
CHANGES = pytest.mark.parametrize(
    ("old", "new"),
    [
        (PAIR, APART),
        (APART, PAIR),
        (ONE_CLOZE, WRITTEN_OUT),
        (WRITTEN_OUT, ONE_CLOZE),
        (APART, ONE_CLOZE),
    ],
    ids=["pair parted", "pair joined", "cloze parted", "cloze joined", "another type"],
)
# Days count from 1 January. The clock starts on day 60.
REVIEWED = {"due": 60, "interval": 1, "reviews": [(59, 3)]}


@pytest.fixture
def load(collection, tmp_path):
    """Import a package of one note."""

    def run(note, cards=(REVIEWED, REVIEWED)):
        kind, fields = note
        path = tmp_path / "d.apkg"
        write_package(path, [(1, fields, cards)], guid="a long guid", types={1: kind})
        with open_deck(path, TableOptions()) as deck:
            result = import_deck(collection, deck, path, None, lambda done, total: None)
        assert caches_equal_a_replay(collection)
        assert collection.problems(collection.course(result.course)) == []
        return result

    return run


def schedules(collection):
    return [card.schedule for card in sorted(collection.cards(), key=lambda card: card.name)]


def answers_counted(collection):
    return sum(day.answers for day in answers_by_day(collection.database))


def last_card(collection):
    return max(collection.cards(), key=lambda card: card.name).number


@CHANGES
def test_each_card_keeps_its_history(load, collection, clock, old, new):
    load(old)
    for times, note in enumerate([new, new, old, new]):
        Journal(collection).answer(last_card(collection), True)
        clock.advance(days=20)
        before = schedules(collection)
        result = load(note)
        assert (result.cards, result.skipped) == (2, [])
        assert schedules(collection) == before
        assert answers_counted(collection) == 3 + times


def test_a_third_template_leaves_the_reverse_card_its_history(load, collection):
    load(PAIR)
    Journal(collection).answer(last_card(collection), True)
    before = schedules(collection)
    load(basic(FORWARD, BACKWARD, SPOKEN), [REVIEWED, REVIEWED, {}])
    *old, third = schedules(collection)
    assert old == before and not third.due_day


@CHANGES
def test_an_edited_note_stays_and_is_not_doubled(load, collection, old, new):
    load(old)
    tag_cards(collection, [last_card(collection)], ["mine"])
    before = collection.cards()
    for _ in range(2):
        [(_, reason)] = load(new).skipped
        assert "you have edited" in reason
        assert collection.cards() == before
    assert load(old).skipped == []
    assert collection.cards() == before


@CHANGES
@pytest.mark.parametrize("how_many", [1, 2])
def test_a_deleted_card_stays_deleted_and_is_not_counted(load, collection, old, new, how_many):
    load(old)
    delete_cards(collection, [card.number for card in collection.cards()][-how_many:])
    before = collection.cards()
    for note in (old, new, new, old):
        result = load(note)
        assert collection.cards() == before
        assert result.cards == len(before)
        assert "you deleted" in result.skipped[0].reason
        assert answers_counted(collection) == 2


def test_an_edited_note_still_gains_a_card(load, collection):
    load(APART, [REVIEWED])
    tag_cards(collection, [last_card(collection)], ["mine"])
    assert load(APART).cards == len(collection.cards()) == 2


@pytest.mark.parametrize("note", [PAIR, APART, ONE_CLOZE], ids=["pair", "apart", "cloze"])
def test_reviews_in_anki_reach_cards_that_are_now_in_another_course(load, collection, clock, note):
    load(note)
    numbers = [card.number for card in collection.cards()]
    move_cards(collection, numbers, DeckFile("my-cards", "cards", "cards.md"))
    clock.advance(days=5)
    kind, (front, *others) = note
    again = {"due": 70, "interval": 7, "reviews": [(59, 3), (63, 3)]}
    load((kind, [f"{front}?", *others]), [again, again])
    found = [(card.course, card.schedule.interval_days) for card in collection.cards()]
    assert found == [("my-cards", 7)] * 2 and answers_counted(collection) == 4
