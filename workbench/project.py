"""What is open: the data, the results and the selected rows."""

from dataclasses import dataclass, field

from workbench.core.arrays import Mask
from workbench.data.table import Source, Table
from workbench.results.scorer import Scorer
from workbench.results.sweep import Sweep


@dataclass(frozen=True, eq=False)
class Result:
    model: Scorer
    sweep: Sweep | None = None  # the run of Iterate Clusters that the model was picked from
    file_name: str = ""  # of a model that was opened and not fitted


@dataclass(frozen=True, eq=False)
class Selection:
    source: Source
    rows: Mask


@dataclass
class Project:
    data: Table | None = None
    results: list[Result] = field(default_factory=list)
    _by_last_use: list[Result] = field(default_factory=list)
    selection: Selection | None = None

    @property
    def current(self) -> Result | None:
        return self.latest(Scorer)

    def latest(self, kind: type[Scorer]) -> Result | None:
        """The result of this kind that was made or chosen last."""
        return next((each for each in self._by_last_use if isinstance(each.model, kind)), None)

    def show(self, result: Result) -> None:
        """Make a result the current one, adding it to the list if its model is new."""
        result = next((each for each in self.results if each.model is result.model), result)
        if result not in self.results:
            self.results.append(result)
        self._by_last_use = list(dict.fromkeys([result, *self._by_last_use]))

    def replace(self, old: Result, new: Result) -> None:
        for results in (self.results, self._by_last_use):
            results[:] = [new if each is old else each for each in results]

    def remove(self, result: Result) -> None:
        self.results.remove(result)
        self._by_last_use.remove(result)

    def is_out_of_date(self, model: Scorer) -> bool:
        fitted = model.fitted_table
        if fitted is None or self.data is None:
            return False
        return model.fingerprint(fitted) != model.fingerprint(self.data)

    def table_for(self, model: Scorer) -> Table | None:
        """The rows that a model scores by default: its own, with any Ident that was set since."""
        return model.fitted_table if self.is_out_of_date(model) else self.data

    def selected_in(self, source: Source | None) -> Mask | None:
        return self.selection.rows if self.selection and self.selection.source is source else None
