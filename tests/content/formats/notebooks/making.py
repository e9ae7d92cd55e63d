"""Small notebooks, and what importing them gives."""

import base64
import json
from textwrap import dedent

from rung.content.formats.notebooks.reading import read_notebooks
from rung.content.parsing.writing import read_back

PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n not much of a picture").decode()


def cell(kind, source, **rest):
    lines = dedent(source).strip("\n").splitlines(keepends=True)
    return {"cell_type": kind, "metadata": {}, "source": lines} | rest


def text(source, **rest):
    return cell("markdown", source, **rest)


def raw(source):
    return cell("raw", source)


def code(source, result=None, printed=None, error=None, plot=False):
    outputs = []
    if printed:
        outputs.append({"output_type": "stream", "name": "stdout", "text": printed})
    if result:
        outputs.append({"output_type": "execute_result", "data": {"text/plain": result}})
    if error:
        outputs.append({"output_type": "error", "ename": error, "evalue": "oh"})
    if plot:
        outputs.append({"output_type": "display_data", "data": {"image/png": PNG}})
    return cell("code", source, outputs=outputs, execution_count=1 if outputs else None)


def graded(plain, name, **marks):
    return plain | {"metadata": {"nbgrader": {"grade_id": name, **marks}}}


def answer(source, name="q"):
    return graded(code(source), name, solution=True)


def checks(source, name="check"):
    return graded(code(source), name, grade=True)


def otter_question(name, prompt, solution, *tests):
    return [
        raw(f"# BEGIN QUESTION\nname: {name}"),
        text(prompt),
        *(raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")),
        *(raw("# BEGIN TESTS"), *tests, raw("# END TESTS")),
        raw("# END QUESTION"),
    ]


def save(path, *cells, language="python"):
    path.parent.mkdir(parents=True, exist_ok=True)
    metadata = {"kernelspec": {"language": language}}
    path.write_text(json.dumps({"nbformat": 4, "metadata": metadata, "cells": cells}, indent=1))
    return path


def imported(folder, *cells, **options):
    return read_notebooks(save(folder / "week.ipynb", *cells, **options))


def cards_of(deck):
    return {entry.id: read_back(entry.text)[0] for entry in deck.entries}


def reasons(deck):
    return "\n".join(f"{where}: {reason}" for where, reason in deck.skipped)
