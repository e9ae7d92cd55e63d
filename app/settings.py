"""Reading and writing settings.toml, which is in the data folder."""

import re
from datetime import time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.words import did_you_mean
from rung.scheduler.days import DAY_START
from rung.scheduler.fsrs_choice import FsrsChoice
from rung.scheduler.queue import Limits

FILE = "settings.toml"
HIGHEST_LIMIT = 10**6
# The footer shows the first of an action's keys that works, so any that a terminal may keep for
# itself comes last.
DEFAULT_KEYS = {
    "knew_it": "y",
    "missed": "n",
    "dont_know": "n,ctrl+n",
    "hint": "h,ctrl+t",
    "skip": "s,ctrl+l",
    "undo": "u,ctrl+b,ctrl+g",
    "override": "o",
    "edit": "e,f4",
    "reread": "r,ctrl+f9",
    "suspend": "!,ctrl+f7",
    "run": "ctrl+r",
    "submit": "ctrl+s",
    "editor": "ctrl+o",
    "console": "ctrl+d",
    "starter": "ctrl+x",
    "complete": "tab",
    "docs": "shift+tab",
    "unfold": "c,ctrl+d",
    "confidence": "ctrl+o,f3",
    "make_card": "a",
    "kind": "ctrl+t",
    "clear": "ctrl+l",
    "next": "enter,ctrl+n",
    "previous": "ctrl+b,ctrl+p",
    "flag": "ctrl+t",
    "overview": "ctrl+l",
    "pause": "escape",
    "pictures": "l,f9",
    "enlarge": "z,f7",
    "play": "p,ctrl+r",
    "trust": "f4",
    "review": "r",
    "limits": "o",
    "courses": "c",
    "help": "?,f12,f1",
    "manage": "tab,enter",
    "select": "space",
    "select_all": "a",
    "sort": "o",
    "rewrite": "e",
    "tag": "t",
    "move": "m",
    "due": "d",
    "delete": "x,delete",
}
_MEDIA = ("pictures", "enlarge", "play")
_WORKBENCH = ("console", "starter", "complete", "docs")
_ANY_CARD = {"knew_it", "missed", "dont_know", "hint", "override", "run", "submit", "editor"}
_ANY_CARD |= {"confidence", "unfold", *_WORKBENCH, *_MEDIA, "help"}
# The actions of a review, a lesson or a preview, an exam, home, the browser and the add screen.
_SCREENS = (
    _ANY_CARD | {"skip", "undo", "edit", "suspend", "reread"},
    _ANY_CARD | {"trust", "make_card"},
    {"next", "previous", "flag", "overview", "pause", "run", *_WORKBENCH, *_MEDIA, "trust", "help"},
    {"review", "limits", "courses"},
    {"manage", "select", "select_all", "sort", "rewrite", "tag", "move", "due", "delete"},
    {"submit", "kind", "clear", "trust", "help"},
)
_NEVER_OFFERED_TOGETHER = (
    {"missed", "dont_know"},
    {"editor", "confidence"},
    {"run", "play"},
    {"console", "unfold"},
)
# For an action whose own key the learner has given to another.
_SPARE_KEYS = ["f8", "f9", "f12", "f4"]
_SPARE_KEYS += [f"ctrl+{key}" for key in (*"bolnrst", "f7", "f8", "f9", "f12")]
_KEY = re.compile(
    r"((ctrl|shift|alt)\+)*"
    r"(\S|f\d\d?|space|enter|escape|tab|backspace|delete|insert|home|end|left|right|comma)"
)
TEMPLATE = """\
# Rung's settings. Each line shows its default: remove the # to change it.

# new_per_day = 20
# The most reviews in a day, oldest first, to spread a backlog. 0 is no limit.
# reviews_per_day = 0
# Your courses share those two, unless a section such as [limits.regression] sets one course's own.
# day_start = "04:00"
# "dark" or "light"
# theme = "dark"
# Real pixels for pictures and figures, where the terminal has them. false draws with characters.
# pixels = true
# Play a card's sounds when it is shown. With false, they wait for the key.
# autoplay = true

# For each course: "ladder", "fsrs", or gaps of your own such as [1, 2, 5, 15, 60].
[scheduler]
# FSRS aims at 90% recall. To choose another desired retention, write it as in "fsrs 85%".
# regression = "ladder"

# Keys for an action, with commas between. Include a Ctrl key for use while typing.
# On cards: knew_it, missed, dont_know, hint, skip, undo, override, edit, submit, editor, confidence
# After a prediction: unfold
# After a miss: reread
# In adding a card: make_card (on a lesson's listing), kind, clear
# In exams: next, previous, flag, overview, pause
# In both: run, console, starter, complete, docs, pictures, enlarge, play, trust, help
# On the home screen: review, limits, courses
# In a review: suspend
# In the browser: manage, select, select_all, sort, rewrite, tag, move, due, delete
[keys]
# hint = "h,ctrl+t"
# previous = "ctrl+b,ctrl+p"
"""


