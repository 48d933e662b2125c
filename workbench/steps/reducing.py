"""Principal components as the inputs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Mask, Rows, in_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import number_between, option
from workbench.core.parallel import in_parallel, over_chunks
from workbench.core.progress import Progress, part
from workbench.core.words import agree, count, listed, percent
from workbench.data.columns import Column, Role, Type, Values, names_behind
from workbench.data.preparation import refuse_huge
from workbench.data.staging import Effect, Operation, adding
from workbench.data.table import Table
from workbench.evaluation.components import Components, principal_components
from workbench.steps.columnwise import Columnwise, new_names
from workbench.steps.filling import Fill

MOST_COLUMNS = 3000
_CELLS_A_CHUNK = 60_000
_ROUNDING = 1e-12  # a share of the variance that only rounding errors make
_SMALLEST_SPREAD = 1e-100  # the square of a smaller one vanishes


@dataclass(frozen=True, eq=False)
class Analysis:
    """The components of some columns, from their complete rows."""

    columns: list[Column]
    rows: Rows
    offsets: Floats
    scales: Floats  # with the columns' weights in them
    components: Components
    notes: list[Note]

    @classmethod
    def of(
        cls, columns: Sequence[Column], rows: Rows, standardize: bool, progress: Progress
    ) -> "Analysis":
        if len(columns) > MOST_COLUMNS:
            raise WorkbenchError(
                f"Components are found for up to {MOST_COLUMNS:,} columns. Choose fewer."
            )
        refuse_huge([each.prepared for each in columns if each.seen.type is Type.NUMERIC])
        columns, constant = _varying(columns, rows)
        incomplete, gappy = _blanks(columns, rows)
        complete, notes = rows[~incomplete], []
        if gappy:
            fill = adding("Fill the blanks", Fill(gappy))
            if len(complete) < 2:
                raise WorkbenchError(
                    "Components need complete rows, and nearly all have a blank.", fill
                )
            lost = len(rows) - len(complete)
            verbs = agree(lost, "has a blank, and gets", "have a blank, and get")
            text = f"{lost:,} of {count(len(rows), 'row')} {verbs} no components."
            notes.append(Note("incomplete", text, fill))
            columns, more = _varying(columns, complete)
            constant += more
        if len(columns) < 2:
            raise WorkbenchError("Components need two numeric inputs or more that vary.")
        if constant:
            verbs = agree(len(constant), "is constant, and takes", "are constant, and take")
            notes.append(Note("constant", f"{listed(constant)} {verbs} no part."))
        points = np.empty((len(columns), len(complete)))

        def scale(index: int) -> tuple[float, float]:
            column, numbers = columns[index], points[index]
            np.take(column.seen.numbers, complete, out=numbers, mode="clip")
            offset, spread = numbers.mean(), 1
            numbers -= offset
            if standardize and not column.scale:
                spread = np.sqrt(np.einsum("i,i", numbers, numbers) / (len(numbers) - 1))
            divisor = spread / column.weight**0.5
            numbers /= divisor
            return offset, divisor

        constants = in_parallel(scale, range(len(columns)), part(progress, 0, 0.5))
        offsets, scales = np.array(constants).T
        components = principal_components(points.T, len(columns), part(progress, 0.5, 1))
        return cls(list(columns), complete, offsets, scales, components, notes)

    @property
    def shares(self) -> Floats:
        return self.components.variances / self.components.total_variance

    @property
    def variances(self) -> pd.DataFrame:
        facts = {
            "variance": self.components.variances,
            "share": self.shares,
            "cumulative": self.shares.cumsum(),
        }
        return pd.DataFrame(facts, pd.Index(self._names, name="component"))

    @property
    def loadings(self) -> pd.DataFrame:
        """A row for each column. Each component's largest loading is positive."""
        return pd.DataFrame(
            self.components.loadings.T, [each.name for each in self.columns], self._names, copy=True
        )

    @property
    def _names(self) -> list[str]:
        return [f"PC{number}" for number in range(1, len(self.shares) + 1)]

    def enough_for(self, share: float) -> int:
        """The fewest components that have this share of the variance."""
        too_few = int(np.searchsorted(self.shares.cumsum(), share - _ROUNDING))
        return min(too_few + 1, len(self.shares))

    def projection(self, names: tuple[str, ...]) -> "Projected":
        loadings = self.components.loadings[: len(names)]
        return Projected(
            columns=tuple(each.name for each in self.columns),
            names=names,
            offsets=tuple(self.offsets.tolist()),
            scales=tuple(self.scales.tolist()),
            loadings=tuple(map(tuple, loadings.tolist())),
            share=float(self.shares[: len(names)].sum()),
        )


