"""Checking the values of a model or a project as they are read."""

from typing import Any

import numpy as np

from workbench.core.documents import Document


def require(*conditions: Any) -> None:
    """Each is a truth or an array of them. The file's reader tells the user of the damage."""
    if not all(np.all(condition) for condition in conditions):
        raise ValueError


def with_tuples(document: Document) -> Document:
    """Settings hold tuples, which JSON gives back as lists."""
    return {
        name: tuple(each) if isinstance(each, list) else each for name, each in document.items()
    }
