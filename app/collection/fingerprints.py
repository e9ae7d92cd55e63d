"""Fingerprints of Rung's own source, so that a cache ends when the code that filled it changes."""

import os
import sys
from functools import cache
from hashlib import blake2b

from rung.app import VERSION

_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# Files, or folders of them. A test checks each list against what that code imports.
PARSER = (
    "app/collection/reindex.py",
    "app/common",
    "content/model",
    "content/parsing",
    "db/files.py",
    "db/search.py",
)
REPLAY = ("db/choices.py", "db/replay.py", "scheduler")
COUNT = ("app/collection", "app/settings.py", "db", "scheduler")


@cache
def parser_fingerprint() -> str:
    """Of the code that turns a course file into rows of the index."""
    # A release may bring other libraries, and Python decides which scripts are valid.
    return fingerprint(PARSER, f"{VERSION} {sys.version_info[:2]}")


@cache
def replay_fingerprint() -> str:
    """Of the code that turns the log into schedules."""
    return fingerprint(REPLAY)


def count_fingerprint() -> str:
    """Of the code that counts today's work, and of where it is, since notices name its courses."""
    return fingerprint(COUNT, f"{parser_fingerprint()} {_ROOT!a}")


def fingerprint(places: tuple[str, ...], extra: str = "") -> str:
    """Of the files' content, so that installing the same code again changes nothing."""
    digest = blake2b(extra.encode(), digest_size=8)
    for place in places:
        for path in source_files(place):
            with open(path, "rb", buffering=0) as file:
                digest.update(file.read())
    return digest.hexdigest()


def source_files(place: str) -> list[str]:
    path = os.path.join(_ROOT, place)
    if place.endswith(".py"):
        return [path]
    names = sorted(name for name in os.listdir(path) if name.endswith(".py") and name[0] != ".")
    return [os.path.join(path, name) for name in names]
