"""An exercise's starter, solution and tests, and the modules that they import."""

import sys
from dataclasses import dataclass, field
from pathlib import PurePath

from rung.app.common.errors import RungError
from rung.content.formats import exercism_code as code
from rung.content.formats.exercism_source import Exercise
from rung.content.parsing.starters import parsed

_ROUND_LIMITS_TO = 5


@dataclass
class Scripts:
    """The code of one card."""

    module: str
    starter: str
    reference: str
    tests: str
    # By module name, for the course's lib/.
    helpers: dict[str, str]
    # Sentences for the prompt, where the card asks something other than the instructions do.
    notes: list[str] = field(default_factory=list)

    def rename_helper(self, old: str, new: str) -> None:
        def renamed(source: str) -> str:
            return code.with_module_renamed(source, old, new)

        self.starter, self.reference = renamed(self.starter), renamed(self.reference)
        self.tests = renamed(self.tests)
        self.helpers[new] = self.helpers.pop(old)
        self.helpers = {name: renamed(source) for name, source in self.helpers.items()}


def read_scripts(exercise: Exercise) -> Scripts:
    files = exercise.config.files
    solution_file = _only(files.solution, "file for the solution")
    module = PurePath(solution_file).stem
    if not module.isidentifier():
        raise RungError(f"Python cannot import {solution_file}")
    # The tests' own helpers are sometimes listed with them.
    imported = set().union(*(_imports(_python(exercise, name)) for name in files.test))
    suites = [name for name in files.test if PurePath(name).stem not in imported]
    tests = _python(exercise, _only(suites, "file of tests"))
    if exercise.is_downloaded:
        starter, reference = "", _python(exercise, solution_file)
        _require_solved(solution_file, reference, tests)
    else:
        starter = _python(exercise, solution_file)
        reference = _python(exercise, _only(files.exemplar or files.example, "example solution"))

    listed = {PurePath(name).stem for name in files.editor}
    helpers = _helpers(exercise, _imports(tests) | _imports(starter) | listed, module)
    if own := _helpers(exercise, _imports(reference), module).keys() - helpers.keys():
        raise RungError(f"part of its solution is in {min(own)}.py, which any answer could import")
    if others := [name for name in files.editor if not name.endswith(".py")]:
        raise RungError(f"it needs {others[0]} beside its tests, which only a module can be")

    scripts = Scripts(module, starter, reference, tests, helpers)
    if exercise.is_downloaded:
        scripts.starter = _outline(scripts)
    if "refactor" in exercise.instructions.lower():
        _pose_refactoring(scripts, exercise.is_downloaded)
    return scripts


def _only(names: list[str], what: str) -> str:
    if len(names) != 1:
        raise RungError(f"a card has one {what}, and it has {len(names)}")
    return names[0]


def _python(exercise: Exercise, name: str) -> str:
    source = exercise.read(name)
    if not parsed(source):
        raise RungError(f"{name} is not valid Python {sys.version_info[0]}.{sys.version_info[1]}")
    return source


def _imports(source: str) -> set[str]:
    return code.imported_modules(code.tree_of(source))


def _helpers(exercise: Exercise, wanted: set[str], solution: str) -> dict[str, str]:
    """Those of the `wanted` modules that are in the exercise's folder, and what they import."""
    found: dict[str, str] = {}
    pending = sorted(wanted)
    while pending:
        name = pending.pop()
        if name not in (solution, *found) and (exercise.folder / f"{name}.py").exists():
            found[name] = _python(exercise, f"{name}.py")
            pending += sorted(_imports(found[name]))
    return found


def _require_solved(name: str, solution: str, tests: str) -> None:
    """As far as reading can tell."""
    tree, used = code.tree_of(solution), code.names_in(code.tree_of(tests))
    functions = code.functions_of(tree)
    empty = [function for function in functions if code.is_empty(function)]
    is_unwritten = any(function in tree.body and function.name in used for function in empty)
    if is_unwritten or not tree.body or (functions and empty == functions):
        raise RungError(
            f"{name} is not solved yet, and a download has no other solution to check the tests "
            "with. Solve it first, or import it from a clone of github.com/exercism/python"
        )


def _outline(scripts: Scripts) -> str:
    return code.outline(
        code.tree_of(scripts.reference), code.tree_of(scripts.tests), {*scripts.helpers}
    )


def _pose_refactoring(scripts: Scripts, is_downloaded: bool) -> None:
    """Its starter works already, so the card needs a goal that a test can see."""
    starter = code.tree_of(scripts.starter)
    if not is_downloaded and any(map(code.is_empty, code.functions_of(starter))):
        return
    before = code.longest_function(starter)
    after = code.longest_function(code.tree_of(scripts.reference))
    # Halfway would be little work, and the example's own length would allow only its design.
    limit = after + (before - after) // 4
    limit += -limit % _ROUND_LIMITS_TO
    if after <= limit < before:
        scripts.tests += code.length_test(scripts.module, limit)
        scripts.notes.append(
            f"Make the tests pass with no function of more than {limit} statements. "
            f"The longest now has {before}."
        )
    else:
        scripts.starter = _outline(scripts)
        scripts.notes.append("This card has no code to refactor: write it afresh.")
