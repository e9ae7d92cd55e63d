"""An exam's file, and which cards each student draws."""

import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from rung.app.collection.collection import Collection, decode_card
from rung.app.collection.courses import add_course
from rung.app.collection.lessons import course_map
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.content.model.cards import Card
from rung.content.model.exam import Draw, ExamPlan
from rung.content.model.problems import Problem
from rung.content.parsing.course import Course
from rung.content.parsing.document import Document
from rung.content.parsing.manifest import read_manifest
from rung.content.parsing.scan import Div
from rung.db.courses import CourseRow
from rung.db.files import exam_files


class Drawable(NamedTuple):
    """A card that an exam may draw, with its file and the title of its lesson."""

    card: Card
    file: str
    lesson: str


class Pool(NamedTuple):
    """The cards that one of an exam's draws chooses from."""

    draw: Draw
    cards: list[Drawable]


class Exam(NamedTuple):
    """An exam as its file describes it, before any student's cards are drawn."""

    title: str
    instructions: str
    plan: ExamPlan
    pools: list[Pool]

    def deal(self, rng: random.Random) -> list[tuple[Drawable, float]]:
        """One student's cards and their points. No two are of one cloze or reverse pair."""
        slots = [pool for pool in self.pools for _ in range(pool.draw.count)]
        chosen: dict[str, tuple[int, Drawable]] = {}

        def fill(slot: int, tried: set[str]) -> bool:
            """Where queries overlap, an earlier slot gives up its card if it can take another."""
            cards = slots[slot].cards
            shuffled = rng.sample(cards, min(len(cards), 50 * len(slots)))
            for drawable in sorted(shuffled, key=lambda d: d.card.note in chosen):
                if (note := drawable.card.note) not in tried:
                    tried.add(note)
                    if note not in chosen or fill(chosen[note][0], tried):
                        chosen[note] = slot, drawable
                        return True
            return False

        for slot, pool in enumerate(slots):
            if not fill(slot, set()):
                found = counted(len({drawable.card.note for drawable in pool.cards}), "card")
                raise RungError(
                    f'the query "{pool.draw.query}" matches {found}, too few to draw '
                    f"{pool.draw.count} that no other draw has taken"
                )
        in_order = sorted(chosen.values(), key=lambda choice: choice[0])
        return [(drawable, slots[slot].draw.points) for slot, drawable in in_order]


def pools_for(
    collection: Collection, course: CourseRow, draws: list[Draw], file: str = ""
) -> list[Pool]:
    """Cards written for another exam are left to that exam."""
    others = set(exam_files(collection.database, course)) - {file}
    lessons = {lesson.file: lesson.outline.title for lesson in course_map(collection, course)}
    pools = []
    for draw in draws:
        cards = [
            Drawable(decode_card(stored.body), stored.file, lessons.get(stored.file, ""))
            for stored in collection.cards(draw.query)
            if stored.course == course.id and stored.file not in others
        ]
        pools.append(Pool(draw, cards))
    return pools


def read_exam(collection: Collection, course: CourseRow, document: Document) -> Exam:
    plan = document.front_matter.plan
    assert plan
    if plan.draws:
        pools = pools_for(collection, course, list(plan.draws), document.file)
    else:
        own = {card.note: Drawable(card, document.file, "") for card in reversed(document.cards)}
        pools = [Pool(Draw("", 1, 1.0), [drawable]) for drawable in reversed(own.values())]
    if not pools:
        raise RungError('the exam has no "draw" and no cards of its own')
    # Only up to the first block, since what lies between cards may be notes on their answers.
    opening = takewhile(lambda node: not isinstance(node, Div), document.nodes)
    lines = (line for node in opening if not isinstance(node, Div) for line in node.lines)
    title = document.front_matter.title or document.front_matter.exam
    return Exam(title, "\n".join(lines).strip(), plan, pools)


def undrawn(exam: Exam, document: Document) -> list[Problem]:
    """Cards that were written for this exam, and could be on no paper."""
    drawable = {each.card.note for pool in exam.pools for each in pool.cards}
    left_out = {card.note: card.line for card in document.cards if card.note not in drawable}
    return [
        Problem(
            document.file, line, f'no draw matches #{note}: add one, such as {{query: "{note}"}}'
        )
        for note, line in left_out.items()
    ]


@contextmanager
def indexed(root: Path) -> Iterator[tuple[Collection, CourseRow]]:
    """A course in an index of its own, so that a class exam never joins anyone's reviews."""
    with (
        tempfile.TemporaryDirectory(prefix="rung-") as home,
        Collection(Path(home), bundled=False) as collection,
    ):
        yield collection, add_course(collection, root, read_manifest(root).id)


def exam_problems(course: Course) -> list[Problem]:
    problems = []
    with indexed(course.root) as (collection, row):
        for document in course.documents:
            if not document.front_matter.plan:
                continue
            try:
                exam = read_exam(collection, row, document)
                exam.deal(random.Random(0))
                problems += undrawn(exam, document)
                for name in exam.plan.files:
                    if not (course.root / name).is_file():
                        problems.append(Problem(document.file, 2, f"there is no file {name}"))
            except RungError as error:
                problems.append(Problem(document.file, 2, str(error)))
    return problems
