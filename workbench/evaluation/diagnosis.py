"""Signs that a clustering says less than it seems to."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.core.arrays import Floats, Mask, Rows
from workbench.core.notes import Note, Remedy
from workbench.core.words import agree, count, listed, percent

_NEARLY_ALL = 0.9
_ALMOST_NONE = 0.1  # of an equal share
_SPECK_ROWS, _ROWS_FOR_EACH_IN_A_SPECK = 5, 2000


def specks(sizes: Rows) -> Mask:
    """The clusters of a few rows, in a table that has many for each cluster."""
    rows = sizes.sum()
    are_few = sizes <= max(_SPECK_ROWS, rows / _ROWS_FOR_EACH_IN_A_SPECK)
    return np.asarray(are_few & (sizes < _ALMOST_NONE * rows / len(sizes)))


def speck_notes(sizes: Rows, remedy: Callable[[], Remedy | None]) -> list[Note]:
    small = np.flatnonzero(specks(sizes))
    if not len(small):
        return []
    rows = count(sizes[small].sum(), "row")
    if len(small) == 1:
        text = f"Cluster {small[0] + 1} has only {rows}: more likely outliers than a segment."
    else:
        text = (
            f"Clusters {listed(small + 1)} have only {rows} in all: "
            "more likely outliers than segments."
        )
    return [Note("specks", text, remedy())]


def say_notes(inputs: Sequence[str], sums_of_squares: Floats) -> list[Note]:
    """An input's say is its share of the total sum of squares, in the units of the fit."""
    say: Floats = sums_of_squares / (sums_of_squares.sum() or 1)
    remedy = Remedy("Use standard scores", "settings", {"rescale": "standard"})
    if len(inputs) > 1 and say.max() > _NEARLY_ALL:
        text = (
            f"{listed([inputs[int(say.argmax())]])} has {percent(say.max())} of the say in the "
            "distances, so it decides the clusters nearly alone."
        )
        return [Note("dominant-input", text, remedy)]
    unheard = np.flatnonzero(say < _ALMOST_NONE / len(inputs))
    if len(unheard):
        names = listed(inputs[index] for index in unheard.tolist())
        text = (
            f"{names} {agree(len(unheard), 'has', 'have')} almost no say in the distances "
            f"({percent(say[unheard].sum())})."
        )
        return [Note("unheard-input", text, remedy)]
    return []
