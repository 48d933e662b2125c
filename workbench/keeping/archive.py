"""The container of a project: a zip of JSON and Parquet."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from workbench.core.documents import Document, checked_values, json_pieces, parsed
from workbench.core.files import PathLike, reading_errors, written_whole
from workbench.core.parallel import chunks
from workbench.core.progress import Progress
from workbench.data.limits import check_memory, check_size

FORMAT, VERSION = "mining-workbench-project", 1
CONTENTS = "project.json"
_CELLS_A_GROUP, _FEWEST_ROWS_A_GROUP = 2_000_000, 10_000
_BYTES_A_WRITE = 2**24
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    pa.ArrowException,
    EOFError,
    OSError,
    RuntimeError,
    AssertionError,
)


def parquet_of(table: pa.Table, progress: Progress) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    coded = [each.name for each in table.schema if pa.types.is_dictionary(each.type)]
    options = {"compression": "zstd", "use_dictionary": coded, "write_statistics": False}
    with pq.ParquetWriter(sink, table.schema, **options) as writer:
        for span in chunks(
            len(table), max(_FEWEST_ROWS_A_GROUP, _CELLS_A_GROUP // table.num_columns)
        ):
            progress(span.start / len(table))
            writer.write_table(table[span])
    return sink.getvalue()


def write_archive(
    path: PathLike, members: Mapping[str, Document | pa.Buffer], progress: Progress
) -> None:
    with written_whole(path) as draft, zipfile.ZipFile(draft, "w", compresslevel=1) as archive:
        for place, (name, content) in enumerate(members.items()):
            is_json = isinstance(content, dict)
            archive.compression = zipfile.ZIP_DEFLATED if is_json else zipfile.ZIP_STORED
            with archive.open(name, "w", force_zip64=True) as file:
                for piece in _pieces_of(content):
                    progress(place / len(members))
                    file.write(piece)


def _pieces_of(content: Document | pa.Buffer) -> Iterator[bytes | pa.Buffer]:
    if isinstance(content, dict):
        return (each.encode(errors="replace") for each in json_pieces(content))
    return (content[span] for span in chunks(len(content), _BYTES_A_WRITE))


class Archive:
    def __init__(self, name: str, zipped: zipfile.ZipFile) -> None:
        self.name, self._zipped = name, zipped
        check_memory(name, 2 * sum(each.file_size for each in zipped.infolist()))

    def document(self, member: str, progress: Progress) -> Any:
        return parsed(self._read(member), progress)

    def buffer(self, member: str) -> pa.Buffer:
        return pa.py_buffer(self._read(member))

    def table(self, content: pa.Buffer) -> pa.Table:
        with pq.ParquetFile(pa.BufferReader(content)) as file:
            check_size(self.name, file.metadata.num_rows, file.metadata.num_columns)
            return file.read()

    def _read(self, member: str) -> bytes:
        if member not in self._zipped.NameToInfo:
            raise KeyError(member)  # the message quotes it, and zipfile's own is a sentence
        return self._zipped.read(member)


@contextmanager
def opened_archive(path: PathLike) -> Iterator[Archive]:
    file = Path(path).expanduser()
    with reading_errors(file), file.open("rb") as opened, checked_values(file.name, "project"):
        try:
            with zipfile.ZipFile(opened) as zipped:
                yield Archive(file.name, zipped)
        except MemoryError:  # Arrow's is also one of its own errors
            raise
        except _SIGNS_OF_DAMAGE:
            raise ValueError from None
