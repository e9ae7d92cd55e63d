"""Whether a student's libraries could give another result than the instructor's."""

from collections.abc import Mapping

from rung.app.sandbox.worker.libraries import PRELOADABLE, imported_by
from rung.content.model.cards import Card

# Every script's random numbers come from numpy.
_ALWAYS_USED = {"Python", "numpy"}


def may_differ(card: Card, given: str, theirs: Mapping[str, str], ours: Mapping[str, str]) -> bool:
    """A release that only mends faults, as 2.4.1 does for 2.4.0, is taken to change nothing."""
    if not card.scripts:
        return False
    scripts = "\n".join(script.source for script in card.scripts)
    # Neither the card's version nor the report says what became of such a module.
    if _packages(given) - _packages(scripts) - PRELOADABLE:
        return True
    differing = {
        name for name in ours if _release(theirs.get(name, ours[name])) != _release(ours[name])
    }
    # One library uses another, so any import may reach any of them.
    return bool(differing if imported_by(f"{given}\n{scripts}") else differing & _ALWAYS_USED)


def of_both(one: Mapping[str, str], other: Mapping[str, str]) -> dict[str, str]:
    """For two reports that are joined. A library on which they disagree matches no release."""
    return {
        name: version if _release(one.get(name, version)) == _release(version) else "several"
        for name, version in {**one, **other}.items()
    }


def _packages(source: str) -> set[str]:
    return {name.partition(".")[0] for name in imported_by(source)}


def _release(version: str) -> list[str]:
    return version.split(".")[:2]
