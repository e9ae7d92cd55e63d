"""The files beside a notebook that it uses: data, pictures and modules."""

import ast
import binascii
import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

from rung.app.common.errors import RungError
from rung.content.formats.notebooks import libraries
from rung.content.formats.notebooks.ipynb import Picture
from rung.content.formats.notebooks.names import file_written_by
from rung.content.formats.notes import media_path
from rung.content.parsing.starters import parsed

MAX_FILE_BYTES = 50 * 2**20
MAX_COURSE_BYTES = 500 * 2**20

_SUPPORT = Path(__file__).parent / "support"
_SUPPORTING_MODULES = {
    "notebook_tests": {"lib/notebook_tests.py": "notebook_tests.py"},
    "nose": {"lib/nose/tools.py": "nose_tools.py"},
}
_STRING = re.compile(r"""(?P<call>(?:join|Path)\()?(?P<quote>["'`])(?P<text>[^"'`\n]{1,200})\2""")
_IMPORT = re.compile(r"^([ \t]*)(import|from) (\w+)(?= as | import |[ \t]*(?:#|$))( as )?", re.M)
_FIELD = re.compile(r"\{[^{}]*\}|%[sd]")


@dataclass
class Bundle:
    """What the notebooks of one import bring into their course."""

    root: Path
    files: dict[str, bytes] = field(default_factory=dict)
    requires: set[str] = field(default_factory=set)
    # The name in lib/ of each module, since two folders may each have a utils.py.
    modules: dict[Path, str] = field(default_factory=dict)

    def add_data(self, files: dict[str, Path]) -> None:
        """Copy files, by their paths in the course."""
        new = {place: file for place, file in files.items() if place not in self.files}
        size = sum(map(len, self.files.values())) + sum(f.stat().st_size for f in new.values())
        if size > MAX_COURSE_BYTES:
            raise RungError(f"its data takes the course over {MAX_COURSE_BYTES >> 20} MB")
        self.files |= {place: file.read_bytes() for place, file in new.items()}


