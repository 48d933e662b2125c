"""From a file of any format to a table."""

from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, part, still
from workbench.data import formats, r_data, statistical
from workbench.data.choosing import Sheets
from workbench.data.frames import Frame
from workbench.data.libraries import read_apart
from workbench.data.limits import check_memory
from workbench.data.packing import check_unzipped_size, decompressed, unzipped
from workbench.data.parquet import read_parquet
from workbench.data.source import Source
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.text_tables import encoding_notes, read_text
from workbench.data.typed_tables import typed_table


def read_file(stored: Stored, source: Source, progress: Progress) -> Table:
    """`source` holds the name and the reading options, and gains what is found out."""
    kind, wanted = formats.checked_format(stored), source.reading.sheet
    if kind is formats.DATABASE:
        return read_database(replace(source, format=kind), progress)
    if source.reading.table or source.reading.query or source.reading.sample:
        raise WorkbenchError(f"{stored.name} is no database, so it has no table, query or sample.")
    if kind in (formats.ZIP, formats.GZIP):
        if kind is formats.ZIP:
            stored, members = unzipped(stored, wanted, part(progress, 0, 0.3))
            if len(members.names) > 1:
                source, wanted = _with_sheets(source, members), None
        else:
            inner = Path(stored.name).with_suffix("").suffix.lower()
            stored = replace(decompressed(stored, part(progress, 0, 0.3)), suffix=inner)
        kind, progress = formats.checked_format(stored), part(progress, 0.3, 1)
    if kind in (formats.ZIP, formats.GZIP, formats.DATABASE):
        inner = "a database" if kind is formats.DATABASE else "another archive"
        raise WorkbenchError(f"{stored.name} holds {inner}. Unpack it, and open that.")
    if wanted is not None and kind not in (formats.WORKBOOK, formats.R_DATA):
        raise WorkbenchError(f"{stored.name} has no sheets to choose from.")
    check_memory(stored.name, stored.size)
    source = replace(source, format=kind)
    if kind is formats.TEXT:
        return read_text(stored, source, source.reading, progress)
    if kind is formats.WORKBOOK:
        return _read_workbook(stored, source, wanted, progress)
    frame = _read_frame(stored, source, wanted, part(progress, 0, 0.7))
    source = _with_sheets(source, frame.sheets)
    return typed_table(source, frame, source.reading, part(progress, 0.7, 1))


def read_database(source: Source, progress: Progress) -> Table:
    from workbench.data import databases  # only a database waits for SQLAlchemy

    return databases.read_database(source, progress)


def _read_workbook(stored: Stored, source: Source, wanted: str | None, progress: Progress) -> Table:
    from workbench.data import workbooks  # only a workbook waits for calamine

    check_unzipped_size(stored)
    sheet = read_apart(
        workbooks.sheet_as_text,
        stored,
        wanted,
        source.reading.decimal,
        progress=part(progress, 0, 0.8),
    )
    settled = replace(
        source.reading, separator=workbooks.SEPARATOR, decimal=sheet.decimal, encoding="utf-8"
    )
    source = _with_sheets(source.with_notes(sheet.notes), sheet.sheets)
    return read_text(replace(stored, place=sheet.content), source, settled, part(progress, 0.8, 1))


def _read_frame(stored: Stored, source: Source, wanted: str | None, progress: Progress) -> Frame:
    encoding = source.reading.encoding
    if source.format is formats.PARQUET:
        return read_parquet(stored, progress)
    if source.format is formats.R_DATA:
        stored = decompressed(stored, still(progress, 0))
        return read_apart(r_data.read_r_data, stored, wanted, encoding, progress=progress)
    if source.format is not formats.ARFF:
        return read_apart(statistical.read_labeled, stored, encoding, progress=progress)
    guessed = encoding or stored.encoding(still(progress, 0))
    frame = read_apart(statistical.read_arff, stored, guessed, progress=progress)
    return replace(frame, notes=encoding_notes(frame, guessed, source.reading))


def _with_sheets(source: Source, sheets: Sheets) -> Source:
    """An archive of several files keeps the choice, and a workbook inside takes its best sheet."""
    if source.sheets.names:
        return source.with_notes(replace(each, remedy=None) for each in sheets.notes)
    return replace(source, sheets=sheets).with_notes(sheets.notes)
