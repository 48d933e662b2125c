"""How a file is read: what the user may set, and the style that is then settled on."""

import codecs
import io
from dataclasses import dataclass

from workbench.core.options import Settings, filled_in, names_option, option, seed_option

SPACES = " "
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", SPACES: "Spaces"}
DECIMALS = {".": "Point", ",": "Comma"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac-roman": "Mac Roman",
}


def _separator(value: str) -> str:
    named = {name.lower(): mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}
    mark = named.get(str(value).lower(), value)
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise ValueError(value)
    return mark


def _header_line(value: int | str) -> int:
    line = 0 if str(value).lower() in ("false", "none") else int(value)
    if line < 0:
        raise ValueError(value)
    return line


def _encoding(value: str) -> str:
    io.TextIOWrapper(io.BytesIO(), value)  # refuses codecs that aren't text encodings
    return codecs.lookup(value).name


@dataclass(frozen=True)
class Reading(Settings):
    """The user's choices. None leaves a choice to the reader."""

    sheet: str | None = option(
        None,
        "Sheet",
        "Which table to read from a workbook, an R file or an archive: its name, or its "
        "place from 1.",
        choices={None: "Auto"},
        parse=str,
    )
    table: str | None = option(
        None,
        "Table",
        "Which table or view to read from a database.",
        choices={None: "Auto"},
        parse=str,
    )
    query: str | None = option(
        None,
        "Query",
        "A SELECT statement to read in place of a database's table.",
        parse=filled_in,
        example="SELECT …, or leave it empty",
    )
    sample: int = option(
        0,
        "Sample",
        "How many rows the database is to draw at random.",
        range=(0, 50_000_000),
        zero="All rows",
    )
    sample_seed: int = seed_option("Sample seed", "The same seed draws the same rows.")
    shape: str | None = option(
        None,
        "Shape",
        "Whether the file is a table, or has one basket of items on each line.",
        choices={None: "Auto", "table": "Table", "lines": "One basket a line"},
    )
    separator: str | None = option(
        None,
        "Separator",
        "The one character that stands between cells.",
        choices={None: "Auto", **SEPARATORS},
        parse=_separator,
    )
    decimal: str | None = option(
        None,
        "Decimal mark",
        "The point or comma that stands before the fraction of a number.",
        choices={None: "Auto", **DECIMALS},
        parse=lambda mark: {".": ".", ",": ",", "point": ".", "comma": ","}[mark],
    )
    header: int | None = option(
        None,
        "Header",
        "The line that holds the headings, counted from 1, or none.",
        choices={None: "Auto", 0: "None", **{line: f"Line {line}" for line in range(1, 201)}},
        parse=_header_line,
    )
    encoding: str | None = option(
        None,
        "Encoding",
        "How the file stores letters, such as utf-8 or cp1252.",
        choices={None: "Auto", **ENCODINGS},
        parse=_encoding,
    )
    dates: str | None = option(
        None,
        "Dates",
        "How to read dates such as 01/02/24 when nothing in their column settles the order.",
        choices={
            None: "Auto",
            "day-first": "Day first",
            "month-first": "Month first",
            "year-first": "Year first",
        },
    )
    missing: tuple[str, ...] = names_option(
        "Missing codes",
        "Codes that stand for a blank, such as -200 or 9999.",
        example="such as -200; 9999",
    )
    keep_totals: bool = option(
        False, "Keep rows of totals", "Reads rows that look like totals or remarks as data."
    )


@dataclass(frozen=True)
class Layout:
    """Where the table stands in its file."""

    encoding: str
    separator: str
    header_line: int  # from 1; 0 when there is none
    lines_before_rows: int
    headings: tuple[str, ...]
    quoting: bool = True  # False where a quote is just a character


@dataclass(frozen=True)
class Spelling:
    """How the whole table writes its values."""

    decimal: str = "."
    decimal_is_a_guess: bool = False  # no number in the table settles it
    dates: str = "day-first"  # where a column doesn't settle its own order
    missing: tuple[str, ...] = ()  # declared by the user, for every column
    missing_words: tuple[str, ...] = ()  # such as NA, where the number columns use them so
