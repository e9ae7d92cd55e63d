"""Timing cards with pictures beside cards of text, through the real interface."""

import io
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tests.benchmarks.timing import RUNG, Terminal, spread
from tests.support import div, write_files

CARDS = 12
_CELL = "\x1b[6;20;10t"
# What each sort of terminal answers, and what shows that a picture has been sent to it.
TERMINALS = {
    "half blocks": ("\x1b[?62c", "▀"),
    "sixel": (_CELL + "\x1b[?62;4c", 'q"1;1;'),
    "kitty": ("\x1b_Gi=31;OK\x1b\\" + _CELL + "\x1b[?62c", "a=p"),
}


def photo(seed):
    """Blurred noise of three million pixels, which is about as hard to send as a photograph."""
    noise = np.random.default_rng(seed).integers(0, 256, (60, 80, 3), np.uint8)
    Image.fromarray(noise).resize((2000, 1500)).save(data := io.BytesIO(), "JPEG")
    return data.getvalue()


def next_card_times(folder, name, reply="", sent=""):
    """From rating one card until the next one, with its picture, is on its way to the screen."""
    os.environ["RUNG_HOME"] = str(folder / name)
    picture = "![](data/{}.jpg)" if sent else ""
    cards = (
        div(f".recall #c{n}", f"Front{n}x", picture.format(n), "Answer: Back") for n in range(CARDS)
    )
    course = write_files(folder / "course", "".join(cards))
    subprocess.run([RUNG, "add", course], check=True, capture_output=True)
    times = []
    with Terminal(RUNG, "review", "course:course", columns=100, rows=30) as terminal:
        terminal.until("Front0x")
        terminal.until("Back", reply + " ")
        for n in range(1, CARDS):
            terminal.rest(0.9)
            times.append(terminal.until_sent(sent or f"Front{n}x", "y"))
            terminal.rest(0.9)
            terminal.until("Back", " ")
    return times


def main():
    os.environ.pop("TMUX", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder / "course", {f"data/{n}.jpg": photo(n) for n in range(CARDS)})
        print("next card, text:", spread(next_card_times(folder, "text")))
        for name, (reply, sent) in TERMINALS.items():
            print(f"next card, {name}:", spread(next_card_times(folder, name, reply, sent)))


if __name__ == "__main__":
    main()
