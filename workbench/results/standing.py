"""How far each cluster stands from the rest in each input, and the names that this suggests."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.assessing.naming import set_apart, suggested_names
from workbench.core.arrays import Floats
from workbench.data.inputs import Kind

if TYPE_CHECKING:
    from workbench.results.clustering import Clustering

# A mode that all of a cluster's rows have counts as this many standard deviations.
_WHOLE_MODE = 1.5
_USUAL_MODE_FACTOR = 1.3  # for what the overall mode has beyond the overall share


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
    shares = result.clusters.sizes / len(result.codes)
    standing = np.array(list(map(set_apart, standing, shares)))
    return suggested_names(result.described, are_flags, means[: result.k], standing)
