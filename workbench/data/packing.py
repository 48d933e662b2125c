"""Taking a table out of an archive, unless it would outgrow the memory."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO, Any

from workbench.core.errors import WorkbenchError
from workbench.core.memory import free_memory
from workbench.core.progress import Progress
from workbench.core.words import figure
from workbench.data.choosing import Sheets
from workbench.data.formats import FORMATS, GZIP, ZIP
from workbench.data.stored import Stored

_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_IS_PROSE = re.compile(r"read.?me|licen[cs]e|codebook|description", re.IGNORECASE)
_ENCRYPTED = 0x1  # among the flags of a zip archive's member
_BLOCK = 4 * 2**20
# The bytes themselves, and the table that is read from them.
_MEMORY_A_BYTE = 3
_TABLES = {suffix for each in FORMATS if each not in (ZIP, GZIP) for suffix in each.suffixes}


def decompressed(stored: Stored, progress: Progress) -> Stored:
    """Without its gzip, bzip2 or xz compression, if it has any."""
    if (opener := _OPENERS.get(stored.head(2))) is None:
        return stored
    with _damage(stored), stored.open() as packed, opener(packed) as file:
        size = stored.size
        return replace(
            stored, place=_read_all(stored, file, lambda _: packed.tell() / size, progress)
        )


def unzipped(stored: Stored, wanted: str | None, progress: Progress) -> tuple[Stored, Sheets]:
    """The one table in an archive or, of several, the one that is wanted or else the largest."""
    with _damage(stored), stored.open() as packed, zipfile.ZipFile(packed) as archive:
        files = [
            each
            for each in archive.infolist()
            if not each.is_dir()
            and not any(part.startswith((".", "__MACOSX")) for part in each.filename.split("/"))
        ]
        tables = [each for each in files if _suffix(each.filename) in _TABLES] or files
        if not tables:
            raise WorkbenchError(f"{stored.name} holds no file.")
        names = [each.filename for each in tables]
        sheets = Sheets.of(
            stored.name,
            names,
            wanted if len(names) > 1 else None,
            lambda name: (not _IS_PROSE.search(name), tables[names.index(name)].file_size),
        )
        member = tables[names.index(sheets.chosen)]
        if member.flag_bits & _ENCRYPTED:
            raise WorkbenchError(f"{stored.name} has a password. Unpack it, and open its table.")
        _check(stored, member.file_size)
        with archive.open(member) as file:
            content = _read_all(stored, file, lambda done: done / member.file_size, progress)
    return Stored(stored.name, _suffix(member.filename), content), sheets


def check_unzipped_size(stored: Stored) -> None:
    """For a workbook that is an archive. No part of one is read past the size that it declares."""
    if stored.head(2) == b"PK":
        with _damage(stored), stored.open() as packed, zipfile.ZipFile(packed) as archive:
            _check(stored, sum(each.file_size for each in archive.infolist()))


def _read_all(
    stored: Stored, file: IO[bytes], share_of: Callable[[int], float], progress: Progress
) -> bytes:
    content, free = io.BytesIO(), free_memory()
    while block := file.read(_BLOCK):
        content.write(block)
        share = share_of(content.tell())
        progress(share)
        if content.tell() > 4 * _BLOCK:
            _check(stored, content.tell() / share, free)
    return content.getvalue()


def _check(stored: Stored, size: float, free: int | None = None) -> None:
    free = free or free_memory()
    if _MEMORY_A_BYTE * size > free:
        raise WorkbenchError(
            f"{stored.name} would unpack to about {figure(size / 1e9, 1)} GB, too much to open in "
            f"the {figure(free / 1e9, 1)} GB of memory that are free."
        )


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


@contextmanager
def _damage(stored: Stored) -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise WorkbenchError(
            f"{stored.name} is packed in a rare way. Unpack it, and open its table."
        ) from None
    except (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError):
        raise WorkbenchError(f"{stored.name} is damaged or cut short. Get it again.") from None
