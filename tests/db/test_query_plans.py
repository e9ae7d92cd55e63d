"""How SQLite runs the queries. It has no statistics, so its plans are the same at every size."""

import re
import sqlite3

import pytest

from rung.app.collection.statistics import gather
from rung.app.study.journal import Journal
from rung.app.study.overview import overview
from rung.app.transfer.sync import sync
from tests.support import answer, recall, sqlite_of, write_files

pytestmark = pytest.mark.skipif(
    sqlite3.sqlite_version_info < (3, 36), reason="an older SQLite words and picks plans otherwise"
)


def plans_of(collection, action):
    sqlite, statements = sqlite_of(collection), []
    sqlite.set_trace_callback(statements.append)
    action()
    sqlite.set_trace_callback(None)
    queries = [sql for sql in statements if sql.startswith("SELECT")]
    return "\n".join(
        row[3] for sql in queries for row in sqlite.execute(f"EXPLAIN QUERY PLAN {sql}")
    )


def test_studying_reads_no_large_table_from_end_to_end(collection, study):
    root = study(recall("a") + recall("b"))

    def a_day():
        write_files(root, {"more.md": recall("a")})
        collection.refresh()
        answer(collection, "a")
        collection.card_numbered(collection.plan("front").cards[0].card)
        overview(collection)
        gather(collection)
        Journal(collection).undo()

    plans = plans_of(collection, a_day)
    scans = set(re.findall(r"SCAN (?:cards|events|names|schedules|texts).*", plans))
    assert {scan.split()[-1] for scan in scans} == {"shadowed_cards", "events_with_notes"}
    assert "AUTOMATIC" not in plans
    for index in ("due_day", "seen_day", "first_day"):
        assert f"INDEX ix_schedules_{index}" in plans


def test_a_vault_of_many_files_is_planned_with_no_more_queries(collection, study):
    root = study(recall("a"))
    with_one_file = plans_of(collection, collection.plan)
    # Written last to first, so that their numbers are not in the course's order.
    for name in "dcb":
        write_files(root, {f"{name}.md": recall(f"{name}2") + recall(f"{name}1")})
        collection.refresh()
    assert plans_of(collection, collection.plan) == with_one_file
    new = [collection.card_numbered(each.card) for each in collection.plan("-id:*/a").new]
    assert [card.name.partition("/")[2] for card in new] == ["b2", "b1", "c2", "c1", "d2", "d1"]


def test_the_browser_gets_its_cards_in_order_without_a_sort(collection, study):
    study(recall("a"))
    assert "TEMP B-TREE" not in plans_of(collection, lambda: collection.cards("front is:new"))


def test_a_later_sync_finds_the_new_events_by_their_index(collection, study, tmp_path):
    study(recall("a"))
    answer(collection, "a")
    sync(collection, tmp_path)
    answer(collection, "a")
    plans = plans_of(collection, lambda: sync(collection, tmp_path))
    assert "SEARCH events USING INDEX events_in_sequence (sequence>?)" in plans
