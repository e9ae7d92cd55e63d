"""Starting the full-screen interface."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from rung.app.cli.common import has_full_terminal, open_collection
from rung.app.common.bulk import importing, in_bulk
from rung.app.common.errors import RungError

if TYPE_CHECKING:
    from rung.app.tui.app import RungApp


def require_full_terminal() -> None:
    if not has_full_terminal():
        raise RungError("This needs a full terminal. `rung review --plain` works anywhere.")


def run_interface(start: Callable[["RungApp"], object] | None = None) -> None:
    """Run until the learner quits. `start` opens the first screen, if that is not the home one."""
    require_full_terminal()
    with importing():
        # Keeps Textual and the database out of the commands that end up needing neither.
        from rung.app.study.question_loader import QuestionLoader  # noqa: PLC0415
        from rung.app.tui.app import RungApp  # noqa: PLC0415

    with ExitStack() as launching:
        # The cycle collector waits until the first screen has been painted.
        launching.enter_context(in_bulk())
        with open_collection() as collection, QuestionLoader(collection) as loader:
            app = RungApp(collection, loader, start, after_launch=launching.close)
            app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        sys.exit(2)
