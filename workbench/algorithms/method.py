"""What the clustering methods share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.options import Settings, option
from workbench.core.progress import Progress, silent
from workbench.core.words import agree, count
from workbench.data.table import Table
from workbench.evaluation.distances import nearest
from workbench.results.clustering import Clustering


@dataclass(frozen=True)
class Method(Settings):
    """One that has `iterate` can compare numbers of clusters, and one with `start` can continue."""

    when_to_choose: ClassVar[str]

    @classmethod
    def allowed(cls, values: Mapping[str, Any]) -> dict[str, Collection[str]]:
        """For any option that `values` limit, the choices that make sense, the best first."""
        return {}

    @classmethod
    def iterates(cls) -> bool:
        return hasattr(cls, "iterate")

    @classmethod
    def takes_start(cls) -> bool:
        return "start" in cls.__dataclass_fields__

    def fit(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Clustering:
        raise NotImplementedError


def clusters_option() -> int:
    return option(10, "Clusters", "How many groups to split the rows into.", range=(1, 1000))


def seed_option(advanced: bool = False) -> int:
    help = "The same seed gives the same clusters."
    return option(42, "Seed", help, range=(0, 2**31 - 1), drawable=True, advanced=advanced)


def require_different_rows(points: Floats, clusters: int, progress: Progress) -> None:
    if (different := different_rows(points, clusters, progress)) < clusters:
        raise WorkbenchError(
            f"There {agree(different, 'is', 'are')} only {count(different, 'different row')}, "
            f"too few for {clusters:,} clusters. "
            + (
                f"Set Clusters to {different:,} or fewer."
                if different > 1
                else "Choose other inputs."
            )
        )


def different_rows(points: Floats, enough: int, progress: Progress) -> int:
    """The number of different rows, counted only until there are `enough`."""
    found, fresh = points[:0], np.arange(min(len(points), 2 * enough))
    while len(fresh):
        found = np.vstack(
            [found, np.unique(points[fresh[spread_rows(len(fresh), 2 * enough)]], axis=0)]
        )
        if len(found) >= enough:
            break
        fresh = np.flatnonzero(nearest(points, found, progress).squared)
    return len(found)
