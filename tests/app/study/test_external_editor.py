import pytest

from rung.app.study.external_editor import edit_file
from tests.systems import program


@pytest.mark.parametrize("form", ['"{}" --wait', "{}"], ids=["quoted", "bare"])
def test_an_editor_with_spaces_in_its_path_gets_the_file_whatever_its_name(
    tmp_path, monkeypatch, form
):
    folder = tmp_path / "Program Files"
    folder.mkdir()
    editor = program(folder / "edit", "import sys; open(sys.argv[-1], 'w').write('edited')")
    monkeypatch.setenv("EDITOR", form.format(editor))
    edit_file(tmp_path / "R&D.md")
    assert (tmp_path / "R&D.md").read_text() == "edited"
