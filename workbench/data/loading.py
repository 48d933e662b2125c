"""`load`: from a file or a DataFrame to a table with types and roles."""

import csv
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.files import PathLike, reading_errors
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, part, silent
from workbench.core.words import agree, listed, quoted
from workbench.data.basket_lines import basket_lines_in, read_basket_lines
from workbench.data.columns import Column, Role, Type, unused_name
from workbench.data.delimited import read_batches, records_of, swallows_rows, unclosed_quote
from workbench.data.guessing import guess_roles, guess_spelling, guess_values, sample_cells
from workbench.data.layout import find_layout, read_opening
from workbench.data.partition import Partition
from workbench.data.reading import ENCODINGS, Layout, Reading
from workbench.data.table import Source, Table
from workbench.data.tidying import tidy

Names = str | Iterable[str]


def load(
    source: PathLike | pd.DataFrame,
    *,
    ident: Names = (),
    target: Names = (),
    ignore: Names = (),
    inputs: Names = (),
    numeric: Names = (),
    categorical: Names = (),
    order: Mapping[str, Iterable[object]] | None = None,
    weights: Mapping[str, float] | None = None,
    partition: Sequence[int] | str | None = None,
    partition_seed: int = 42,
    progress: Progress = silent,
    **reading: Any,
) -> Table:
    """Open a delimited text file or a DataFrame, and guess what the keywords leave unsaid.

    `inputs` makes only those columns inputs. `order` gives categories their values from the lowest
    up, and `weights` says how many columns an input counts as.
    `reading` takes the fields of `Reading`.
    """
    split = Partition(partition, partition_seed)  # type: ignore[arg-type]
    if isinstance(source, pd.DataFrame):
        table = _from_frame(source, Reading(**reading), progress)
    elif isinstance(source, str | os.PathLike):
        table = _from_file(Path(source).expanduser(), Reading(**reading), progress)
    else:
        raise WorkbenchError(f"Give a path or a DataFrame, and not a {type(source).__name__}.")
    types = _by_column(table, {Type.NUMERIC: numeric, Type.CATEGORICAL: categorical})
    roles = _by_column(
        table, {Role.INPUT: inputs, Role.IDENT: ident, Role.TARGET: target, Role.IGNORE: ignore}
    )
    if Role.INPUT in roles.values():
        roles = {column.name: Role.IGNORE for column in table.having(Role.INPUT)} | roles
    table = table.with_types(types).with_orders(order or {}).with_weights(weights or {})
    return replace(table.with_roles(roles), partition=split)


def load_baskets(path: PathLike, **keywords: Any) -> Table:
    """Open a file with one basket a line, as a table with one row an item."""
    return load(path, shape="lines", **keywords)


def as_table(data: Table | PathLike | pd.DataFrame) -> Table:
    return data if isinstance(data, Table) else load(data)


def reread(table: Table, reading: Reading, progress: Progress = silent) -> Table:
    """Read a table's file again, keeping what the user set for the columns that are still there."""
    if table.source.path is None:
        raise WorkbenchError("This table came from no file, so it can't be read again.")
    fresh = _from_file(table.source.path, reading, progress)
    names = {column.name for column in fresh.columns}
    kept = [column for column in table.columns if column.name in names]
    fresh = fresh.with_types({each.name: each.type for each in kept if each.type_is_set})
    fresh = fresh.with_roles({each.name: each.role for each in kept if each.role_is_set})
    fresh = fresh.with_orders({each.name: each.values.order for each in kept if each.values.order})
    fresh = fresh.with_weights({each.name: each.weight for each in kept if each.weight != 1})
    unchanged = reading == table.source.reading and [
        (each.name, each.cells) for each in fresh.columns
    ] == [(each.name, each.cells) for each in table.columns]
    return table if unchanged else replace(fresh, partition=table.partition)


def _by_column(table: Table, choices: dict[Any, Names]) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for choice, names in choices.items():
        for column in table.named([names] if isinstance(names, str) else dict.fromkeys(names)):
            if chosen.setdefault(column.name, choice) != choice:
                raise SettingError(
                    f"{column.name} can't be both {chosen[column.name]} and {choice}."
                )
    return chosen


def _from_file(path: Path, reading: Reading, progress: Progress) -> Table:
    with reading_errors(path):
        try:
            opening = read_opening(path, reading)
            if lines := basket_lines_in(opening, reading):
                return read_basket_lines(path, opening, lines, reading, progress)
            layout, notes = find_layout(path, opening, reading)
            batches = list(read_batches(path, layout, part(progress, 0, 0.5)))
            if any(swallows_rows(batch, layout) for batch in batches) and _is_regular(path, layout):
                layout = replace(layout, quoting=False)
                batches = list(read_batches(path, layout, part(progress, 0, 0.5)))
        except csv.Error:
            raise WorkbenchError(
                f"{path.name} has a cell of over 4 MB. Look for a quote that is never closed."
            ) from None
        batches = [batch for batch in batches if batch.num_rows]
        # A quote that is never closed takes in the rest of the file, its last line end too.
        if batches and layout.quoting and _ends_inside_quotes(batches[-1], path, layout):
            raise unclosed_quote(path, layout)
    if not batches:
        raise WorkbenchError(f"{path.name} has headings but no rows.")
    cells, headings, left_out = tidy(pa.Table.from_batches(batches), layout.headings)
    if not len(cells):
        raise WorkbenchError(f"{path.name} has headings but no rows.")
    notes += left_out + _encoding_notes(cells, headings, layout, reading)
    source = Source(path.name, path.absolute(), reading, layout, notes=tuple(notes))
    return _typed(source, headings, cells.columns, part(progress, 0.5, 1))