@dataclass(frozen=True)
class Projected(Operation):
    columns: tuple[str, ...]
    names: tuple[str, ...]
    offsets: tuple[float, ...]
    scales: tuple[float, ...]
    loadings: tuple[tuple[float, ...], ...]  # a row for each of `names`
    share: float

    def __post_init__(self) -> None:
        lengths = {len(each) for each in (self.columns, self.offsets, self.scales, *self.loadings)}
        if (
            len(lengths) > 1
            or not len(self.loadings) == len(self.names) > 0
            or min(self.scales) <= 0
        ):
            raise ValueError(self)

    @property
    def reads(self) -> tuple[str, ...]:
        return self.columns

    @property
    def writes(self) -> tuple[str, ...]:
        return self.names

    def scores(self, table: Table, progress: Progress) -> Floats:
        """Added up a column at a time: a matrix product would round a lone row differently."""
        numbers = [table.by_name[name].seen.numbers for name in self.columns]
        weights = (np.array(self.loadings) / self.scales).T[:, :, None].copy()
        scores = np.empty((len(self.names), len(table)))

        def add(span: slice) -> None:
            total = np.zeros_like(scores[:, span])
            for values, offset, weight in zip(numbers, self.offsets, weights, strict=True):
                total += weight * (values[span] - offset)
            scores[:, span] = total

        over_chunks(add, len(table), max(64, _CELLS_A_CHUNK // len(self.names)), progress)
        return scores

    def run(self, table: Table, progress: Progress) -> Effect:
        sources = [table.by_name[name] for name in self.columns]
        described = names_behind(sources)
        made = (
            Column.of(name, Values(Type.NUMERIC, scores), stands_for=described, scale=self.names[0])
            for name, scores in zip(self.names, self.scores(table, progress), strict=True)
        )
        return Effect([*(replace(each, stands_aside=True) for each in sources), *made])


@dataclass(frozen=True)
class PrincipalComponents(Columnwise):
    """Re-Scale leaves the components as they are, so each has the say of its variance."""

    title: ClassVar[str] = "Principal components"
    purpose: ClassVar[str] = "Replaces many overlapping inputs by a few that sum them up."

    components: int = option(
        0, "Components", "How many to keep.", range=(0, MOST_COLUMNS), zero="By variance"
    )
    variance: float = option(
        0.8,
        "Variance",
        "The share of the variance, such as 0.8 or 80%, that the components must reach.",
        parse=number_between(0.01, 1),
        legal="Give a share up to 1, such as 0.8 or 80%.",
    )
    standardize: bool = option(
        True, "Standardize first", "Gives each column an equal say, whatever its units."
    )

    @classmethod
    def relevant(cls, values: Mapping[str, Any]) -> list[str]:
        return [name for name in cls.options() if name != "variance" or not values["components"]]

    def suits(self, column: Column) -> bool:
        return self.accepts(column)

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        inputs = set(table.having(Role.INPUT))
        columns = [each for each in self.chosen(table) if each in inputs]
        found = Analysis.of(columns, table.training, self.standardize, progress)
        real = int(np.count_nonzero(found.shares > _ROUNDING))
        if self.components > real:
            raise WorkbenchError(
                f"These columns have only {count(real, 'component')}. Ask for fewer."
            )
        numbers = range(1, min(self.components or found.enough_for(self.variance), real) + 1)
        return [found.projection(new_names((f"PC{number}" for number in numbers), table))]

    def summary(self, operations: Sequence[Operation]) -> str:
        (made,) = operations
        assert isinstance(made, Projected)
        return (
            f"{len(made.names)} from {count(len(made.columns), 'column')}, with "
            f"{percent(made.share)} of the variance"
        )

    def remarks(self, table: Table, operations: Sequence[Operation]) -> Iterable[Note]:
        read = dict.fromkeys(operations[0].reads)
        incomplete, names = _blanks(table.named(read), table.kept)
        if rows := int(np.count_nonzero(incomplete)):
            text = (
                f"{count(rows, 'row')} with a blank in {listed(names)} "
                f"{agree(rows, 'gets', 'get')} no components."
            )
            yield Note("incomplete", text, adding("Fill the blanks", Fill(names), before=self))
        if idle := [each.name for each in self.chosen(table) if each.name not in read]:
            verbs = agree(len(idle), "takes no part, being", "take no part, being")
            yield Note("constant", f"{listed(idle)} {verbs} constant or no input.")


def _blanks(columns: Sequence[Column], rows: Rows) -> tuple[Mask, tuple[str, ...]]:
    """Which of `rows` have a blank, and the columns that those are in."""
    incomplete, names = np.zeros(len(rows), bool), []
    for column in columns:
        blank = in_rows(np.isnan(column.seen.numbers), rows)
        if blank.any():
            incomplete |= blank
            names.append(column.name)
    return incomplete, tuple(names)


def _varying(columns: Sequence[Column], rows: Rows) -> tuple[list[Column], list[str]]:
    """The columns that vary, and the names of the others."""

    def varies(column: Column, rows: Rows) -> bool:
        numbers = column.seen.numbers[rows]
        return bool(np.fmax.reduce(numbers) - np.fmin.reduce(numbers) > _SMALLEST_SPREAD)

    # The first rows nearly always settle it.
    found = {each: varies(each, rows[:100]) or varies(each, rows) for each in columns}
    return [each for each in found if found[each]], [each.name for each in found if not found[each]]
