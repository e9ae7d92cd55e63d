import pytest

from tests.support import div, rate


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ÉCOLE", ["fr"]),
        ("勉強", ["ja"]),
        ("tag:Lang", ["fr", "ja"]),
        ("tag:lan", []),
        ("kind:type course:course", ["pct"]),
        ("%", ["pct"]),
        ("'; DROP TABLE cards; --", []),
        ('"une école" school', ["fr"]),
        ("is:due", ["ja"]),
    ],
)
def test_search(collection, study, clock, query, found):
    study(
        div(".recall #fr tags=lang", "une e\u0301cole", "Answer: school")
        + div(".recall #ja tags=lang", "勉強する", "Answer: study")
        + div(".type #pct", "5% of 100?", "Answer: 5")
    )
    rate(collection, name="course/ja")
    clock.advance(days=1)
    assert [card.name for card in collection.cards(query)] == [f"course/{n}" for n in found]
