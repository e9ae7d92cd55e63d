"""What a notebook's marks say is one question, whichever tool they are for."""

from dataclasses import dataclass, field

from rung.content.formats.notebooks.ipynb import Cell


@dataclass(eq=False)
class Question:
    """The cells of one question."""

    # Its name in the notebook.
    name: str
    # The number of the first cell that is surely its own, and of the first after its prompt.
    start: int
    end_of_prompt: int
    # Cells of code or of text.
    answer: list[Cell] = field(default_factory=list)
    tests: list[Cell] = field(default_factory=list)
    # Whether a test passes by giving the output that was saved with it, as in otter.
    is_judged_by_output: bool = False
    # Whether a cell with no marks in it is all solution, as in nbgrader, or is given to students.
    hides_whole_cells: bool = False

    @property
    def code(self) -> list[Cell]:
        return [cell for cell in self.answer if cell.kind == "code"]

    @property
    def text(self) -> list[Cell]:
        return [cell for cell in self.answer if cell.kind != "code"]
