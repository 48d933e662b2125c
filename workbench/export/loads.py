"""What it takes to open a table again as the user has set it up."""

from collections.abc import Iterable
from typing import Any

from workbench.data.columns import Column, Role, Type
from workbench.data.plans import marks_of
from workbench.data.table import Table


def load_keywords(first: Table, made: Iterable[Column] = ()) -> dict[str, Any]:
    """For a table with no steps, and for some columns that its steps go on to make."""
    columns = [*first.columns, *made]
    marks = marks_of(columns)
    names: dict[str, Any] = {
        str(kind): [name for name, each in marks.items() if kind in (each.role, each.type)]
        for kind in (*Role, *Type)
    }
    if names.pop(Role.INPUT):
        guessed = {each.name for each in columns if each.role_guess}
        names["ignore"] = [name for name in names["ignore"] if name in guessed]
        names["inputs"] = [each.name for each in columns if each.role is Role.INPUT]
    names["merge"] = [name for name, each in marks.items() if each.merged]
    names["order"] = {name: each.order for name, each in marks.items() if each.order}
    names["weights"] = {name: each.weight for name, each in marks.items() if each.weight != 1}
    partition = first.partition.changed() if first.partition.partition else {}
    given = {key: each for key, each in names.items() if each}
    return first.source.reading.changed() | given | partition
