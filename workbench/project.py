"""What is open: the data, the results, the selected rows and the log."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.core.arrays import Mask
from workbench.core.calls import Call
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.data.plans import Plan, plan_of, replanned
from workbench.data.source import Source
from workbench.data.table import Table
from workbench.export.script import Log
from workbench.results.clustering import Clustering
from workbench.results.hierarchy import Hierarchy
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer
from workbench.results.sweep import Sweep


@dataclass(frozen=True, eq=False)
class Result:
    model: Scorer
    sweep: Sweep | None = None  # the run of Iterate Clusters that the model was picked from
    file_name: str = ""  # of a model that was opened, or of the rows that one was refitted on
    # Names typed for other cuts of its tree, by each branch's first row and size.
    branch_names: Mapping[tuple[int, int], str] = field(default_factory=dict)

    def cut(self, k: int, progress: Progress) -> "Result":
        """A branch keeps the name that was typed for it, whenever it is a cluster."""
        old = self.model
        assert isinstance(old, Hierarchy)
        names = dict(self.branch_names)
        for branch, name, usual in zip(old.branches, old.naming, old.suggested_names, strict=True):
            names[branch] = "" if name == usual else name
        new = old.cut(k, progress)
        new = new.with_names([names.get(branch, "") for branch in new.branches])
        return Result(
            new.summarized(progress), branch_names={at: name for at, name in names.items() if name}
        )


@dataclass(frozen=True, eq=False)
class Selection:
    source: Source
    rows: Mask


@dataclass(frozen=True)
class Draft:
    """A table, with the lists of steps that Undo and Redo lead to, the nearest last."""

    table: Table
    past: tuple[Plan, ...] = ()
    future: tuple[Plan, ...] = ()

    @classmethod
    def opened(cls, table: Table, before: "Draft | None") -> "Draft":
        """Undo tries the last table's steps on it."""
        return cls(table, (plan_of(before.table),) if before and before.table.stage else ())

    def edited(self, table: Table) -> "Draft":
        if table.steps == self.table.steps:
            return replace(self, table=table)
        return Draft(table, (*self.past, plan_of(self.table)))

    def undone(self, progress: Progress) -> "Draft":
        if not self.past:
            return self
        table = replanned(self.table, self._as_marked_now(self.past[-1]), progress)
        return Draft(table, self.past[:-1], (*self.future, plan_of(self.table)))

    def redone(self, progress: Progress) -> "Draft":
        back = Draft(self.table, self.future, self.past).undone(progress)
        return Draft(back.table, back.future, back.past)

    def _as_marked_now(self, plan: Plan) -> Plan:
        """Undo is for steps: the roles that were set since stay."""
        now = {id(entry.step): entry for entry in plan_of(self.table)}
        return tuple(now.get(id(entry.step), entry) for entry in plan)


@dataclass
class Project:
    draft: Draft | None = None
    results: list[Result] = field(default_factory=list)
    by_last_use: list[Result] = field(default_factory=list)
    selection: Selection | None = None
    options: dict[str, Any] = field(default_factory=dict)  # as the window's forms stand
    log: Log = field(default_factory=Log)  # up to the last file that was written

    @property
    def models(self) -> list[Scorer]:
        return [each.model for each in self.results]

    @property
    def paths(self) -> set[Path | None]:
        """The files that its tables were read from."""
        tables = [self.data, *(each.fitted_table for each in self.models)]
        return {path for table in tables if table is not None for path in table.paths}

    @property
    def state(self) -> tuple[object, ...]:
        """It differs after any change that is worth saving."""
        return self.data, *self.results, self.log

    @property
    def script(self) -> str:
        return str(self.full_log())

    def full_log(self) -> Log:
        return self.log.having(filter(None, [*self.models, self.data]), self._sweeps)

    def record(self, call: Call | str, path: Path) -> None:
        self.log = self.full_log().doing(call, path, self._sweeps)

    @property
    def _sweeps(self) -> list[Sweep]:
        return [each.sweep for each in self.results if each.sweep]

    def reported(self) -> list[Scorer]:
        """The current result and, if it is of the same file, the latest one of the other kind."""
        if self.current is None or (table := self.current.model.fitted_table) is None:
            raise WorkbenchError(
                "A report needs a result with its rows. Make one on Cluster or Associate."
            )
        latest = (each.model for each in filter(None, map(self.latest, (Clustering, Rules))))
        return [
            self.described(each) if isinstance(each, Clustering) else each
            for each in latest
            if each.fitted_table is not None
            and each.fitted_table.history[0].source is table.history[0].source
        ]

    @property
    def data(self) -> Table | None:
        return self.draft.table if self.draft else None

    @property
    def current(self) -> Result | None:
        return self.latest(Scorer)

    def latest(self, kind: type[Scorer]) -> Result | None:
        """The result of this kind that was made or chosen last."""
        return next((each for each in self.by_last_use if isinstance(each.model, kind)), None)

    def show(self, result: Result) -> None:
        """Make a result the current one, adding it to the list if its model is new."""
        result = next((each for each in self.results if each.model is result.model), result)
        if result not in self.results:
            self.results.append(result)
        self.by_last_use = list(dict.fromkeys([result, *self.by_last_use]))

    def twin_of(self, new: Result) -> Result | None:
        """The listed result that a run has only made again, from the same table and options."""

        def job_of(result: Result) -> tuple[object, ...]:
            model = result.model
            start = getattr(model.fitter, "start", None) if isinstance(model, Clustering) else None
            tried = result.sweep and max(result.sweep.models)
            return (
                model.method,
                model.settings,
                model.fitted_table,
                id(start),
                tried,
                result.file_name,
            )

        return next((each for each in self.results if job_of(each) == job_of(new)), None)

    def replace(self, old: Result, new: Result) -> None:
        for results in (self.results, self.by_last_use):
            results[:] = [new if each is old else each for each in results]

    def remove(self, result: Result) -> None:
        self.results.remove(result)
        self.by_last_use.remove(result)

    def is_out_of_date(self, model: Scorer) -> bool:
        fitted = model.fitted_table
        if fitted is None or self.data is None:
            return False
        return model.fingerprint(fitted) != model.fingerprint(self.data)

    def table_for(self, model: Scorer) -> Table | None:
        """The rows that a model scores by default: its own, with any Ident that was set since."""
        return model.fitted_table if self.is_out_of_date(model) else self.data

    def described(self, model: Clustering) -> Clustering:
        """With the columns and roles that came after the fit, for as long as it is current."""
        table = self.table_for(model)
        return model if table is None or table is model.data else replace(model, data=table)

    def selected_in(self, source: Source | None) -> Mask | None:
        return self.selection.rows if self.selection and self.selection.source is source else None
