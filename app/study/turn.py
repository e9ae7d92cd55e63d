"""One showing of a card, as every front sees it."""

from rung.app.study.drafts import Draft
from rung.scheduler.events import Rating


class Turn:
    """A showing that records nothing. A review and a lesson each add their own bookkeeping."""

    draft: Draft | None = None
    # How sure the learner says they are, in percent.
    confidence: int | None = None

    @property
    def ratings(self) -> tuple[Rating, ...]:
        """Those that a learner who grades themselves can choose from."""
        return Rating.AGAIN, Rating.GOOD

    @property
    def comes_back(self) -> bool:
        """Whether the card was missed, and will be asked again in this sitting."""
        return False

    def answer(
        self,
        passed: bool,
        given: str | None = None,
        mistake: str = "",
        rating: int | None = None,
    ) -> None:
        """On disk when it returns. `rating` is given where the learner graded themselves."""

    @property
    def has_four_ratings(self) -> bool:
        return len(self.ratings) == len(Rating)

    def reveal(self, written: str) -> None:
        """The learner has committed to a recall card, and has yet to rate it."""

    def override(self) -> None:
        """Count the miss just recorded as a pass."""

    def clear_draft(self) -> None:
        if self.draft:
            self.draft.clear()

    def gap(self, passed: bool, rating: Rating | None = None) -> str:
        """When the card would come next, for the label on a key."""
        return ""

    @property
    def outcome(self) -> str:
        """A sentence on what the answer did to the schedule."""
        return ""
