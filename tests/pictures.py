"""Small pictures, and a player of sounds that only takes notes."""

import io
import sys

from PIL import Image

from tests.support import write_files

RED, BLUE = (255, 0, 0), (0, 0, 255)


def png(size=(200, 100), colour=RED, mode="RGB", dot=None):
    image = Image.new(mode, size, colour)
    if dot:
        image.putpixel((0, 0), dot)
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def install_player(folder, monkeypatch, name="mpv", then="time.sleep(60)"):
    """Makes it the only one on the path, and gives the function that lists its runs."""
    log = folder / f"{name}.log"
    script = f"""#!{sys.executable}
import os, sys, time
with open({str(log)!r}, "a") as log:
    print(os.getpid(), sys.argv[-1], file=log)
{then}
"""
    write_files(folder, {f"bin/{name}": script, log.name: ""})
    (folder / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"))
    runs = lambda: (line.split(" ", 1) for line in log.read_text().splitlines())  # noqa: E731
    return lambda: [(int(pid), path) for pid, path in runs()]
