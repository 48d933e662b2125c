"""What is open: the data, the results and the selected rows."""

from dataclasses import dataclass, field

from workbench.core.arrays import Mask
from workbench.data.table import Source, Table
from workbench.results.model import Model
from workbench.results.sweep import Sweep


@dataclass(frozen=True, eq=False)
class Result:
    model: Model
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
    current: Result | None = None
    selection: Selection | None = None

    def show(self, result: Result) -> None:
        """Make a result the current one, adding it to the list if its model is new."""
        self.current = next((each for each in self.results if each.model is result.model), result)
        if self.current not in self.results:
            self.results.append(result)

    def remove(self, result: Result) -> None:
        self.results.remove(result)
        if self.current is result:
            self.current = self.results[-1] if self.results else None

    def is_out_of_date(self, model: Model) -> bool:
        fitted = model.fitted_table
        if fitted is None or self.data is None:
            return False
        return fitted.fingerprint() != self.data.fingerprint()

    def table_for(self, model: Model) -> Table | None:
        """The rows that a model scores by default: its own, with any Ident that was set since."""
        return model.fitted_table if self.is_out_of_date(model) else self.data

    def selected_in(self, source: Source | None) -> Mask | None:
        return self.selection.rows if self.selection and self.selection.source is source else None
