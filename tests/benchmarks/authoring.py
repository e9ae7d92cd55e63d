"""Timing `rung check` against a fresh Python for each script, and a preview's reload."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rung.content.parsing.course import read_course
from rung.content.parsing.course_files import BUNDLED_FOLDER
from tests.benchmarks.timing import RUNG, Terminal, command_ms, milliseconds, spread
from tests.support import recall, write_files

SEEDS = 20
ROOT = BUNDLED_FOLDER / "regression"
START = "import numpy; seed = 0; rng = numpy.random.default_rng(seed)\n"


def programs():
    """For one seed: each predict reference, and each solution or mistake on its cases."""
    for _, card in read_course(ROOT).cards():
        reference, cases = card.script("reference"), card.script("cases")
        if card.kind == "predict" and reference:
            yield START + reference.source
        if not cases:
            continue
        for script in [reference, *card.scripts_of("mistake")]:
            call = f"{script.source}\nfor case in cases(rng): {card.function}(*case)"
            yield f"{START}{cases.source}\n{call if card.function else 'list(cases(rng))'}"


def fresh_python(source):
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    environment = {**os.environ, **threads, "PYTHONPATH": str(ROOT / "lib")}
    subprocess.run([sys.executable, "-B", "-c", source], env=environment, capture_output=True)


def checking():
    sources = list(programs())
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        peer = SEEDS * milliseconds(lambda: list(threads.map(fresh_python, sources))) / 1000
    first = command_ms(RUNG, "check", ROOT, "--seeds", str(SEEDS)) / 1000
    repeats = [command_ms(RUNG, "check", ROOT, "--seeds", str(SEEDS)) for _ in range(5)]
    print(f"fresh Pythons on all cores, {len(sources)} runs x {SEEDS} seeds: {peer:.0f} s")
    print(f"rung check: {first:.1f} s, {peer / first:.1f}x; unchanged: {spread(repeats)}")


def previewing(folder):
    others = "".join(recall(n) for n in range(1000))
    write_files(folder, recall("shown") + others)
    times = []
    with Terminal(RUNG, "preview", folder) as terminal:
        terminal.until("Front of shown")
        for edit in range(20):
            terminal.rest(0.4)
            saved = time.perf_counter()
            write_files(folder, recall("shown").replace("Front", f"Edit{edit}x") + others)
            terminal.until(f"Edit{edit}x")
            times.append((time.perf_counter() - saved) * 1000)
    print(f"save to repaint, in a file of 1,000 cards: {spread(times)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RUNG_HOME"] = f"{scratch}/home"
        previewing(Path(scratch, "course"))
        checking()
