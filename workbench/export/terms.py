"""Calculations on one row, in a form that both SQL and PMML are written from.

A blank spreads through every operator, as NULL does, but for `blank`, `coalesce`, `and` and `or`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

from workbench.core.arrays import Floats

_CHAIN = 40  # engines limit how deep an expression nests


@dataclass(frozen=True, eq=False)
class Term:
    op: str
    parts: tuple["Part", ...] = ()

    def __add__(self, other: "Part") -> "Term":
        return self if other == 0 else Term("+", (self, other))

    def __sub__(self, other: "Part") -> "Term":
        if isinstance(other, float) and other <= 0:
            return self + -other
        return Term("-", (self, other))

    def __mul__(self, other: "Part") -> "Term":
        return self if other == 1 else Term("*", (self, other))

    def __truediv__(self, other: "Part") -> "Term":
        return self if other == 1 else Term("/", (self, other))

    def __lt__(self, other: "Part") -> "Term":
        return Term("<", (self, other))

    def __le__(self, other: "Part") -> "Term":
        return Term("<=", (self, other))

    def __gt__(self, other: "Part") -> "Term":
        return Term(">", (self, other))

    def __ge__(self, other: "Part") -> "Term":
        return Term(">=", (self, other))

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            if isinstance(part, Term):
                yield from part.walk()


Part = Term | float | str | None


def call(op: str, *parts: Part) -> Term:
    return Term(op, parts)


def constant(value: float | str | None) -> Term:
    return call("constant", value)


def case(branches: Iterable[tuple[Term, Part]], otherwise: Part = None) -> Term:
    """The value of the first condition that holds. A blank condition doesn't hold."""
    parts = [part for branch in branches for part in branch]
    return Term("case", (*parts, otherwise)) if parts else call("coalesce", otherwise, None)


def only_if(condition: Term, value: Part) -> Term:
    return case([(condition, value)])


def chained(op: str, terms: Sequence[Term]) -> Term:
    if len(terms) > _CHAIN:
        starts = range(0, len(terms), _CHAIN)
        return chained(op, [chained(op, terms[start : start + _CHAIN]) for start in starts])
    return reduce(lambda left, right: call(op, left, right), terms)


def total(terms: Iterable[Term]) -> Term:
    return chained("+", list(terms))


def weighted(terms: Sequence[Term], weights: Floats) -> Term:
    # A term with a weight of 0 stays, since a blank in it makes the sum blank.
    return total(term * weight for term, weight in zip(terms, weights.tolist(), strict=True))


def is_text(part: Part) -> bool:
    if not isinstance(part, Term):
        return isinstance(part, str)
    if part.op == "case":
        return any(map(is_text, (*part.parts[1::2], part.parts[-1])))
    if part.op in ("constant", "coalesce"):
        return any(map(is_text, part.parts))
    return part.op in ("text", "lower", "unspaced", "named text")


@dataclass
class Program:
    """Values with names, so that one which is used many times is worked out once."""

    named: dict[str, Term] = field(default_factory=dict)
    depths: dict[str, int] = field(default_factory=dict)

    def let(self, term: Term, role: str = "value") -> Term:
        if term.op in ("named", "named text", "constant"):
            return term
        name = f"_{role}_{len(self.named) + 1}"
        self.named[name] = term
        self.depths[name] = 1 + max((self.depths[each] for each in names_in(term)), default=0)
        return call("named text" if is_text(term) else "named", name)

    def needed_for(self, *terms: Term) -> dict[str, Term]:
        wanted = {name for term in terms for name in names_in(term)}
        for name in reversed(self.named):
            if name in wanted:
                wanted.update(names_in(self.named[name]))
        return {name: term for name, term in self.named.items() if name in wanted}


def names_in(term: Term) -> Iterator[str]:
    return (str(each.parts[0]) for each in term.walk() if each.op in ("named", "named text"))
