"""Regrading a student's logged answers: each card is asked again from its seed."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from rung.app import VERSION
from rung.app.authoring.check import library_versions
from rung.app.authoring.course_runner import CourseRunner
from rung.app.collection.card_versions import card_version
from rung.app.collection.verification import cache_path
from rung.app.common.digest import digest
from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.homework.libraries import missing_modules
from rung.app.homework.report import Answer, Report
from rung.app.homework.rulings import Decisions, Judge, Regraded, Rerun, Ruling
from rung.app.questions.errors import Unreadable
from rung.app.questions.kinds import pose, way_of
from rung.app.sandbox.errors import Cancelled, CannotGrade, NeedsTrust
from rung.app.sandbox.runner import Runner
from rung.content.model.cards import SELF_GRADED_KINDS, Card
from rung.content.parsing.course import Course

# So that a report full of endless loops cannot hold up the class. The next run takes it further.
SECONDS_FOR_A_STUDENT = 120
_UNSCRIPTED_REMEMBERED = 20_000


class Regrader:
    """Regrades one course's reports. Any thread may use it."""

    def __init__(self, course: Course, course_runner: CourseRunner, decisions: Decisions) -> None:
        self._course_runner, self._decisions = course_runner, decisions
        self._modules = {path.stem for path in course.root.glob("lib/*")}
        self._cards = {card.id: _without_figures(card) for _, card in course.cards()}
        self.versions = {id: card_version(card, course.root) for id, card in self._cards.items()}
        self._root = course.root
        self._libraries = library_versions(course.manifest.requires)
        # Unlike its version, this changes with a card's known mistakes.
        self._keys = {
            id: digest(
                VERSION, repr(self._libraries), repr(card.wherever()), str(self.versions[id])
            )
            for id, card in self._cards.items()
        }
        self._cache = cache_path(course.root, "class")
        # Why each card that could not be rerun could not.
        self.failures: dict[str, str] = {}
        # Without a script, a seed only shuffles, so the same answer has the same verdict.
        self._unscripted = lru_cache(_UNSCRIPTED_REMEMBERED)(self._rerun_unscripted)

    def regrade(self, student: str, report: Report, runner: Runner) -> tuple[list[Regraded], int]:
        """Also gives how many answers had scripts run for them, being new since the last time."""
        path = self._cache / f"{digest(student)}.json"
        known: dict[str, Rerun] = {}
        with suppress(OSError, msgspec.MsgspecError):
            known = msgspec.json.decode(path.read_bytes(), type=dict[str, Rerun])
        reruns: dict[str, Rerun] = {}
        regraded = list(self._each(report, runner, known, reruns))
        if new := len(reruns.keys() - known.keys()):
            # If the cache cannot be written, the next run is merely slower.
            with suppress(RungError):
                write_whole(path, msgspec.json.encode(reruns), durable=False)
        return regraded, new

    def _each(
        self, report: Report, runner: Runner, known: dict[str, Rerun], reruns: dict[str, Rerun]
    ) -> Iterator[Regraded]:
        deadline = time.monotonic() + SECONDS_FOR_A_STUDENT
        changed = {answer for answer in report.answers if self._is_to_another_version(answer)}
        judge = Judge(report, changed, self.versions, self._libraries, self._decisions)
        with self._course_runner.one_learners_runner() as own_runner:
            for answer in report.answers:
                card = self._cards.get(answer.card)
                if not card or not _was_graded_by_rung(answer, card):
                    yield judge.on_their_word(answer, card)
                    continue
                if not way_of(card.kind).runs_scripts:
                    yield judge.rule(answer, card, self._unscripted(card.id, answer.given), [])
                    continue
                code = answer.given if card.language == "python" else None
                missing = missing_modules(code, self._modules) if code else []
                logged = answer.seed, answer.passed, answer.given
                key = digest(self._keys[card.id], repr((logged, missing, self._version(answer))))
                if key not in known and time.monotonic() > deadline:
                    yield Regraded(answer, Ruling.WAITING)
                    continue
                rerun = known.get(key) or self._rerun(
                    card, answer.seed or 0, answer.given, answer.passed, runner, own_runner
                )
                if rerun:
                    reruns[key] = rerun
                yield judge.rule(answer, card, rerun, missing)

    def _is_to_another_version(self, answer: Answer) -> bool:
        if answer.card not in self._cards:
            return True
        return bool(answer.version) and answer.version != self._version(answer)

    def _version(self, answer: Answer) -> int:
        """The version that this answer has if nothing has changed."""
        card, own = self._cards[answer.card], self.versions[answer.card]
        # The card's own will do, or else adding an import to a logged answer would excuse it.
        if card.kind != "code" or answer.version == own:
            return own
        return card_version(card, self._root, answer.given)

    def _rerun(
        self, card: Card, seed: int, given: str | None, passed: bool, runner: Runner, own: Runner
    ) -> Rerun | None:
        """None if the card's own scripts fail. `own` runs the student's code."""
        if given is None:
            return False, ""
        try:
            verdict = pose(card, seed, lambda: runner).regrade(given, passed, own)
        except Unreadable:
            return False, ""
        except (NeedsTrust, Cancelled):
            raise
        except CannotGrade as error:
            self.failures.setdefault(card.id, f"{error} (seed {seed})")
            return None
        return verdict.correct, verdict.advice

    def _rerun_unscripted(self, card: str, given: str | None) -> Rerun | None:
        runner = self._course_runner.runner()
        return self._rerun(self._cards[card], 0, given, True, runner, runner)


def _was_graded_by_rung(answer: Answer, card: Card) -> bool:
    return not (answer.seed is None or answer.override or card.kind in SELF_GRADED_KINDS)


def _without_figures(card: Card) -> Card:
    return replace(card, scripts=tuple(s for s in card.scripts if s.role != "figure"))
