"""Taking a table's steps again, after a change to them or to what they start from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent, with_parts
from workbench.data.columns import Column, Role, Type
from workbench.data.staging import Step

if TYPE_CHECKING:
    from workbench.data.table import Table


@dataclass(frozen=True)
class Marks:
    """What the user set for a column."""

    type: Type | None = None
    role: Role | None = None
    merged: bool = False
    order: tuple[str, ...] = ()
    weight: float = 1


@dataclass(frozen=True)
class Entry:
    """A step, with the marks of the columns that it makes."""

    step: Step
    marks: Mapping[str, Marks] = field(default_factory=dict)

    @classmethod
    def of(cls, table: "Table") -> "Entry":
        assert table.stage
        return cls(table.stage.step, marks_of(table.by_name[name] for name in table.stage.made))

    def applied(self, table: "Table", progress: Progress) -> "Table":
        after = self.step.applied(table, progress)
        assert after.stage
        made = self.marks.keys() & after.stage.made
        return marked(after, {name: self.marks[name] for name in made})

    def repeated(self, table: "Table", progress: Progress = silent) -> "Table":
        """For a step that worked before the change that is being made."""
        try:
            return self.applied(table, progress)
        except WorkbenchError as error:
            raise WorkbenchError(
                f"The step {self.step.title} would no longer work, so nothing was changed. "
                f"Edit or remove that step first. {error}"
            ) from None


Plan = tuple[Entry, ...]


def plan_of(table: "Table") -> Plan:
    return tuple(map(Entry.of, table.history[1:]))


def followed(start: "Table", plan: Plan, progress: Progress = silent) -> "Table":
    for entry, own_progress in with_parts(plan, progress):
        start = entry.repeated(start, own_progress)
    return start


def replanned(table: "Table", plan: Plan, progress: Progress = silent) -> "Table":
    """The table with other steps. Those before the first change are not taken again."""
    old, same = plan_of(table), 0
    while same < min(len(old), len(plan)) and old[same] == plan[same]:
        same += 1
    table = table.history[same]
    for entry, own_progress in with_parts(plan[same:], progress):
        take = entry.repeated if entry in old else entry.applied
        table = take(table, own_progress)
    return table


def with_entries(plan: Plan, start: int, stop: int, entries: Sequence[Entry] = ()) -> Plan:
    return (*plan[:start], *entries, *plan[stop:])


def moved(plan: Plan, place: int, to: int) -> Plan:
    return with_entries(with_entries(plan, place, place + 1), to, to, [plan[place]])


def remedied(plan: Plan, step: Step, before: Step | None) -> Plan:
    steps = [entry.step for entry in plan]
    place = steps.index(before) if before in steps else len(plan)
    if step in steps[place:]:
        return moved(plan, steps.index(step, place), place)
    return plan if step in steps else with_entries(plan, place, place, [Entry(step)])


def marks_of(columns: Iterable[Column]) -> dict[str, Marks]:
    found = {
        each.name: Marks(
            type=each.type if each.type_is_set else None,
            role=each.role if each.role_is_set else None,
            merged=bool(each.values.merged),
            order=each.values.order,
            weight=each.weight,
        )
        for each in columns
    }
    return {name: marks for name, marks in found.items() if marks != Marks()}


def edits_for(marks: Mapping[str, Marks]) -> dict[str, dict[str, object]]:
    """The methods of a table that set these marks, in their order, each with its changes."""
    own = marks.items()
    edits: dict[str, dict[str, object]] = {
        "with_types": {name: each.type for name, each in own if each.type},
        "with_roles": {name: each.role for name, each in own if each.role},
        "with_merges": {name: True for name, each in own if each.merged},
        "with_orders": {name: each.order for name, each in own if each.order},
        "with_weights": {name: each.weight for name, each in own if each.weight != 1},
    }
    return {edit: changes for edit, changes in edits.items() if changes}


def marked(table: "Table", marks: Mapping[str, Marks]) -> "Table":
    """With the marks of those columns that it has."""
    own = {name: each for name, each in marks.items() if name in table.by_name}
    for edit, changes in edits_for(own).items():
        table = getattr(table, edit)(changes)
    return table
