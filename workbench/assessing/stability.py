"""Whether each cluster comes back when the fit is repeated on resamples (Hennig, 2007)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Mask, Rows
from workbench.core.options import LARGEST_SEED, Settings, option, seed_option
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, still
from workbench.core.words import agree, count, listed
from workbench.evaluation.descriptive import code_counts, cross_counts

SOLID, DISSOLVED = 0.75, 0.5
_DRAWN = 1 - 1 / np.e  # the share of the rows that a bootstrap meets
_FEWEST_MEMBERS = 30
_VERDICTS = ("solid", "doubtful", "dissolved")

Refit = Callable[[Rows, int, Progress], Codes]
"""The clusters of some points, in the order given, from a fit with the given seed."""


@dataclass(frozen=True)
class Resampling(Settings):
    resamples: int = option(
        20,
        "Refits",
        "How many times to fit again, each on another sample of the rows.",
        range=(2, 1000),
    )
    seed: int = seed_option("Seed", "The same seed draws the same samples.")


def resample_size(points: int, most: int) -> int:
    return min(round(points * _DRAWN), most)


def overlaps(
    codes: Codes, refit: Refit, most_rows: int, resamples: int, seed: int, progress: Progress
) -> Floats:
    """For each resample, each cluster's Jaccard overlap with the new one that is most like it.

    A resample is the different rows of a bootstrap, shuffled. NaN is for a cluster that it missed.
    """
    k, done = int(codes.max()) + 1, 0

    def once(random: np.random.Generator) -> Floats:
        nonlocal done
        drawn = _resample(codes, k, most_rows, random)
        new = refit(drawn, int(random.integers(LARGEST_SEED)), still(progress, done / resamples))
        done += 1
        # The first row and column are for rows in no cluster.
        shared = cross_counts(codes[drawn] + 1, new + 1, (k + 1, int(new.max()) + 2))
        met = shared.sum(axis=1)
        jaccard = shared / np.maximum(met[:, None] + shared.sum(axis=0) - shared, 1)
        return np.where(met[1:] > 0, jaccard[1:, 1:].max(axis=1, initial=0), np.nan)

    return np.array(in_parallel(once, np.random.default_rng(seed).spawn(resamples)))


def _resample(codes: Codes, k: int, most_rows: int, random: np.random.Generator) -> Rows:
    rows = len(codes)
    if resample_size(rows, most_rows) < most_rows:
        return random.permutation(np.unique(random.integers(0, rows, rows)))
    drawn = random.choice(rows, most_rows, replace=False)
    # A smaller sample must not lose the small clusters, or the others would split instead.
    sizes = code_counts(codes, k)
    small = np.flatnonzero(np.append(sizes * most_rows / rows < _FEWEST_MEMBERS, False)[codes])
    chances = np.minimum(_DRAWN, _FEWEST_MEMBERS / sizes[codes[small]])
    from_small = small[random.random(len(small)) < chances]
    return random.permutation(np.append(np.setdiff1d(drawn, small, assume_unique=True), from_small))


def stability_table(found: Floats, is_clear: Mask) -> pd.DataFrame:
    """A cluster that is no clear group isn't solid: an even cloud too is cut alike each time."""
    table = pd.DataFrame(found, columns=pd.RangeIndex(1, found.shape[1] + 1, name="cluster"))
    jaccard = table.mean()
    shown = jaccard.round(2)
    verdicts = np.select(
        [(shown >= SOLID) & is_clear, shown <= DISSOLVED], ["solid", "dissolved"], "doubtful"
    )
    return pd.DataFrame(
        {"jaccard": jaccard, "dissolved": (table <= DISSOLVED).sum(), "verdict": verdicts}
    )


def stability_in_words(table: pd.DataFrame) -> str:
    counts, k = table["verdict"].value_counts(), len(table)
    if k == 1 and not counts.get("solid", 0):
        return "One cluster alone says nothing about groups."
    if counts.get("solid", 0) == k:
        return "Every cluster is solid: it comes back on other samples of the rows."
    numbers = {name: int(counts[name]) for name in _VERDICTS if name in counts}
    told = (f"{number} {agree(number, 'is', 'are')} {name}" for name, number in numbers.items())
    text = f"Of {count(k, 'cluster')}, {listed(told)}."
    if len(numbers) == 1:
        text = f"Every cluster is {next(iter(numbers))}."
    if cuts := int(((table["jaccard"].round(2) >= SOLID) & (table["verdict"] != "solid")).sum()):
        text += f" {count(cuts, 'doubtful one')} {agree(cuts, 'comes', 'come')} back on other"
        text += f" samples, but {agree(cuts, 'is no clear group', 'are not clear groups')}."
    if "dissolved" in counts:
        text += " Fewer clusters may hold better."
    return text
