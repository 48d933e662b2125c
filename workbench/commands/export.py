"""`workbench export`: a saved model as SQL or PMML."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from workbench.commands.flags import add_flags, given, refuse_flags
from workbench.commands.printing import print_notes
from workbench.core.files import refuse_to_replace
from workbench.export.targets import DIALECTS, Target
from workbench.results.model_file import load_model

USAGE = "MODEL --format {sql,pmml} --out FILE"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A model file, of clusters or of rules.")
    parser.add_argument("--format", choices=("sql", "pmml"), required=True, help="What to write.")
    parser.add_argument("--out", metavar="FILE", required=True, help="Save the query or the PMML.")
    options = Target.options()
    options["dialect"] = replace(options["dialect"], choices=DIALECTS | {"postgresql": ""})
    add_flags(parser.add_argument_group("the SQL query"), options)


def run(arguments: Namespace) -> None:
    refuse_to_replace(arguments.out, Path(arguments.model))
    model, target = load_model(arguments.model), given(arguments, Target)
    if arguments.format == "sql":
        from workbench.export.sql import write_sql  # only a query waits for sqlglot

        print_notes(write_sql(model, arguments.out, **target))
    else:
        from workbench.export.pmml import write_pmml

        refuse_flags(target, "PMML")
        print_notes(write_pmml(model, arguments.out))
