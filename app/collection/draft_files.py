"""Where each card's unfinished answer is kept."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rung.app.common.safe_text import safe_file_name

_FOLDER = "drafts"


def draft_file(home: Path, card_name: str, suffix: str) -> Path:
    return home / _FOLDER / (safe_file_name(card_name) + suffix)


def draft_files(home: Path) -> list[Path]:
    return list((home / _FOLDER).glob("*"))


def rename_drafts(home: Path, new_names: Mapping[str, str]) -> None:
    """One that cannot be renamed, or whose new name has a draft already, stays where it is."""
    by_stem = {safe_file_name(old): new for old, new in new_names.items()}
    for path in draft_files(home):
        if path.stem in by_stem:
            target = draft_file(home, by_stem[path.stem], path.suffix)
            with suppress(OSError):
                if not target.exists():
                    path.rename(target)
