"""`workbench score`: a saved model's clusters or recommendations for a file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from workbench.assessing.drift import Drift
from workbench.commands.flags import add_flags, given, refuse_flags
from workbench.commands.loading import add_table_arguments, load_keywords
from workbench.commands.printing import print_json, print_notes, progress_line
from workbench.core.files import refuse_to_replace
from workbench.core.notes import Note
from workbench.core.words import count
from workbench.results.basket_scores import Recommending
from workbench.results.model_file import load_model
from workbench.results.rules import Rules
from workbench.results.scores import Output, Scoring
from workbench.results.streaming import score_file

USAGE = "MODEL FILE --out FILE"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A model file, of clusters or of rules.")
    parser.add_argument(
        "--out", metavar="FILE", required=True, help="Save the scores as .csv, .xlsx or .parquet."
    )
    parser.add_argument(
        "--check", action="store_true", help="Also say whether it is time to refit."
    )
    shared = Output.options()
    add_flags(parser.add_argument_group("scores"), shared)
    for title, kind in (("with clusters", Scoring), ("with rules", Recommending)):
        own = {name: each for name, each in kind.options().items() if name not in shared}
        add_flags(parser.add_argument_group(title), own)
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    refuse_to_replace(arguments.out, Path(arguments.model))
    loading, model = load_keywords(arguments, arguments.out), load_model(arguments.model)
    asked = given(arguments, Scoring, Recommending)
    refuse_flags(asked.keys() - model.scoring.options().keys(), model.title)
    scoring = model.scoring(**asked)
    with progress_line("Scoring") as progress:
        done = score_file(
            model, arguments.file, arguments.out, scoring, loading, arguments.check, progress
        )
    notes = list(done.notes)
    if arguments.check and isinstance(model, Rules):
        notes.append(Note("unchecked", "Rules can't be refitted, so --check has no effect."))
    print_notes(notes)
    if arguments.json:
        facts = {"rows": done.rows, "scored": done.scored}
        print_json(facts | (_drift_facts(done.drift) if done.drift else {}), notes)
        return
    rows = count(done.rows, "basket" if isinstance(model, Rules) else "row")
    print(f"{done.scored:,} of {rows} scored.")
    if done.drift:
        print(done.drift)


def _drift_facts(drift: Drift) -> dict[str, Any]:
    return {
        "verdict": str(drift),
        "needs_refit": drift.needs_refit,
        "far_rows": len(drift.far_rows),
        "shares": drift.shares.reset_index().to_dict("records"),
        "columns": drift.columns.reset_index().to_dict("records"),
    }
