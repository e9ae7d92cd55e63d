"""Answers that a person must mark, question by question, with like beside like."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rung.app.common.errors import RungError
from rung.app.exams.markbook import Mark, Markbook
from rung.app.exams.papers import Seat
from rung.app.exams.scoring import Score
from rung.content.model.cards import Card

# Of a key point's character n-grams, the share that an answer must have for it to be suggested.
_SUGGEST_FROM = 0.4


@dataclass
class Essay:
    """One student's answer. Whose it is must not be shown."""

    seat: Seat
    position: int
    digest: str
    score: Score
    mark: Mark | None

    @property
    def points(self) -> float:
        return self.seat.items[self.position].points


class Pile:
    """Every answer to one card."""

    def __init__(self, book: Markbook, card: Card, essays: list[Essay]) -> None:
        self._book, self.card, self._unordered = book, card, essays

    @property
    def unmarked(self) -> int:
        return sum(not essay.mark for essay in self._unordered)

    @cached_property
    def essays(self) -> list[Essay]:
        """Neighbours are alike, and the order says nothing of the roster's."""
        from scipy.cluster.hierarchy import leaves_list, linkage
        from scipy.spatial.distance import squareform
        from sklearn.metrics.pairwise import cosine_distances

        essays = sorted(self._unordered, key=lambda essay: essay.digest)
        if len(essays) < 3:
            return essays
        weights = _vectoriser().fit_transform(f"{essay.score.given} ." for essay in essays)
        distances = squareform(cosine_distances(weights), checks=False)
        return [essays[leaf] for leaf in leaves_list(linkage(distances, "average"))]

    def suggested(self, essay: Essay) -> set[int]:
        """Key points whose words the answer seems to share. It knows nothing of "not"."""
        grams = _vectoriser().build_analyzer()
        given = set(grams(essay.score.given))
        wanted = [set(grams(point)) for point in self.card.points]
        return {
            n for n, point in enumerate(wanted) if len(point & given) > _SUGGEST_FROM * len(point)
        }

    def refresh(self, essay: Essay) -> bool:
        """Take in what another window has done to this answer, and say if there was anything."""
        marked = self._book.scored(essay.seat)
        if not marked:
            return False
        before = essay.digest, essay.mark
        essay.digest, essay.score = (
            marked.answers[essay.position],
            marked.scores[essay.position],
        )
        essay.mark = self._book.marks(essay.seat, marked).get(essay.position)
        return (essay.digest, essay.mark) != before

    def give(self, essay: Essay, share: float, ticked: set[int]) -> None:
        if self.refresh(essay):
            raise RungError("This was just changed in another window. Mark it again to overrule.")
        mark = Mark(essay.digest, share, sorted(ticked))
        self._book.give(essay.seat, essay.position, mark)
        essay.mark = mark


def piles(book: Markbook) -> list[Pile]:
    """Prose, and whatever else the rerun could not settle."""
    by_card = defaultdict(list)
    for seat in book.key.seats:
        if marked := book.scored(seat):
            marks = book.marks(seat, marked)
            for at, score in enumerate(marked.scores):
                if score.share is None or score.flag:
                    essay = Essay(seat, at, marked.answers[at], score, marks.get(at))
                    by_card[seat.items[at].card].append(essay)
    return [Pile(book, book.key.cards[card], essays) for card, essays in sorted(by_card.items())]


def _vectoriser() -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Characters, not words: they forgive spelling and endings, and work in any essay.
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
