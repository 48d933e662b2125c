"""Steps that change the shape or the scale of a column's numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import option
from workbench.core.progress import Progress
from workbench.core.words import agree, listed
from workbench.data.columns import Column, Type, Values
from workbench.data.powers import LADDER, Power
from workbench.data.scaling import SCALINGS, offset_and_scale
from workbench.data.staging import Effect, Operation
from workbench.data.table import Table
from workbench.evaluation.descriptive import quantiles_of
from workbench.steps.columnwise import Columnwise, Reshaping, learned_from, reshaped

_PERCENTILES = 100
_SHARES = (np.arange(200) + 0.5) / 200
_BELL = np.array([NormalDist().inv_cdf(share) for share in _SHARES])
_JUDGED_ROWS = 20_000
# A stronger power has to correlate this much better with the bell's quantiles.
_CLEAR_GAIN = 0.002
_LARGEST_TO_SQUARE = 1e20  # or a fourth power would be too large to measure distances with


@dataclass(frozen=True)
class Raised(Reshaping):
    power: Power

    def of(self, numbers: Floats) -> Floats:
        return self.power.of(numbers)

    def run(self, table: Table, progress: Progress) -> Effect:
        column = table.by_name[self.column]
        numbers = Values(Type.NUMERIC, self.of(column.seen.numbers))
        return Effect([reshaped(column, numbers, LADDER[self.power.power], self.power)])


@dataclass(frozen=True)
class Ranked(Reshaping):
    """Straight lines from each quantile to the next."""

    quantiles: tuple[float, ...]
    shares: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.quantiles) == len(self.shares) > 0:
            raise ValueError(self)

    @property
    def word(self) -> str:
        return "rank"

    def of(self, numbers: Floats) -> Floats:
        ranks = np.interp(numbers, self.quantiles, self.shares)
        return np.where(np.isnan(numbers), np.nan, ranks)


@dataclass(frozen=True)
class Scaled(Reshaping):
    offset: float
    scale: float

    def __post_init__(self) -> None:
        if not self.scale > 0:
            raise ValueError(self)

    @property
    def word(self) -> str:
        return "rescaled"

    def of(self, numbers: Floats) -> Floats:
        return (numbers - self.offset) / self.scale

    def run(self, table: Table, progress: Progress) -> Effect:
        (column,) = super().run(table, progress).columns
        return Effect([replace(column, scale=f"column {self.column}")])


@dataclass(frozen=True)
class Log(Columnwise):
    """log(1 + |x|), with the sign of x. A column that stays below 1 gets a smaller unit."""

    title: ClassVar[str] = "Log"
    purpose: ClassVar[str] = "Pulls in a long tail, as of money. Safe with zeros and negatives."

    def learn_one(self, column: Column, table: Table) -> Operation:
        return Raised(column.name, log_for(learned_from(column, table)))

    def remarks(self, table: Table, operations: Sequence[Operation]) -> Iterable[Note]:
        yield from super().remarks(table, operations)
        raised = [each for each in operations if isinstance(each, Raised)]
        small = [f"{each.column} in {each.power.unit:g}" for each in raised if each.power.unit != 1]
        if small:
            subject = agree(len(small), "one column is", "some are")
            yield Note(
                "log-unit",
                f"A log would hardly change numbers below 1, so {subject} counted in a smaller "
                f"unit: {listed(small)}.",
            )


@dataclass(frozen=True)
class SquareRoot(Columnwise):
    title: ClassVar[str] = "Square root"
    purpose: ClassVar[str] = "A milder pull than the log, as for counts. Negatives keep their sign."

    def learn_one(self, column: Column, table: Table) -> Operation:
        return Raised(column.name, Power(0.5))


@dataclass(frozen=True)
class MostNormal(Columnwise):
    """The power whose quantiles correlate best with a normal distribution's (Filliben, 1975)."""

    title: ClassVar[str] = "Most normal"
    purpose: ClassVar[str] = "Tries a ladder of powers on each column, and takes the best bell."

    def learn_one(self, column: Column, table: Table) -> Operation | None:
        power = most_normal(learned_from(column, table))
        return None if power.power == 1 else Raised(column.name, power)

    def summary(self, operations: Sequence[Operation]) -> str:
        chosen = (f"{each.column}: {each.power}" for each in operations if isinstance(each, Raised))
        return listed(chosen, 20) or "no power helps"

    def remarks(self, table: Table, operations: Sequence[Operation]) -> Iterable[Note]:
        yield from super().remarks(table, operations)
        powers = {each.column: str(each.power) for each in operations if isinstance(each, Raised)}
        names: dict[str, list[str]] = {}
        for column in self.chosen(table):
            names.setdefault(powers.get(column.name, "no change"), []).append(column.name)
        told = "; ".join(f"{power} for {listed(each)}" for power, each in names.items())
        yield Note("most-normal", f"Most normal chose {told}.")


