"""Whether a student's libraries could give another result than the instructor's."""

from collections.abc import Mapping

from rung.app.sandbox.worker.libraries import imported_by
from rung.content.model.cards import Card

# Every script's random numbers come from numpy.
_ALWAYS_USED = {"Python", "numpy"}


def may_differ(card: Card, given: str, theirs: Mapping[str, str], ours: Mapping[str, str]) -> bool:
    """A release that only mends faults, as 2.4.1 does for 2.4.0, is taken to change nothing."""
    if not card.scripts:
        return False
    sources = "\n".join([given, *(script.source for script in card.scripts)])
    differing = {
        name for name in ours if _release(theirs.get(name, ours[name])) != _release(ours[name])
    }
    # One library uses another, so any import may reach any of them.
    return bool(differing if imported_by(sources) else differing & _ALWAYS_USED)


def of_both(one: Mapping[str, str], other: Mapping[str, str]) -> dict[str, str]:
    """For two reports that are joined. A library on which they disagree matches no release."""
    return {
        name: version if _release(one.get(name, version)) == _release(version) else "several"
        for name, version in {**one, **other}.items()
    }


def _release(version: str) -> list[str]:
    return version.split(".")[:2]
