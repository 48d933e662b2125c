"""The files that a fit can leave: its table, its model and its report."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.commands.printing import progress_line
from workbench.core.errors import SettingError
from workbench.results.scorer import Scorer


def add_outputs(parser: ArgumentParser, table: str) -> None:
    parser.add_argument("--out", metavar="FILE", help=f"Save {table} as .csv, .xlsx or .parquet.")
    parser.add_argument("--model", metavar="FILE", help="Save the model as JSON.")
    parser.add_argument("--report", metavar="FILE", help="Save a report as .html or .pdf.")


def checked_outputs(arguments: Namespace) -> list[str]:
    """What can be refused is refused before the fit."""
    outputs = [path for path in (arguments.out, arguments.model, arguments.report) if path]
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise SettingError(
            "Two of --out, --model and --report name the same file. Give each its own."
        )
    if arguments.report:
        from workbench.report.writing import suffix_of

        suffix_of(arguments.report)
    return outputs


def save_report(path: str, *results: Scorer) -> None:
    from workbench.report.writing import write_report  # only a report waits for Qt

    with progress_line("Reporting") as progress:
        write_report(path, *results, progress=progress)
