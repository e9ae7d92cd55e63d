"""Reads an .ipynb file, of nbformat 3 or 4, into cells."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rung.app.common.errors import RungError
from rung.app.common.safe_text import with_unix_lines

MAX_NOTEBOOK_BYTES = 50 * 2**20
MAX_CELLS = 2000
MAX_CELL_CHARACTERS = 100_000

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_PART_OF_A_PLOT = re.compile(r"\[?<(matplotlib|Axes|Figure|seaborn|mpl_)|Text\(")
_LANGUAGE = re.compile(r"[a-z][a-z+#]*")
# By nbformat 4's names for them, and by nbformat 3's.
_PICTURE_SUFFIXES = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
    "png": ".png",
    "jpeg": ".jpg",
}


@dataclass(frozen=True)
class Picture:
    """A picture that a notebook holds."""

    suffix: str
    base64: str


@dataclass(eq=False)
class Cell:
    """One cell, with the outputs that were saved with it."""

    # Counted from 1.
    number: int
    # "code", "markdown" or "raw".
    kind: str
    source: str
    nbgrader: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    attachments: dict[str, Picture] = field(default_factory=dict)
    has_run: bool = False
    printed: str = ""
    # The value of its last expression, as it was shown.
    result: str = ""
    error: str = ""
    pictures: list[Picture] = field(default_factory=list)

    @property
    def telling_result(self) -> str:
        """The result, unless it only names a part of a plot."""
        return "" if _PART_OF_A_PLOT.match(self.result) else self.result


@dataclass
class Notebook:
    """A notebook's cells that are not blank."""

    language: str
    cells: list[Cell]


def read_notebook(path: Path) -> Notebook:
    if path.stat().st_size > MAX_NOTEBOOK_BYTES:
        raise RungError(
            f"it is over the limit of {MAX_NOTEBOOK_BYTES >> 20} MB: clear its outputs and save it"
        )
    try:
        return _notebook(json.loads(path.read_bytes()))
    except UnicodeDecodeError:
        raise RungError("it is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise RungError(f"it is not JSON, as a notebook is: see line {error.lineno}") from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise RungError("it is JSON, but not laid out as a Jupyter notebook") from None


def _notebook(document: dict[str, Any]) -> Notebook:
    if "worksheets" in document:
        cells = [cell for sheet in document["worksheets"] for cell in sheet["cells"]]
    else:
        cells = document["cells"]
    if len(cells) > MAX_CELLS:
        raise RungError(f"it is over the limit of {MAX_CELLS:,} cells")
    metadata = document.get("metadata", {})
    language = metadata.get("kernelspec", {}).get("language") or metadata.get("language")
    language = language or metadata.get("language_info", {}).get("name") or "python"
    word = _LANGUAGE.match(language.lower())
    read = [_cell(number, cell) for number, cell in enumerate(cells, 1)]
    return Notebook(
        word[0].replace("ipython", "python") if word else "text",
        # A blank cell that nbgrader has marked is still a question.
        [cell for cell in read if cell.source or cell.nbgrader.get("solution")],
    )


def _cell(number: int, saved: dict[str, Any]) -> Cell:
    kind, source = saved["cell_type"], _text(saved.get("source", saved.get("input", "")))
    if len(source) > MAX_CELL_CHARACTERS and kind == "code":
        raise RungError(f"cell {number} is over the limit of {MAX_CELL_CHARACTERS:,} characters")
    if kind == "heading":
        kind, source = "markdown", f"{'#' * min(saved.get('level', 1), 6)} {source}"
    if kind not in ("code", "markdown", "raw"):
        raise RungError(f"cell {number} has the unknown type {kind!r}")
    metadata = saved.get("metadata", {})
    cell = Cell(number, kind, source.rstrip().lstrip("\n"))
    cell.nbgrader, cell.tags = dict(metadata.get("nbgrader", {})), list(metadata.get("tags", []))
    cell.has_run = bool(saved.get("execution_count") or saved.get("prompt_number"))
    for name, forms in (saved.get("attachments") or {}).items():
        if picture := _picture(forms):
            cell.attachments[name] = picture
    for output in saved.get("outputs", []):
        _add_output(cell, output)
    return cell


def _add_output(cell: Cell, output: dict[str, Any]) -> None:
    kind, forms = output["output_type"], output.get("data", output)
    cell.has_run = True
    if picture := _picture(forms):
        cell.pictures.append(picture)
    elif kind in ("error", "pyerr"):
        cell.error = f"{output.get('ename', 'Error')}: {output.get('evalue', '')}"
    elif kind in ("execute_result", "pyout"):
        cell.result = _text(forms.get("text/plain", forms.get("text", "")))
    elif kind == "stream" and output.get("name", output.get("stream")) != "stderr":
        cell.printed += _text(output.get("text", ""))


def _picture(forms: dict[str, Any]) -> Picture | None:
    for form, suffix in _PICTURE_SUFFIXES.items():
        if form in forms:
            return Picture(suffix, "".join(forms[form]))
    return None


def _text(lines: str | list[str]) -> str:
    """A notebook keeps text either whole or as a list of lines."""
    text = with_unix_lines(_COLOURS.sub("", "".join(lines)))
    return text.encode(errors="replace").decode()
