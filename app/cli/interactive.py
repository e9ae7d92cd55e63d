"""Starting the full-screen interface."""

import gc
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from rung.app.cli.common import open_collection
from rung.app.common.bulk import in_bulk
from rung.app.common.errors import RungError

if TYPE_CHECKING:
    from rung.app.tui.app import RungApp


def has_full_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def require_full_terminal() -> None:
    if not has_full_terminal():
        raise RungError("This needs a full terminal. `rung review --plain` works anywhere.")


def run_interface(start: Callable[["RungApp"], object] | None = None) -> None:
    require_full_terminal()
    # Textual waits for its next frame before each layout; at 60 a second that is felt.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    with in_bulk():
        from rung.app.study.question_loader import QuestionLoader
        from rung.app.tui.app import RungApp

        # What has been imported stays for good, and sweeping it would make some keys stutter.
        gc.freeze()

    with open_collection() as collection, QuestionLoader(collection) as loader:
        app = RungApp(collection, loader, start)
        app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        sys.exit(2)
