"""Opening a picture or a web page outside Rung."""

import os
import shutil
import subprocess
import sys

from rung.app.common.errors import RungError


def open_outside(target: str) -> None:
    """`target` is a web address or a full path, so it cannot be taken for an option."""
    if sys.platform == "win32":
        os.startfile(target)
        return
    opener = shutil.which("open" if sys.platform == "darwin" else "xdg-open")
    if not opener:
        raise RungError(f"There is no viewer here (xdg-open) for {target}")
    silent = subprocess.DEVNULL
    subprocess.Popen(
        [opener, target], stdin=silent, stdout=silent, stderr=silent, start_new_session=True
    )