def _is_regular(path: Path, layout: Layout) -> bool:
    """Whether each line of the table holds a whole row, if quotes are taken as plain text."""
    rows = records_of(path, replace(layout, quoting=False))
    return all(len(row.cells) == len(layout.headings) for row in rows)


def _ends_inside_quotes(last: pa.RecordBatch, path: Path, layout: Layout) -> bool:
    filled = [cell for column in last.columns if (cell := column[-1].as_py())]
    if not filled or not re.search(r"[\r\n]", filled[-1]):
        return False
    with path.open(encoding=layout.encoding) as file:
        return sum(line.count('"') for line in file) % 2 == 1


def _encoding_notes(
    cells: pa.Table, headings: list[str], layout: Layout, reading: Reading
) -> list[Note]:
    if reading.encoding or layout.encoding.startswith("utf"):
        return []
    for column in [pa.array(headings), *cells.columns]:
        row = pc.index(pc.string_is_ascii(column), False).as_py()
        if row >= 0:
            name = ENCODINGS.get(layout.encoding, layout.encoding)
            text = (
                f"The encoding was guessed as {name} ({layout.encoding}). If "
                f"{quoted(column[row].as_py())} looks wrong, choose another Encoding."
            )
            return [Note("encoding", text)]
    return []


def _from_frame(frame: pd.DataFrame, reading: Reading, progress: Progress) -> Table:
    if frame.empty:
        raise WorkbenchError("The table has no rows or no columns.")
    cells = [_frame_cells(series) for _, series in frame.items()]
    source = Source("The table", reading=reading, index=frame.index)
    table = _typed(source, [str(name) for name in frame.columns], cells, progress)
    return table.with_orders(
        {
            column.name: kind.categories.astype("str")
            for column, kind in zip(table.columns, frame.dtypes, strict=True)
            if isinstance(kind, pd.CategoricalDtype)
            and kind.ordered
            and column.values.summary.distinct
        }
    )


def _frame_cells(series: "pd.Series[Any]") -> pa.ChunkedArray:
    """A copy, since Arrow would share the memory that the caller may go on to change."""
    if series.dtype.kind in "biuf":
        return pa.chunked_array([pa.array(series.copy(), from_pandas=True)])
    if series.dtype.kind == "M":
        return pa.chunked_array([pa.array(series.dt.tz_localize(None).dt.as_unit("us").copy())])
    text = pa.chunked_array(pa.table({"": series.astype("str")})[0]).cast(pa.string()).fill_null("")
    return text.dictionary_encode() if isinstance(series.dtype, pd.CategoricalDtype) else text


def _typed(
    source: Source, headings: list[str], cells: list[pa.ChunkedArray], progress: Progress
) -> Table:
    names, naming_notes = _column_names(headings)
    samples = [sample_cells(column) for column in cells]
    separator = source.layout.separator if source.layout else ","
    spelling, notes = guess_spelling(samples, source.reading, separator)

    def column(index: int) -> Column:
        values = guess_values(names[index], cells[index], samples[index], spelling)
        _ = values.summary
        return Column(names[index], cells[index], values, heading=headings[index] or None)

    columns = guess_roles(in_parallel(column, range(len(names)), progress), spelling)
    notes = [*source.notes, *naming_notes, *notes]
    return Table(replace(source, spelling=spelling, notes=tuple(notes)), tuple(columns))


def _column_names(headings: list[str]) -> tuple[list[str], list[Note]]:
    wanted = [
        normalize("NFC", heading.strip()) or f"V{number}"
        for number, heading in enumerate(headings, 1)
    ]
    taken = {name.casefold() for name in wanted}
    names: dict[str, None] = {}
    for name in wanted:
        name = unused_name(name, taken) if name in names else name
        taken.add(name.casefold())
        names[name] = None
    made_up = [
        name
        for name, first_choice, heading in zip(names, wanted, headings, strict=True)
        if name != first_choice or not heading.strip()
    ]
    if not made_up or not any(headings):
        return list(names), []
    subject = agree(len(made_up), "A column with a", "Columns with a")
    text = f"{subject} blank or repeated heading {agree(len(made_up), 'is', 'are')} named "
    return list(names), [Note("headings", f"{text}{listed(made_up)}.")]
