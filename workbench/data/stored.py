"""The bytes of a table, on disk or in memory."""

import codecs
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import chardet

from workbench.core.errors import WorkbenchError
from workbench.core.isolation import isolated
from workbench.core.progress import Progress

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "cp932", "gb18030")
_BYTES_FOR_ENCODING = 64 * 2**20
_BYTES_IN_A_MOMENT = 8 * 2**20


@dataclass(frozen=True, eq=False)
class Stored:
    name: str  # for messages
    suffix: str  # in lower case; inside an archive, that of its table
    place: Path | bytes = field(repr=False)
    is_streamed: bool = False  # it is read in pieces, so no size is too large

    @classmethod
    def at(cls, path: Path) -> "Stored":
        return cls(path.name, path.suffix.lower(), path)

    @property
    def size(self) -> int:
        return self.place.stat().st_size if isinstance(self.place, Path) else len(self.place)

    def open(self) -> BinaryIO:
        return self.place.open("rb") if isinstance(self.place, Path) else io.BytesIO(self.place)

    def open_for_arrow(self) -> Any:
        """A file that Arrow reads without the GIL."""
        import pyarrow as pa  # the process that guesses an encoding has no need of it

        place = self.place
        return pa.OSFile(str(place)) if isinstance(place, Path) else pa.BufferReader(place)

    def text(self, encoding: str, errors: str = "strict", newline: str | None = None) -> TextIO:
        try:  # one that needs a byte-order mark refuses a file with none, whatever `errors` is
            codecs.getincrementaldecoder(encoding)("replace").decode(self.head(4))
        except UnicodeError:
            raise WorkbenchError(
                f"{self.name} is not {encoding} text. Choose another Encoding."
            ) from None
        return io.TextIOWrapper(self.open(), encoding, errors, newline)

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def encoding(self, progress: Progress) -> str:
        """chardet holds the GIL, so a large file goes to another process."""
        if self.size <= _BYTES_IN_A_MOMENT:
            return _encoding_of(self)
        start = self.place if isinstance(self.place, Path) else self.head(_BYTES_FOR_ENCODING)
        return isolated(_encoding_of, Stored(self.name, "", start), progress=progress, seconds=1)


def _encoding_of(stored: Stored) -> str:
    raw = stored.head(_BYTES_FOR_ENCODING)
    found = chardet.detect(raw, max_bytes=len(raw) or 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise WorkbenchError(
            f"{stored.name} is not a text file. Give it the ending of its format, or save it "
            "as CSV."
        )
    return "utf-8" if found == "ascii" else codecs.lookup(found).name
