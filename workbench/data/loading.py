"""`load`: from a file or a DataFrame to a table with types and roles."""

import io
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.files import PathLike, reading_errors
from workbench.core.progress import Progress, silent, still
from workbench.data.addresses import Address, is_address
from workbench.data.columns import Role, Type
from workbench.data.files import read_database, read_file
from workbench.data.formats import DATABASE, TEXT
from workbench.data.frames import Frame
from workbench.data.partition import Partition
from workbench.data.plans import followed, marked, marks_of, plan_of
from workbench.data.reading import Reading
from workbench.data.source import Source
from workbench.data.staging import Step
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.text_tables import read_text
from workbench.data.typed_tables import typed_table

Names = str | Iterable[str]


def load(
    source: PathLike | pd.DataFrame | io.StringIO | Address,
    *,
    ident: Names = (),
    target: Names = (),
    ignore: Names = (),
    inputs: Names = (),
    numeric: Names = (),
    categorical: Names = (),
    date: Names = (),
    text: Names = (),
    merge: Names = (),
    order: Mapping[str, Iterable[object]] | None = None,
    weights: Mapping[str, float] | None = None,
    partition: Sequence[int] | str | None = None,
    partition_seed: int = 42,
    steps: Step | Iterable[Step] = (),
    progress: Progress = silent,
    **reading: Any,
) -> Table:
    """Open a file, a database, a DataFrame or pasted text. What is left unsaid is guessed.

    `inputs` makes only those columns inputs. `order` gives categories their values from the lowest
    up, and `weights` says how many columns an input counts as.
    `merge` joins the spellings of a category that differ only in case or spacing. With `steps`,
    the other keywords may name the columns that those make.
    `reading` takes the fields of `Reading`.
    """
    split = Partition(partition, partition_seed)  # type: ignore[arg-type]
    style = Reading(**reading)
    if not all(isinstance(each, Mapping | None) for each in (order, weights)):
        raise SettingError("Give order and weights as dictionaries, by the columns' names.")
    if isinstance(steps, str | os.PathLike):
        raise SettingError("Give the steps themselves. load_steps reads them from a file.")
    if isinstance(source, pd.DataFrame):
        table = _of_frame(source, style, progress)
    else:
        table = _read(_source_for(source, style), progress)
    roles = {"inputs": inputs, "ident": ident, "target": target, "ignore": ignore}
    types = {"numeric": numeric, "categorical": categorical, "date": date, "text": text}
    asked = _by_kind({**roles, **types, "merge": merge, "order": order, "weights": weights})
    table = replace(table, partition=split)
    steps = [steps] if isinstance(steps, Step) else list(steps)
    return _with_steps(table, steps, asked, progress) if steps else _as_asked(table, asked)


def _of_frame(frame: pd.DataFrame, reading: Reading, progress: Progress) -> Table:
    if frame.empty:
        raise WorkbenchError("The table has no rows or no columns.")
    source = Source("The table", reading=reading, index=frame.index)
    return typed_table(source, Frame.of(frame), reading, progress)


def _source_for(given: object, reading: Reading) -> Source:
    if isinstance(given, io.StringIO):
        return Source("Pasted table", reading=reading, format=TEXT, pasted=given.getvalue())
    if isinstance(given, Address) or is_address(given):
        address = given if isinstance(given, Address) else Address.of(str(given))
        return Source(address.shown, reading=reading, format=DATABASE, address=address)
    if isinstance(given, str | os.PathLike):
        path = Path(given).expanduser()
        return Source(path.name, path.absolute(), reading)
    raise WorkbenchError(f"Give a path or a DataFrame, and not a {type(given).__name__}.")


def _with_steps(
    first: Table, steps: list[Step], asked: Mapping[str, Any], progress: Progress
) -> Table:
    """What is asked for the table's own columns is set before the steps, and the rest after."""
    now = {key: _among(names, lambda name: first.has([name])) for key, names in asked.items()}
    later = {key: _among(names, lambda name: not first.has([name])) for key, names in asked.items()}
    table = _as_asked(first, now).transform(*steps, progress=still(progress, 1))
    if later[Role.INPUT]:
        later[Role.INPUT] += _among(now[Role.INPUT], lambda name: table.has([name]))
    return _as_asked(table, later)


def load_baskets(path: PathLike, **keywords: Any) -> Table:
    """Open a file with one basket a line, as a table with one row an item."""
    return load(path, shape="lines", **keywords)


def as_table(data: Table | PathLike | pd.DataFrame) -> Table:
    return data if isinstance(data, Table) else load(data)


def reread(table: Table, reading: Reading, progress: Progress = silent) -> Table:
    """Read a table's file again, keeping its steps and what the user set for its columns."""
    first = table.history[0]
    old = first.source
    if old.format is None:
        raise WorkbenchError("This table came from no file, so it can't be read again.")
    source = Source(
        old.name, old.path, reading, format=old.format, pasted=old.pasted, address=old.address
    )
    fresh = _read(source, progress)
    before, after = ([(each.name, each.cells) for each in one.columns] for one in (first, fresh))
    if reading == old.reading and before == after:
        return table
    fresh = replace(marked(fresh, marks_of(first.columns)), partition=table.partition)
    return followed(fresh, plan_of(table), still(progress, 1))


def as_asked(table: Table, keywords: Mapping[str, Any]) -> Table:
    """With the roles and types that some of `load`'s keywords give."""
    return _as_asked(table, _by_kind(keywords))


def _by_kind(keywords: Mapping[str, Any]) -> dict[str, Any]:
    kinds = (*Type, "merge", *Role)
    given = {kind: keywords.get("inputs" if kind is Role.INPUT else kind, ()) for kind in kinds}
    named = {kind: [each] if isinstance(each, str) else list(each) for kind, each in given.items()}
    return named | {name: keywords.get(name) or {} for name in ("order", "weights")}


def _as_asked(table: Table, asked: Mapping[str, Any]) -> Table:
    types = _by_column(table, {each: asked[each] for each in Type})
    roles = _by_column(table, {role: asked[role] for role in Role})
    if Role.INPUT in roles.values():
        roles = {column.name: Role.IGNORE for column in table.having(Role.INPUT)} | roles
    table = table.with_types(types).with_merges(_by_column(table, {True: asked["merge"]}))
    return table.with_orders(asked["order"]).with_weights(asked["weights"]).with_roles(roles)


def _among(names: Any, wanted: Callable[[str], bool]) -> Any:
    if isinstance(names, Mapping):
        return {name: value for name, value in names.items() if wanted(str(name))}
    return [name for name in names if wanted(str(name))]


def _by_column(table: Table, choices: dict[Any, list[str]]) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for choice, names in choices.items():
        for column in table.named(dict.fromkeys(names)):
            if chosen.setdefault(column.name, choice) != choice:
                raise SettingError(
                    f"{column.name} can't be both {chosen[column.name]} and {choice}."
                )
    return chosen


def _read(source: Source, progress: Progress) -> Table:
    if source.pasted is not None:
        content = source.pasted.encode(errors="replace")
        reading = replace(source.reading, encoding="utf-8")
        return read_text(Stored(source.name, "", content), source, reading, progress)
    if source.address:
        return read_database(source, progress)
    assert source.path
    with reading_errors(source.path):
        return read_file(Stored.at(source.path), source, progress)
