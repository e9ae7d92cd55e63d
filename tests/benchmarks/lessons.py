"""Timing how a lesson opens, scrolls and redraws a figure, through the real interface."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from rung.content.parsing.course_files import BUNDLED_FOLDER
from tests.benchmarks.timing import RUNG, Terminal, spread
from tests.support import lesson, write_files

CHAPTER = """
### Chapter {n}

Marker{n}x. A least-squares line makes the *squared* errors as small as they can be, and
`np.linalg.lstsq` finds it. The slope $b = \\frac{{s_{{xy}}}}{{s_x^2}}$ is a **difference**.

- Residuals add up to zero when there is an intercept.
- They are uncorrelated with every input.

| Pattern | Damages |
|---|---|
| Bend | Predictions |
| Funnel | Standard errors |

```python
print({n} * 2)
```
"""
PEER = """
import sys
from textual.app import App
from textual.widgets import Label, Markdown

class Peer(App):
    def compose(self):
        yield Label("Ready")

    async def key_l(self):
        await self.mount(Markdown(open(sys.argv[1]).read()))

Peer().run()
"""


def opening(folder):
    text = "".join(CHAPTER.format(n=n) for n in range(40_000 // len(CHAPTER) + 1))
    write_files(
        folder, {"long/deck.md": lesson(text, name="long"), "peer.py": PEER, "text.md": text}
    )
    subprocess.run([RUNG, "add", folder / "long"], check=True, capture_output=True)
    subprocess.run([RUNG, "learn", "long", "--plain"], input=b"", capture_output=True)
    ours, theirs = [], []
    for _ in range(7):
        for times, command, ready in (
            (theirs, (sys.executable, folder / "peer.py", folder / "text.md"), "Ready"),
            (ours, (RUNG,), "Lesson long"),
        ):
            with Terminal(*command) as terminal:
                terminal.until(ready)
                terminal.rest(1)
                times.append(terminal.until("Marker0x", "l"))
    ratio = statistics.median(ours) / statistics.median(theirs)
    print(
        f"first screen of 40 KB: {spread(ours)}; Textual's Markdown {spread(theirs)}; {ratio:.3f}x"
    )


def scrolling():
    with Terminal(RUNG, "learn", "long") as terminal:
        terminal.until("Marker0x")
        terminal.rest(5)
        times = []
        for _ in range(200):
            times.append(terminal.until(r"\w{4}", "\x1b[B"))
            terminal.rest(0.03)
    print(f"scrolling a line: {spread(times)}")


def dragging(folder):
    text = (BUNDLED_FOLDER / "regression/02-residuals.md").read_text()
    figure = next(f for f in re.findall(r"```python figure.*?```", text, re.S) if ".handle(" in f)
    with Terminal(
        RUNG, "preview", write_files(folder / "drag", lesson(figure)), rows=30
    ) as terminal:
        terminal.until("Adjust the figure")
        terminal.until("Reset", "\r")
        terminal.rest(1)
        times = []
        for step in range(60):
            times.append(
                terminal.until(r"Cook.{1,30}\d\.\d{3}", "\x1b[A" if step % 12 < 6 else "\x1b[B")
            )
            terminal.rest(0.05)
    print(f"moving the outlier one step: {spread(times)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RUNG_HOME"] = f"{scratch}/home"
        opening(Path(scratch))
        scrolling()
        dragging(Path(scratch))
