"""Settings declared once: one declaration yields the form, the flag, the check and the JSON."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from workbench.core.errors import SettingError

T = TypeVar("T")

LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Option:
    default: Any
    label: str
    help: str
    range: tuple[int, int] | None = None
    choices: Mapping[Any, str] | None = None
    parse: Callable[[Any], Any] | None = None  # takes values beyond the choices, or raises
    off: str | None = None  # the choice that a form shows as an unticked box
    example: str = ""  # for an option whose values are typed in and not picked
    zero: str = ""  # what a form shows for 0, or for no names
    drawable: bool = False  # a form offers to draw it at random
    advanced: bool = False
    column: bool = False  # its value is the name of one column
    legal: str = ""  # for an error, where the help doesn't say which values it takes

    def checked(self, value: Any) -> Any:
        try:
            if value is None and self.default is None:
                return None
            if self.parse:
                return self.parse(value)
            if self.range and self.range[0] <= operator.index(value) <= self.range[1]:
                return int(value)
            if self.choices and value in self.choices:
                return value
            if isinstance(self.default, bool) and value in (True, False):
                return bool(value)
        except (TypeError, ValueError, LookupError):
            pass
        if isinstance(value, str) and not value.strip() and self.legal:
            raise SettingError(self.legal)
        raise SettingError(f"{self.label} can't be {value!r}. {self._legal_values()}")

    def _legal_values(self) -> str:
        if self.range:
            return f"Give a whole number from {self.range[0]:,} to {self.range[1]:,}."
        if self.choices and not self.parse:
            return f"Choose from: {', '.join(filter(None, self.choices))}."
        return self.legal or self.help


def option(default: T, label: str, help: str, **details: Any) -> T:
    return field(default=default, metadata={"option": Option(default, label, help, **details)})


def flag(name: str) -> str:
    return f"--{name.rstrip('_').replace('_', '-')}"


def names_option(label: str, help: str, **details: Any) -> tuple[str, ...]:
    """Any number of names, of which one can be given bare."""

    def parse(value: Any) -> tuple[str, ...]:
        return tuple(map(str, [value] if isinstance(value, str | int | float) else value))

    return option((), label, help, parse=parse, **details)


def seed_option(label: str, help: str, **details: Any) -> int:
    return option(42, label, help, range=(0, LARGEST_SEED), drawable=True, **details)


def filled_in(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(value)
    return value.strip()


def number_between(least: float, most: float) -> Callable[[Any], float]:
    """Reads a number that may be typed as 0.05, 0,05 or 5%."""

    def parse(value: Any) -> float:
        text = str(value).strip().replace(",", ".")
        number = float(text[:-1].strip() + "e-2" if text.endswith("%") else text)
        if not least <= number <= most:
            raise ValueError(value)
        return number

    return parse


def number_option(
    default: T, label: str, help: str, most: float = 1e12, least: float = 0, **details: Any
) -> T:
    def parse(value: Any) -> float | None:
        is_auto = default is None and str(value).strip().lower() == "auto"
        return None if is_auto else number_between(least, most)(value)

    return option(default, label, help, parse=parse, **details)


@dataclass(frozen=True)
class Settings:
    """A frozen dataclass whose `option` fields are checked when it is made."""

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            object.__setattr__(self, name, declared.checked(getattr(self, name)))

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if each.metadata}

    @classmethod
    def differing(cls, values: Mapping[str, Any], *always: str) -> dict[str, Any]:
        """Those of its options' values that aren't the defaults."""
        options = cls.options().items()
        return {
            name: values[name]
            for name, each in options
            if name in always or values[name] != each.default
        }

    def changed(self, *always: str) -> dict[str, Any]:
        return self.differing(self.values(), *always)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.options()}
