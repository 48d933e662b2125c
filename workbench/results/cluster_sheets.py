"""The tables that describe a clustering."""

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.words import percent
from workbench.data.columns import Column, computed_column
from workbench.data.inputs import Input, Kind
from workbench.data.sheet import Sheet
from workbench.results.clustering import Clustering
from workbench.results.measures import MEASURES


def centers_sheet(result: Clustering, scaled: bool = False, deviations: bool = False) -> Sheet:
    """A row for each of the result's `groups`."""
    groups, preparation, k = result.groups, result.preparation, result.k
    means = result.shown_means
    values = preparation.scaled(means) if scaled else means
    if deviations:
        values = groups.deviations / (preparation.scales if scaled else 1)
    origins = preparation.origins
    if (original := result.original) and not scaled:
        origins, means = original.origins, original.means
        values = original.deviations if deviations else means
    shares = iter(groups.mode_shares.T)
    if result.rest:
        others, their_within = [result.rest_name, "All"], [np.nan, np.nan]
    else:
        others, their_within = ["All"], [result.within_ss]
    within = [*result.clusters.within_ss, *their_within]
    columns = [
        computed_column("Cluster", np.array([*map(str, range(1, k + 1)), *others])),
        computed_column("Rows", groups.sizes),
        *(
            _modes(each, modes, next(shares))
            if each.kind is Kind.CODE
            else computed_column(each.name, own)
            for each, own, modes in zip(origins, values.T, means.T, strict=True)
        ),
        computed_column(MEASURES[result.within_name].label, np.array(within)),
        computed_column("Name", np.array([*result.naming, *[""] * len(others)], object)),
    ]
    shown = {name: True for name, on in (("scaled", scaled), ("deviations", deviations)) if on}
    return Sheet(columns, source=result.data.source).made_by("centers", result, **shown)


def weights_sheet(result: Clustering, weights: pd.DataFrame) -> Sheet:
    columns = [computed_column(str(name), values.to_numpy()) for name, values in weights.items()]
    return Sheet([_numbers(result), *columns], source=result.data.source).made_by("weights", result)


def biclusters_sheet(result: Clustering, biclusters: pd.DataFrame) -> Sheet:
    columns = [
        _numbers(result),
        computed_column("Rows", biclusters["rows"].to_numpy()),
        computed_column("Columns", biclusters["columns"].map(len).to_numpy()),
        computed_column("Residue", biclusters["residue"].to_numpy()),
        computed_column("Its columns", biclusters["columns"].map(", ".join).to_numpy(object)),
    ]
    return Sheet(columns, source=result.data.source).made_by("biclusters", result)


def _numbers(result: Clustering) -> Column:
    return computed_column("Cluster", np.arange(1, result.k + 1))


def _modes(origin: Input, modes: Floats, shares: Floats) -> Column:
    pairs = zip(modes, shares, strict=True)
    texts = [f"{origin.level_near(mode)} ({percent(share)})" for mode, share in pairs]
    return computed_column(origin.name, np.array(texts, object))
