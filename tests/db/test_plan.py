from tests.support import div, queue, rate, recall


def test_twenty_new_cards_a_day_and_reviews_oldest_first(collection, study, clock):
    study("".join(recall(n) for n in range(50)))
    assert queue(collection) == [str(n) for n in range(20)]
    rate(collection, name="course/7")
    assert len(queue(collection)) == 19
    clock.advance(days=1)
    rate(collection, name="course/3")
    clock.advance(days=5)
    assert queue(collection)[:3] == ["7", "3", "0"] and len(queue(collection)) == 22


def test_siblings_come_on_different_days(collection, study, clock):
    study(div(".cloze #z", "{{c1::a}} {{c2::b}}") + recall("r", "reverse=true"))
    days = []
    for _ in range(3):
        days.append(queue(collection))
        for name in days[-1]:
            rate(collection, name=f"course/{name}")
        assert queue(collection) == []
        clock.advance(days=1)
    assert days == [["z:c1", "r"], ["z:c1", "r"], ["z:c2", "r:reverse"]]


def test_cards_that_name_a_sibling_come_on_different_days(collection, study):
    study(recall("a") + recall("b", "sibling=a") + recall("a:c2", "sibling=a") + recall("c"))
    assert queue(collection) == ["a", "c"] and len(collection.cards()) == 4
    rate(collection, name="course/b")
    assert queue(collection) == ["c"]


def test_cards_of_lessons_and_exams_are_not_new_cards(collection, study):
    study({f"{role}.md": f"---\n{role}: x\n---\n{recall(role)}" for role in ("lesson", "exam")})
    assert queue(collection) == [] and len(collection.cards()) == 2
