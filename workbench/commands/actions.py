"""What each command does. A function's docstring is its line in the help."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.algorithms.associate import Associate
from workbench.algorithms.methods import METHODS
from workbench.algorithms.refitting import refit as refitted
from workbench.commands.clusterings import clustering_facts, drift_facts, print_clustering
from workbench.commands.flags import given
from workbench.commands.printing import print_json, print_notes, print_sheet, progress_line
from workbench.core.errors import SettingError
from workbench.core.files import refuse_to_replace
from workbench.core.notes import Note
from workbench.core.options import flag
from workbench.core.words import count, figure, listed
from workbench.data.basketing import LAYOUTS
from workbench.data.columns import Column
from workbench.data.loading import load
from workbench.data.partition import Partition
from workbench.data.reading import Reading
from workbench.data.sheet import columns_sheet
from workbench.data.table import Table
from workbench.exploring.exploration import Exploration
from workbench.export.targets import Target
from workbench.keeping.opening import open_project
from workbench.results.basket_scores import Recommending
from workbench.results.model import Model
from workbench.results.model_file import load_model
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer
from workbench.results.scores import Scoring
from workbench.results.steps_file import load_steps, steps_in
from workbench.results.streaming import score_file
from workbench.results.sweep import Sweep

_RULES_PRINTED = 20
_CLUSTERING_NOTES = ("codes", "look-alikes")
COLUMN_FLAGS = {
    "ident": "A column that names the rows.",
    "target": "A known class, which is not clustered on.",
    "ignore": "A column to leave out.",
    "inputs": "Use only these columns.",
    "numeric": "Read this column as numbers.",
    "categorical": "Read this column as categories.",
    "date": "Read this column as dates.",
    "text": "Read this column as free text.",
    "merge": "Join this category's spellings that differ only in case or spacing.",
}
VALUE_FLAGS = {
    "order": ("LOW,...,HIGH", "Put a category's values in order, so that they count as ranks."),
    "weights": ("NUMBER", "Let an input count as so many columns in a distance."),
}


def describe(arguments: Namespace) -> None:
    """Show how a file is read, and its columns."""
    table = _load(arguments).summarized()
    style = table.source.read_as()
    print_notes(table.notes)
    if arguments.json:
        columns = [_column_facts(column) for column in table.columns]
        print_json({"rows": len(table), "read_as": style, "columns": columns}, table.notes)
        return
    print(f"{count(len(table), 'row')}, {count(len(table.columns), 'column')}")
    print("; ".join(f"{name}: {value}" for name, value in style.items()), end="\n\n")
    print_sheet(columns_sheet(table))


def explore(arguments: Namespace) -> None:
    """Sum up each column, and say what will harm a clustering."""
    exploration = Exploration(table := _load(arguments))
    with progress_line("Exploring") as progress:
        notes = [*table.notes, *exploration.notes(progress)]
        print_notes(notes)
        if arguments.json:
            print_json(
                {"columns": exploration.summary(progress).reset_index().to_dict("records")}, notes
            )
        else:
            print_sheet(exploration.summary_sheet(progress), figure)


def transform(arguments: Namespace) -> None:
    """Save a table as the methods would see it after a list of steps."""
    table = _load(arguments)
    print_notes(table.notes)
    print_notes(later := table.write(arguments.out, "exact_text" in arguments))
    if arguments.json:
        print_json(
            {"rows": len(table.kept), "columns": list(table.by_name)}, [*table.notes, *later]
        )
        return
    for number, stage in enumerate(table.stages, 1):
        print(f"{number}. {stage.step.title}: {stage.summary}")
    print(f"{count(len(table.kept), 'row')} and {count(len(table.columns), 'column')} saved.")


def cluster(arguments: Namespace) -> None:
    """Cluster the rows of a file."""
    _check_outputs(arguments)
    kind = METHODS[arguments.method]
    start = load_model(arguments.start) if arguments.start else None
    if isinstance(start, Rules):
        raise SettingError("--start needs a model with centers, and this one holds rules.")
    asked = given(arguments, *METHODS.values()) | ({"start": start} if start else {})
    foreign = asked.keys() - kind.__dataclass_fields__.keys()
    if arguments.iterate and not kind.iterates():
        foreign.add("iterate")
    if foreign:
        raise SettingError(
            f"{listed(map(flag, sorted(foreign)))} can't be used with {kind.__name__}."
        )
    method = kind(**asked)
    table = _load(arguments)
    print_notes(table.notes)
    with progress_line("Clustering") as progress:
        sweep: Sweep | None = method.iterate(table, progress) if arguments.iterate else None  # type: ignore[attr-defined]
        model = sweep.model(sweep.suggestions[0].clusters) if sweep else method.fit(table, progress)
    model = model.with_names(_numbered(arguments.name)) if arguments.name else model
    notes = [*(sweep.notes if sweep else ()), *model.notes]
    print_notes(notes)
    if arguments.out:
        notes += _write_scores(model, table, arguments)
    if arguments.model:
        print_notes(saved := model.save(arguments.model))
        notes += saved
    if arguments.report:
        _write_report(arguments.report, model)
    if arguments.json:
        print_json(clustering_facts(model, sweep), [*table.notes, *notes])
    else:
        print_clustering(model, sweep)


def associate(arguments: Namespace) -> None:
    """Find the association rules in a file of baskets."""
    _check_outputs(arguments)
    if getattr(arguments, "baskets", None) == "lines":
        arguments.baskets, arguments.shape = "long", "lines"
    method = Associate(**given(arguments, Associate))
    table = _load(arguments)
    notes = [note for note in table.notes if note.kind not in _CLUSTERING_NOTES]
    print_notes(notes)
    with progress_line("Mining") as progress:
        rules = method.fit(table, progress)
    rules = rules.without_redundant() if arguments.without_redundant else rules
    later = list(rules.notes)
    if arguments.out:
        later += rules.write(arguments.out, arguments.measure, "exact_text" in arguments)
    if arguments.model:
        later += rules.save(arguments.model)
    if arguments.report:
        _write_report(arguments.report, rules)
    print_notes(later)
    if arguments.json:
        facts = {"baskets": rules.sets.baskets, "support": rules.support, "count": len(rules)}
        frame = rules.with_measures(*arguments.measure)
        found = {} if arguments.out else {"rules": pa.Table.from_pandas(frame).to_pylist()}
        print_json(facts | found, notes + later)
        return
    top = rules.taken(np.arange(min(len(rules), _RULES_PRINTED)))
    if len(top):
        print_sheet(top.sheet(["count", "support", "confidence", "lift", *arguments.measure]))
        print()
    shown = f"; these are the first {len(top)}" if len(top) < len(rules) else ""
    layout = (
        "one basket a line"
        if table.source.is_lines
        else LAYOUTS.get(rules.recipe.layout, "one row a basket")
    )
    print(f"{rules.title} from {count(rules.sets.baskets, 'basket')} ({layout.lower()}){shown}.")


def score(arguments: Namespace) -> None:
    """Score a file with a saved model: clusters for its rows, or items for its baskets."""
    refuse_to_replace(arguments.out, Path(arguments.file), Path(arguments.model))
    model = load_model(arguments.model)
    asked = given(arguments, Scoring, Recommending)
    if foreign := asked.keys() - model.scoring.options().keys():
        raise SettingError(
            f"{listed(map(flag, sorted(foreign)))} can't be used with {model.title}."
        )
    scoring, loading = model.scoring(**asked), _loading(arguments)
    with progress_line("Scoring") as progress:
        done = score_file(
            model, arguments.file, arguments.out, scoring, loading, arguments.check, progress
        )
    print_notes(done.notes)
    if arguments.json:
        facts = {"rows": done.rows, "scored": done.scored}
        print_json(facts | (drift_facts(done.drift) if done.drift else {}), done.notes)
    else:
        rows = count(done.rows, "basket" if isinstance(model, Rules) else "row")
        print(f"{done.scored:,} of {rows} scored.", *filter(None, [done.drift]), sep="\n")


def export(arguments: Namespace) -> None:
    """Write a saved model as an SQL query, or as PMML."""
    from workbench.export import pmml, sql  # only an export waits for sqlglot

    refuse_to_replace(arguments.out, Path(arguments.model))
    model, target = load_model(arguments.model), given(arguments, Target)
    if arguments.format == "pmml" and target:
        raise SettingError(f"{listed(map(flag, target))} can't be used with PMML.")
    write = sql.write_sql if arguments.format == "sql" else pmml.write_pmml
    print_notes(write(model, arguments.out, **target))


def report(arguments: Namespace) -> None:
    """Write the report of a saved project."""
    with progress_line("Opening") as progress:
        project = open_project(arguments.project, progress)
    refuse_to_replace(arguments.out, Path(arguments.project))
    _write_report(arguments.out, *project.reported())


def refit(arguments: Namespace) -> None:
    """Fit a saved model again on a file, keeping its clusters' numbers and names."""
    refuse_to_replace(arguments.out, Path(arguments.file))
    old = load_model(arguments.model)
    if not isinstance(old, Model):
        raise SettingError("Rules can't be refitted. Mine the new file with `workbench associate`.")
    table = _load(arguments, old.load_to_score)
    with progress_line("Clustering") as progress:
        model = refitted(old, table, progress)
    print_notes(notes := [*old.reading_notes(table), *model.notes, *model.save(arguments.out)])
    print_json(clustering_facts(model, None), notes) if arguments.json else print_clustering(
        model, None
    )


