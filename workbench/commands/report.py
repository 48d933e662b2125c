"""`workbench report`: the report of a saved project."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.commands.printing import progress_line
from workbench.commands.saving import save_report
from workbench.core.files import refuse_to_replace
from workbench.keeping.opening import open_project

USAGE = "PROJECT --out FILE"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="A .mwb file, saved from the window.")
    parser.add_argument(
        "--out", metavar="FILE", required=True, help="Save the report as .html or .pdf."
    )


def run(arguments: Namespace) -> None:
    refuse_to_replace(arguments.out, Path(arguments.project))
    with progress_line("Opening") as progress:
        project = open_project(arguments.project, progress)
    save_report(arguments.out, *project.reported())
