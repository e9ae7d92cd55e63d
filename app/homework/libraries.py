"""Whether a student's libraries could give another result than the instructor's."""

import sys
from collections.abc import Mapping, Set
from functools import lru_cache
from importlib.util import find_spec

from rung.app.sandbox.worker.libraries import imported_by
from rung.content.model.cards import Card

# Every script's random numbers come from numpy.
_ALWAYS_USED = {"Python", "numpy"}


def differing(
    card: Card, given: str, theirs: Mapping[str, str], ours: Mapping[str, str]
) -> list[str]:
    """A release that only mends faults, as 2.4.1 does for 2.4.0, is taken to change nothing."""
    if not card.scripts:
        return []
    names = {
        name for name in ours if _release(theirs.get(name, ours[name])) != _release(ours[name])
    }
    sources = "\n".join([given, *(script.source for script in card.scripts)])
    # One library uses another, so any import may reach any of them.
    return sorted(names if imported_by(sources) else names & _ALWAYS_USED)


def missing_modules(code: str, course_modules: Set[str]) -> list[str]:
    """Those that it imports, and that neither the course nor this machine has."""
    packages = {name.partition(".")[0] for name in imported_by(code)} - course_modules
    return sorted(name for name in packages if not _is_installed(name))


def of_both(one: Mapping[str, str], other: Mapping[str, str]) -> dict[str, str]:
    """For two reports that are joined. A library on which they disagree matches no release."""
    return {
        name: version if _release(one.get(name, version)) == _release(version) else "several"
        for name, version in {**one, **other}.items()
    }


@lru_cache(maxsize=1000)
def _is_installed(package: str) -> bool:
    # Without a dot in the name, this runs none of the package.
    return package in sys.modules or find_spec(package) is not None


def _release(version: str) -> list[str]:
    return version.split(".")[:2]
