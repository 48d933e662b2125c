"""The steps that need nothing but a table, and the operations that a model file can hold."""

from workbench.data.staging import Operation, Step
from workbench.steps.customers import Customers, Summed
from workbench.steps.filling import Fill, Filled
from workbench.steps.formulas import Computed, Filter, Filtered, Formula
from workbench.steps.grouping import Group, Grouped
from workbench.steps.recoding import (
    Aged,
    Bin,
    Binned,
    DaysSince,
    Indicated,
    Indicators,
    Merged,
    MergeRare,
)
from workbench.steps.reducing import PrincipalComponents, Projected
from workbench.steps.shaping import (
    Log,
    MostNormal,
    Raised,
    Rank,
    Ranked,
    Rescale,
    Scaled,
    SquareRoot,
)
from workbench.steps.tails import Clipped, Trim, Trimmed, Winsorize

STEPS: tuple[type[Step], ...] = (
    Log,
    SquareRoot,
    MostNormal,
    Rank,
    Rescale,
    Winsorize,
    Trim,
    Fill,
    Bin,
    Indicators,
    MergeRare,
    DaysSince,
    Formula,
    Filter,
    PrincipalComponents,
    Group,
    Customers,
)
OPERATIONS: dict[str, type[Operation]] = {
    each.__name__.lower(): each
    for each in (
        Raised,
        Ranked,
        Scaled,
        Clipped,
        Trimmed,
        Filled,
        Binned,
        Indicated,
        Merged,
        Aged,
        Computed,
        Filtered,
        Projected,
        Grouped,
        Summed,
    )
}
