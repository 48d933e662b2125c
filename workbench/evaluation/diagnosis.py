"""Signs that a clustering says less than it seems to."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.core.arrays import Floats, Mask, Rows
from workbench.core.notes import Note, Remedy
from workbench.core.words import agree, count, listed, percent

_NEARLY_ALL = 0.9
_ALMOST_NONE = 0.1  # of an equal share


def specks(sizes: Rows) -> Mask:
    """The clusters of a few rows, in a table that has many for each cluster."""
    rows = sizes.sum()
    return np.asarray((sizes <= max(5, rows / 2000)) & (sizes < 0.1 * rows / len(sizes)))


def speck_notes(sizes: Rows, remedy: Callable[[], Remedy | None]) -> list[Note]:
    if not len(small := np.flatnonzero(specks(sizes))):
        return []
    if len(small) == 1:
        subject = f"Cluster {small[0] + 1} has only {count(sizes[small[0]], 'row')}"
    else:
        subject = (
            f"Clusters {listed(small + 1)} have only {count(sizes[small].sum(), 'row')} in all"
        )
    verdict = agree(
        len(small), "more likely outliers than a segment", "more likely outliers than segments"
    )
    return [Note("specks", f"{subject}: {verdict}.", remedy())]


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
    if len(unheard := np.flatnonzero(say < _ALMOST_NONE / len(inputs))):
        names = listed(inputs[index] for index in unheard.tolist())
        text = (
            f"{names} {agree(len(unheard), 'has', 'have')} almost no say in the distances "
            f"({percent(say[unheard].sum())})."
        )
        return [Note("unheard-input", text, remedy)]
    return []
