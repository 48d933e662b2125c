"""Centers to start from, given in original units."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.errors import SettingError
from workbench.core.progress import silent
from workbench.core.words import agree, listed
from workbench.data.loading import load
from workbench.data.preparation import Preparation
from workbench.data.staging import operated
from workbench.results.model import Model

Start = Model | pd.DataFrame | Floats | Sequence[Any]


def start_in_inputs(start: Start, preparation: Preparation) -> Floats:
    """The centers after the steps, and before scaling."""
    inputs, steps = list(preparation.inputs), preparation.steps
    try:
        if isinstance(start, Model) and start.steps.key(inputs)[1] == steps.key(inputs)[1]:
            frame = pd.DataFrame(start.center_values, columns=list(start.preparation.inputs))
        else:
            frame = _as_frame(start, inputs)
            if steps.steps and len(frame):
                frame = _through_the_steps(frame, preparation)
        centers = np.array(frame[inputs], float, order="C")
        if not len(centers) or not np.isfinite(centers).all():
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise SettingError(
            f"Each center of the start needs a number for {agree(len(inputs), 'the', 'each')} "
            f"input: {listed(inputs)}."
        ) from None
    return centers


def _as_frame(start: Start, inputs: list[str]) -> pd.DataFrame:
    if isinstance(start, Model):
        return start.centers
    if isinstance(start, pd.DataFrame):
        return start
    return pd.DataFrame(np.array(start, float), columns=inputs)


def _through_the_steps(frame: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    """A column that is given is not worked out again: a ratio's mean is no ratio of means."""
    numbers = frame.select_dtypes("number")
    table = load(numbers, numeric=numbers.columns)
    for step in preparation.steps.repeatable.steps:
        kept = [
            each
            for each in step.operations
            if each.reads
            and table.has(each.reads, exactly=True)
            and each.writes
            and (each.writes == each.reads or not table.has(each.writes, exactly=True))
        ]
        table = operated(table, kept, silent)[0]
    return pd.DataFrame({each.name: each.seen.numbers for each in table.columns})
