"""How a model's own file wrote its values, so that another file is read alike."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from workbench.data.columns import Column, Type, Values
from workbench.data.source import Source
from workbench.data.values import read_values, respelled

if TYPE_CHECKING:
    from workbench.data.table import Table


@dataclass(frozen=True)
class Habits:
    missing_codes: tuple[str, ...] = ()
    missing_words: tuple[str, ...] = ()  # such as NA, where its categories took them as missing
    separator: str = ""
    decimal: str = "."
    units: tuple[tuple[str, str], ...] = ()  # a column, and what stood after its numbers

    def __post_init__(self) -> None:
        if self.decimal not in (".", ",") or any(len(each) != 2 for each in self.units):
            raise ValueError(self)

    @classmethod
    def of(cls, table: "Table") -> "Habits":
        own, columns = table.source.spelling, table.columns
        units = tuple((each.name, each.values.unit) for each in columns if each.values.unit)
        return cls(own.missing, own.missing_words, table.source.own_separator, own.decimal, units)

    def only(self, names: Container[str]) -> "Habits":
        return replace(self, units=tuple(each for each in self.units if each[0] in names))

    def settles_decimal(self, source: Source) -> bool:
        """A file that leaves its decimal mark open, and has the fit's separator, takes its mark."""
        return source.spelling.decimal_is_a_guess and source.own_separator == self.separator != ""

    def values(
        self,
        name: str,
        column: Column,
        source: Source,
        wanted: Type,
        known: Sequence[str] = (),
        dates: str = "",
    ) -> Values:
        """The column that stands for `name`, as `wanted`, with categories spelled as `known`."""
        own = source.spelling
        if column.is_computed and column.type is wanted:
            return column.values
        spelling = replace(own, missing=tuple(dict.fromkeys(own.missing + self.missing_codes)))
        if self.settles_decimal(source):
            spelling = replace(spelling, decimal=self.decimal)
        if dates and not source.reading.dates:
            spelling = replace(spelling, dates=dates)
        if wanted in (Type.CATEGORICAL, Type.TEXT):
            words = tuple({*own.missing_words, *self.missing_words}.difference(known))
            labels = read_values(column.cells, wanted, replace(spelling, missing_words=words))
            return respelled(labels, known) if known else labels
        unit = dict(self.units).get(name, "")  # grams must not pass for kilograms
        as_it_is = column.type is wanted and spelling == own and column.values.unit == unit
        return column.values if as_it_is else read_values(column.cells, wanted, spelling, unit)
