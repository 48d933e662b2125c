"""The language of formulas, as terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from workbench.data.columns import Type
from workbench.export.cells import Cell, Inexpressible, finite, flag, places, spellings
from workbench.export.terms import Program, Term, call, case, chained, constant, only_if, total
from workbench.steps.days import day_number
from workbench.steps.functions import NUDGE, ROUNDING
from workbench.steps.language import COMPARISONS, Token
from workbench.steps.operands import TRUTH_WORDS

_LOWEST_EXPONENT, _HIGHEST_EXPONENT = -700.0, 709.78  # beyond them, some engines stop with an error


def formula_cell(program: Program, tokens: Sequence[Token], row: Mapping[str, Cell]) -> Cell:
    stack: list[Cell] = []
    for token in tokens:
        if token.kind == "column":
            stack.append(replace(row[token.text], literal=None, is_worked_out=False))
        elif token.kind == "number":
            stack.append(Cell(Type.NUMERIC, constant(float(token.text))))
        elif token.kind == "text":
            text = token.as_cell
            stack.append(Cell(Type.TEXT, constant(text or None), literal=text))
        else:
            operands = token.popped_from(stack)
            stack.append(replace(_Calls(program).of(token.text, operands), is_worked_out=True))
    return stack[0]


def truth(program: Program, cell: Cell) -> Term:
    return call("!=", _Calls(program).number(cell), 0.0)


class _Calls:
    def __init__(self, program: Program) -> None:
        self.program, self.let = program, program.let

    def of(self, name: str, cells: list[Cell]) -> Cell:
        if name in ("if", "coalesce", "min", "max"):
            return self._choice(name, cells)
        if name in ("+", "-") and Type.DATE in (cells[0].type, cells[1].type):
            left, right = cells
            if name == "-" and (right.type is Type.DATE or right.literal is not None):
                return Cell(Type.NUMERIC, self._days(left) - self._days(right))
            return Cell(Type.DATE, call(name, left.term, self.number(right)))
        return Cell(Type.NUMERIC, self._as_number(name, cells))

    def number(self, cell: Cell) -> Term:
        if not cell.is_text:
            return cell.term
        if cell.literal == "":
            return constant(None)
        if cell.order and not all(map(_is_a_number, cell.order)):
            return self.let(cell.ranks)
        word = self.let(call("lower", cell.term))
        words = [(call("=", word, each), number) for each, number in TRUTH_WORDS.items()]
        return self.let(case(words, self.let(call("parsed", word))))

    def _as_number(self, name: str, cells: list[Cell]) -> Term:
        if name in ("true", "false"):
            return constant(float(name == "true"))
        first = cells[0]
        if name in COMPARISONS:
            return flag(self._comparison(name, *cells))
        if name == "in":
            return flag(chained("or", [self._comparison("=", first, each) for each in cells[1:]]))
        if name == "between":
            ends = zip((">=", "<="), cells[1:], strict=True)
            return flag(call("and", *(self._comparison(mark, first, end) for mark, end in ends)))
        if name in ("and", "or", "not"):
            return flag(call(name, *(call("!=", self.let(self.number(e)), 0.0) for e in cells)))
        if name == "blank":
            return flag(call("blank", self.let(first.term)))
        if name == "rank":
            return first.ranks
        if name in ("contains", "starts", "ends"):
            wanted = (cells[1].literal or "").lower()
            return flag(call(name, self.let(call("lower", first.term)), wanted))
        if name in ("year", "month", "day", "weekday", "hour"):
            return self._part_of_date(name, self._days(first))
        return self._arithmetic(name, [self.number(each) for each in cells])

    def _arithmetic(self, name: str, numbers: list[Term]) -> Term:
        """What has no answer is made blank first, since some engines would stop at it."""
        if name in ("+", "-", "*", "abs", "floor", "ceil"):
            return call(name, *numbers)
        if name in ("sum", "mean"):
            return total(numbers) / float(len(numbers) if name == "mean" else 1)
        x, *others = map(self.let, numbers)
        y = others[0] if others else constant(0.0)
        divisor = only_if(call("!=", y, 0.0), y)
        has_power = call("or", x > 0.0, call("and", call("=", y, call("floor", y)), x < 0.0))
        has_power = call("or", has_power, call("and", call("=", x, 0.0), y >= 0.0))
        ways: dict[str, Callable[[], Term]] = {
            "positive": lambda: x,
            "negative": lambda: constant(0.0) - x,
            "/": lambda: x / divisor,
            "mod": lambda: x - y * call("floor", x / divisor),
            "^": lambda: finite(self.program, call("power", only_if(has_power, x), y)),
            "sqrt": lambda: call("sqrt", only_if(x >= 0.0, x)),
            "log": lambda: call("ln", only_if(x > 0.0, x)),
            "log10": lambda: call("log10", only_if(x > 0.0, x)),
            "exp": lambda: call(
                "exp", case([(x < _LOWEST_EXPONENT, _LOWEST_EXPONENT), (x < _HIGHEST_EXPONENT, x)])
            ),
            "round": partial(self._round, x, y),
        }
        if name not in ways:
            raise Inexpressible(f"The function {name}")
        return ways[name]()

    def _round(self, number: Term, digits: Term) -> Term:
        given = digits.parts[0]
        if digits.op == "constant" and isinstance(given, float):
            scale = constant(10.0 ** int(given))
        else:
            whole = case([(digits < 0.0, call("ceil", digits))], call("floor", digits))
            scale = self.let(call("power", 10.0, whole))
        size = call("floor", call("abs", number) * scale * NUDGE + 0.5)
        return size / scale * case([(number < 0.0, -1.0)], 1.0)

    def _comparison(self, mark: str, left: Cell, right: Cell) -> Term:
        cells, is_equality = (left, right), mark in ("=", "!=")
        word = left.literal or right.literal
        if is_equality and "" in (left.literal, right.literal):
            other = right if left.literal == "" else left
            return call("blank" if mark == "=" else "filled", self.let(other.term))
        if Type.DATE in (left.type, right.type):
            sides = [self._days(each) for each in cells]
            if left.is_text or right.is_text:
                sides = [call("floor", each) for each in sides]
        elif not (left.is_text and right.is_text):
            sides = [self.number(each) for each in cells]
        elif is_equality and word:
            text = self.let(call("lower", (right if left.literal else left).term))
            among = call("in", text, *spellings(word.lower()))
            return among if mark == "=" else call("not", among)
        elif is_equality:
            return call(mark, *(self.let(call("lower", each.term)) for each in cells))
        elif order := [level.lower() for level in left.order or right.order]:
            sides = [places(self.let(call("lower", each.term)), order, 1) for each in cells]
        else:
            sides = [self.number(each) for each in cells]
        first, second = map(self.let, sides)
        if left.is_worked_out or right.is_worked_out:
            is_rounding = call("abs", first / 2.0 - second / 2.0) <= call("abs", second) * ROUNDING
            first = self.let(case([(is_rounding, second)], first))
        return call(mark, first, second)

    def _choice(self, name: str, cells: list[Cell]) -> Cell:
        choices = cells[1:] if name == "if" else cells
        filled = [each for each in choices if each.literal != ""]
        if any(each.type is Type.DATE for each in filled):
            kind, values = Type.DATE, [self._days(each) for each in choices]
        elif all(each.is_text for each in filled) and name not in ("min", "max"):
            kind, values = Type.CATEGORICAL, [each.term for each in choices]
        else:
            kind, values = Type.NUMERIC, [self.number(each) for each in choices]
        if name == "if":
            test = self.let(self.number(cells[0]))
            tests = (call("!=", test, 0.0), call("=", test, 0.0))
            return Cell(kind, case(zip(tests, values, strict=False)))
        if name == "coalesce":
            return Cell(kind, call(name, *values))
        values = list(map(self.let, values))
        complete = chained("and", [call("filled", each) for each in values])
        return Cell(kind, only_if(complete, call(name, *values)))

    def _days(self, cell: Cell) -> Term:
        if cell.literal is None:
            return cell.term
        return constant(day_number(cell.literal) if cell.literal else None)

    def _part_of_date(self, name: str, days: Term) -> Term:
        """By arithmetic on years that start in March, since engines differ in their calendars."""

        def whole(term: Term) -> Term:
            return self.let(call("floor", term))

        days = self.let(days)
        day = whole(days)
        if name == "hour":
            return call("floor", (days - day) * 24.0 + 1e-7)
        if name == "weekday":
            return day + 4.0 - call("floor", (day + 3.0) / 7.0) * 7.0
        # An era is 400 years of 146,097 days, and the first began 719,468 days before 1970.
        era = whole((day + 719_468.0) / 146_097.0)
        in_era = self.let(day + 719_468.0 - era * 146_097.0)
        leaps = whole(in_era / 1460.0) - whole(in_era / 36_524.0) + whole(in_era / 146_096.0)
        year = whole((in_era - leaps) / 365.0)
        in_year = self.let(in_era - (year * 365.0 + whole(year / 4.0) - whole(year / 100.0)))
        # From March, every five months have 153 days.
        month = whole((in_year * 5.0 + 2.0) / 153.0)
        late = flag(month >= 10.0)
        return {
            "year": year + era * 400.0 + late,
            "month": month + 3.0 - late * 12.0,
            "day": in_year + 1.0 - call("floor", (month * 153.0 + 2.0) / 5.0),
        }[name]


def _is_a_number(text: str) -> bool:
    return text.lower() in TRUTH_WORDS or text.lstrip("-").replace(".", "", 1).isdecimal()
