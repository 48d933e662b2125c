"""A call of the public names, kept so that the Log can write it down."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from workbench.core.arrays import Rows
from workbench.core.errors import SettingError


@dataclass(frozen=True, eq=False)
class Call:
    name: str
    arguments: tuple[object, ...] = ()
    keywords: Mapping[str, object] = field(default_factory=dict)
    on: object = None  # whose method it is; otherwise it is a name in the package


def as_runs(rows: Rows) -> str:
    """Row numbers from 1, such as "1-20 35"."""
    firsts = np.flatnonzero(np.diff(rows, prepend=-2) != 1)
    lasts = np.append(firsts[1:], len(rows))[: len(firsts)] - 1
    pairs = zip((rows[firsts] + 1).tolist(), (rows[lasts] + 1).tolist(), strict=True)
    return " ".join(f"{first}-{last}" if last > first else str(first) for first, last in pairs)


def from_runs(runs: str, among: int) -> Rows:
    found = [re.fullmatch(r"(\d+)(?:-(\d+))?", run) for run in runs.replace(",", " ").split()]
    ends = [(int(run[1]), int(run[2] or run[1])) for run in found if run]
    if len(ends) < len(found) or not all(1 <= first <= last <= among for first, last in ends):
        raise SettingError(f'Give row numbers from 1 to {among:,}, such as "1-20 35".')
    return np.concatenate([np.arange(0), *(np.arange(first - 1, last) for first, last in ends)])
