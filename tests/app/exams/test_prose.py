from rung.app.exams.markbook import Markbook
from rung.app.exams.prose import piles


def test_prose_waits_for_a_person_and_marks_survive_a_regrade(exam):
    texts = ["the slope is steep", "bananas", "a steep slope", "ripe bananas"]
    for student, text in zip(("007", "../x", "B", "b"), texts, strict=True):
        exam.sit(student, prose=text)
    assert exam.mark()["waiting"] == 4 and set(exam.totals().values()) == {""}
    [pile] = piles(Markbook(exam.out))
    assert ["slope" in essay.score.given for essay in pile.essays] in (
        [1, 1, 0, 0],
        [0, 0, 1, 1],
    )
    for essay in pile.essays:
        assert pile.suggested(essay) == ({0} if "slope" in essay.score.given else set())
        pile.give(essay, 0.5, {0})
    assert exam.mark()["waiting"] == 0 and set(exam.totals().values()) == {"8.5"}
