"""Where in the list the window puts a new step."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.data.plans import Entry, Plan, plan_of
from workbench.data.staging import Operation, Step
from workbench.data.table import Table
from workbench.steps.columnwise import Columnwise, Reshaping
from workbench.steps.formulas import Filter, Formula
from workbench.steps.functions import FUNCTIONS
from workbench.steps.language import columns_in, program_of
from workbench.steps.recoding import Binned
from workbench.steps.tails import Clipped


def natural_place(table: Table, step: Step) -> int:
    """A formula goes before whatever changes its columns' units, and any other step last."""
    stages = table.stages
    place = len(stages)
    if not isinstance(step, Formula | Filter):
        return place
    program = program_of(step.formula, table.by_name, FUNCTIONS)
    names = set(columns_in(program))
    names_bins = any(each.kind == "text" or each.text == "rank" for each in program)
    for earlier, stage in reversed(list(enumerate(stages))):
        touching = [each for each in stage.operations if not names.isdisjoint(each.writes)]
        if stage.before.source is not table.source or not names.isdisjoint(stage.made):
            break
        if names_bins and any(isinstance(each, Binned) for each in touching):
            break
        if any(map(_changes_units, touching)):
            place = earlier
    return place


def with_new_steps(table: Table, steps: Sequence[Step]) -> Plan:
    """The steps that a new column goes before keep to the columns that they had."""
    plan, place = list(plan_of(table)), natural_place(table, steps[0])
    if isinstance(steps[0], Formula):
        for later, stage in enumerate(table.stages[place:], place):
            if isinstance(stage.step, Columnwise) and not stage.step.columns:
                own = tuple(each.name for each in stage.step.chosen(stage.before))
                plan[later] = replace(plan[later], step=replace(stage.step, columns=own))
    return (*plan[:place], *map(Entry, steps), *plan[place:])


def _changes_units(operation: Operation) -> bool:
    return isinstance(operation, Reshaping | Binned) and not isinstance(operation, Clipped)