class Beside:
    """One notebook's view of the folder that is imported. It never looks outside that."""

    def __init__(self, bundle: Bundle, folder: Path) -> None:
        self._bundle, self._folder = bundle, folder
        self._written: set[str] = set()
        # The files that each path in the relocated code stands for.
        self._data: dict[str, list[Path]] = {}
        self._modules: dict[str, Path] = {}
        self._brought: set[str] = set()

    def leave_alone_what_is_written(self, sources: Iterable[str]) -> None:
        """A file that the notebook writes must not move into data/, which is read-only."""
        for module in filter(None, map(parsed, sources)):
            calls = (node for node in ast.walk(module) if isinstance(node, ast.Call))
            self._written.update(name for name in map(file_written_by, calls) if "/" not in name)

    def relocated(self, source: str) -> str:
        """Code or text, with the names that its files and modules will have in the course."""
        return _IMPORT.sub(self._relocated_import, _STRING.sub(self._relocated_path, source))

    def bring(self, source: str) -> None:
        """Put in the course whatever this relocated code uses."""
        strings = {found["text"] for found in _STRING.finditer(source)}
        for path in strings.intersection(self._data):
            is_a_folder = self._data[path][0].is_dir()
            files = (
                self._named_in(self._data[path][0], strings) if is_a_folder else self._data[path]
            )
            self._bundle.add_data({self._place_of(file): file for file in files})
        module = parsed(source)
        for name in _imported(module.body if module else [], optional_too=True):
            if name not in self._brought:
                self._brought.add(name)
                self._bring_module(name)

    def file_problem(self, name: str) -> str:
        if name in self._data:
            return ""
        if "://" in name:
            return "reads from the web"
        return (
            f"reads {name}, which is missing, over {MAX_FILE_BYTES >> 20} MB "
            "or outside the folder that is imported"
        )

    def import_problem(self, nodes: list[ast.stmt]) -> str:
        for name in _imported(nodes):
            if self._module(name) or name in _SUPPORTING_MODULES or libraries.is_always_there(name):
                continue
            if libraries.is_only_in_jupyter(name):
                return f"imports {name}, which needs Jupyter"
            if not libraries.package_of(name):
                return f"imports {name}, which is neither beside the notebook nor installed"
        return ""

    def picture(self, picture: Picture | str) -> str:
        """Put a picture, or a file of that name, in the course. Its path, or empty if it is bad."""
        if isinstance(picture, str):
            if not (file := self._found(self._folder / picture)) or not file.is_file():
                return ""
            data, suffix = file.read_bytes(), file.suffix
        else:
            try:
                data, suffix = binascii.a2b_base64(picture.base64), picture.suffix
            except ValueError:
                return ""
        name = media_path(f"picture-{blake2b(data, digest_size=6).hexdigest()}{suffix}")
        self._bundle.files[name] = data
        return name

    def _relocated_path(self, string: re.Match[str]) -> str:
        text = string["text"]
        looks_like_a_path = string["call"] or "." in text or "/" in text
        if not looks_like_a_path or not re.search(r"\w", text) or text in self._written:
            return string[0]
        # Of a pattern such as "years/{year}.csv", only the folder moves.
        first_field = _FIELD.search(text.replace("*", "{}"))
        fixed = text[: text.rfind("/", 0, first_field.start()) + 1] if first_field else text
        if not fixed or not (start := self._found(self._folder / fixed)):
            return string[0]
        rest, files = text[len(fixed) :], [start]
        if rest:
            matches = glob.iglob(_FIELD.sub("*", rest), root_dir=start)
            inside = filter(None, (self._found(start / name) for name in matches))
            files = [file for file in inside if file.is_file()]
        if not files or start.suffix in (".ipynb", ".py"):
            return string[0]
        moved = self._place_of(start) + ("/" if fixed.endswith("/") else "") + rest
        self._data[moved] = files
        return f"{string['call'] or ''}{string['quote']}{moved}{string['quote']}"

    def _named_in(self, folder: Path, strings: set[str]) -> list[Path]:
        files = (self._found(folder / name.lstrip("/")) for name in strings)
        return [file for file in files if file and file.is_file()]

    def _place_of(self, path: Path) -> str:
        steps = path.relative_to(self._bundle.root).parts
        rest = steps[1:]
        # The folder data/ is itself, unless that would put two files in one place.
        if steps[:1] == ("data",) and not (rest and (self._bundle.root / rest[0]).exists()):
            steps = rest
        return "/".join(["data", *steps])

    def _found(self, path: Path) -> Path | None:
        """The file or folder, if it may be copied."""
        try:
            real = path.resolve(strict=True)
            steps = real.relative_to(self._bundle.root).parts
            is_usable = real.is_dir() or (real.is_file() and real.stat().st_size <= MAX_FILE_BYTES)
        except (OSError, ValueError, RuntimeError):
            return None
        is_hidden = any(step.startswith(".") for step in steps)
        return real if is_usable and not is_hidden and os.access(real, os.R_OK) else None

    def _module(self, name: str) -> Path | None:
        """The module or package of this name in lib/, if it is one from beside the notebook."""
        if name not in self._modules:
            found = self._found(self._folder / f"{name}.py")
            package = self._found(self._folder / name)
            if not found and package and any(package.glob("*.py")):
                is_plain_folder = not (package / "__init__.py").exists()
                is_library = libraries.is_always_there(name) or libraries.package_of(name)
                found = None if is_plain_folder and is_library else package
            if not found:
                return None
            taken, place = self._bundle.modules, name
            while place in taken.values() and taken.get(found) != place:
                place += "_"
            taken[found] = place
            self._modules[name] = self._modules[place] = found
        return self._modules[name]

    def _relocated_import(self, line: re.Match[str]) -> str:
        margin, word, name, alias = line.groups()
        module = self._module(name)
        if not module or (place := self._bundle.modules[module]) == name:
            return line[0]
        if word == "import" and not alias:
            alias = f" as {name}"
        return f"{margin}{word} {place}{alias or ''}"

    def _bring_module(self, name: str) -> None:
        if module := self._module(name):
            top = f"lib/{self._bundle.modules[module]}"
            for file in filter(None, map(self._found, module.rglob("*.py"))):
                if file.is_relative_to(module):
                    self._bring_source(file, f"{top}/{file.relative_to(module).as_posix()}")
            if module.is_file():
                self._bring_source(module, f"{top}.py")
        elif name in _SUPPORTING_MODULES:
            for place, file_name in _SUPPORTING_MODULES[name].items():
                self._bundle.files[place] = (_SUPPORT / file_name).read_bytes()
        elif not libraries.is_always_there(name) and (package := libraries.package_of(name)):
            self._bundle.requires.add(package)

    def _bring_source(self, file: Path, place: str) -> None:
        source = file.read_bytes().decode("utf-8-sig", "surrogateescape")
        self.leave_alone_what_is_written([source])
        source = self.relocated(source)
        self._bundle.files[place] = source.encode(errors="surrogateescape")
        self.bring(source)


def _imported(nodes: Iterable[ast.AST], optional_too: bool = False) -> Iterator[str]:
    """The top-level modules. One that is imported in a `try` is optional."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
        elif optional_too or not isinstance(node, ast.Try):
            pending += ast.iter_child_nodes(node)
