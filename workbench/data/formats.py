"""The formats that are read, each known by its endings and checked by its first bytes."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.data.stored import Stored

_TEXT_OPTIONS = ("shape", "separator", "decimal", "header", "encoding")


@dataclass(frozen=True)
class Format:
    title: str  # as in "This is ..."
    suffixes: tuple[str, ...]
    signature: bytes = b""  # a pattern for its first bytes
    options: tuple[str, ...] = ()  # of `Reading`, beyond those that every format takes

    def starts(self, head: bytes) -> bool:
        return re.match(self.signature, head, re.DOTALL) is not None


_ZIP, _GZIP = rb"PK(\x03\x04|\x05\x06)", rb"\x1f\x8b"
TEXT = Format("a text table", (".csv", ".tsv", ".txt", ".dat", ".data", ".tab"), b"", _TEXT_OPTIONS)
WORKBOOK = Format(
    "a workbook",
    (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    _ZIP + rb"|\xd0\xcf\x11\xe0",
    ("shape", "decimal", "header"),
)
ZIP = Format("a zip archive", (".zip",), _ZIP)
GZIP = Format("a gzip archive", (".gz",), _GZIP)
PARQUET = Format("a Parquet file", (".parquet", ".pq"), rb"PAR1\x15")
ARFF = Format("an ARFF file", (".arff",), options=("encoding",))
R_DATA = Format(
    "an R data file",
    (".rdata", ".rda", ".rds"),
    _GZIP + rb"|BZh\d1AY|\xfd7zXZ|RD[XA]\d\r?\n|X\n\0|A\r?\n[23]\r?\n\d{6}",
    ("encoding",),
)
SPSS = Format("an SPSS file", (".sav", ".zsav"), rb"\$FL[23]", ("encoding",))
SAS = Format(
    "a SAS file", (".sas7bdat", ".xpt"), rb"\0{12}\xc2\xea|HEADER RECORD\*{7}", ("encoding",)
)
STATA = Format("a Stata file", (".dta",), rb"<stata_dta>|[h-s][\x01\x02]\x01\0", ("encoding",))
DATABASE = Format(
    "a SQLite database",
    (".sqlite", ".sqlite3", ".db"),
    rb"SQLite format 3\0",
    ("table", "query", "sample", "sample_seed"),
)
FORMATS = (TEXT, WORKBOOK, ZIP, GZIP, PARQUET, ARFF, R_DATA, SPSS, SAS, STATA, DATABASE)
_NO_TABLES = (
    Format("a PDF document", (), rb"%PDF-"),
    Format("a web page or XML", (), rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)\b"),
    Format("JSON", (), rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
)


def format_named(suffix: str) -> Format:
    return next((each for each in FORMATS if suffix in each.suffixes), TEXT)


def checked_format(stored: "Stored") -> Format:
    named, head = format_named(stored.suffix), stored.head(2048)
    if not head:
        raise WorkbenchError(f"{stored.name} is empty. Choose a file that holds a table.")
    if named.signature and named.starts(head):
        return named
    fitting = [each for each in (*FORMATS, *_NO_TABLES) if each.signature and each.starts(head)]
    if not fitting and not named.signature:
        return named
    if not fitting:
        cause = "If it holds text, rename it to end in .csv; otherwise it is damaged."
    elif fitting[0].suffixes:
        titles = " or ".join(f"{each.title} ({each.suffixes[0]})" for each in fitting)
        cause = f"It looks like {titles}: rename it to end so."
    else:
        cause = f"It looks like {fitting[0].title}. Save its table as CSV or xlsx."
    raise WorkbenchError(f"{stored.name} is not {named.title}. {cause}")
