"""A notebook's questions as cards: code where there are tests to run, and otherwise recall."""

import ast
import re
from collections.abc import Iterator

from rung.app.common.errors import RungError
from rung.content.formats.notebooks import marks
from rung.content.formats.notebooks.beside import Beside
from rung.content.formats.notebooks.ipynb import Cell, Notebook
from rung.content.formats.notebooks.magics import as_python
from rung.content.formats.notebooks.program import (
    Program,
    Statement,
    first_problem,
    in_order,
    joined,
)
from rung.content.formats.notebooks.prompts import Prompts
from rung.content.formats.notebooks.prose import Prose, saved_output
from rung.content.formats.notebooks.questions import Question
from rung.content.formats.notebooks.suites import suite, test_body, test_name
from rung.content.parsing.starters import parsed
from rung.content.parsing.writing import fenced, write_card

_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_IDENTIFIER = re.compile(r"(?<![\w.])[^\W\d]\w*")
_SOLUTION_LABEL = re.compile(r"\A\*\*(solution|answer):?\*\*:?\s*", re.IGNORECASE)
_ABOUT_A_PLOT = re.compile(r"\b(plot|figure|graph|histogram|chart)", re.IGNORECASE)


class Cards:
    """Writes the cards of one notebook."""

    def __init__(
        self, notebook: Notebook, questions: list[Question], beside: Beside, prose: Prose
    ) -> None:
        self._notebook, self._beside, self._prose = notebook, beside, prose
        self._is_python = notebook.language == "python"
        self._test_cells = tests = {cell for question in questions for cell in question.tests}
        self._program = Program(notebook.cells if self._is_python else [], beside, tests)
        self._prompts = Prompts(notebook.cells, questions, prose)
        # What the last card lost on the way: which part of it, and why.
        self.losses: list[tuple[str, str]] = []
        self._give_tests_to_what_they_test(questions)

    def write(self, question: Question, identity: str) -> str:
        """The card's text. Raises if the question can make none."""
        self.losses = []
        if not question.answer:
            raise RungError("the notebook has no solution to it")
        starter = self._starter(question)
        if question.code and question.tests:
            try:
                return self._code_card(question, identity, starter)
            except RungError as error:
                self.losses = [("the tests", f"{error}. It is a card that you grade yourself.")]
        return self._recall_card(question, identity, starter)

    def _give_tests_to_what_they_test(self, questions: list[Question]) -> None:
        """nbgrader does not say, and the tests of several answers may all come after the last."""
        owners = {cell.number: each for each in questions for cell in each.code}
        for question in (each for each in questions if not each.is_judged_by_output):
            for test in list(question.tests):
                needed = self._program.needed_by(self._program.statements_of(test))
                tested = [owners[each.cell] for each in needed if each.cell in owners]
                if tested and tested[-1] is not question:
                    question.tests.remove(test)
                    tested[-1].tests.append(test)

    def _code_card(self, question: Question, identity: str, starter: str) -> str:
        if not self._is_python:
            raise RungError(f"they are in {self._notebook.language}, and Rung runs Python")
        program = self._program
        answer = program.statements_of(*question.code)
        visible = self._context(question)
        if problem := first_problem([*visible, *answer]):
            raise RungError(problem)
        tests, hidden = self._tests(question)
        context = in_order({*visible, *hidden})
        names = [each.names for each in (*context, *answer)]
        shared = {name for each in names for name in each.sets | each.later_reads}
        reference = self._reference(question)
        scripts = {
            "python starter": starter,
            "python reference": reference,
            "python tests": suite(joined(context), tests, shared),
        }
        prompt, hint = self._prompt(question, visible)
        self._beside.bring(f"{reference}\n{scripts['python tests']}")
        parts = [("Hint", hint), ("Why", self._written_answer(question))]
        return write_card("code", identity, prompt, scripts=scripts.items(), parts=parts)

    def _tests(self, question: Question) -> tuple[list[tuple[str, str]], set[Statement]]:
        """The name and body of each test, and the statements before the answer that they need."""
        program, first = self._program, question.code[0].number
        done = set(program.statements_of(*question.code))
        tests: dict[str, str] = {}
        earlier: set[Statement] = set()
        reason = "they check nothing"
        for cell in question.tests:
            own = program.statements_of(cell)
            needed = [each for each in program.needed_by(own) if each not in done]
            try:
                if problem := first_problem([*own, *needed]):
                    raise RungError(problem)
                body = test_body(cell, program.source_of(cell), question.is_judged_by_output)
            except RungError as error:
                reason = str(error)
                self.losses.append((f"the test in cell {cell.number}", reason))
                continue
            if body:
                done.update(own, needed)
                earlier.update(each for each in needed if each.cell < first)
                between = joined(each for each in needed if each.cell >= first)
                name = test_name(str(cell.nbgrader.get("grade_id", "")), tests)
                tests[name] = f"{between}\n{body}".strip("\n")
        if not tests:
            raise RungError(reason)
        return list(tests.items()), earlier

    def _recall_card(self, question: Question, identity: str, starter: str) -> str:
        language = self._notebook.language
        given = [] if question.code else self._output_above(question)
        answer = [self._written_answer(question)]
        if question.code:
            given = [fenced(language, starter) if starter.strip(".\n") else ""]
            answer.append(fenced(language, self._reference(question)))
            answer += [plot for cell in question.code for plot in self._prose.drawn_by(cell)]
        elif question.hides_whole_cells and marks.has_solution(question.text[0].source):
            around = marks.split_region(question.text[0].source, "SOLUTION")[0]
            given.insert(0, self._prose.of(question.text[0], around))
        if not any(answer):
            raise RungError("the notebook has no solution to it")
        prompt, hint = self._prompt(question, self._context(question), *given)
        parts = [("Hint", hint), ("Answer", _paragraphs(*answer))]
        return write_card("recall", identity, prompt, attributes={"write": "true"}, parts=parts)

    def _context(self, question: Question) -> list[Statement]:
        """The earlier statements that the solution needs, or that define what the task names."""
        answer = self._program.statements_of(*question.code)
        context = set(self._program.needed_by(answer))
        task = self._prompts.task_source(question)
        named = {name for span in _CODE_SPAN.findall(task) for name in _IDENTIFIER.findall(span)}
        # An earlier value of what the learner is to set could give the answer away.
        for name in named.difference(*(each.names.sets for each in answer)):
            defining = self._program.defining(name, question.answer[0].number)
            if not first_problem(defining):
                context.update(defining)
        return in_order(context)

    def _prompt(self, question: Question, context: list[Statement], *given: str) -> tuple[str, str]:
        """The prompt, and a hint."""
        defined = joined(context)
        task, background, further_back = self._prompts.of(
            question, self._notebook.language, defined
        )
        if not task and not any(given) and not question.code:
            raise RungError("no text before it asks a question")
        prompt = _paragraphs(
            task or ("Complete the code." if question.code else ""),
            *given,
            defined and f"**Already run**\n\n{fenced('python', defined)}",
            background and f"**Earlier in the notebook**\n\n{background}",
        )
        hint = further_back and f"Earlier in the notebook:\n\n{further_back}"
        return self._beside.relocated(prompt), self._beside.relocated(hint)

    def _starter(self, question: Question) -> str:
        if not question.code:
            return ""
        if any(marks.has_solution(cell.source) for cell in question.code):
            starter = _paragraphs(*(marks.unsolved(cell.source) for cell in question.code))
            return self._beside.relocated(as_python(starter)) if self._is_python else starter
        if not question.hides_whole_cells and not question.text:
            raise RungError("no line of it is marked as a solution")
        tests = self._program.statements_of(*question.tests)
        tests += [s for s in self._program.needed_by(tests) if s.cell > question.code[-1].number]
        tested = {name for each in tests for name in each.names.reads | each.names.later_reads}
        return "\n".join(_outline(self._reference(question), tested)) or "..."

    def _reference(self, question: Question) -> str:
        if self._is_python and not first_problem(self._program.statements_of(*question.code)):
            return _paragraphs(*map(self._program.source_of, question.code))
        return _paragraphs(*(marks.solved(cell.source) for cell in question.code))

    def _written_answer(self, question: Question) -> str:
        texts = (self._prose.of(cell, _solution_in(cell)) for cell in question.text)
        return _SOLUTION_LABEL.sub("", _paragraphs(*texts))

    def _output_above(self, question: Question) -> list[str]:
        """A written question is often about the last result or plot."""
        above = [
            cell
            for cell in self._notebook.cells
            if cell.number < question.end_of_prompt and cell not in self._test_cells
        ]
        if _ABOUT_A_PLOT.search(self._prompts.task_source(question)):
            last = [cell for cell in above if cell.pictures][-1:]
            return [plot for cell in last for plot in self._prose.drawn_by(cell)]
        code = [cell for cell in above if cell.kind == "code"]
        if not code or self._prompts.opens_a_section(question):
            return []
        output = saved_output(code[-1])
        return ["**The last output**", output] if output else []


def _solution_in(cell: Cell) -> str:
    return marks.split_region(cell.source, "SOLUTION")[1] or cell.source


def _outline(reference: str, tested: set[str]) -> Iterator[str]:
    """A starter for a cell that is all solution: the names that its tests will look for."""
    module = parsed(reference)
    for node in module.body if module else []:
        if isinstance(node, ast.FunctionDef) and node.name in tested:
            yield f"def {node.name}({ast.unparse(node.args)}):\n    ..."
        elif isinstance(node, ast.ClassDef) and node.name in tested:
            yield f"class {node.name}:\n    ..."
        elif isinstance(node, ast.Assign):
            inner = (each for target in node.targets for each in ast.walk(target))
            names = [each.id for each in inner if isinstance(each, ast.Name)]
            yield from (f"{name} = ..." for name in names if name in tested)
            tested = tested.difference(names)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
