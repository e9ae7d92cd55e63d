import sys

import pytest

from rung.app.common.commands import command_text
from rung.app.sandbox.requirements import install_command


@pytest.mark.parametrize(
    ("platform", "word", "quoted"),
    [
        ("linux", "my notes", "'my notes'"),
        ("win32", r"C:\Users\zoë\notes", r"C:\Users\zoë\notes"),
        ("win32", "R&D", '"R&D"'),
        ("win32", "numpy>=2", '"numpy>=2"'),
        ("win32", "my notes\\", '"my notes\\\\"'),
    ],
)
def test_quoting(monkeypatch, platform, word, quoted):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        text = command_text("rung", word)
    assert text == f"rung {quoted}"


@pytest.mark.parametrize(
    ("marker", "start"),
    [("pipx_metadata.json", "pipx inject rung "), ("uv-receipt.toml", "uv pip install --python ")],
)
def test_a_library_is_installed_by_the_tool_that_installed_rung(
    monkeypatch, tmp_path, marker, start
):
    (tmp_path / "rung").mkdir()
    (tmp_path / "rung" / marker).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "rung"))
    assert install_command(["polars"]).startswith(start)
