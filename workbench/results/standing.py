"""How far each cluster stands from the rest in each input, and the names that this suggests."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.assessing.naming import suggested_names
from workbench.core.arrays import Floats
from workbench.data.inputs import Kind

if TYPE_CHECKING:
    from workbench.results.clustering import Clustering

# A mode that all of a cluster's rows have counts as this many standard deviations.
_WHOLE_MODE = 1.5
_USUAL_MODE_FACTOR = 1.3  # for what the overall mode has beyond the overall share
_FEW_OTHERS = 0.3  # of the rows


def standing_of(result: "Clustering", original: bool) -> Floats:
    means, spreads, coded = result.shown_means, result.spreads, result.preparation.coded
    if original and result.original:
        means, spreads = result.original.means, np.fmax(result.original.deviations[-1], 1e-100)
        coded = np.array([each.kind is Kind.CODE for each in result.described])
    standing = np.nan_to_num((means - means[-1]) / spreads)
    shares, is_usual = result.groups.mode_shares, (means == means[-1])[:, coded]
    beyond = _USUAL_MODE_FACTOR * np.maximum(shares - shares[-1], 0)
    standing[:, coded] = _WHOLE_MODE * np.where(is_usual, beyond, shares)
    return np.asarray(standing)


def names_for(result: "Clustering") -> tuple[str, ...]:
    means = result.original.means if result.original else result.shown_means
    summaries = (result.data.by_name[each.column].natural.summary for each in result.described)
    are_flags = [(each.few, each.lowest, each.highest) == (2, 0, 1) for each in summaries]
    standing = standing_of(result, original=True)[: result.k]
    # A cluster with most of the rows is near the average by force, but not near the others.
    others = np.maximum(1 - result.clusters.sizes / len(result.codes), 1e-9)[:, None]
    standing = standing / np.where(others < _FEW_OTHERS, others, 1)
    return suggested_names(result.described, are_flags, means[: result.k], standing)
