"""What each command does. A function's docstring is its line in the help."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from workbench.algorithms.methods import METHODS
from workbench.commands.flags import given
from workbench.commands.printing import print_json, print_notes, print_sheet, progress_line
from workbench.core.errors import SettingError
from workbench.core.files import refuse_to_replace
from workbench.core.notes import Note
from workbench.core.words import count, figure, percent
from workbench.data.columns import Column
from workbench.data.layout import describe_layout
from workbench.data.loading import load
from workbench.data.partition import Partition
from workbench.data.reading import Reading
from workbench.data.sheet import columns_sheet
from workbench.data.table import Table
from workbench.results.clustering import Clustering
from workbench.results.model import Model
from workbench.results.model_file import load_model
from workbench.results.scores import Scores, Scoring
from workbench.results.sweep import Sweep

COLUMN_FLAGS = {
    "ident": "A column that names the rows.",
    "target": "A known class, which is not clustered on.",
    "ignore": "A column to leave out.",
    "inputs": "Use only these columns.",
    "numeric": "Read this column as numbers.",
    "categorical": "Read this column as categories.",
}


def describe(arguments: Namespace) -> None:
    """Show how a file is read, and its columns."""
    table = _load(arguments)
    assert table.source.layout
    style = describe_layout(table.source.layout, table.source.spelling.decimal)
    print_notes(table.notes)
    if arguments.json:
        columns = [_column_facts(column) for column in table.columns]
        print_json({"rows": len(table), "read_as": style, "columns": columns}, table.notes)
        return
    print(f"{count(len(table), 'row')}, {count(len(table.columns), 'column')}")
    print("; ".join(f"{name}: {value}" for name, value in style.items()), end="\n\n")
    print_sheet(columns_sheet(table))


def cluster(arguments: Namespace) -> None:
    """Cluster the rows of a file."""
    outputs = [Path(path) for path in (arguments.out, arguments.model) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise SettingError("--out and --model name the same file. Give each its own.")
    for path in outputs:
        refuse_to_replace(path, Path(arguments.file))
    kind = METHODS[arguments.method]
    start = load_model(arguments.start) if arguments.start else None
    method = kind(**given(arguments, kind), start=start)
    table = _load(arguments)
    print_notes(table.notes)
    with progress_line("Clustering") as progress:
        sweep = method.iterate(table, progress) if arguments.iterate else None
        model = sweep.model(sweep.suggestions[0].clusters) if sweep else method.fit(table, progress)
    notes = [*(sweep.notes if sweep else ()), *model.notes]
    print_notes(notes)
    if arguments.out:
        notes += _write_scores(model, table, arguments)[1]
    if arguments.model:
        model.save(arguments.model)
    if arguments.json:
        print_json(
            _model_facts(model) | (_sweep_facts(sweep) if sweep else {}), [*table.notes, *notes]
        )
        return
    if sweep:
        print_sheet(sweep.sheet())
        print("", *sweep.suggestions, *filter(None, [sweep.sampling]), "", sep="\n")
    print_sheet(model.centers_sheet())
    sampled = f" (from {model.silhouette_sample:,} rows)" if model.silhouette_sample else ""
    print(f"\n{model.title}: {percent(model.explained)} of the variation explained", end="")
    print(f", silhouette {figure(model.shown_silhouette(), 2)}{sampled}" if model.k > 1 else "")


def score(arguments: Namespace) -> None:
    """Give each row of a file its cluster, by a saved model."""
    refuse_to_replace(arguments.out, Path(arguments.file), Path(arguments.model))
    model = load_model(arguments.model)
    table = _load(arguments)
    print_notes(table.source.notes)
    scores, notes = _write_scores(model, table, arguments)
    rows, sizes = len(scores.sheet), scores.sizes(model.k)
    if arguments.json:
        print_json({"rows": rows, "sizes": sizes.tolist()}, [*table.source.notes, *notes])
    else:
        print(f"{sizes.sum():,} of {count(rows, 'row')} scored.")


def _load(arguments: Namespace) -> Table:
    with progress_line("Reading") as progress:
        keywords = given(arguments, Reading, Partition, also=COLUMN_FLAGS)
        return load(arguments.file, progress=progress, **keywords)


def _write_scores(model: Model, table: Table, arguments: Namespace) -> tuple[Scores, list[Note]]:
    with progress_line("Writing") as progress:
        scores = model.scores(table, Scoring(**given(arguments, Scoring)))
        notes = [note for note in scores.write(arguments.out, progress) if note not in model.notes]
    print_notes(notes)
    return scores, notes


def _column_facts(column: Column) -> dict[str, Any]:
    summary = column.values.summary
    facts = {"name": column.name, "type": column.type, "role": column.role}
    numbers = {"min": summary.lowest, "max": summary.highest, "mean": summary.mean}
    counts = {"missing": summary.missing, "distinct": summary.distinct}
    return facts | counts | ({} if summary.mean is None else numbers)


def _model_facts(model: Clustering) -> dict[str, Any]:
    return {
        "method": model.method.lower(),
        "settings": dict(model.settings),
        "sizes": model.sizes.tolist(),
        "centers": model.centers.to_dict("records"),
        "within_ss": model.within_ss,
        "explained": model.explained,
        "silhouette": model.shown_silhouette(),
        "silhouette_sample": model.silhouette_sample,
    }


def _sweep_facts(sweep: Sweep) -> dict[str, Any]:
    return {
        "iterate": sweep.table.reset_index().to_dict("records"),
        "suggested": sweep.suggested,
        "suggestions": [vars(suggestion) for suggestion in sweep.suggestions],
    }
