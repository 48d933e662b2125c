"""`workbench explore`: a summary of each column, and notes on harms."""

from argparse import ArgumentParser, Namespace

from workbench.commands.loading import add_table_arguments, load_table
from workbench.commands.printing import print_json, print_notes, print_sheet, progress_line
from workbench.core.words import figure
from workbench.exploring.exploration import Exploration

USAGE = "FILE"


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    table = load_table(arguments)
    exploration = Exploration(table)
    with progress_line("Exploring") as progress:
        notes = [*table.notes, *exploration.notes(progress)]
        print_notes(notes)
        if arguments.json:
            columns = exploration.summary(progress).reset_index().to_dict("records")
            print_json({"columns": columns}, notes)
        else:
            print_sheet(exploration.summary_sheet(progress), figure)
