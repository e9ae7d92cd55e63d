"""What can be learnt from an exercise's Python by reading it. None of it is run."""

import ast
import re
from collections.abc import Iterator
from textwrap import dedent

from rung.content.parsing.starters import parsed

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
Function = ast.FunctionDef | ast.AsyncFunctionDef
_MAX_EXAMPLE_LINES = 40

_LENGTH_TEST = """

def test_no_function_is_long():
    import ast, inspect, {module}

    for function in ast.walk(ast.parse(inspect.getsource({module}))):
        if isinstance(function, (ast.FunctionDef, ast.AsyncFunctionDef)):
            size = sum(isinstance(node, ast.stmt) for node in ast.walk(function)) - 1
            if size > {limit}:
                raise AssertionError(f"{{function.name}} has {{size}} statements, over {limit}")
"""


def tree_of(source: str) -> ast.Module:
    """Empty where the source is not Python."""
    return parsed(source) or ast.Module([], [])


def imported_modules(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def with_module_renamed(source: str, old: str, new: str) -> str:
    source = re.sub(rf"(?m)^([ \t]*from +){old}\b", rf"\g<1>{new}", source)
    source = re.sub(rf"(?m)^([ \t]*import +){old}(?= +as )", rf"\g<1>{new}", source)
    return re.sub(rf"(?m)^([ \t]*import +){old}\b", rf"\g<1>{new} as {old}", source)


def functions_of(tree: ast.AST) -> list[Function]:
    found = [node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)]
    return sorted(found, key=lambda function: function.lineno)


def is_empty(function: Function) -> bool:
    """Whether it has only `pass`, `...` or a docstring."""
    return all(
        isinstance(node, ast.Pass)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        for node in function.body
    )


def longest_function(tree: ast.Module) -> int:
    """In statements, as the test that `length_test` writes counts them."""
    sizes = (sum(isinstance(n, ast.stmt) for n in ast.walk(f)) - 1 for f in functions_of(tree))
    return max(sizes, default=0)


def length_test(module: str, limit: int) -> str:
    return _LENGTH_TEST.format(module=module, limit=limit)


def names_in(tree: ast.AST) -> set[str]:
    """Each name and attribute that is used or imported."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
                names.add(name)
    return names


def outline(solution: ast.Module, tests: ast.Module, given: set[str]) -> str:
    """A starter: what the tests use of a solution, with the workings taken out.

    It keeps the imports of the `given` modules. The solution's tree is used up.
    """
    wanted = names_in(tests)
    kept: list[str] = []
    # From the bottom, since what is kept may need something above it, such as a base class.
    for node in reversed(solution.body):
        if isinstance(node, ast.Import | ast.ImportFrom):
            is_given = imported_modules(ast.Module([node], [])) & given
            bound = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
            if is_given or bound & set(re.findall(r"\w+", "\n".join(kept))):
                kept.append(ast.unparse(node))
        else:
            for stub in _stubs(node, wanted):
                wanted |= names_in(stub)
                text = ast.unparse(stub)
                kept.append(text if isinstance(stub, ast.Assign) else f"\n\n{text}\n\n")
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(reversed(kept))).strip()


def _stubs(node: ast.stmt, wanted: set[str]) -> Iterator[ast.stmt]:
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        if node.name in wanted or node.name.endswith("__"):
            docstring = node.body[:1] if ast.get_docstring(node) else []
            members = node.body if isinstance(node, ast.ClassDef) else []
            stubs = [stub for member in members for stub in _stubs(member, wanted)]
            node.body = docstring + (stubs or [ast.Pass()])
            yield node
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        for name in sorted(set().union(*map(names_in, targets)) & wanted):
            yield from ast.parse(f"{name} = None").body


def defined_in(tree: ast.Module) -> set[str]:
    kinds = (*_FUNCTIONS, ast.ClassDef)
    return {node.name for node in ast.walk(tree) if isinstance(node, kinds)}


def telling_tests(source: str, tree: ast.Module, defined: set[str]) -> str:
    """A few short tests that show each of the `defined` names in use, and an error.

    Many exercises leave it to their tests to say what is passed in and what comes back.
    """
    lines = source.split("\n")
    tests = [function for function in functions_of(tree) if function.name.startswith("test")]
    unseen = defined | {"assertRaises", "assertRaisesRegex", "raises"}
    shown: dict[int, str] = {}
    room = _MAX_EXAMPLE_LINES
    # The first tests are often of empty input, which shows little.
    start = len(tests) // 3
    for test in tests[start:] + tests[:start]:
        own_lines, used = lines[test.lineno - 1 : test.end_lineno], names_in(test)
        if len(own_lines) <= room and (unseen & used or not shown):
            unseen -= used
            room -= len(own_lines)
            shown[test.lineno] = dedent("\n".join(own_lines))
    return "\n\n".join(shown[line] for line in sorted(shown))
