"""What must be on the disk, and in which order, for a change to outlast a power cut."""

import errno
import os
import stat
import threading

import pytest

from rung.app.common.errors import RungError
from rung.app.common.files import read_at_most, write_whole
from tests.systems import needs_posix


@pytest.fixture
def synced(monkeypatch):
    """For each folder that is synced, by its inode, the names that it held at the time."""
    folders, real = {}, os.fsync

    def fsync(descriptor):
        status = os.fstat(descriptor)
        if stat.S_ISDIR(status.st_mode):
            folders[status.st_ino] = sorted(os.listdir(descriptor))
        real(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    return lambda folder: folders.get(folder.stat().st_ino)


@needs_posix
def test_a_durable_write_syncs_its_folder_and_those_that_it_made(tmp_path, synced):
    write_whole(tmp_path / "a/b/file", b"text")
    assert [synced(tmp_path / name) for name in (".", "a", "a/b")] == [["a"], ["b"], ["file"]]


def test_a_write_that_need_not_last_syncs_nothing(tmp_path, synced):
    write_whole(tmp_path / "a/file", b"text", durable=False)
    assert synced(tmp_path) is synced(tmp_path / "a") is None


@pytest.mark.parametrize(("code", "is_failure"), [(errno.EINVAL, False), (errno.EIO, True)])
@needs_posix
def test_a_folder_that_cannot_be_synced(tmp_path, monkeypatch, code, is_failure):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)
    if is_failure:
        with pytest.raises(RungError, match="Input/output error"):
            write_whole(tmp_path / "file", b"text")
    else:
        write_whole(tmp_path / "file", b"text")
    assert (tmp_path / "file").read_text() == "text"


def test_a_system_that_cannot_open_a_folder_still_writes(tmp_path, monkeypatch):
    def as_on_windows(path, flags):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", as_on_windows)
    write_whole(tmp_path / "file", b"text")
    assert (tmp_path / "file").read_text() == "text"


@pytest.mark.parametrize("seconds_open", [0.03, 60])
def test_a_file_that_another_program_has_open_is_still_saved(tmp_path, seconds_open):
    path = tmp_path / "answers.json"
    path.write_bytes(b"the longer old answers")
    with path.open("rb") as held:
        letting_go = threading.Timer(seconds_open, held.close)
        letting_go.start()
        write_whole(path, b"new")
        letting_go.cancel()
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {path.name: b"new"}


@pytest.mark.parametrize("limit", [0, 5, 2**18 + 1, 2**60])
def test_a_limit_on_reading_costs_no_memory_of_its_own(tmp_path, limit):
    data = bytes(range(256)) * 3000
    (tmp_path / "file").write_bytes(data)
    with (tmp_path / "file").open("rb") as file:
        assert read_at_most(file, limit) == data[:limit]
