"""`workbench transform`: a table after its steps."""

from argparse import ArgumentParser, Namespace

from workbench.commands.flags import add_flags
from workbench.commands.loading import add_table_arguments, load_table
from workbench.commands.printing import print_json, print_notes
from workbench.core.words import count
from workbench.results.scores import Output

USAGE = "FILE --steps FILE --out FILE"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="FILE", required=True, help="Save the rows as .csv, .xlsx or .parquet."
    )
    add_flags(parser, {"exact_text": Output.options()["exact_text"]})
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    table = load_table(arguments, arguments.out)
    print_notes(table.notes)
    written = table.write(arguments.out, "exact_text" in arguments)
    print_notes(written)
    if arguments.json:
        facts = {"rows": len(table.kept), "columns": list(table.by_name)}
        print_json(facts, [*table.notes, *written])
        return
    for number, stage in enumerate(table.stages, 1):
        print(f"{number}. {stage.step.title}: {stage.summary}")
    print(f"{count(len(table.kept), 'row')} and {count(len(table.columns), 'column')} saved.")
