"""Telling code from prose in typed or pasted text, so that Markdown leaves the code alone."""

import ast
import re
import textwrap

from rung.content.parsing.fences import Fence, FenceFinder
from rung.content.parsing.spans import Spans
from rung.content.parsing.starters import parsed
from rung.content.parsing.writing import fenced

# Statements that a phrase can happen to be, as "Lima", "Paris, France" and "Note: this" are.
_MAY_BE_PROSE = (ast.Expr, ast.AnnAssign, ast.Pass, ast.Break, ast.Continue)
_BLANK = re.compile(r"\{\{c\d+::(.*?)(?:::[^{}]*)?\}\}")
_CALL = re.compile(r"\w[(\[]")
_SQL = re.compile(
    r"(SELECT|INSERT INTO|UPDATE|DELETE FROM|CREATE|ALTER|WITH)\b(?!.*\?$)|select\b.*[*,_(].*[^.?]$"
)
_SQL_CLAUSE = re.compile(
    r"(select|from|where|(\w+ )*join|on|and|or|group by|order by|having|limit|union|set|values)\b"
    r"(?!.*[.?]$)",
    re.IGNORECASE,
)
_OTHER_CODE = re.compile(
    r">>> |\$ [a-z.]|#include\b|#!/|Traceback \(|@\w[\w.]*(\(.*)?$|(async )?def \w+\(|class \w+[(:]"
    r"|(const|let|var) \w+ =|[\w.]+ <- |[\w.\[\], ]+ = .*[(\[{,\\]$|[\w.]+\($|[^$]*(\{|\);)$"
    r"|[^$]*=.*;$|[\[{]$"
)
_GOES_ON = re.compile(r"\s|[#)\]}]|//|\.\.\.|(else|elif|except|finally|return)\b|.*;$")
# Markdown would take its underscores or stars for emphasis.
_NAME_WITH_MARKS = re.compile(
    r"(?<![\w`\\*])(?:(?:\w+\.)*__[a-z]\w*__(?:\(\))?|\*{1,2}(?:args|kwargs)\b(?!\*)"
    r"|\w+(?:\*{1,2}\w+){2,})"
)
# On its own, Markdown would show it as an empty heading, list or quotation, or not at all.
_ONLY_MARKS = re.compile(r"#{1,6}|[*+-]|>+|<br ?/?>|<!--[^`\n]*-->")


def with_code_marked(text: str) -> str:
    """The text as Markdown: lines of code get a fence, and names such as `__init__` backticks."""
    lines = text.split("\n")
    if is_python(text):
        return fenced("python", textwrap.dedent(text))
    fences = FenceFinder(lines)
    written: list[str] = []
    start, in_maths = 0, False
    while start < len(lines):
        line = lines[start]
        if isinstance(fence := fences.at(start), Fence):
            end = start + len(fence.lines)
            written += fence.lines
        elif not in_maths and _begins_code(line):
            end = _end_of_code(lines, start)
            code = textwrap.dedent("\n".join(lines[start:end]))
            written.append(fenced(_language_of(code), code))
        else:
            end = start + 1
            written.append(line)
            in_maths ^= line.count("$$") % 2 == 1
        start = end
    return with_names_marked("\n".join(written))


def with_names_marked(markdown: str) -> str:
    if _ONLY_MARKS.fullmatch(markdown.strip()):
        return f"`{markdown.strip()}`"
    spans = Spans(markdown)

    def marked(name: re.Match[str]) -> str:
        return f"`{name[0]}`" if spans.at(name.start()) == "prose" else name[0]

    return _NAME_WITH_MARKS.sub(marked, markdown)


def is_python(text: str) -> bool:
    """Whether all of it is Python, and no phrase that only happens to parse."""
    source = _BLANK.sub(r"\1", textwrap.dedent(text))
    module = parsed(source)
    if not module or not module.body:
        return False
    first = module.body[0]
    if isinstance(first, ast.Expr):
        # With no space before its bracket, unlike "Paris (France)".
        is_a_call = isinstance(first.value, ast.Call | ast.Subscript) and _CALL.search(source)
        is_docstring = source.lstrip().startswith('"""')
        return bool(is_a_call or is_docstring or isinstance(first.value, ast.ListComp))
    return not isinstance(first, _MAY_BE_PROSE)


def _begins_code(line: str) -> bool:
    line = line.strip()
    opens_a_block = line.endswith(":") and is_python(f"{line} pass")
    return bool(opens_a_block or is_python(line) or _SQL.match(line) or _OTHER_CODE.match(line))


def _end_of_code(lines: list[str], start: int) -> int:
    is_sql = _SQL.match(lines[start].strip())
    # What a console printed can be anything, up to a blank line.
    is_session = lines[start].lstrip().startswith((">>> ", "$ ", "Traceback"))
    end = start + 1
    in_a_string = lines[start].count('"""') % 2 == 1
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if not line.strip():
            continue
        follows_on = at == end and (is_session or (is_sql and _SQL_CLAUSE.match(line)))
        if not (in_a_string or follows_on or _GOES_ON.match(line) or _begins_code(line)):
            break
        in_a_string ^= line.count('"""') % 2 == 1
        end = at + 1
    return end


def _language_of(code: str) -> str:
    if is_python(code) or code.startswith((">>> ", "def ", "class ")):
        return "python"
    return "sql" if _SQL.match(code) else ""
