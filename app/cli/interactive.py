"""Starting the full-screen interface."""

import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from rung.app.cli.common import has_full_terminal, open_collection
from rung.app.common.bulk import in_bulk
from rung.app.common.errors import RungError
from rung.app.study.question_loader import QuestionLoader

if TYPE_CHECKING:
    from rung.app.tui.app import RungApp


def require_full_terminal() -> None:
    if not has_full_terminal():
        raise RungError("This needs a full terminal. `rung review --plain` works anywhere.")


def run_interface(start: Callable[["RungApp"], object] | None = None) -> None:
    """Run until the learner quits. `start` opens the first screen, if that is not the home one."""
    require_full_terminal()
    with in_bulk():
        # Keeps Textual out of plain mode.
        from rung.app.tui.app import RungApp  # noqa: PLC0415

        # What has been imported stays for good, and sweeping it would make some keys stutter.
        gc.freeze()

    with open_collection() as collection, QuestionLoader(collection) as loader:
        app = RungApp(collection, loader, start)
        app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        sys.exit(2)