class Settings(NamedTuple):
    """The learner's settings, checked and with defaults filled in."""

    limits: Limits = Limits()
    day_start: timedelta = DAY_START
    theme: str = "dark"
    # By course id, as the log holds them but without fitted parameters.
    schedulers: dict[str, str] = {}
    # The keys of every action, or nothing if the learner has chosen none.
    keys: dict[str, str] = {}
    pixels: bool = True
    autoplay: bool = True
    # By id, for each course that has limits of its own.
    course_limits: dict[str, Limits] = {}


def read_settings(home: Path) -> Settings:
    path = home / FILE
    if not path.exists():
        return Settings()
    # Keeps the parser out of a launch with no settings file.
    import tomllib  # noqa: PLC0415

    try:
        return _settings(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise RungError(f"{path}: {error}") from None


def write_setting(home: Path, value: object, *names: str) -> None:
    """Set the value at the path `names`, or unset it with None. The rest of the file stays."""
    # Keeps tomlkit, which is slow to load, out of the launch.
    import tomlkit  # noqa: PLC0415

    path = home / FILE
    # This raises if the file has an error, which must not be written over.
    read_settings(home)
    table: Any = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else TEMPLATE)
    document = table
    for name in names[:-1]:
        table = table.setdefault(name, {})
    if value is None:
        table.pop(names[-1], None)
    else:
        table[names[-1]] = value
    write_whole(path, tomlkit.dumps(document).encode())


def scheduler_choice(value: object) -> str:
    """A scheduler as the log holds it, from its value in the settings."""
    if value in ("ladder", "fsrs"):
        return str(value)
    if isinstance(value, str) and value.startswith("fsrs"):
        chosen = FsrsChoice.of(value)
        if not chosen or chosen.parameters:
            raise ValueError(
                f'a desired retention is from 70% to 99%, as in "fsrs 85%", not {value!r}'
            )
        return str(chosen)
    gaps = value if isinstance(value, list) else []
    in_range = all(type(gap) is int and 0 < gap < 36500 for gap in gaps)
    if not gaps or not in_range or gaps != sorted(set(gaps)):
        raise ValueError(
            f'a scheduler is "ladder", "fsrs" or rising gaps such as [1, 3, 9], not {value!r}'
        )
    return " ".join(map(str, ["ladder", *gaps]))


def scheduler_setting(choice: str) -> str | list[int]:
    """A scheduler's value in the settings, from the form that the log holds."""
    if chosen := FsrsChoice.of(choice):
        return str(FsrsChoice(chosen.percent))
    name, *numbers = choice.split() or ["ladder"]
    gaps = [int(number) for number in numbers if name == "ladder" and number.isdecimal()]
    return gaps or ("fsrs" if name == "fsrs" else "ladder")


