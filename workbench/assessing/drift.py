"""Whether new rows are still like those of the fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Rows, runs_of, sorted_present, spread_rows
from workbench.core.parallel import in_parallel, threads_for
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed, percent
from workbench.evaluation.descriptive import without_blanks

# The customary limits of the population stability index.
SHIFTED, CHANGED = 0.1, 0.25
FAR_SHARE, _TOO_MANY_FAR = 0.01, 0.05
FEWEST_ROWS = 30
_CHANCE, _ROWS_FOR_CUTS = 0.01, 50_000
_ROWS_A_PART, _MOST_PARTS, _MOST_PARTS_OF_THE_REST = 10, 10, 5
_MOST_CUTS_TO_COUNT = 20  # for so few, a pass for each is quicker than a search


@dataclass(frozen=True)
class Spread:
    """A column's rows, counted between cuts. The last count is of blanks."""

    column: str
    cuts: tuple[float, ...]
    counts: tuple[int, ...]
    mean: float | None

    def __post_init__(self) -> None:
        if len(self.counts) != len(self.cuts) + 2 or min(self.counts) < 0 or not sum(self.counts):
            raise ValueError(self)

    @classmethod
    def of(cls, column: str, numbers: Floats, cuts: Floats) -> "Spread":
        present = without_blanks(numbers)
        if len(cuts) > _MOST_CUTS_TO_COUNT:
            counts = np.bincount(np.searchsorted(cuts, present), minlength=len(cuts) + 1)
        else:
            counts = np.diff([0, *(np.count_nonzero(present <= cut) for cut in cuts), len(present)])
        # Divided first, so that the sum can't overflow.
        mean = float((present / len(present)).sum()) if len(present) else None
        blanks = len(numbers) - len(present)
        return cls(column, tuple(cuts.tolist()), (*counts.tolist(), blanks), mean)


@dataclass(frozen=True, eq=False)
class Placed:
    """A table's rows as a model's rule places them."""

    rows: Rows
    codes: Codes
    distances: Floats
    columns: Mapping[str, Floats]  # in original units, for all the rows that no filter left out
    levels: Mapping[str, int]  # how many values each of those that are codes has

    @classmethod
    def joined(cls, pieces: Sequence["Placed"]) -> "Placed":
        first = pieces[0]
        rows, codes, distances = (
            np.concatenate([getattr(each, name) for each in pieces])
            for name in ("rows", "codes", "distances")
        )
        columns = {
            name: np.concatenate([each.columns[name] for each in pieces]) for name in first.columns
        }
        return cls(rows, codes, distances, columns, first.levels)


@dataclass(frozen=True)
class Baseline:
    """What a model remembers of the rows of its fit."""

    sizes: tuple[int, ...]
    far: float  # the distance from the nearest center that 1 in 100 went beyond
    spreads: tuple[Spread, ...]

    def __post_init__(self) -> None:
        if min(self.sizes) < 0 or not sum(self.sizes):
            raise ValueError(self)

    @classmethod
    def of(cls, placed: Placed, k: int, progress: Progress) -> "Baseline":
        drawn = spread_rows(len(next(iter(placed.columns.values()))), _ROWS_FOR_CUTS)

        def spread_of(name: str) -> Spread:
            numbers = placed.columns[name]
            return Spread.of(name, numbers, _cuts(numbers[drawn], placed.levels.get(name)))

        spreads = in_parallel(spread_of, list(placed.columns), progress)
        far = float(np.quantile(placed.distances, 1 - FAR_SHARE, method="higher"))
        return cls(tuple(np.bincount(placed.codes, minlength=k).tolist()), far, tuple(spreads))


@dataclass(frozen=True, eq=False)
class Drift:
    rows: int
    shares: pd.DataFrame  # a row a cluster: then and now
    shares_index: float
    columns: pd.DataFrame  # from the most shifted: the means then and now, the index, a verdict
    far_rows: Rows  # from the farthest
    reasons: tuple[str, ...]
    needs_refit: bool

    @classmethod
    def of(cls, then: Baseline, placed: Placed) -> "Drift":
        now, rows = np.bincount(placed.codes, minlength=len(then.sizes)), len(placed.rows)
        numbers = pd.RangeIndex(1, len(now) + 1, name="cluster")
        shares = pd.DataFrame(
            {"then": np.divide(then.sizes, sum(then.sizes)), "now": now / max(rows, 1)}, numbers
        )
        moved, columns = _shift(np.array(then.sizes), now, 1), _column_shifts(then.spreads, placed)
        far = np.flatnonzero(placed.distances > then.far * (1 + 1e-9))
        strong, mild = list[str](), list[str]()
        if max([rows, *map(len, placed.columns.values())]) >= FEWEST_ROWS:
            strong, mild = _reasons(columns, moved, len(far), rows, sum(then.sizes))
        return cls(
            rows=rows,
            shares=shares,
            shares_index=moved.size,
            columns=columns,
            far_rows=placed.rows[far[np.argsort(-placed.distances[far], kind="stable")]],
            reasons=(*strong, *mild),
            needs_refit=bool(strong),
        )

    def __str__(self) -> str:
        if self.rows < FEWEST_ROWS and not self.reasons:
            return (
                f"With {count(self.rows, 'scored row')}, it is too early to tell whether the data "
                "has changed."
            )
        if not self.reasons and self.columns.empty:
            return (
                "The clusters' shares are as they were. This model's file is too old to tell more."
            )
        if not self.reasons:
            return "No need to refit: these rows are like those of the fit."
        advice = "Time to refit" if self.needs_refit else "No need to refit yet, but keep watch"
        return f"{advice}: {'; '.join(self.reasons)}."


