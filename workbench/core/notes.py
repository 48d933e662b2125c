"""What a user would want to know about a result, kept as data for every interface."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Remedy:
    """A change that settles a note.

    `changes` maps option names to values for the method's `settings` or the file's `reading`,
    and column names to values for the other targets. A `choice` names a reading option whose
    list the user is to choose from. For `steps`, see `data.staging.adding`.
    """

    label: str
    target: Literal[
        "settings", "reading", "roles", "types", "orders", "weights", "merges", "choice", "steps"
    ]
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Note:
    kind: str
    text: str
    remedy: Remedy | None = None

    def __str__(self) -> str:
        return self.text
