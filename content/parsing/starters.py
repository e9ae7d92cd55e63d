"""What a Python starter asks the learner to write."""

import ast
import re
import warnings

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def top_level_functions(starter: str) -> list[str]:
    module = parsed(starter)
    if not module:
        # A starter may be unfinished on purpose.
        return re.findall(r"^def\s+(\w+)", starter, re.MULTILINE)
    return [node.name for node in module.body if isinstance(node, ast.FunctionDef)]


def parameters_of(function: str, starter: str) -> list[str]:
    node = functions_in(starter).get(function)
    return [argument.arg for argument in node.args.posonlyargs + node.args.args] if node else []


def takes_a_case(driver: str) -> bool:
    """Whether its `drive` has a parameter besides the solution."""
    node = functions_in(driver).get("drive")
    return not node or bool(node.args.vararg) or len(parameters_of("drive", driver)) > 1


def unfinished_functions(starter: str, reference: str) -> list[str]:
    """Those that the starter does not give whole. A method is named `Class.method`."""
    given, finished = functions_in(starter), functions_in(reference)
    if not given:
        return top_level_functions(starter)
    return [
        name
        for name, node in given.items()
        if (_body(node) != _body(finished[name]) if name in finished else _is_a_stub(node))
    ]


def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def functions_in(source: str) -> dict[str, _Function]:
    module = parsed(source)
    found = {}
    for node in module.body if module else []:
        if isinstance(node, _Function):
            found[node.name] = node
        elif isinstance(node, ast.ClassDef):
            methods = (member for member in node.body if isinstance(member, _Function))
            found |= {f"{node.name}.{method.name}": method for method in methods}
    return found


def _body(function: _Function) -> list[str]:
    """Its statements as text, without the docstring."""
    has_docstring = ast.get_docstring(function) is not None
    return [ast.unparse(node) for node in (function.body[1:] if has_docstring else function.body)]


def _is_a_stub(function: _Function) -> bool:
    placeholder = r"pass|(.* )?\.\.\.|raise NotImplementedError.*"
    body = _body(function)
    return not body or any(re.fullmatch(placeholder, statement) for statement in body)
