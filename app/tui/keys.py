"""Bindings whose keys the learner can change in the settings."""

from textual.binding import Binding

from rung.app.settings import DEFAULT_KEYS


def settable(
    setting: str, action: str, description: str, letters: bool = True, priority: bool = False
) -> Binding:
    keys = [key for key in DEFAULT_KEYS[setting].split(",") if letters or len(key) > 1]
    return Binding(",".join(keys), action, description, id=setting, priority=priority)
