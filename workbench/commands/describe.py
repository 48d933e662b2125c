"""`workbench describe`: how a file is read, and its columns."""

from argparse import ArgumentParser, Namespace
from typing import Any

from workbench.commands.loading import add_table_arguments, load_table
from workbench.commands.printing import print_json, print_notes, print_sheet
from workbench.core.words import count
from workbench.data.columns import Column
from workbench.data.sheet import columns_sheet

USAGE = "FILE"


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    table = load_table(arguments).summarized()
    style = table.source.read_as()
    print_notes(table.notes)
    if arguments.json:
        columns = [_column_facts(column) for column in table.columns]
        print_json({"rows": len(table), "read_as": style, "columns": columns}, table.notes)
        return
    print(f"{count(len(table), 'row')}, {count(len(table.columns), 'column')}")
    print("; ".join(f"{name}: {value}" for name, value in style.items()), end="\n\n")
    print_sheet(columns_sheet(table))


def _column_facts(column: Column) -> dict[str, Any]:
    summary = column.values.summary
    facts: dict[str, Any] = {
        "name": column.name,
        "type": column.type,
        "role": column.role,
        "order": column.values.order,
        "weight": column.weight,
        "missing": summary.missing,
        "distinct": summary.distinct,
    }
    if summary.mean is not None:
        facts |= {"min": summary.lowest, "max": summary.highest, "mean": summary.mean}
    return facts
