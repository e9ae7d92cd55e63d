import sys

import pytest

from rung.app.study.external_editor import edit_file


@pytest.mark.parametrize("form", ['"{}" --wait', "{}"], ids=["quoted", "bare"])
def test_an_editor_with_spaces_in_its_path_gets_the_file_whatever_its_name(
    tmp_path, monkeypatch, form
):
    folder = tmp_path / "Program Files"
    folder.mkdir()
    (folder / "note.py").write_text("import sys; open(sys.argv[-1], 'w').write('edited')")
    start = f'"{sys.executable}" "{folder / "note.py"}"'
    editor = folder / ("edit.cmd" if sys.platform == "win32" else "edit")
    editor.write_text(f"@{start} %*" if sys.platform == "win32" else f'#!/bin/sh\n{start} "$@"')
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", form.format(editor))
    edit_file(tmp_path / "R&D.md")
    assert (tmp_path / "R&D.md").read_text() == "edited"
