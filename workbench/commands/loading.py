"""The flags of every command that reads a table, and reading it by them."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workbench.commands.flags import add_flags, given, pair
from workbench.commands.printing import progress_line
from workbench.core.files import refuse_to_replace
from workbench.core.options import flag
from workbench.data.loading import load
from workbench.data.partition import Partition
from workbench.data.reading import Reading
from workbench.data.staging import Step
from workbench.data.table import Table

_COLUMN_FLAGS = {
    "ident": "A column that names the rows or the baskets.",
    "target": "A known class, which is not clustered on; for baskets, the items.",
    "ignore": "A column to leave out.",
    "inputs": "Use only these columns as inputs.",
    "numeric": "Read this column as numbers.",
    "categorical": "Read this column as categories.",
    "date": "Read this column as dates.",
    "text": "Read this column as free text.",
    "merge": "Join this category's spellings that differ only in case or spacing.",
}
_VALUE_FLAGS = {
    "order": ("LOW,...,HIGH", "Put a category's values in order, so that they count as ranks."),
    "weights": ("NUMBER", "Let an input count as so many columns in a distance."),
}


def add_table_arguments(parser: ArgumentParser) -> None:
    """A command adds these last, so that its own come first in its help."""
    parser.add_argument("file", metavar="FILE", help="A data file, or a database's address.")
    parser.add_argument("--json", action="store_true", help="Print the result for a program.")
    parser.add_argument(
        "--steps",
        metavar="FILE",
        help="Prepare the table by a saved list of steps, or by one in JSON.",
    )
    columns = parser.add_argument_group("columns (repeat a flag for more)")
    repeated: dict[str, Any] = {"action": "append", "default": SUPPRESS}
    for name, help in _COLUMN_FLAGS.items():
        columns.add_argument(flag(name), metavar="NAME", help=help, **repeated)
    for name, (form, help) in _VALUE_FLAGS.items():
        columns.add_argument(flag(name), type=pair, metavar=f"NAME={form}", help=help, **repeated)
    add_flags(parser.add_argument_group("reading"), Reading.options() | Partition.options())


def load_table(arguments: Namespace, *outputs: str, read: Callable[..., Table] = load) -> Table:
    keywords = load_keywords(arguments, *outputs)
    with progress_line("Reading") as progress:
        return read(arguments.file, progress=progress, **keywords)


def load_keywords(arguments: Namespace, *outputs: str) -> dict[str, Any]:
    """The keywords of `load`. It refuses any of the `outputs` that is a file to be read."""
    steps, steps_file = _steps(arguments.steps)
    inputs = [Path(arguments.file), steps_file, *(path for step in steps for path in step.paths)]
    for output in outputs:
        refuse_to_replace(output, *inputs)
    by_column = {name: dict(pairs) for name, pairs in given(arguments, also=_VALUE_FLAGS).items()}
    return given(arguments, Reading, Partition, also=_COLUMN_FLAGS) | by_column | {"steps": steps}


def _steps(text: str | None) -> tuple[list[Step], Path | None]:
    if not text:
        return [], None
    from workbench.results.steps_file import load_steps, steps_in  # which imports every step

    if text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        return steps_in(text), None
    return load_steps(text), Path(text)
