"""From headings and cells to a table with names, types and roles."""

from dataclasses import replace
from unicodedata import normalize

import pyarrow as pa

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel, on_one_thread
from workbench.core.progress import Progress
from workbench.core.words import agree, listed
from workbench.data.columns import Column, Type, unused_name
from workbench.data.guessing import guess_roles, guess_spelling, guess_values, sample_cells
from workbench.data.numbers import mixed_units
from workbench.data.reading import Reading
from workbench.data.source import Source
from workbench.data.table import Table


def typed_table(
    source: Source,
    headings: list[str],
    cells: list[pa.ChunkedArray],
    reading: Reading,
    progress: Progress,
) -> Table:
    if not cells or not len(cells[0]):
        raise WorkbenchError(
            f"{source.title} has {'headings but no rows' if cells else 'no columns'}."
        )
    names, naming_notes = _column_names(headings)
    samples = [sample_cells(column, len(cells)) for column in cells]
    separator = source.layout.separator if source.layout else ","
    spelling, notes = guess_spelling(cells, samples, reading, separator)

    def column(index: int) -> Column:
        values = guess_values(names[index], cells[index], samples[index], spelling)
        _ = values.summary
        return Column(names[index], cells[index], values, heading=headings[index] or None)

    with on_one_thread(len(cells[0]) < 10_000):
        columns = guess_roles(in_parallel(column, range(len(names)), progress), spelling)
    for each, sample in zip(columns, samples, strict=True):
        if each.type is Type.NUMERIC and (units := mixed_units(sample)):
            fate = "45% was read as 0.45" if "%" in units else "nothing was converted"
            notes.append(
                Note("mixed-units", f"{listed([each.name])} mixes {listed(units)}; {fate}.")
            )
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
