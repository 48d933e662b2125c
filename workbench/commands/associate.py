"""`workbench associate`: the rules in a file of baskets."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.algorithms.associate import Associate
from workbench.commands.flags import add_flags, given
from workbench.commands.loading import add_table_arguments, load_table
from workbench.commands.printing import print_json, print_notes, print_sheet, progress_line
from workbench.commands.saving import add_outputs, checked_outputs, save_report
from workbench.core.words import count
from workbench.data.basketing import LAYOUTS
from workbench.data.table import Table
from workbench.evaluation.rule_measures import MEASURES, USUAL
from workbench.results.rules import Rules
from workbench.results.scores import Output

USAGE = "FILE"
_RULES_PRINTED = 20
_CLUSTERING_NOTES = ("codes", "look-alikes")


def add_arguments(parser: ArgumentParser) -> None:
    add_outputs(parser, "the rules")
    add_flags(parser, {"exact_text": Output.options()["exact_text"]})
    options = Associate.options()
    layouts, support = options["baskets"], options["support"]
    options["baskets"] = replace(
        layouts,
        choices={**(layouts.choices or {}), "lines": ""},
        help=f"{layouts.help} Lines is for a file with one basket a line.",
    )
    options["support"] = replace(
        support, help=f"{support.help} Default: 0.1, or lower if that finds no rule."
    )
    rules = parser.add_argument_group("rules")
    add_flags(rules, options)
    rules.add_argument("--without-redundant", action="store_true", help="Drop the redundant rules.")
    rules.add_argument(
        "--measure",
        action="append",
        default=[],
        choices=MEASURES,
        metavar="NAME",
        help=f"Add a measure: {', '.join(name for name in MEASURES if name not in USUAL)}.",
    )
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    outputs = checked_outputs(arguments)
    if getattr(arguments, "baskets", None) == "lines":
        arguments.baskets, arguments.shape = "long", "lines"
    method = Associate(**given(arguments, Associate))
    table = load_table(arguments, *outputs)
    notes = [note for note in table.notes if note.kind not in _CLUSTERING_NOTES]
    print_notes(notes)
    with progress_line("Mining") as progress:
        rules = method.fit(table, progress)
    if arguments.without_redundant:
        rules = rules.without_redundant()
    later = list(rules.notes)
    if arguments.out:
        later += rules.write(arguments.out, arguments.measure, "exact_text" in arguments)
    if arguments.model:
        later += rules.save(arguments.model)
    if arguments.report:
        save_report(arguments.report, rules)
    print_notes(later)
    if not arguments.json:
        _print_rules(rules, table, arguments.measure)
        return
    facts = {"baskets": rules.sets.baskets, "support": rules.support, "count": len(rules)}
    if not arguments.out:
        facts["rules"] = pa.Table.from_pandas(rules.with_measures(*arguments.measure)).to_pylist()
    print_json(facts, notes + later)


def _print_rules(rules: Rules, table: Table, measures: list[str]) -> None:
    top = rules.taken(np.arange(min(len(rules), _RULES_PRINTED)))
    if len(top):
        print_sheet(top.sheet(dict.fromkeys(["count", "support", "confidence", "lift", *measures])))
        print()
    shown = f"; these are the first {len(top)}" if len(top) < len(rules) else ""
    layout = LAYOUTS.get(rules.recipe.layout, "one row a basket").lower()
    if table.source.is_lines:
        layout = "one basket a line"
    print(f"{rules.title} from {count(rules.sets.baskets, 'basket')} ({layout}){shown}.")
