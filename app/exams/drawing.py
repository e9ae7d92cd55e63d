"""An exam's file, and which cards each student draws."""

import random
import tempfile
from collections.abc import Container
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from rung.app.collection.collection import Collection, decode_card
from rung.app.collection.courses import add_course
from rung.app.collection.lessons import course_map
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.exams.shared_course import require_distinct_ids, shared_course
from rung.content.model.cards import Card
from rung.content.model.exam import Draw, ExamPlan
from rung.content.model.problems import Problem
from rung.content.parsing.course import Course
from rung.content.parsing.document import Document, draws_of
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

    @property
    def draws(self) -> list[Draw]:
        return [pool.draw for pool in self.pools]

    def deal(self, rng: random.Random, avoid: Container[str] = ()) -> list[tuple[Drawable, Draw]]:
        """One student's cards and their draws. No two are of one cloze or reverse pair.

        The notes to `avoid`, and siblings that would give each other away, are taken only where
        there is no other.
        """
        slots = [pool for pool in self.pools for _ in range(pool.draw.count)]
        chosen: dict[str, tuple[int, Drawable]] = {}

        def fill(slot: int, tried: set[str]) -> bool:
            """Where queries overlap, an earlier slot gives up its card if it can take another."""
            cards = slots[slot].cards
            shuffled = rng.sample(cards, min(len(cards), 50 * len(slots)))
            facts = {_fact(drawable) for _, drawable in chosen.values()}
            shuffled.sort(
                key=lambda d: (d.card.note in avoid, _fact(d) in facts, d.card.note in chosen)
            )
            for drawable in shuffled:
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
        return [(drawable, slots[slot].draw) for slot, drawable in in_order]


def _fact(drawable: Drawable) -> str:
    return drawable.card.sibling or drawable.card.note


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


def read_exam(
    collection: Collection, course: CourseRow, document: Document, shared: CourseRow | None = None
) -> Exam:
    """`shared` is the course that the exam's "from" names."""
    plan, draws = document.front_matter.plan, draws_of(document)
    assert plan
    if plan.shared_course and not shared:
        raise RungError("That exam draws on another course, so only `rung exam build` can set it.")
    if plan.draws:
        pools = pools_for(collection, course, draws, document.file)
    else:
        own = {card.note: Drawable(card, document.file, "") for card in reversed(document.cards)}
        pools = [Pool(draw, [own[draw.query]]) for draw in draws]
    if shared:
        for pool, more in zip(pools, pools_for(collection, shared, draws), strict=True):
            pool.cards.extend(more.cards)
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


def class_exam(course: Course, document: Document, shared: Course | None) -> Exam:
    """Read with an index of its own, so that a class exam never joins anyone's reviews."""
    with (
        tempfile.TemporaryDirectory(prefix="rung-") as home,
        Collection(Path(home), bundled=False) as collection,
    ):
        own_id = course.manifest.id
        row, shared_row = add_course(collection, course.root, own_id), None
        if shared:
            shared_id = shared.manifest.id if shared.manifest.id != own_id else f"shared-{own_id}"
            shared_row = add_course(collection, shared.root, shared_id)
        exam = read_exam(collection, row, document, shared_row)
    if shared:
        require_distinct_ids(course, shared)
    return exam


def exam_problems(course: Course) -> list[Problem]:
    problems = []
    for document in course.documents:
        if not document.front_matter.plan:
            continue
        try:
            shared = shared_course(course, document)
            exam = class_exam(course, document, shared)
            exam.deal(random.Random(0))
            problems += undrawn(exam, document)
            roots = [each.root for each in (course, shared) if each]
            for name in exam.plan.files:
                if not any((root / name).is_file() for root in roots):
                    problems.append(Problem(document.file, 2, f"there is no file {name}"))
        except RungError as error:
            problems.append(Problem(document.file, 2, str(error)))
    return problems
