"""When cards come back, in words, for whichever rule a course uses."""

from rung.app.collection.collection import Collection
from rung.app.common.words import counted
from rung.db.choices import rule_of
from rung.scheduler.ladder import LADDER, Ladder
from rung.scheduler.schedule import Rule


def describe_rule(rule: Rule) -> str:
    if not isinstance(rule, Ladder):
        return (
            "Cards come back when FSRS expects you to start forgetting them, sooner after a miss."
        )
    *earlier, last = rule.gaps_days
    if not earlier:
        return f"Cards come back after {counted(last, 'day')}, each time."
    return (
        f"Cards come back after {', '.join(map(str, earlier))} and {last} days. "
        "A pass on a due card climbs one rung, "
        f"and a miss returns it to {counted(earlier[0], 'day')}."
    )


def rules_in_use(collection: Collection) -> dict[Rule, list[str]]:
    """Each rule, with the ids of the courses that use it."""
    rules: dict[Rule, list[str]] = {}
    for course in collection.courses():
        rules.setdefault(rule_of(collection.database, course.id), []).append(course.id)
    return rules or {LADDER: []}


def describe_schedules(collection: Collection) -> str:
    """In Markdown: each course's rule, and when the day turns over."""
    rules = rules_in_use(collection)
    parts = []
    for rule, courses in rules.items():
        where = f"In `{'`, `'.join(courses)}`: " if len(rules) > 1 else ""
        parts.append(where + describe_rule(rule))
    hours, minutes = divmod(collection.settings.day_start.seconds // 60, 60)
    return "\n\n".join([*parts, f"A day starts at {hours:02}:{minutes:02}."])
