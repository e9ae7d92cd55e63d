"""Figures about the log, read from its caches so that they stay quick as it grows."""

import sqlite3
from typing import Any

from rung.scheduler.clock import GRACE_DAYS
from rung.scheduler.days import Day
from rung.scheduler.events import EventKind

# In the order that the rows are stored, which is several times quicker than going by an index.
_STUDIED = """courses CROSS JOIN files ON files.course = courses.number AND courses.studying
    CROSS JOIN cards ON cards.file = files.number AND NOT cards.shadowed
    CROSS JOIN schedules USING (card)"""
_DAYS_UNTIL_DUE = f"iif(seen_day > :today + {GRACE_DAYS}, 0, max(due_day - :today, 0))"
_IN_FORCE = f"""NOT EXISTS (SELECT 1 FROM events undo WHERE undo.card = events.card
    AND undo.kind = {EventKind.UNDO:d} AND undo.target_device = events.device
    AND undo.target_sequence = events.sequence)"""

QUERIES = {
    # day, answers, milliseconds
    "days": "SELECT day, sum(answers), sum(taken_ms) FROM tallies GROUP BY 1 HAVING sum(answers)",
    # gap, reviews, passes
    "gaps": """SELECT gap_days, sum(answers), sum(answers * passed) FROM tallies
        WHERE gap_days GROUP BY 1 HAVING sum(answers)""",
    # days from today, cards
    "load": f"""SELECT {_DAYS_UNTIL_DUE}, count(*) FROM {_STUDIED}
        WHERE +due_day NOT NULL AND {_DAYS_UNTIL_DUE} < 30 AND NOT suspended GROUP BY 1""",
    # lesson, tags, reviews, passes
    "groups": f"""SELECT json_extract(outline, '$.title'), tags, sum(passes + misses), sum(passes)
        FROM {_STUDIED}
        WHERE passes + misses AND (outline NOT NULL OR tags != '') GROUP BY files.lesson, tags""",
    # name, body, passes, misses
    "weakest": f"""SELECT name, body, passes, misses FROM (
            SELECT card, file, position, passes, misses FROM {_STUDIED} WHERE misses
            ORDER BY misses / (passes + misses + 2.0) DESC LIMIT 8
        ) JOIN texts USING (file, position) JOIN names ON names.number = card
        ORDER BY misses / (passes + misses + 2.0) DESC""",
    # name, message, times
    "mistakes": f"""SELECT name, mistake, count(*) FROM events INDEXED BY events_with_notes
        JOIN names ON names.number = card WHERE (mistake NOT NULL OR confidence NOT NULL)
        AND mistake NOT NULL AND {_IN_FORCE}
        GROUP BY 1, 2 HAVING count(*) > 1 ORDER BY 3 DESC LIMIT 8""",
    # confidence, answers, passes
    "confidence": f"""SELECT confidence, count(*), sum(passed)
        FROM events INDEXED BY events_with_notes
        WHERE (mistake NOT NULL OR confidence NOT NULL) AND confidence NOT NULL
        AND {_IN_FORCE} GROUP BY 1""",
    # Every card on the ladder.
    "scheduled": f"SELECT card FROM {_STUDIED} WHERE +due_day NOT NULL",
}


def rows(sqlite: sqlite3.Connection, name: str, today: Day) -> list[Any]:
    return sqlite.execute(QUERIES[name], {"today": today}).fetchall()
