"""Model files: versioned JSON that holds what scoring needs, and never a row."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, reading_errors, written_whole
from workbench.core.parallel import chunks
from workbench.results.centers_file import centers_document, centers_from
from workbench.results.model import Model
from workbench.results.rules import Rules
from workbench.results.rules_file import rules_document, rules_from
from workbench.results.scorer import Scorer

FORMAT = "mining-workbench-model"
VERSION = 2
_LARGEST_FILE = 4 * 2**30


def save_model(model: Scorer, path: PathLike) -> None:
    assert isinstance(model, Model | Rules)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "settings": dict(model.settings),
        "steps": [],
        **(rules_document(model) if isinstance(model, Rules) else centers_document(model)),
    }
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_pieces(document))


def _pieces(value: Any) -> Iterator[str]:
    """JSON with a line for each key. Long arrays go a little at a time, to share the GIL."""
    if isinstance(value, dict) and value:
        for place, (key, inner) in enumerate(value.items()):
            yield f"{',' if place else '{'}\n{json.dumps(key, ensure_ascii=False)}: "
            yield from _pieces(inner)
        yield "\n}"
    elif isinstance(value, np.ndarray):
        yield "["
        for span in chunks(len(value), 50_000):
            yield ("," if span.start else "") + ",".join(map(str, value[span].tolist()))
        yield "]"
    else:
        yield json.dumps(value, ensure_ascii=False)


def load_model(path: PathLike) -> Model | Rules:
    file = Path(path).expanduser()
    not_a_model = WorkbenchError(f"{file.name} is not a model file, or it has been damaged.")
    with reading_errors(file):
        with file.open("rb") as opened:
            if file.stat().st_size > _LARGEST_FILE or b"{" not in opened.read(64):
                raise not_a_model
        raw = file.read_bytes()
    try:
        document = json.loads(raw)
        if document["format"] != FORMAT:
            raise not_a_model
        if document["version"] > VERSION or document["steps"]:
            raise WorkbenchError(
                f"{file.name} was saved by a newer Mining Workbench. Upgrade to open it."
            )
        return (
            rules_from(document) if document["method"] == Rules.method else centers_from(document)
        )
    except KeyError as missing:
        raise WorkbenchError(f'{not_a_model} It has no "{missing.args[0]}".') from None
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError):
        raise not_a_model from None
