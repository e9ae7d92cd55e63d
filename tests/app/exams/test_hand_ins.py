import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile
import zlib

import pytest
import zstandard

from rung.app.common.errors import RungError
from rung.app.exams.hand_ins import MAX_HAND_IN_BYTES, hand_ins_at
from tests.support import write_files


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_course_sites_zip_and_a_students_own_inside_it(tmp_path):
    files = {
        "Ada_17_assignsubmission_file/a.json": "a",
        "bo_12_99_work.ZIP": zipped({"work/b.json": "b", "__MACOSX/work/b.json": "junk"}),
        "../up/.DS_Store": "junk",
    }
    write_files(tmp_path, {"all.zip": zipped(files)})
    for place in (tmp_path, tmp_path / "all.zip"):
        assert [file.read() for file in hand_ins_at(place)] == [b"a", b"b"]
    assert str(hand_ins_at(tmp_path)[1]).endswith("all.zip/bo_12_99_work.ZIP/work/b.json")


def test_a_bad_file_costs_only_itself(tmp_path):
    files = {"a.zip": "no zip", "b.json": bytes(MAX_HAND_IN_BYTES + 1), "c.json": "c"}
    broken, large, good = hand_ins_at(write_files(tmp_path, {"all.zip": zipped(files)}))
    with pytest.raises(RungError, match="cannot be opened"):
        broken.read()
    with pytest.raises(RungError, match="too large"):
        large.read()
    assert good.read() == b"c"


def test_mark_reads_a_zip(exam, rung, tmp_path):
    exam.sit("../x")
    files = {f"{n}/answers": path.read_bytes() for n, path in enumerate(exam.handed_in.iterdir())}
    write_files(tmp_path, {"all.zip": zipped(files)})
    assert rung("exam", "mark", exam.out, tmp_path / "all.zip", "--json").json["marked"] == 1


TEXT = b"answers " * 100


def relabelled(packed, method, flags=0, name="a.json", text=TEXT):
    """A zip of `text` that holds `packed`, for the methods that zipfile cannot write."""
    data = bytearray(zipped({name: packed}, zipfile.ZIP_STORED))
    for at in 6, data.rfind(b"PK\1\2") + 8:
        struct.pack_into("<HH", data, at, flags, method)
        struct.pack_into("<III", data, at + 8, zlib.crc32(text), len(packed), len(text))
    return bytes(data)


def zip64():
    data = io.BytesIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 1)
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("a.json", TEXT)
    return data.getvalue()


PLAIN = zipped({"a.json": TEXT})
READ = {
    "bzip2.zip": zipped({"a.json": TEXT}, zipfile.ZIP_BZIP2),
    "lzma.zip": zipped({"a.json": TEXT}, zipfile.ZIP_LZMA),
    "xz.zip": relabelled(lzma.compress(TEXT), 95),
    "zstandard.zip": relabelled(zstandard.compress(TEXT), 93),
    "zip64.zip": zip64(),
    "shift-jis.zip": zipped({"NAME": TEXT}).replace(b"NAME", "山田".encode("sjis")),
    "windows.zip": zipped({"d\\": "", "d\\a.json": TEXT, "d\\.x": "", "d/Thumbs.db": "junk"}),
    "renamed.json": PLAIN,
    "renamed-inside.zip": zipped({"ada_17": PLAIN}),
    "not-zipped.zip": b"{" + TEXT,
}
REFUSED = {
    "locked.zip": (relabelled(TEXT, 8, flags=1), "locked with a password"),
    "aes.zip": (relabelled(TEXT, 99, flags=1), "locked with a password"),
    "locked-zip.zip": (relabelled(PLAIN, 8, 1, "a.zip"), "^it is locked with a password"),
    "deflate64.zip": (relabelled(TEXT, 9), "compressed with Deflate64"),
    "names.zip": (zipped({"éé": ""}).replace("éé".encode(), b"\x8e" * 4), "marked as UTF-8"),
    "deep.zip": (zipped({"b.zip": zipped({"c.zip": PLAIN})}), "inside two other zips"),
    "last.zip": (PLAIN.replace(b"PK\5\6\0", b"PK\5\6\1"), "split zip"),
    "first.z01": (b"PK\7\x08" + PLAIN[:40], "split zip"),
    "middle.z02": (TEXT, "split zip"),
    "a.tar.gz": (gzip.compress(TEXT), "packed with gzip"),
    "seven.zip": (b"7z\xbc\xaf\x27\x1c" + TEXT, "packed with 7z"),
    "empty.zip": (zipped({}), "no files"),
    "essay.docx": (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "a document"),
    "cut.zip": (PLAIN[:-30], "cannot be opened"),
    "altered.zip": (relabelled(lzma.compress(TEXT.upper()), 95), "checksum"),
    "garbled.zip": (relabelled(TEXT, 93), "cannot be unpacked"),
}


@pytest.mark.parametrize("name", READ)
def test_an_unusual_zip_is_read(tmp_path, name):
    [file] = hand_ins_at(write_files(tmp_path, {name: READ[name]}))
    assert file.read().lstrip(b"{") == TEXT


@pytest.mark.parametrize("name", REFUSED)
def test_an_archive_that_is_not_read_names_the_cause(tmp_path, name):
    data, cause = REFUSED[name]
    [file] = hand_ins_at(write_files(tmp_path, {name: data}))
    with pytest.raises(RungError, match=cause):
        file.read()


@pytest.mark.parametrize(
    ("method", "compress"), [(12, bz2.compress), (93, zstandard.compress), (95, lzma.compress)]
)
def test_no_method_unpacks_more_than_the_limit(tmp_path, method, compress):
    understated = relabelled(compress(bytes(MAX_HAND_IN_BYTES + 9)), method)
    [file] = hand_ins_at(write_files(tmp_path, {"a.zip": understated}))
    with pytest.raises(RungError, match="too large"):
        file.read()


def test_a_name_from_a_mac_is_shown_as_it_was_written(tmp_path):
    data = zipped({"NAME.json": TEXT}).replace(b"NAME", "Zoë".encode())
    [file] = hand_ins_at(write_files(tmp_path, {"a.zip": data}))
    assert str(file).endswith("a.zip/Zoë.json")


def test_a_tar_file_is_told_from_an_answer_with_its_mark_in_it(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("a.json"))
    tar, text = hand_ins_at(write_files(tmp_path, {"b.json": " " * 256 + "mustard"}))
    with pytest.raises(RungError, match="packed with tar"):
        tar.read()
    assert text.read().strip() == b"mustard"