class _Shift(NamedTuple):
    size: float  # the population stability index, less what sampling gives
    is_beyond_chance: bool

    @property
    def verdict(self) -> str:
        if self.size < SHIFTED or not self.is_beyond_chance:
            return "steady"
        return "shifted" if self.size < CHANGED else "changed"


def _column_shifts(spreads: Sequence[Spread], placed: Placed) -> pd.DataFrame:
    def compared(old: Spread) -> tuple[object, ...]:
        new = Spread.of(old.column, placed.columns[old.column], np.array(old.cuts))
        shift = _shift(np.array(old.counts), np.array(new.counts), len(spreads))
        means = (None, None) if old.column in placed.levels else (old.mean, new.mean)
        blanks = (each.counts[-1] / sum(each.counts) for each in (old, new))
        return old.column, *means, *blanks, shift.size, shift.verdict

    with threads_for(len(placed.rows)):
        found = in_parallel(compared, spreads)
    names = ["column", "then", "now", "blank_then", "blank_now", "index", "verdict"]
    columns = pd.DataFrame(found, columns=names).astype({"then": float, "now": float})
    return columns.set_index("column").sort_values("index", ascending=False, kind="stable")


def _cuts(numbers: Floats, levels: int | None) -> Floats:
    """Deciles, or fewer for few rows. Each lies between two values, and is no row's own."""
    if levels is not None:
        return np.arange(levels, dtype=float) - 0.5
    some = sorted_present(numbers)
    if not len(some):
        return np.zeros(0)
    cuts = _between_parts(some, _MOST_PARTS)
    distinct, repeats = runs_of(some)[0], cuts[1:][cuts[1:] == cuts[:-1]]
    # Where most rows share one value, as of no spending, the others still need cuts of their own.
    others = some[~np.isin(some, repeats)]
    if len(repeats) >= _MOST_PARTS / 2 and len(others) >= 2 * _ROWS_A_PART:
        cuts = np.append(cuts, _between_parts(others, _MOST_PARTS_OF_THE_REST))
    # A value that fills a tenth of the rows gets a cut on both sides.
    places = np.union1d(
        np.searchsorted(distinct, cuts, "right"), np.searchsorted(distinct, repeats)
    )
    places = places[(places > 0) & (places < len(distinct))]
    return np.asarray(distinct[places - 1] / 2 + distinct[places] / 2, float)


def _between_parts(numbers: Floats, most: int) -> Floats:
    parts = min(max(len(numbers) // _ROWS_A_PART, 2), most)
    return np.asarray(np.quantile(numbers, np.linspace(0, 1, parts + 1)[1:-1]))


def _shift(then: Rows, now: Rows, tests: int) -> _Shift:
    """Between two lists of counts, as one of so many chi-squared `tests`."""
    from scipy.special import chdtrc

    used = (then + now) > 0
    if used.sum() < 2 or not now.any():
        return _Shift(0.0, False)
    old, new = ((each[used] + 0.5) / (each[used] + 0.5).sum() for each in (then, now))
    index = float(((new - old) * np.log(new / old)).sum())
    noise, freedom = 1 / then.sum() + 1 / now.sum(), used.sum() - 1
    is_beyond_chance = bool(chdtrc(freedom, index / noise) < _CHANCE / tests)
    return _Shift(max(index - float(freedom * noise), 0), is_beyond_chance)


def _reasons(
    columns: pd.DataFrame, shares: _Shift, far: int, rows: int, fitted: int
) -> tuple[list[str], list[str]]:
    """Those to refit, and those to keep watch."""

    def found(verdict: str, words: str) -> list[str]:
        told = []
        if names := list(columns.index[columns["verdict"] == verdict]):
            told.append(f"{listed(names, 4)} {agree(len(names), 'has', 'have')} {words}")
        if shares.verdict == verdict:
            told.append("the clusters' shares have moved")
        return told

    strong, mild = found("changed", "changed a lot"), found("shifted", "shifted")
    if rows >= FEWEST_ROWS and far > _TOO_MANY_FAR * rows and _is_unlikely(far, rows, fitted):
        strong.append(
            f"{percent(far / rows)} of the rows are far from every center, against "
            f"{percent(FAR_SHARE)} in the fit"
        )
    return strong, mild


def _is_unlikely(far: int, rows: int, fitted: int) -> bool:
    """The limit was itself measured on only so many rows."""
    from scipy.stats import betabinom

    beyond = int(FAR_SHARE * fitted) + 1
    return bool(betabinom.sf(far - 1, rows, beyond, fitted + 1 - beyond) < _CHANCE)
