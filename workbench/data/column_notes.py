"""Notes on the columns as they stand. One goes away when the user settles its question."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows
from workbench.core.notes import Note, Remedy
from workbench.core.words import agree, count, listed, quoted
from workbench.data.columns import Column, Role, Type, Values, as_text
from workbench.data.dates import LAST_SHORT_YEAR, Doubt
from workbench.data.reading import Spelling
from workbench.data.spellings import look_alikes, look_alikes_in_words


def column_notes(columns: Sequence[Column], spelling: Spelling) -> Iterator[Note]:
    for column in columns:
        yield from unread_notes(column)
        is_unordered = column.type is Type.CATEGORICAL and not column.values.order
        if is_unordered and column.role is Role.INPUT:
            yield from _look_alike_notes(column)
    yield from _unit_notes(columns)
    yield from _code_notes(columns)
    yield from _role_notes(columns)
    yield from _likely_code_notes(columns, spelling)
    yield from _date_notes(columns, spelling)
    yield from _missing_word_notes(columns, spelling)


def unread_notes(column: Column) -> Iterator[Note]:
    """On the cells that its type or its order can't read."""
    if len(column.values.strays):
        yield stray_note(column)
    if column.values.order:
        yield from unranked_notes(column, column.values.ranks)


def stray_note(column: Column) -> Note:
    strays = column.values.strays
    cells = [
        f"{quoted(str(column.cells[row].as_py()))} in row {row + 1:,}"
        for row in strays[:3].tolist()
    ]
    noun = "date" if column.type is Type.DATE else "number"
    verb = agree(len(strays), f"is not a {noun} and counts", f"are not {noun}s and count")
    return Note(
        "stray-cells",
        f"In {listed([column.name])}, {count(len(strays), 'cell')} {verb} as blank: "
        f"{listed(cells, total=len(strays))}.",
        Remedy("Read as categories", "types", {column.name: Type.CATEGORICAL}),
    )


def unranked_notes(column: Column, ranks: Values) -> Iterator[Note]:
    if number := len(ranks.strays):
        yield Note(
            "unranked",
            f"In {listed([column.name])}, {count(number, 'cell')} outside its order "
            f"{agree(number, 'counts', 'count')} as blank: {some_cells(column, ranks.strays)}.",
        )


def some_cells(column: Column, rows: Rows) -> str:
    """A few different cells of these rows, as examples in a note."""
    return listed(map(quoted, as_text(column.cells.take(rows[:100])).unique().to_pylist()), 3)


def _look_alike_notes(column: Column) -> Iterator[Note]:
    if alike := look_alikes(column.values.levels):
        pairs = look_alikes_in_words(alike)
        text = (
            f"In {listed([column.name])}, spellings that differ very little count apart: {pairs}."
        )
        yield Note("look-alikes", text, Remedy("Merge them", "merges", {column.name: True}))
    elif number := column.values.merged:
        text = (
            f"In {listed([column.name])}, {count(number, 'spelling')} "
            f"{agree(number, 'was', 'were')} merged into the commonest one like it."
        )
        yield Note("merged", text, Remedy("Undo", "merges", {column.name: False}))


def _unit_notes(columns: Sequence[Column]) -> Iterator[Note]:
    units = {each.name: each.values.unit for each in columns if not each.type_is_set}
    if names := [name for name, unit in units.items() if unit]:
        told = listed(f"{quoted(units[name])} in {name}" for name in names)
        yield Note(
            "units",
            f"Numbers were read without the unit after them: {told}.",
            Remedy("Read as categories", "types", dict.fromkeys(names, Type.CATEGORICAL)),
        )


def _code_notes(columns: Sequence[Column]) -> Iterator[Note]:
    unsettled = [each for each in columns if each.role is Role.INPUT and not each.type_is_set]
    if names := [column.name for column in unsettled if column.looks_like_code]:
        yield Note(
            "codes",
            f"{listed(names)} {agree(len(names), 'holds', 'hold')} at most three whole numbers, "
            f"so {agree(len(names), 'it is', 'they are')} read as categories.",
            Remedy("Read as numbers", "types", dict.fromkeys(names, Type.NUMERIC)),
        )