def _settings(values: dict[str, Any]) -> Settings:
    switches = {name: values.get(name, True) for name in ("pixels", "autoplay")}
    sections = ("limits", "scheduler", "keys")
    _require_known(values, (*Limits._fields, "day_start", "theme", *switches, *sections))
    for name, value in switches.items():
        if not isinstance(value, bool):
            raise ValueError(f"{name} is true or false")
    limits = _limits(values, Limits())
    if (theme := values.get("theme", "dark")) not in ("dark", "light"):
        raise ValueError('theme is "dark" or "light"')
    schedulers, keys = values.get("scheduler", {}), values.get("keys", {})
    if not isinstance(schedulers, dict) or not isinstance(keys, dict):
        raise ValueError(
            "[scheduler] and [keys] are sections, with a line for each course or action"
        )
    keys = _keys_in_force(keys) if keys else {}
    choices = {course: scheduler_choice(value) for course, value in schedulers.items()}
    day_start = _day_start(values.get("day_start"))
    by_course = _course_limits(values.get("limits", {}), limits)
    return Settings(limits, day_start, theme, choices, keys, course_limits=by_course, **switches)


def _limits(values: dict[str, Any], defaults: Limits) -> Limits:
    counts: list[Any] = [values.get(name, default) for name, default in defaults._asdict().items()]
    if any(type(count) is not int or not 0 <= count <= HIGHEST_LIMIT for count in counts):
        raise ValueError("new_per_day and reviews_per_day take a whole number up to a million")
    return Limits(*counts)


def _course_limits(sections: object, defaults: Limits) -> dict[str, Limits]:
    if not isinstance(sections, dict) or not all(isinstance(s, dict) for s in sections.values()):
        raise ValueError("a course's limits go in a section such as [limits.regression]")
    for values in sections.values():
        _require_known(values, Limits._fields)
    return {name: _limits(values, defaults) for name, values in sections.items() if name and values}


def _keys_in_force(values: dict[str, Any]) -> dict[str, str]:
    """Each action's keys. A default gives way to a key that the learner chose on the same screen.

    So a later version can add actions and keys, and everyone's settings stay valid.
    """
    _require_known(values, tuple(DEFAULT_KEYS))
    chosen = {action: _key_list(action, listed) for action, listed in values.items()}
    keys = {action: listed.split(",") for action, listed in DEFAULT_KEYS.items()} | chosen
    for action, own in keys.items():
        taken = _keys_beside(action, chosen)
        lost = [key for key in own if key in taken]
        if not lost:
            continue
        kept = [key for key in own if key not in taken]
        for_typing = next((key for key in own if len(key) > 1 and key != "enter"), None)
        if for_typing in lost:
            in_use = _keys_beside(action, keys)
            spares = [key for key in _SPARE_KEYS if key not in in_use]
            kept = [*spares[:1], *kept]
        if action in chosen or not kept:
            raise ValueError(f'"{lost[0]}" is the key for both {action} and {taken[lost[0]]}')
        keys[action] = sorted(kept, key=lambda key: len(key) > 1)
    return {action: ",".join(own) for action, own in keys.items()}


def _key_list(action: str, listed: object) -> list[str]:
    keys = [key.strip() for key in str(listed).split(",")]
    for key in keys:
        if not isinstance(listed, str) or not _KEY.fullmatch(key):
            raise ValueError(f'{action}: "{key}" is not a key; write them as in "h,ctrl+t"')
    return keys


def _keys_beside(action: str, keys: dict[str, list[str]]) -> dict[str, str]:
    """The keys of the actions that can be offered along with this one, and whose each is."""
    neighbours = {other for screen in _SCREENS if action in screen for other in screen} - {action}
    return {
        key: other
        for other, listed in keys.items()
        if other in neighbours and {action, other} not in _NEVER_OFFERED_TOGETHER
        for key in listed
    }


def _day_start(value: object) -> timedelta:
    if value is None:
        return DAY_START
    parts = re.fullmatch(r"([01]?\d|2[0-3])(?::([0-5]\d))?(?::00)?", str(value))
    if not parts or not isinstance(value, str | int | time):
        raise ValueError('day_start is a time of day, such as "04:00"')
    return timedelta(hours=int(parts[1]), minutes=int(parts[2] or 0))


def _require_known(values: dict[str, Any], known: tuple[str, ...]) -> None:
    for name in values.keys() - known:
        hint = did_you_mean(name, known) or f" (here there are {', '.join(known)})"
        raise ValueError(f'unknown setting "{name}"{hint}')
