"""Models with no rule for new rows. They label the rows that they were built on, but not all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from workbench.core.arrays import Floats
from workbench.results.centers import ScoringRule


@dataclass(frozen=True, eq=False)
class OwnRows(ScoringRule):
    rest: ClassVar[str]  # what the rows in no cluster are called
    rest_is_blank: ClassVar[bool]  # or else it is labeled 0


@dataclass(frozen=True, eq=False)
class Regions(OwnRows):
    kind: ClassVar[str] = "regions"
    rest: ClassVar[str] = "Noise"
    rest_is_blank: ClassVar[bool] = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Blocks(OwnRows):
    kind: ClassVar[str] = "blocks"
    per_cluster: ClassVar[Mapping[str, int]] = {"columns": 1, "residue": 0}
    rest: ClassVar[str] = "In none"
    rest_is_blank: ClassVar[bool] = True

    columns: Floats  # 1 for each input that is in the block, and otherwise 0
    residue: Floats
