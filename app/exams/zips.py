"""Reading a zip that anyone may have made, with any tool, and never unpacking without a limit."""

import bz2
import io
import lzma
import zlib
from contextlib import suppress
from copy import copy
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rung.app.common.errors import RungError
from rung.app.common.files import read_at_most

_ZIP_ZSTANDARD, _ZIP_XZ = 93, 95
_READ_HERE = (ZIP_BZIP2, ZIP_LZMA, _ZIP_ZSTANDARD, _ZIP_XZ)
_NOT_READ = {1: "Shrink", 6: "Implode", 9: "Deflate64", 98: "PPMd"}
# Flags of an entry.
_ENCRYPTED, _LZMA_HAS_END_MARK, _UTF8_NAME = 0x1, 0x2, 0x800
_MOST_WINDOW_BYTES = 2**28
# bzip2 gives nothing until it has a whole block.
_MOST_BLOCK_BYTES = 2**20
_ENTRY, _END, _FIRST_PART = b"PK\3\4", b"PK\5\6", b"PK\7\x08"
# The record that ends a zip, with the longest comment.
_MOST_END_BYTES = 22 + 2**16
_FAULTS = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError)
IN_PARTS = "it is one part of a split zip: unpack the parts together first"
# By what each begins with.
_OTHER_ARCHIVES = {
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "RAR",
    b"\x1f\x8b": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
}


def is_zip(start: bytes) -> bool:
    return start.startswith((_ENTRY, _END, _FIRST_PART))


def other_archive(data: bytes) -> str | None:
    """The name of its format, if it is an archive and no zip."""
    if data[257:265].startswith((b"ustar\0", b"ustar  \0")):
        return "tar"
    return next((name for mark, name in _OTHER_ARCHIVES.items() if data.startswith(mark)), None)


def open_zip(source: Path | bytes) -> ZipFile:
    """Raises RungError with the cause."""
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            start = file.read(512)
            file.seek(max(0, file.seek(0, io.SEEK_END) - _MOST_END_BYTES))
            _, has_end, end = file.read().rpartition(_END)
        # The last part gives its number there, unless zip64 has filled the field.
        is_last_part = has_end and end[:2] not in (b"\0\0", b"\xff\xff")
        if is_last_part or (start.startswith(_FIRST_PART) and not has_end):
            raise RungError(IN_PARTS)
        if not has_end and (name := other_archive(start)):
            raise RungError(f"it is named as a zip, but is packed with {name}: unpack it first")
        return ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except UnicodeDecodeError:
        cause = "a name in it is marked as UTF-8 and is not: unpack it first"
    except NotImplementedError as error:
        cause = f"it needs {error}, which Rung does not read: unpack it first"
    except _FAULTS as error:
        cause = f"the zip cannot be opened ({error})"
    raise RungError(cause)


def name_of(entry: ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so, and some Windows tools write backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def read_entry(archive: ZipFile, entry: ZipInfo, limit: int) -> bytes:
    """At most `limit` bytes of it. Raises RungError with the cause."""
    method = entry.compress_type
    if entry.flag_bits & _ENCRYPTED:
        raise RungError("it is locked with a password: unpack it first")
    if method not in (ZIP_STORED, ZIP_DEFLATED, *_READ_HERE):
        name = _NOT_READ.get(method, f"method {method}")
        raise RungError(f"it is compressed with {name}, which Rung does not read: unpack it first")
    try:
        if method not in _READ_HERE:
            with archive.open(entry) as file:
                return read_at_most(file, limit)
        # zipfile lacks some of these, and unpacks the others without any limit.
        with archive.open(_as_stored(entry)) as file:
            packed = read_at_most(file, 2 * limit + _MOST_BLOCK_BYTES)
        data = _decompressed(packed, entry, limit)
        if len(data) < limit and zlib.crc32(data) != entry.CRC:
            raise BadZipFile("its checksum is wrong")
    except (*_FAULTS, RuntimeError) as error:
        raise RungError(f"it cannot be unpacked ({error})") from None
    return data


def _as_stored(entry: ZipInfo) -> ZipInfo:
    """For reading its bytes as they are packed, of which the zip has no checksum."""
    stored = copy(entry)
    stored.compress_type, stored.file_size = ZIP_STORED, entry.compress_size
    del stored.CRC
    return stored


def _decompressed(packed: bytes, entry: ZipInfo, limit: int) -> bytes:
    if entry.compress_type == ZIP_BZIP2:
        return bz2.BZ2Decompressor().decompress(packed, limit)
    if entry.compress_type == _ZIP_ZSTANDARD:
        import zstandard  # noqa: PLC0415 (rarely needed)

        try:
            return read_at_most(zstandard.ZstdDecompressor().stream_reader(packed), limit)
        except zstandard.ZstdError as error:
            raise BadZipFile(error) from None
    if entry.compress_type == ZIP_LZMA:
        # A .lzma file has the same five bytes of settings, and then the size if that is needed.
        size = 2**64 - 1 if entry.flag_bits & _LZMA_HAS_END_MARK else entry.file_size
        packed = packed[4:9] + size.to_bytes(8, "little") + packed[9:]
    return lzma.LZMADecompressor(memlimit=_MOST_WINDOW_BYTES).decompress(packed, limit)
