"""Which files of a course's lib/ and data/ some code can reach. In doubt, it can."""

import re
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from rung.app.collection.verification import files_digest, shared_files
from rung.app.common.digest import digest
from rung.content.model.problems import Fault
from rung.content.parsing.course_files import read_course_file
from rung.content.parsing.manifest import read_manifest

# The folder in a path, and the rest of that string if it is spelt out.
_DATA_PATH = re.compile(r"""\bdata[/\\]([\w./-]+(?=["']))?|["'/]data["']""")
_COMPUTED_IMPORTS = {"__import__", "import_module"}


def reached_digest(root: Path, source: str) -> str:
    """Empty if `source` reaches no file."""
    files = {normalize("NFC", p.relative_to(root).as_posix()): p for p in shared_files(root)}
    in_lib, sources = _in_lib(root, files, source)
    reached = in_lib | _in_data(files, "\n".join(sources))
    if not reached:
        return ""
    paths = [path for name, path in files.items() if name in reached]
    # Of all course.toml, only this can change a result: it may call for a newer library.
    return digest(files_digest(root, paths), *sorted(read_manifest(root).requires))


def _in_lib(root: Path, files: dict[str, Path], source: str) -> tuple[set[str], list[str]]:
    """What `source` names, and what that names in turn. Also gives all of their code."""
    waiting = {name for name in files if name.startswith("lib/")}
    reached: set[str] = set()
    sources = [source]
    for each in sources:
        words = set(re.findall(r"\w+", each))
        is_computed = not words.isdisjoint(_COMPUTED_IMPORTS)
        named = {name for name in waiting if is_computed or _module_of(name) in words}
        waiting -= named
        reached |= named
        for name in named:
            if name.endswith(".py"):
                with suppress(Fault):
                    sources.append(read_course_file(root, files[name]).decode(errors="replace"))
    if reached:
        # A module can open a file that lies beside it, under any name.
        reached |= {name for name in waiting if not name.endswith(".py")}
    return reached, sources


def _module_of(name: str) -> str:
    return name.split("/")[1].partition(".")[0]


def _in_data(files: dict[str, Path], source: str) -> set[str]:
    """A path that is not spelt out could be that of any file there."""
    named = {f"data/{rest}" for rest in _DATA_PATH.findall(source)}
    return named if named <= files.keys() else {name for name in files if name.startswith("data/")}
