"""The variables that some code reads, sets and changes, as far as reading it can tell."""

import ast
import re

# The state of the random and numpy.random modules, and a file, are followed as variables are.
RANDOM = "<random>"
FILE = "<file> "

_CHANGING_METHOD = re.compile(
    r"append|extend|insert|pop\w*|remove|clear|sort|reverse|update|add|discard|setdefault|fill"
    r"|resize|(partial_)?fit\w*|(set|add)_\w+|write\w*|read(lines?)?|close|execute\w*"
    r"|seed|shuffle|choices?|integers|normal|uniform|random|rand[a-z]*|permutation|binomial"
)
_LOOKING = re.compile(
    r"print|display|help|len|type|repr|head|tail|show|describe|info|summary|assert\w*"
    r"|plot|hist|scatter|barh?|boxplot|imshow"
)
_WRITER = re.compile(r"to_\w+|save\w*")
_READER = re.compile(r"read_\w+|load|loadtxt|loadmat|genfromtxt|imread|open|urlopen|urlretrieve")

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Names(ast.NodeVisitor):
    """What one run of statements does with names. It visits them in the order that they run."""

    def __init__(self, *nodes: ast.AST, local: set[str] | None = None) -> None:
        # Read before this code has set them.
        self.reads: set[str] = set()
        self.sets: set[str] = set(local or ())
        # Changed in place, or set only on some condition.
        self.changes: set[str] = set()
        # What the functions that it defines read and change when they are called.
        self.later_reads: set[str] = set()
        self.later_changes: set[str] = set()
        self._declared_global: set[str] = set()
        self._visit_all(*nodes)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.sets.add(node.id)
        else:
            self._read(node.id)

    def visit_Global(self, node: ast.Global) -> None:
        self._declared_global.update(node.names)

    def visit_alias(self, node: ast.alias) -> None:
        if node.asname or "." not in node.name:
            self.sets.add(node.asname or node.name)
        else:
            self.changes.add(node.name.partition(".")[0])

    def visit_Assign(self, node: ast.Assign) -> None:
        self._visit_all(node.value, *node.targets)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._change(node.target)
        self._visit_all(node.value, node.target)

    def visit_For(self, node: ast.For) -> None:
        self._visit_all(node.iter, node.target, *node.body, *node.orelse)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        if node.name:
            self.sets.add(node.name)
        self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._change(node)
        self.generic_visit(node)

    visit_Subscript = visit_Attribute

    def visit_Expr(self, node: ast.Expr) -> None:
        """A call whose result is thrown away is there for what it does."""
        call = node.value
        if isinstance(call, ast.Call) and not _LOOKING.fullmatch(called(call)):
            if isinstance(call.func, ast.Attribute):
                self._change(call.func)
            if isinstance(call.func, ast.Name) or called(call) in ("shuffle", "fill_diagonal"):
                self._change(*call.args)
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        name = called(node)
        if isinstance(node.func, ast.Attribute):
            if _last_name(node.func.value) == "random":
                if name == "seed":
                    self.sets.add(RANDOM)
                elif name not in ("default_rng", "RandomState", "Random"):
                    self._read(RANDOM)
                    self.changes.add(RANDOM)
            elif _CHANGING_METHOD.fullmatch(name) or any(k.arg == "inplace" for k in node.keywords):
                self._change(node.func)
        if file := file_written_by(node):
            self.changes.add(FILE + file)
        elif file := _file_read_by(node):
            self._read(FILE + file)
        self.generic_visit(node)

    def visit_FunctionDef(self, node: _Function) -> None:
        arguments = node.args
        parameters = {each.arg for each in ast.walk(arguments) if isinstance(each, ast.arg)}
        self.visit(arguments)
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        inner = Names(*body, local=parameters)
        local = inner.sets - inner._declared_global - {RANDOM}
        self.later_reads |= (inner.reads | inner.later_reads) - local
        self.later_changes |= (inner.changes | inner.later_changes | inner.sets) - local
        if not isinstance(node, ast.Lambda):
            self._visit_all(*node.decorator_list, *filter(None, [node.returns]))
            self.sets.add(node.name)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._absorb(Names(*node.decorator_list, *node.bases, *node.keywords, *node.body))
        self.sets.add(node.name)

    def visit_ListComp(self, node: _Comprehension) -> None:
        loops = [part for loop in node.generators for part in (loop.iter, loop.target, *loop.ifs)]
        results = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        self._absorb(Names(*loops, *results))

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _absorb(self, inner: "Names") -> None:
        """Code that runs now, but whose variables are its own."""
        self.reads |= inner.reads - self.sets
        self.changes |= inner.changes - inner.sets
        self.later_reads |= inner.later_reads
        self.later_changes |= inner.later_changes

    def _read(self, name: str) -> None:
        if name not in self.sets:
            self.reads.add(name)

    def _change(self, *nodes: ast.expr) -> None:
        for node in nodes:
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            if isinstance(node, ast.Name):
                self._read(node.id)
                self.changes.add(node.id)

    def _visit_all(self, *nodes: ast.AST) -> None:
        for node in nodes:
            self.visit(node)


def called(call: ast.Call) -> str:
    """The last part of the name that is called."""
    return _last_name(call.func)


def changes_its_object(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and bool(_CHANGING_METHOD.fullmatch(called(call)))


def file_written_by(call: ast.Call) -> str:
    modes = [*call.args[1:2], *(each.value for each in call.keywords if each.arg == "mode")]
    opens_to_write = called(call) == "open" and any(set(_text(m)) & set("wax") for m in modes)
    is_writer = opens_to_write or _WRITER.fullmatch(called(call))
    return _text(call.args[0]) if is_writer and call.args else ""


def _file_read_by(call: ast.Call) -> str:
    name = _text(call.args[0]) if call.args else ""
    is_fetched = called(call) in ("get", "post") and name.startswith(("http://", "https://"))
    return name if is_fetched or (_READER.fullmatch(called(call)) and "." in name) else ""


def _text(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""
