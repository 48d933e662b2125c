"""`workbench refit`: a saved model, fitted again on a file."""

from argparse import ArgumentParser, Namespace

from workbench.algorithms.refitting import refit
from workbench.commands.clusterings import clustering_facts, print_clustering
from workbench.commands.loading import add_table_arguments, load_table
from workbench.commands.printing import print_json, print_notes, progress_line
from workbench.core.errors import SettingError
from workbench.results.model import Model
from workbench.results.model_file import load_model

USAGE = "MODEL FILE --out FILE"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A model file of clusters.")
    parser.add_argument("--out", metavar="FILE", required=True, help="Save the new model as JSON.")
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    old = load_model(arguments.model)
    if not isinstance(old, Model):
        raise SettingError("Rules can't be refitted. Mine the new file with `workbench associate`.")
    table = load_table(arguments, arguments.out, read=old.load_to_score)
    with progress_line("Clustering") as progress:
        result = refit(old, table, progress)
    notes = [*old.reading_notes(table), *result.notes, *result.save(arguments.out)]
    print_notes(notes)
    if arguments.json:
        print_json(clustering_facts(result, None), notes)
    else:
        print_clustering(result, None)
