"""Parsing a command, running it, and turning its failure into a sentence and an exit code."""

import io
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import NoReturn

from workbench.algorithms.associate import Associate
from workbench.algorithms.methods import METHODS
from workbench.commands import actions
from workbench.commands.flags import add_flags
from workbench.commands.printing import remedy_flags
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.kernels import wake_kernels
from workbench.core.options import Option, flag
from workbench.core.words import listed
from workbench.data.addresses import without_passwords
from workbench.data.partition import Partition
from workbench.data.reading import Reading
from workbench.evaluation.rule_measures import MEASURES, USUAL
from workbench.export.targets import DIALECTS, Target
from workbench.results.basket_scores import Recommending
from workbench.results.scores import Scoring


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    parsed = _parser().parse_args(arguments)
    if parsed.action not in (actions.describe, actions.transform, actions.export):
        wake_kernels()
    try:
        parsed.action(parsed)
    except WorkbenchError as error:
        print(f"{error}{remedy_flags(error.remedy)}", file=sys.stderr)
        return 2 if isinstance(error, SettingError) else 1
    except MemoryError:
        print("There is not enough memory for this. Use fewer rows or columns.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # or Python would complain as it flushes on exit
    return 0


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_passwords(message))


def _named(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} needs a column's name, an = and then its value")
    return name, value


def _method_options() -> dict[str, Option]:
    """Each says which methods take it, unless most do."""
    options = {}
    for name in dict.fromkeys(name for kind in METHODS.values() for name in kind.options()):
        takers = [method for method, kind in METHODS.items() if name in kind.options()]
        first = METHODS[takers[0]].options()[name]
        only = f" For {listed(takers)}." if len(takers) < len(METHODS) - 2 else ""
        options[name] = replace(first, help=first.help + only)
    return options


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="workbench",
        description="Mining Workbench. With no command, or with just a file, it opens the window.",
    )
    parser.add_argument("--version", action="version", version=version("mining-workbench"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Callable[..., None], *first: str) -> ArgumentParser:
        made = commands.add_parser(action.__name__, help=action.__doc__, description=action.__doc__)
        made.set_defaults(action=action)
        for name in (*first, "file"):
            made.add_argument(name, metavar=name.upper())
        made.add_argument("--json", action="store_true", help="Print the result for a program.")
        made.add_argument(
            "--steps",
            metavar="FILE",
            help="Prepare the table by a saved list of steps, or by one in JSON.",
        )
        columns = made.add_argument_group("columns (repeat a flag for more)")
        for name, help in actions.COLUMN_FLAGS.items():
            columns.add_argument(
                flag(name), action="append", default=SUPPRESS, metavar="NAME", help=help
            )
        for name, (form, help) in actions.VALUE_FLAGS.items():
            columns.add_argument(
                flag(name),
                action="append",
                default=SUPPRESS,
                type=_named,
                metavar=f"NAME={form}",
                help=help,
            )
        add_flags(made.add_argument_group("reading"), Reading.options() | Partition.options())
        return made

    command(actions.describe)
    command(actions.explore)
    transform = command(actions.transform)
    transform.add_argument(
        "--out", metavar="FILE", required=True, help="Save the rows as .csv, .xlsx or .parquet."
    )
    add_flags(transform, {"exact_text": Scoring.options()["exact_text"]})
    cluster = command(actions.cluster)
    method = cluster.add_argument_group("method")
    advice = " ".join(f"{name}: {kind.when_to_choose}" for name, kind in METHODS.items())
    method.add_argument("--method", choices=METHODS, default="kmeans", metavar="NAME", help=advice)
    add_flags(method, _method_options())
    method.add_argument("--start", metavar="MODEL", help="Continue from a saved model's centers.")
    method.add_argument(
        "--iterate", action="store_true", help="Try 2 to N clusters, and take the suggested number."
    )
    method.add_argument("--model", metavar="FILE", help="Save the model as JSON.")
    cluster.add_argument(
        "--out", metavar="FILE", help="Save the scored rows as .csv, .xlsx or .parquet."
    )
    add_flags(cluster.add_argument_group("scores"), Scoring.options())

    associate = command(actions.associate)
    options = Associate.options()
    layouts = options["baskets"]
    options["baskets"] = replace(layouts, choices={**(layouts.choices or {}), "lines": ""})
    add_flags(
        associate.add_argument_group("rules"),
        options | {"exact_text": Scoring.options()["exact_text"]},
    )
    associate.add_argument(
        "--without-redundant", action="store_true", help="Drop the redundant rules."
    )
    associate.add_argument(
        "--measure",
        action="append",
        default=[],
        choices=MEASURES,
        metavar="NAME",
        help=f"Add a measure: {', '.join(list(MEASURES)[len(USUAL) :])}.",
    )
    associate.add_argument(
        "--out", metavar="FILE", help="Save the rules as .csv, .xlsx or .parquet."
    )
    associate.add_argument("--model", metavar="FILE", help="Save the rules as a model, in JSON.")

    for made in (cluster, associate):
        made.add_argument("--report", metavar="FILE", help="Save a report as .html or .pdf.")
    method.add_argument(
        "--name", action="append", type=_named, metavar="NUMBER=NAME", help="Name a cluster."
    )
    refit = command(actions.refit, "model")
    refit.add_argument("--out", metavar="FILE", required=True, help="Save the new model as JSON.")

    score = command(actions.score, "model")
    score.add_argument("--check", action="store_true", help="Also say whether it is time to refit.")
    score.add_argument(
        "--out", metavar="FILE", required=True, help="Save the scores as .csv, .xlsx or .parquet."
    )
    add_flags(score.add_argument_group("scores"), Scoring.options() | Recommending.options())

    def plain(action: Callable[..., None], first: str, written: str) -> ArgumentParser:
        made = commands.add_parser(action.__name__, help=action.__doc__, description=action.__doc__)
        made.set_defaults(action=action)
        made.add_argument(first, metavar=first.upper())
        made.add_argument("--out", metavar="FILE", required=True, help=f"Save {written}.")
        return made

    export = plain(actions.export, "model", "the query or the PMML")
    export.add_argument("--format", choices=("sql", "pmml"), required=True)
    add_flags(
        export,
        Target.options()
        | {"dialect": replace(Target.options()["dialect"], choices=DIALECTS | {"postgresql": ""})},
    )
    plain(actions.report, "project", "the report as .html or .pdf")
    return parser