@dataclass(frozen=True)
class Rank(Columnwise):
    """The share of the rows below a value, read off a grid of percentiles. Ties share a rank."""

    title: ClassVar[str] = "Rank"
    purpose: ClassVar[str] = "Keeps only the order, from 0 to 1, so that no outlier is left."

    def learn_one(self, column: Column, table: Table) -> Operation:
        ordered = np.sort(learned_from(column, table))
        knots = min(len(ordered) // 2 + 2, _PERCENTILES + 1)
        grid = quantiles_of(ordered, np.linspace(0, 1, knots))
        first, end = (np.searchsorted(ordered, grid, side) for side in ("left", "right"))
        # The ranks leap on both sides of a value that many rows share.
        wide = (end - first > 1) & (end - first > len(ordered) / _PERCENTILES / 4)
        leaps = np.append(first[wide & (first > 0)], end[wide & (end < len(ordered))])
        grid = np.unique(np.append(grid, ordered[leaps - 1] / 2 + ordered[leaps] / 2))
        first, end = (np.searchsorted(ordered, grid, side) for side in ("left", "right"))
        shares = (first + end - 1) / 2 / max(len(ordered) - 1, 1)
        return Ranked(column.name, tuple(grid.tolist()), tuple(shares.tolist()))


@dataclass(frozen=True)
class Rescale(Columnwise):
    title: ClassVar[str] = "Rescale"
    purpose: ClassVar[str] = "Gives columns a scale of their own, which Re-Scale then leaves alone."

    method: str = option(
        "standard", "Scale", "What is subtracted, and what divides.", choices=SCALINGS
    )

    def learn_one(self, column: Column, table: Table) -> Operation:
        numbers = learned_from(column, table)
        if numbers.min() == numbers.max():
            return Scaled(column.name, float(numbers[0]), 1.0)
        with np.errstate(all="ignore"):
            offset, scale = offset_and_scale(numbers, self.method)
        if not 0 < scale < np.inf:
            raise WorkbenchError(f"The numbers in {column.name} are too large or small to rescale.")
        return Scaled(column.name, offset, scale)

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"{SCALINGS[self.method].lower()}: {super().summary(operations)}"


def log_for(numbers: Floats) -> Power:
    if not 0 < max(numbers.max(), -numbers.min()) < 1:
        return Power(0)
    return Power(0, _unit(numbers))


def most_normal(numbers: Floats) -> Power:
    ordered = np.sort(numbers[spread_rows(len(numbers), _JUDGED_ROWS)])
    quantiles, largest = quantiles_of(ordered, _SHARES), max(numbers.max(), -numbers.min())
    best, best_fit = Power(1), -1.0
    if np.count_nonzero(np.diff(quantiles)) < 2:  # no power changes the shape of two values
        return best
    unit = min(_unit(ordered), 1)
    powers = [Power(each, unit if each <= 0 else 1) for each in LADDER]
    with np.errstate(all="ignore"):
        fits = np.corrcoef(_BELL, [power.of(quantiles) for power in powers])[0, 1:]
    for power, fit in zip(powers, fits.tolist(), strict=True):
        if fit > best_fit + _CLEAR_GAIN and (power.power <= 1 or largest < _LARGEST_TO_SQUARE):
            best, best_fit = power, fit
    return best


def _unit(numbers: Floats) -> float:
    """A power of ten below nearly all that aren't zero."""
    small = np.quantile(np.abs(numbers[numbers != 0]), 0.1)
    return float(f"1e{max(int(np.floor(np.log10(small))), -300)}")