def _numbered(names: list[tuple[str, str]]) -> dict[int, str]:
    if not all(number.isdecimal() for number, _ in names):
        raise SettingError("Give --name a cluster's number, an = and then its name.")
    return {int(number): name for number, name in names}


def _write_report(path: str, *results: Scorer) -> None:
    from workbench.report.writing import write_report  # only a report waits for Qt

    with progress_line("Reporting") as progress:
        write_report(path, *results, progress=progress)


def _check_outputs(arguments: Namespace) -> None:
    outputs = [Path(path) for path in (arguments.out, arguments.model, arguments.report) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise SettingError(
            "Two of --out, --model and --report name the same file. Give each its own."
        )
    for path in outputs:
        refuse_to_replace(path, Path(arguments.file))
    if arguments.report:
        from workbench.report.writing import suffix_of

        suffix_of(arguments.report)


def _load(arguments: Namespace, read: Callable[..., Table] = load) -> Table:
    with progress_line("Reading") as progress:
        return read(arguments.file, progress=progress, **_loading(arguments))


def _loading(arguments: Namespace) -> dict[str, Any]:
    """The keywords of `load`."""
    keywords = given(arguments, Reading, Partition, also=COLUMN_FLAGS)
    keywords |= {name: dict(pairs) for name, pairs in given(arguments, also=VALUE_FLAGS).items()}
    text = arguments.steps or "[]"
    is_list = text.lstrip().startswith("[") and text.rstrip().endswith("]")
    steps = steps_in(text) if is_list else load_steps(text)
    inputs = [None if is_list else Path(text), *(path for step in steps for path in step.paths)]
    for name in ("out",) if arguments.action in (score, refit) else ("out", "model", "report"):
        if output := getattr(arguments, name, None):
            refuse_to_replace(output, *inputs)
    return keywords | {"steps": steps}


def _write_scores(model: Scorer, table: Table, arguments: Namespace) -> list[Note]:
    with progress_line("Writing") as progress:
        scores = model.scores(table, model.scoring(**given(arguments, model.scoring)))
        notes = [note for note in scores.write(arguments.out, progress) if note not in model.notes]
    print_notes(notes)
    return notes


def _column_facts(column: Column) -> dict[str, Any]:
    summary = column.values.summary
    facts: dict[str, Any] = {"name": column.name, "type": column.type, "role": column.role}
    numbers = {"min": summary.lowest, "max": summary.highest, "mean": summary.mean}
    facts |= {"order": column.values.order, "weight": column.weight}
    counts = {"missing": summary.missing, "distinct": summary.distinct}
    return facts | counts | ({} if summary.mean is None else numbers)
