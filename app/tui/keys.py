"""Bindings whose keys the learner can change in the settings."""

from textual.binding import Binding

from rung.app.settings import DEFAULT_KEYS

_NO_LETTERS = " without letters"


def settable(
    setting: str, action: str, description: str, letters: bool = True, priority: bool = False
) -> Binding:
    name = setting if letters else setting + _NO_LETTERS
    return Binding(_DEFAULT_KEYMAP[name], action, description, id=name, priority=priority)


def keymap(keys: dict[str, str]) -> dict[str, str]:
    """The keys for each `settable` binding's id, from those for each action in the settings."""
    without_letters = {
        setting + _NO_LETTERS: ",".join(key for key in listed.split(",") if len(key) > 1) or listed
        for setting, listed in keys.items()
    }
    return keys | without_letters


_DEFAULT_KEYMAP = keymap(DEFAULT_KEYS)
