"""`workbench cluster`: a fit by any method, or Iterate Clusters."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from workbench.algorithms.iterating import Iterating
from workbench.algorithms.method import Method
from workbench.algorithms.methods import METHODS
from workbench.commands.clusterings import clustering_facts, print_clustering
from workbench.commands.flags import add_flags, given, pair, refuse_flags
from workbench.commands.loading import add_table_arguments, load_table
from workbench.commands.printing import print_json, print_notes, progress_line
from workbench.commands.saving import add_outputs, checked_outputs, save_report
from workbench.core.errors import SettingError
from workbench.core.files import refuse_to_replace
from workbench.core.notes import Note
from workbench.core.options import Option
from workbench.core.words import listed
from workbench.results.clustering import Clustering
from workbench.results.model import Model
from workbench.results.scores import Scoring

USAGE = "FILE"


def add_arguments(parser: ArgumentParser) -> None:
    add_outputs(parser, "the scored rows")
    method = parser.add_argument_group("method")
    advice = " ".join(f"{name}: {kind.when_to_choose}" for name, kind in METHODS.items())
    method.add_argument(
        "--method",
        choices=METHODS,
        default="kmeans",
        metavar="NAME",
        help=f"Default: kmeans. {advice}",
    )
    iterating = [name for name, kind in METHODS.items() if kind.iterates()]
    method.add_argument(
        "--iterate",
        action="store_true",
        help=f"Try from 2 to --clusters, and take the suggested number.{_meant_for(iterating)}",
    )
    add_flags(method, _method_options())
    starting = [name for name, kind in METHODS.items() if kind.takes_start()]
    method.add_argument(
        "--start",
        metavar="MODEL",
        help=f"Continue from a saved model's centers.{_meant_for(starting)}",
    )
    method.add_argument(
        "--name", action="append", type=pair, metavar="NUMBER=NAME", help="Name a cluster."
    )
    add_flags(parser.add_argument_group("scores, with --out"), Scoring.options())
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    outputs = checked_outputs(arguments)
    method, names = _method(arguments), _numbered(arguments.name or [])
    table = load_table(arguments, *outputs)
    print_notes(table.notes)
    with progress_line("Clustering") as progress:
        if arguments.iterate and isinstance(method, Iterating):
            sweep = method.iterate(table, progress)
            result = sweep.model(sweep.suggestions[0].clusters)
        else:
            sweep, result = None, method.fit(table, progress)
    if names:
        result = result.with_names(names)
    notes = [*(sweep.notes if sweep else ()), *result.notes]
    print_notes(notes)
    if arguments.out:
        notes += _write_scores(result, arguments)
    if arguments.model:
        saved = result.save(arguments.model)
        print_notes(saved)
        notes += saved
    if arguments.report:
        save_report(arguments.report, result)
    if arguments.json:
        print_json(clustering_facts(result, sweep), [*table.notes, *notes])
    else:
        print_clustering(result, sweep)


def _method_options() -> dict[str, Option]:
    options = {}
    for name in dict.fromkeys(name for kind in METHODS.values() for name in kind.options()):
        takers = [method for method, kind in METHODS.items() if name in kind.options()]
        first = METHODS[takers[0]].options()[name]
        options[name] = replace(first, help=first.help + _meant_for(takers))
    return options


def _meant_for(takers: list[str]) -> str:
    others = [name for name in METHODS if name not in takers]
    if not others:
        return ""
    return f" Not for {listed(others)}." if len(others) <= 2 else f" For {listed(takers)}."


def _method(arguments: Namespace) -> Method:
    kind, asked = METHODS[arguments.method], given(arguments, *METHODS.values())
    if arguments.start:
        asked["start"] = _start(arguments)
    foreign = asked.keys() - kind.__dataclass_fields__.keys()
    if arguments.iterate and not kind.iterates():
        foreign.add("iterate")
    refuse_flags(foreign, kind.__name__)
    return kind(**asked)


def _start(arguments: Namespace) -> Model:
    """Only a new model may take its file's place."""
    from workbench.results.model_file import load_model  # which imports every step

    start = load_model(arguments.start)
    if not isinstance(start, Model):
        raise SettingError("--start needs a model with centers, and this one holds rules.")
    for output in filter(None, [arguments.out, arguments.report]):
        refuse_to_replace(output, start.opened_from)
    return start


def _numbered(names: list[tuple[str, str]]) -> dict[int, str]:
    if not all(number.isdecimal() for number, _ in names):
        raise SettingError("Give --name a cluster's number, an = and then its name.")
    return {int(number): name for number, name in names}


def _write_scores(result: Clustering, arguments: Namespace) -> list[Note]:
    with progress_line("Writing") as progress:
        scores = result.scores(result.data, Scoring(**given(arguments, Scoring)))
        notes = [note for note in scores.write(arguments.out, progress) if note not in result.notes]
    print_notes(notes)
    return notes
