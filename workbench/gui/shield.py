"""Keeping a fault in an event handler from ending the program.

On Python 3.11, PySide crashes when a method that Qt calls lets out an exception which no `except`
has seen, such as a list's IndexError. Catching it and raising it again is enough.
"""

import re
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QGraphicsItem

_CALLED_BY_QT = re.compile(r"\w+Event|eventFilter|paint|data|headerData|boundingRect")


def shield_overrides() -> None:
    """Cover the Python subclasses of Qt's classes that exist by now."""
    waiting: list[type] = [QObject, QGraphicsItem]
    while waiting:
        kind = waiting.pop()
        waiting += type.__subclasses__(kind)
        for name, method in list(vars(kind).items()):
            is_bare = isinstance(method, FunctionType) and not hasattr(method, "__wrapped__")
            if is_bare and _CALLED_BY_QT.fullmatch(name):
                setattr(kind, name, _shielded(method))


def _shielded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def shielded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception:
            raise

    return shielded
