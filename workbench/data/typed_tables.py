"""From headings and cells to a table with names, types and roles."""

from collections.abc import Iterator
from dataclasses import replace
from unicodedata import normalize

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel, threads_for
from workbench.core.progress import Progress
from workbench.core.words import agree, listed
from workbench.data.columns import Column, Type, unused_name
from workbench.data.frames import Frame
from workbench.data.guessing import guess_roles, guess_spelling, guess_values, sample_cells
from workbench.data.numbers import mixed_units
from workbench.data.reading import Reading
from workbench.data.source import Source
from workbench.data.table import Table


def typed_table(source: Source, frame: Frame, reading: Reading, progress: Progress) -> Table:
    headings, cells = frame.headings, frame.cells
    if not frame.rows:
        raise WorkbenchError(
            f"{source.title} has {'headings but no rows' if cells else 'no columns'}."
        )
    names, naming_notes = _column_names(headings)
    samples = sample_cells(cells)
    spelling, spelling_notes = guess_spelling(cells, samples, reading, source.layout)

    def column(index: int) -> Column:
        values = guess_values(names[index], cells[index], samples[index], spelling)
        _ = values.summary  # while there are threads for it
        return Column(names[index], cells[index], values, heading=headings[index] or None)

    with threads_for(frame.rows):
        columns = guess_roles(in_parallel(column, range(len(names)), progress), spelling)
    notes = [*frame.notes, *naming_notes, *spelling_notes, *_mixed_unit_notes(columns, samples)]
    return Table(replace(source, spelling=spelling).with_notes(notes), tuple(columns))


def _mixed_unit_notes(columns: list[Column], samples: list[list[str]]) -> Iterator[Note]:
    for column, sample in zip(columns, samples, strict=True):
        if column.type is Type.NUMERIC and (units := mixed_units(sample)):
            fate = "45% was read as 0.45" if "%" in units else "nothing was converted"
            yield Note("mixed-units", f"{listed([column.name])} mixes {listed(units)}; {fate}.")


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
