"""The history of each carried course: revisions that name their parents, as commits do in git."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import msgspec

from rung.app.common.errors import RungError
from rung.app.transfer.sync_merge import RECORDS, Files, is_merged, merge_files
from rung.app.transfer.sync_store import REVISION, TEXT, Store
from rung.content.formats.merging import is_inside
from rung.content.parsing.manifest import id_fault

_DIGEST = re.compile("[0-9a-f]{64}")
# First revisions. A course has one for each device that had its files before syncing them.
Beginnings = frozenset[str]


class Revision(msgspec.Struct, tag_field="format", tag=1):
    """One state of a course. It has no time and no device, so equal merges are one revision."""

    course: str
    parents: list[str]
    # How it differs from its first parent: by each file's name, its digest, or "" if it is gone.
    changes: Files
    # What a merge had to decide, for each device to tell its learner.
    notes: list[str] = []


class Strand(NamedTuple):
    """A part of a course's history that has no revision in common with the rest."""

    beginnings: Beginnings
    latest: str


def can_travel(name: str) -> bool:
    """Whether a file of this name is part of a course, and inside it on any system."""
    return name in RECORDS or (is_inside(name) and name.isprintable())


class History:
    """The revisions that have arrived whole, with all that came before them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.revisions: dict[str, Revision] = {}
        # By revision, those that it descends from.
        self.beginnings: dict[str, Beginnings] = {"": Beginnings()}
        # Those that make no sense to this Rung.
        self.unread: list[str] = []
        # The courses that have a revision which is still waiting for a text or a parent.
        self.incomplete: set[str] = set()
        self._merges: dict[tuple[str, str], str] = {}
        self._take_in({Path(name).stem: self._read(name) for name in store.names(REVISION)})

    def courses(self) -> set[str]:
        return {revision.course for revision in self.revisions.values()}

    def files(self, revision: str) -> Files:
        """Empty for "", which stands for the time before a course's first revision."""
        line = []
        while revision:
            line.append(self.revisions[revision])
            revision = next(iter(line[-1].parents), "")
        files: Files = {}
        for step in reversed(line):
            files.update(step.changes)
        return {name: digest for name, digest in files.items() if digest}

    def add(self, course: str, parents: list[str], files: Files, notes: Iterable[str] = ()) -> str:
        before = self.files(parents[0] if parents else "")
        changes = dict.fromkeys(before.keys() - files.keys(), "")
        changes |= {name: digest for name, digest in files.items() if before.get(name) != digest}
        revision = Revision(course, parents, changes, sorted(notes))
        digest = self._store.add(msgspec.json.encode(revision, order="sorted"), REVISION)
        self._keep(digest, revision)
        return digest

    def latest(self, course: str) -> str:
        """The revision that has every change to the course. It is made if there is none."""
        return self._merge_all(self._of(course))

    def latest_from(self, course: str, beginnings: Beginnings) -> str:
        """Likewise, of the revisions that descend from these and from no others."""
        return self._merge_all({d for d in self._of(course) if self.beginnings[d] <= beginnings})

    def strands(self, course: str, without: Beginnings) -> list[Strand]:
        """The course's revisions that descend from none of `without`, in unconnected groups."""
        groups: list[Beginnings] = []
        for joined in {self.beginnings[digest] for digest in self._of(course)}:
            if joined.isdisjoint(without):
                linked = [group for group in groups if group & joined]
                groups = [group for group in groups if not group & joined] + [joined.union(*linked)]
        return [Strand(group, self.latest_from(course, group)) for group in sorted(groups, key=min)]

    def notes_between(self, earlier: str, later: str) -> list[str]:
        new = self._lineage(later) - self._lineage(earlier)
        return sorted({note for digest in new for note in self.revisions[digest].notes})

    def _of(self, course: str) -> set[str]:
        return {digest for digest, revision in self.revisions.items() if revision.course == course}

    def _keep(self, digest: str, revision: Revision) -> None:
        self.revisions[digest] = revision
        inherited = Beginnings().union(*(self.beginnings[parent] for parent in revision.parents))
        self.beginnings[digest] = inherited or Beginnings([digest])

    def _merge_all(self, revisions: set[str]) -> str:
        """`revisions` must include the parents of each."""
        parents = {parent for digest in revisions for parent in self.revisions[digest].parents}
        tips = sorted(revisions - parents)
        return reduce(self._merge, tips) if tips else ""

    def _merge(self, ours: str, theirs: str) -> str:
        if (ours, theirs) not in self._merges:
            # Where the two have several latest ancestors in common, their merge is the base.
            base = self._merge_all(self._lineage(ours) & self._lineage(theirs))
            versions = map(self.files, (base, ours, theirs))
            files, notes = merge_files(self._store, *versions)
            course = self.revisions[ours].course
            self._merges[ours, theirs] = self.add(course, [ours, theirs], files, notes)
        return self._merges[ours, theirs]

    def _lineage(self, revision: str) -> set[str]:
        """It and its ancestors."""
        found: set[str] = set()
        waiting = [revision] if revision else []
        while waiting:
            if (digest := waiting.pop()) not in found:
                found.add(digest)
                waiting += self.revisions[digest].parents
        return found

    def _read(self, name: str) -> Revision | None:
        with suppress(RungError, msgspec.MsgspecError, UnicodeError, RecursionError):
            revision = msgspec.json.decode(self._store.read(name), type=Revision)
            if not id_fault(revision.course) and all(
                can_travel(file) and (not digest or _DIGEST.fullmatch(digest))
                for file, digest in revision.changes.items()
            ):
                return revision
        self.unread.append(name)
        return None

    def _take_in(self, found: dict[str, Revision | None]) -> None:
        waiting = {digest: revision for digest, revision in found.items() if revision}
        children = defaultdict(list)
        for digest, revision in waiting.items():
            for parent in revision.parents:
                children[parent].append(digest)
        candidates = list(waiting)
        while candidates:
            digest = candidates.pop()
            if digest in waiting and self._is_whole(waiting[digest]):
                self._keep(digest, waiting.pop(digest))
                candidates += children[digest]
        self.incomplete = {revision.course for revision in waiting.values()}

    def _is_whole(self, revision: Revision) -> bool:
        has_parents = all(
            parent in self.revisions and self.revisions[parent].course == revision.course
            for parent in revision.parents
        )
        return has_parents and all(
            digest + TEXT in self._store.sizes
            for name, digest in revision.changes.items()
            if digest and is_merged(name)
        )
