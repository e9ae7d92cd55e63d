"""A question's test cells as a pytest file."""

import ast
import re
from collections.abc import Iterable

from rung.app.common.errors import RungError
from rung.content.formats.notebooks.ipynb import Cell
from rung.content.formats.notebooks.marks import split_region
from rung.content.formats.notebooks.names import Names, called
from rung.content.formats.notebooks.support.notebook_tests import tidy
from rung.content.parsing.starters import parsed

_STAR_IMPORT = re.compile(r"^from \S+ import \*.*\n?", re.MULTILINE)
_TRUE_OR_FALSE = re.compile(r"all|any|is\w+|\w*close|\w*equals?|callable|hasattr|\w+swith")
# In a cell these give the notebook's variables, but in a function they would not.
_OWN_VARIABLES = re.compile(r"(?<![\w.])(?:vars|locals|dir)\(\)")
_NO_OUTPUT = "it is judged by its output, and none is saved: run the notebook and save it"


def suite(context: str, tests: list[tuple[str, str]], shared: set[str]) -> str:
    """`tests` are names and bodies. `shared` are the variables of the context and the answer."""
    variables = [Names(*_nodes(body)) for _, body in tests]
    # A test sets and deletes the notebook's own variables, as its cell did.
    shared = shared.union(*(each.reads | each.later_reads for each in variables))
    lines = [line.rstrip() for _, body in tests for line in _STAR_IMPORT.findall(body)]
    bodies = "".join(body for _, body in tests)
    helpers = [name for name in ("shown", "tidy") if f"assert _{name}(" in bodies]
    imported = ", ".join(["run_answer", *(f"{name} as _{name}" for name in helpers)])
    lines = [f"from notebook_tests import {imported}", *dict.fromkeys(lines), ""]
    lines += [context, ""] if context else []
    lines.append("run_answer(globals())")
    for name, body in tests:
        body = _STAR_IMPORT.sub("", body)
        if rebound := sorted(shared.intersection(_rebound(body))):
            body = f"global {', '.join(rebound)}\n{body}"
        fixtures = "capsys" if "capsys.readouterr" in body else ""
        lines += ["", f"def {name}({fixtures}):", _indented(body)]
    return "\n".join(lines)


def test_name(words: str, taken: Iterable[str]) -> str:
    """A name that is not taken. An id that an editor made up says nothing, so it gets a number."""
    taken = list(taken)
    stem = "_".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"(?i)^test|^cell-[0-9a-f]+$", "", words)))
    name = f"test_{stem or len(taken) + 1}"
    while name in taken:
        name += "_again"
    return name


def test_body(cell: Cell, source: str, is_judged_by_output: bool) -> str:
    """Code that raises where the cell's test fails. If there can be none, this raises why."""
    source = split_region(source, "TEST CONFIG")[0]
    source = re.sub(r"(?i)\A#+ *(hidden|(hidden )?test) *#*\n", "", source).strip("\n")
    source = _OWN_VARIABLES.sub("globals()", source)
    nodes = _nodes(source)
    if re.search(r"#+ *(HASHED )?AUTOTEST", source):
        raise RungError("AUTOTEST needs the solution to be run, which an import never does")
    if all(_is_a_remark(node) for node in nodes):
        return ""
    last = nodes[-1]
    if not is_judged_by_output:
        return source
    if isinstance(last, ast.FunctionDef) and len(nodes) == 1:
        # otter calls it with the notebook's variables of the same names.
        arguments = ("globals()" if each.arg == "env" else each.arg for each in last.args.args)
        return f"{source}\n{last.name}({', '.join(arguments)})"
    if cell.error:
        raise RungError(f"it ended in {cell.error.partition(':')[0]} when the notebook was run")
    return _comparing_output(cell, source, nodes)


def _comparing_output(cell: Cell, source: str, nodes: list[ast.stmt]) -> str:
    last = nodes[-1]
    value = last.value if isinstance(last, ast.Expr) else None
    is_a_claim = value is not None and _is_a_claim(value)
    if not cell.printed and not cell.result and not is_a_claim:
        asserts = re.search(r"\b(assert\w*|raise)\b", source)
        if not asserts and not cell.has_run:
            raise RungError(_NO_OUTPUT)
        if asserts or not value:
            return source
    if value:
        expression = ast.get_source_segment(source, value) or ""
        source = _before(source, last)
        if is_a_claim and tidy(cell.result) in ("True", ""):
            source += f"assert ({expression})" if "\n" in expression else f"assert {expression}"
        else:
            source += f"assert _shown({expression}) == {tidy(cell.result)!r}"
    if cell.printed:
        source += f"\nassert _tidy(capsys.readouterr().out) == {tidy(cell.printed)!r}"
    return source


def _before(source: str, node: ast.stmt) -> str:
    *lines, own = source.split("\n")[: node.lineno]
    return "\n".join([*lines, own.encode()[: node.col_offset].decode()])


def _is_a_claim(value: ast.expr) -> bool:
    """Whether it is plainly true or false, so that pytest can explain it."""
    if isinstance(value, ast.BoolOp):
        return all(map(_is_a_claim, value.values))
    if isinstance(value, ast.UnaryOp):
        return isinstance(value.op, ast.Not)
    if isinstance(value, ast.Call):
        return bool(_TRUE_OR_FALSE.fullmatch(called(value)))
    return isinstance(value, ast.Compare)


def _is_a_remark(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


def _rebound(body: str) -> set[str]:
    nodes = _nodes(body)
    inner = [each for node in nodes for each in ast.walk(node)]
    deleted = [target for each in inner if isinstance(each, ast.Delete) for target in each.targets]
    # Python lets no annotated variable be declared global.
    annotated = [each.target for each in inner if isinstance(each, ast.AnnAssign)]
    names = Names(*nodes).sets | {each.id for each in deleted if isinstance(each, ast.Name)}
    names -= {each.id for each in annotated if isinstance(each, ast.Name)}
    return set(filter(str.isidentifier, names))


def _indented(source: str) -> str:
    """The lines inside a string stay as they are."""
    in_strings = {
        line
        for top in _nodes(source)
        for node in ast.walk(top)
        if isinstance(node, ast.Constant | ast.JoinedStr)
        for line in range(node.lineno + 1, (node.end_lineno or 0) + 1)
    }
    lines = enumerate(source.split("\n"), 1)
    return "\n".join(line if n in in_strings or not line else f"    {line}" for n, line in lines)


def _nodes(source: str) -> list[ast.stmt]:
    module = parsed(source)
    return module.body if module else []
