"""A notebook's code as one run of statements, from which any part's needs can be picked out."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from rung.content.formats.notebooks.beside import Beside
from rung.content.formats.notebooks.ipynb import Cell
from rung.content.formats.notebooks.magics import NEEDS_IPYTHON, as_python
from rung.content.formats.notebooks.marks import solved
from rung.content.formats.notebooks.names import FILE, RANDOM, Names, changes_its_object
from rung.content.parsing.starters import parsed

# What `from module import *` sets: any name that nothing else does, and perhaps some built-in ones.
_EVERYTHING = "*"
_BUILT_IN = frozenset(dir(builtins))
_REDEFINING = re.compile(r"^from (numpy|pylab|math) import \*", re.MULTILINE)
_REDEFINED = {"abs", "all", "any", "max", "min", "pow", "round", "sum"}
_DEFINITION = re.compile(r"^(?:(?:def|class|import|from \S+ import) +(\w+)|(\w+) *=)", re.MULTILINE)
_CLASS = re.compile(r"^class ", re.MULTILINE)
_DISPLAY = re.compile(r"^from IPython(\.core)?\.display import display$", re.MULTILINE)
_PROBLEMS = {
    NEEDS_IPYTHON: "uses a magic or a shell command",
    "input": "waits for typing",
    "raw_input": "waits for typing",
}


@dataclass(eq=False)
class Statement:
    """One top-level statement, with the comments above it."""

    position: int
    cell: int
    source: str
    names: Names = field(default_factory=Names)
    # Why Rung cannot run it, such as "uses a magic or a shell command".
    problem: str = ""
    # The statements that last set or changed what it uses.
    needs: set["Statement"] = field(default_factory=set)


class Program:
    """The code cells of a Python notebook, with its solutions in place."""

    def __init__(self, cells: list[Cell], beside: Beside, tests: Collection[Cell] = ()) -> None:
        self._beside = beside
        self._statements: list[Statement] = []
        self._by_cell: dict[int, list[Statement]] = defaultdict(list)
        self._sources: dict[int, str] = {}
        # The statements that set or change each name, in order.
        self._writers: dict[str, list[Statement]] = defaultdict(list)
        self._modules: set[str] = set()
        self._test_cells = {cell.number for cell in tests}
        # A notebook has this function from the start.
        self._add_cell(Cell(0, "code", ""), "display = print")
        code = {cell: as_python(solved(cell.source)) for cell in cells if cell.kind == "code"}
        beside.leave_alone_what_is_written(code.values())
        for cell, source in code.items():
            self._add_cell(cell, beside.relocated(_DISPLAY.sub("", source)).strip("\n"))

    def source_of(self, cell: Cell) -> str:
        """As plain Python, with the paths that its files have in the course."""
        return self._sources[cell.number]

    def statements_of(self, *cells: Cell) -> list[Statement]:
        return [statement for cell in cells for statement in self._by_cell[cell.number]]

    def needed_by(self, statements: Iterable[Statement]) -> list[Statement]:
        """The other statements that must run first, in order."""
        given = set(statements)
        found, pending = set(given), list(given)
        while pending:
            new = pending.pop().needs - found
            found |= new
            pending += new
        return in_order(found - given)

    def defining(self, name: str, cell: int) -> list[Statement]:
        """The statements that give a name the value that it has at the start of a cell."""
        last = [writer for writer in self._writers.get(name, []) if writer.cell < cell][-1:]
        return [*self.needed_by(last), *last]

    def _add_cell(self, cell: Cell, source: str) -> None:
        self._sources[cell.number] = source
        try:
            parts = _split(source, shows_result=bool(cell.result or cell.error))
        except (SyntaxError, RecursionError):
            names = Names(local={"".join(found) for found in _DEFINITION.findall(source)})
            self._add(cell, source, names, "is not valid Python 3")
            return
        for text, nodes, names in parts:
            imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
            if imports:
                self._modules |= names.sets | names.changes
                if _REDEFINING.search(text):
                    names.changes |= _REDEFINED
            else:
                self._modules -= names.sets
                # Calling a module's function does not change the module.
                names.changes -= self._modules
            if cell.number in self._test_cells and isinstance(nodes[-1], ast.Try | ast.Assert):
                # No later code should have to run a check, which may need the answer.
                names.sets, names.changes = set(), set()
            self._add(cell, text, names, self._beside.import_problem(nodes) or self._problem(names))
        if cell.error and parts and cell.number not in self._test_cells:
            last = self._statements[-1]
            last.problem = last.problem or f"ended in {cell.error.partition(':')[0]}"

    def _add(self, cell: Cell, source: str, names: Names, problem: str) -> None:
        statement = Statement(len(self._statements), cell.number, source, names, problem)
        self._link(statement)
        if RANDOM not in self._writers and RANDOM not in names.sets:
            # With no seed, earlier draws make no difference that a test could rely on.
            names.changes.discard(RANDOM)
        is_a_test = cell.number in self._test_cells
        for name in names.sets | names.changes:
            writers = self._writers[name]
            if name in names.changes or name == _EVERYTHING:
                statement.needs.update(writers[-1:])
            # A test that deletes or patches something of the notebook's puts it back.
            if not (is_a_test and writers and writers[-1].cell not in self._test_cells):
                writers.append(statement)
        self._statements.append(statement)
        self._by_cell[cell.number].append(statement)

    def _link(self, statement: Statement) -> None:
        """Note what it reads and changes, itself or through the functions that it may call."""
        names = statement.names
        pending = list(names.reads | names.later_reads)
        seen = set(pending)
        while pending:
            name = pending.pop()
            if name not in self._writers and name.isidentifier() and name not in _BUILT_IN:
                name = _EVERYTHING
            for writer in self._writers.get(name, [])[-1:]:
                statement.needs.add(writer)
                # A function sees the variables as they are when it is called.
                pending += writer.names.later_reads - seen
                seen |= writer.names.later_reads
                changes = names.changes if name in names.reads else names.later_changes
                changes |= writer.names.later_changes - self._modules
                if _CLASS.search(writer.source):
                    # An object's methods are called later still.
                    names.later_reads |= writer.names.later_reads

    def _problem(self, names: Names) -> str:
        written = {name for name in names.changes | names.later_changes if name.startswith(FILE)}
        if in_folders := sorted(name for name in written if "/" in name):
            # Whatever reads such a file gets the copy that is beside the notebook.
            names.changes -= written
            return f"writes {in_folders[0].removeprefix(FILE)}, in a folder that it may not change"
        unknown = {n for n in names.reads | names.later_reads if n not in self._writers} - written
        for name in sorted(unknown):
            if name in _PROBLEMS and name in names.reads:
                return _PROBLEMS[name]
            if name.startswith(FILE) and (problem := self._beside.file_problem(name[len(FILE) :])):
                return problem
        return ""


def in_order(statements: Iterable[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: statement.position)


def joined(statements: Iterable[Statement]) -> str:
    """Their source, with a blank line around each that has several lines."""
    sources = (statement.source for statement in statements)
    spaced = "".join(f"\0{text}\0" if "\n" in text else f"{text}\n" for text in sources)
    return re.sub("\n?\0+", "\n\n", spaced).strip("\n")


def first_problem(statements: Iterable[Statement]) -> str:
    return next((f"cell {each.cell} {each.problem}" for each in statements if each.problem), "")


def _split(source: str, shows_result: bool) -> list[tuple[str, list[ast.stmt], Names]]:
    """Each statement's text, nodes and names. Statements that share a line stay together."""
    if not (module := parsed(source)):
        raise SyntaxError
    groups: list[list[ast.stmt]] = []
    for node in module.body:
        if groups and groups[-1][-1].end_lineno == node.lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    lines, start, parts = source.split("\n"), 0, []
    for nodes in groups:
        last = nodes[-1]
        names = Names(*nodes)
        if isinstance(last, ast.If | ast.Try):
            names.changes |= names.sets
        elif shows_result and nodes is groups[-1] and _is_only_shown(last):
            names.changes &= {RANDOM}
        parts.append(("\n".join(lines[start : last.end_lineno]).strip("\n"), nodes, names))
        start = last.end_lineno or start
    return parts


def _is_only_shown(node: ast.stmt) -> bool:
    calls = (inner for inner in ast.walk(node) if isinstance(inner, ast.Call))
    return isinstance(node, ast.Expr) and not any(map(changes_its_object, calls))
