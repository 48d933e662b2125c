"""Command-line flags, made from the declarations of settings."""

from argparse import SUPPRESS, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Iterable, Mapping
from typing import Any

from workbench.core.errors import SettingError
from workbench.core.options import Option, Settings, flag
from workbench.core.words import listed


def add_flags(parser: _ActionsContainer, options: Mapping[str, Option]) -> None:
    """A flag that isn't given stays out of the arguments, so its default lives in one place."""
    for name, option in options.items():
        details: dict[str, Any] = {}
        shown = "" if option.default in (None, (), False) else f" Default: {option.default}."
        if isinstance(option.default, bool):
            details = {"action": "store_true"}
        elif option.default == ():
            details = {"action": "append"}
        elif option.range:
            details = {"type": int, "metavar": "N"}
        elif option.choices and not option.parse:
            details = {"choices": [each for each in option.choices if each]}
        else:
            details = {"metavar": name.rstrip("_").upper()}
        help = (option.help + shown).replace("%", "%%")
        parser.add_argument(flag(name), dest=name, default=SUPPRESS, help=help, **details)


def given(
    arguments: Namespace, *settings: type[Settings], also: Iterable[str] = ()
) -> dict[str, Any]:
    names = {*also, *(name for each in settings for name in each.options())}
    return {name: value for name, value in vars(arguments).items() if name in names}


def pair(text: str) -> tuple[str, str]:
    """The value of a flag such as --weights NAME=NUMBER."""
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} needs an = between its two parts")
    return key, value


def refuse_flags(names: Iterable[str], user: str) -> None:
    if flags := [flag(name) for name in sorted(names)]:
        raise SettingError(f"{listed(flags)} can't be used with {user}.")
