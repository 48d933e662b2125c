"""A model as one query. It is built once, as a syntax tree, and sqlglot spells the dialects."""

from functools import cache
from itertools import groupby

import sqlglot
from sqlglot import exp

from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, write_whole
from workbench.core.notes import Note
from workbench.export.cells import Inexpressible
from workbench.export.scoring import Placing, caveats
from workbench.export.targets import Target
from workbench.export.terms import Part, Program, Term
from workbench.results.model import Model
from workbench.results.scorer import Scorer
from workbench.results.scores import score_name

_MOST_VALUES = 1600  # PostgreSQL's limit for the columns of a query
_BINARY: dict[str, type[exp.Binary]] = {
    **{"+": exp.Add, "-": exp.Sub, "*": exp.Mul, "/": exp.Div, "and": exp.And, "or": exp.Or},
    **{"=": exp.EQ, "!=": exp.NEQ, "<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE},
}
# In DuckDB's spelling, with :a and :b for the parts.
_FORMS = {
    "blank": ":a IS NULL",
    "filled": "NOT :a IS NULL",
    "not": "NOT :a",
    "power": "POWER(:a, :b)",
    "log10": "LOG(10, :a)",
    "floor": "CAST(FLOOR(:a) AS DOUBLE)",
    "ceil": "CAST(CEIL(:a) AS DOUBLE)",
    "unspaced": "REPLACE(:a, ' ', '')",
    "contains": "STRPOS(:a, :b) > 0",
    "starts": "STRPOS(:a, :b) = 1",
    "ends": "SUBSTRING(:a, GREATEST(LENGTH(:a) - LENGTH(:b) + 1, 1)) = :b",
    "text": "TRIM(CAST(:a AS TEXT))",
    "number": "CASE WHEN ABS(TRY_CAST(:a AS DOUBLE)) < 1.7e308 THEN TRY_CAST(:a AS DOUBLE) END",
    "days": "EPOCH(CAST(:a AS TIMESTAMP)) / 86400e0",
    **{name: f"{name}(:a)" for name in ("abs", "sqrt", "ln", "exp", "lower")},
}
_FORMS["parsed"] = _FORMS["number"]
# In the engine's own spelling, where no translation would mean the same.
_SQLITE_NUMBER = "CASE WHEN CAST(:a AS REAL) = :a AND ABS(:a * 1.0) < 1.7e308 THEN :a * 1.0 END"
_SPARK_DAYS = (
    "TIMESTAMPDIFF(SECOND, CAST('1970-01-01' AS TIMESTAMP_NTZ), CAST(:a AS TIMESTAMP_NTZ)) / 864e2"
)
_OWN_FORMS = {
    ("sqlite", "number"): _SQLITE_NUMBER,
    ("sqlite", "parsed"): _SQLITE_NUMBER,
    ("sqlite", "days"): "CAST(STRFTIME('%s', :a) AS REAL) / 86400e0",
    ("sqlite", "log10"): "LOG(10, :a)",
    # Through text, a `real` of 0.7 stays 0.7, as it is when the table is read.
    ("postgres", "number"): (
        "CASE CAST(:a AS TEXT) WHEN 'true' THEN 1 WHEN 'false' THEN 0 WHEN 'NaN' THEN NULL WHEN '' "
        "THEN NULL WHEN 'Infinity' THEN NULL WHEN '-Infinity' THEN NULL "
        "ELSE CAST(CAST(:a AS TEXT) AS FLOAT8) END"
    ),
    ("postgres", "log10"): "LOG(:a)",
    ("postgres", "parsed"): "CASE WHEN :a ~ '^[-+]?[0-9]*[.]?[0-9]+$' THEN CAST(:a AS FLOAT8) END",
    ("postgres", "days"): "CAST(EXTRACT(EPOCH FROM CAST(:a AS TIMESTAMP)) AS FLOAT8) / 86400",
    ("spark", "days"): _SPARK_DAYS,
    ("databricks", "days"): _SPARK_DAYS,
}


def to_sql(
    model: Scorer, dialect: str = "sqlite", table: str = "data", column: str | None = None
) -> str:
    """A query for the table's columns and then each row's cluster, or NULL where it gets none."""
    target, program = Target(dialect, table, column), Program()
    try:
        if not isinstance(model, Model):
            raise Inexpressible("A model of rules")
        number = Placing.of(program, model).number(program)
        named = program.needed_for(number)
        if len(named) > _MOST_VALUES:
            raise Inexpressible(f"A model that needs over {_MOST_VALUES:,} values a row")
        score_column = target.column or _unused_name(model)
        query = _Query(target, score_column).of(named, program.depths, number)
        text = query.sql(target.dialect, copy=False, pretty=True, max_text_width=200)
    except RecursionError:
        raise WorkbenchError("A formula is nested too deeply for SQL. Split it in two.") from None
    except Inexpressible as error:
        raise WorkbenchError(f"{error} can't be written as SQL. Use the model's file.") from None
    remarks = [f"{model.title}, from Mining Workbench", *model.captions, *map(str, caveats(model))]
    return "\n".join([*map(_comment, remarks), text, ""])


def write_sql(
    model: Scorer,
    path: PathLike,
    dialect: str = "sqlite",
    table: str = "data",
    column: str | None = None,
) -> list[Note]:
    model.protect_inputs(path)
    write_whole(path, to_sql(model, dialect, table, column).encode())
    return caveats(model) if isinstance(model, Model) else []


def _comment(text: str) -> str:
    """A line break in a name must not end it, nor a backslash carry it on to the next line."""
    return "-- " + " ".join(text.split()).rstrip("\\")


def _unused_name(model: Model) -> str:
    table = model.fitted_table
    return model.score_column if table is None else score_name(model.score_column, table)


class _Query:
    def __init__(self, target: Target, score_column: str) -> None:
        self.dialect, self.score = target.dialect, exp.to_identifier(score_column, quoted=True)
        names = [exp.to_identifier(each, quoted=True) for each in target.table.rsplit(".", 2)]
        parts = dict(zip(("this", "db", "catalog"), names[::-1], strict=False))
        self.table = exp.Table(**parts, alias=exp.TableAlias(this=exp.to_identifier("t")))

    def of(self, named: dict[str, Term], depths: dict[str, int], number: Term) -> exp.Select:
        """Each layer adds the values that need only those of the layers before it.

        Where `*` can't leave columns out, the layers stand in a subquery that runs for each row.
        """
        apart, before, scoring = self.dialect in ("sqlite", "postgres"), self.table, exp.Select()
        for depth, names in groupby(sorted(named, key=depths.__getitem__), depths.__getitem__):
            values = [exp.alias_(self._written(named[name]), name, copy=False) for name in names]
            if apart and before is self.table:
                layer = exp.Select(expressions=values)
            else:
                layer = exp.Select(expressions=[exp.Star(), *values]).from_(before, copy=False)
            if apart:
                # Or the planner would paste each value's formula wherever that is used.
                layer = layer.offset(0, copy=False)
                if self.dialect == "sqlite":  # which takes no offset without a limit
                    layer = layer.limit(-1, copy=False)
            scoring = scoring.with_(f"step_{depth}", layer, copy=False)
            before = exp.table_(f"step_{depth}", alias=None if apart else "t")
        score = exp.cast(self._written(number), "INT", copy=False)
        if apart:
            inner = scoring.select(score, copy=False).from_(before, copy=False).subquery(copy=False)
            return exp.select("t.*", exp.alias_(inner, self.score, copy=False)).from_(self.table)
        own = exp.Star(except_=[exp.column(name) for name in named])
        scored = scoring.select(own, exp.alias_(score, self.score, copy=False), copy=False)
        return scored.from_(before, copy=False)

    def _written(self, part: Part) -> exp.Expr:
        if not isinstance(part, Term):
            return _literal(part)
        op, first = part.op, part.parts[0]
        if op in ("named", "named text"):
            return exp.column(str(first))
        if op in ("number", "text", "days"):
            column = exp.Column(this=exp.to_identifier(str(first), quoted=True), table="t")
            return self._form(op, column)
        parts = [self._written(each) for each in part.parts]
        if op == "constant":
            return exp.cast(parts[0], "DOUBLE") if isinstance(first, float) else parts[0]
        if op in _BINARY:
            left, right = parts
            chains = type(left) is _BINARY[op] and op in ("+", "and", "or")
            made = _BINARY[op](this=left if chains else _closed(left), expression=_closed(right))
            if op == "/":  # or sqlglot would add a cast to every division
                made.set("typed", True)
            return made
        if op == "case":
            return self._case(part, parts)
        if op == "in":
            return exp.In(this=_closed(parts[0]), expressions=parts[1:])
        if kind := {"coalesce": exp.Coalesce, "min": exp.Least, "max": exp.Greatest}.get(op):
            return kind(this=parts[0], expressions=parts[1:])
        if op in ("not", "blank", "filled"):
            return self._form(op, _closed(parts[0]))
        return self._form(op, *parts)

    def _case(self, term: Term, parts: list[exp.Expr]) -> exp.Expr:
        ifs = [exp.If(this=a, true=b) for a, b in zip(parts[:-1:2], parts[1::2], strict=True)]
        made = exp.Case(ifs=ifs, default=None if term.parts[-1] is None else parts[-1])
        values = [each for each in (*term.parts[1::2], term.parts[-1]) if each is not None]
        are_numbers = values and all(isinstance(each, int | float) for each in values)
        # PostgreSQL would go on in decimals.
        if are_numbers and self.dialect == "postgres":
            return exp.cast(made, "DOUBLE", copy=False)
        return made

    def _form(self, op: str, *parts: exp.Expr) -> exp.Expr:
        form, given = _parsed(self.dialect, op).copy(), dict(zip("ab", parts, strict=False))
        for place in list(form.find_all(exp.Placeholder)):
            place.replace(given[place.name].copy())
        return form


@cache
def _parsed(dialect: str, op: str) -> exp.Expr:
    if own := _OWN_FORMS.get((dialect, op)):
        return sqlglot.parse_one(own, dialect=dialect)
    return sqlglot.parse_one(_FORMS[op].replace(":a", "$a").replace(":b", "$b"), dialect="duckdb")


def _closed(written: exp.Expr) -> exp.Expr:
    is_open = isinstance(written, exp.Binary | exp.Not | exp.In | exp.Neg)
    return exp.Paren(this=written) if is_open else written


def _literal(value: float | str | None) -> exp.Expr:
    if value is None:
        return exp.Null()
    if isinstance(value, str):
        return exp.Literal.string(value)
    # With an exponent, a number is a double and not a decimal.
    digits = repr(abs(float(value))).removesuffix(".0")
    number = exp.Literal(this=digits if "e" in digits else f"{digits}e0", is_string=False)
    return exp.Neg(this=number) if value < 0 else number