def _role_notes(columns: Sequence[Column]) -> Iterator[Note]:
    guesses: dict[tuple[Role, str], list[str]] = defaultdict(list)
    for column in columns:
        if column.role_guess and not column.role_is_set:
            guesses[column.role, column.role_guess].append(column.name)
    for (role, reason), names in guesses.items():
        subject = agree(len(names), "it", "each")
        yield Note(
            f"guessed-{role}",
            f"{listed(names)} {agree(len(names), 'was', 'were')} set to {role.title()}: "
            f"{subject} {reason}.",
            Remedy("Set to Input", "roles", dict.fromkeys(names, Role.INPUT)),
        )


def _likely_code_notes(columns: Sequence[Column], spelling: Spelling) -> Iterator[Note]:
    names: dict[int, list[str]] = defaultdict(list)
    for column in columns:
        if column.role is Role.INPUT and (code := column.values.summary.likely_code):
            names[code].append(column.name)
    for code, found in names.items():
        yield Note(
            "likely-code",
            f"In {listed(found, 3)}, {code} stands far from the other values, as a code for "
            "a blank would.",
            Remedy("Read it as blank", "reading", {"missing": (*spelling.missing, str(code))}),
        )


def _date_notes(columns: Sequence[Column], spelling: Spelling) -> Iterator[Note]:
    def having(doubt: Doubt) -> list[Column]:
        return [column for column in columns if doubt in column.values.doubt]

    def example(column: Column) -> str:
        row = int(column.values.missing().argmin())
        day = column.values.array[row].astype("datetime64[D]").item()
        return f"{quoted(column.shown(row))} was read as {day.day} {day:%B %Y}"

    if found := having(Doubt.ORDER):
        taken = spelling.dates.removesuffix("-first")
        other = "month" if taken == "day" else "day"
        yield Note(
            "date-order",
            f"Day and month can't be told apart in {listed(each.name for each in found)}; "
            f"the {taken} was taken to come first.",
            Remedy(f"Read the {other} first", "reading", {"dates": f"{other}-first"}),
        )
    if found := having(Doubt.CENTURY):
        yield Note(
            "short-years",
            f"Years have two digits in {listed(each.name for each in found)}, and were taken as "
            f"{LAST_SHORT_YEAR - 99} to {LAST_SHORT_YEAR}; {example(found[0])}.",
            Remedy("Choose another order", "choice", {"dates": "ORDER"}),
        )
    if found := [each for each in having(Doubt.DAY_NUMBERS) if not each.type_is_set]:
        names = [each.name for each in found]
        yield Note(
            "day-numbers",
            f"The numbers in {listed(names)} were taken for a spreadsheet's days; "
            f"{example(found[0])}.",
            Remedy("Read as numbers", "types", dict.fromkeys(names, Type.NUMERIC)),
        )


def _missing_word_notes(columns: Sequence[Column], spelling: Spelling) -> Iterator[Note]:
    labeled = [column for column in columns if column.values.levels is not None]
    used: dict[str, list[str]] = {}
    for column in labeled:
        if spelling.missing_words and column.values.summary.missing:
            blanks = as_text(column.cells.filter(column.values.missing()))
            if found := _among(blanks, spelling.missing_words):
                used[column.name] = found
    if words := sorted({word for each in used.values() for word in each}):
        yield Note(
            "missing-word",
            f"In {listed(used)}, {listed(map(quoted, words))} "
            f"{agree(len(words), 'counts', 'count')} as blank, as in the number columns.",
        )
    if names := [column.name for column in labeled if _among(column.values.levels, ("NA",))]:
        yield Note(
            "missing-word",
            f'In {listed(names)}, "NA" is kept as a value, since no number column uses it for '
            "a blank.",
            Remedy("Read it as blank", "reading", {"missing": (*spelling.missing, "NA")}),
        )


def _among(cells: pa.Array, words: tuple[str, ...]) -> list[str]:
    return list(cells.filter(pc.is_in(cells, pa.array(words))).unique().to_pylist())
