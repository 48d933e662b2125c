"""The ways of putting numbers on one scale."""

import numpy as np

from workbench.core.arrays import Floats

SCALINGS = {"standard": "Standard scores", "range": "Range 0 to 1", "robust": "Robust (median)"}


def offset_and_scale(values: Floats, rescale: str) -> tuple[float, float]:
    if rescale == "none":
        return 0.0, 1.0
    if rescale == "range":
        return float(values.min()), float(np.ptp(values))
    if rescale == "standard":
        return float(values.mean()), float(values.std(ddof=1))
    lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75])
    return float(median), float(upper - lower or values.std(ddof=1))
