import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import kinds, note

import workbench as wb
from workbench.steps.completing import completions
from workbench.steps.language import FormulaError

nan = np.nan
TABLE = wb.load(
    pd.DataFrame(
        {
            "a": [1, 2, nan, -4.5],
            "b": [2, 0, 5, 3.0],
            "Annual Income (k$)": [10, 20, 30, 40.0],
            "Food and Drink": [1, 1, 2, 7.0],
            "Food": [5, 6, 7, 8.0],
            "2019": [9, 8, 7, 1.0],
            "odd] name": [0, 1, 2, 3.0],
            "code": [1, 2, 2, 1],
            "town": ["Lisbon", "Porto", None, 'Al "Garve"'],
            "size": ["low", "high", "mid", "low"],
            "day": pd.to_datetime(
                ["2024-02-29 13:00", "2024-03-03 00:00", None, "2023-12-31 00:00"]
            ),
        }
    ),
    numeric=["Food and Drink"],
    order={"size": ["low", "mid", "high"]},
)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a + b * 2", [5, 2, nan, 1.5]),
        ("(A + B) * 2", [6, 4, nan, -3]),
        ("-b ^ 2 - 2 ** -1", [-4.5, -0.5, -25.5, -9.5]),
        ("2 ^ 3 ^ 2 - b - b", [508, 512, 502, 506]),
        ("a ^ 0", [1, 1, nan, 1]),
        ("a / b", [0.5, nan, nan, -1.5]),
        ("Annual Income (k$) / 10 + Food and Drink + Food", [7, 9, 12, 19]),
        ("[2019] - 2019e0 + [odd]] name] + `b`", [-2008, -2010, -2005, -2012]),
        ("a < b", [1, 0, nan, 1]),
        ("a > 0 and b > 4", [0, 0, nan, 0]),
        ("a > 0 or b > 4", [1, 1, 1, 0]),
        ("not a == 1 & b <> 0", [0, 0, nan, 1]),
        ("code = 2", [0, 1, 1, 0]),
        ("code * 10", [10, 20, 20, 10]),
        ("town = 'lisbon'", [1, 0, nan, 0]),
        ('town not in ("Porto", "Al ""Garve""")', [1, 0, nan, 0]),
        ('contains(town, "O") + starts(town, "p") + ends(town, "n")', [2, 2, nan, 0]),
        ('size >= "mid"', [0, 1, 1, 0]),
        ("size + 0", [1, 3, 2, 1]),
        ("blank(a) + coalesce(a, b)", [1, 2, 6, -4.5]),
        ("if(b = 0, -1, 6 / b)", [3, -1, 1.2, 2]),
        ("if(b > 2, b)", [nan, nan, 5, 3]),
        ("min(a, b, 1.5) + max(a; b)", [3, 2, nan, -1.5]),
        ("round(a) + round(1.005, 2)", [2.01, 3.01, nan, -3.99]),
        ("floor(a) + ceil(a) + abs(a) + mod(a, 2)", [4, 6, nan, -3]),
        ("sqrt(a) + log(exp(b)) + log10(100)", [5, 2 + 2**0.5, nan, nan]),
        ('day <= "2024-02-29"', [1, 0, nan, 1]),
        ('floor(day - "2024-01-01")', [59, 62, nan, -1]),
        (
            "year(day) + month(day + 1) + day(day) + weekday(day) + hour(day)",
            [2073, 2037, nan, 2062],
        ),
        ("true + 1", [2, 2, 2, 2]),
        ('=ifelse(town = "", 0, ln(1) + sum(b, b) + mean(b, 2))', [6, 1, 0, 8.5]),
        ('if(town != "", b, "")', [2, 0, nan, 3]),
        ("between(day, 2024-01-01, 2024-02-29) + rank(size)", [2, 3, nan, 1]),
        ("1.1 * b + 2.2 * b = 3.3 * b", [1, 1, 1, 1]),
        ("b in (2, 3) and code in (1)", [1, 0, 0, 1]),
        (" + ".join(["b"] * 3000), [6000, 0, 15000, 9000]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_values(formula, expected):
    np.testing.assert_allclose(TABLE.transform(wb.Formula("new", formula)).frame["new"], expected)


def test_text_makes_a_category():
    made = TABLE.transform(wb.Formula("new", 'if(b > 2, "big", town)')).frame["new"]
    assert made.tolist() == ["Lisbon", "Porto", "big", "big"]


def test_dividing_by_zero_is_counted_where_it_shows():
    assert (
        "1 row with a division by zero"
        in note(TABLE.transform(wb.Formula("r", "a / b")).notes, "no-answer").text
    )
    assert "no-answer" not in kinds(TABLE.transform(wb.Formula("r", "if(b = 0, 0, a / b)")).notes)


def test_a_filter_counts_its_blanks_and_a_misspelled_value_is_named():
    notes = TABLE.transform(wb.Filter('a > 0 or town = "Lisboa"')).notes
    assert "2 of 4 rows, 1 of them since it comes to a blank" in note(notes, "filtered").text
    assert '"Lisboa" in town' in note(notes, "absent-value").text


def test_a_formula_says_when_it_reads_changed_units():
    table = TABLE.transform(wb.Rank("a"), wb.Formula("new", "a + b"))
    assert note(table.notes, "changed-units").remedy.label == "Move it before Rank"


@pytest.mark.parametrize(
    ("formula", "place", "told"),
    [
        ("a + twon", "twon", "Did you mean town"),
        ("a + (b * 2", "(", "never closed"),
        ("a + b) * 2", ")", "closes nothing"),
        ("a 2", "2", "operator such as + is missing"),
        ("a + * b", "*", "missing before"),
        ("a +", "", "missing at the end"),
        ("a * 1,5", ",", "decimals are written with a point"),
        ("town * 2", "town", "holds words"),
        ("day * 2", "day", "is a date"),
        ('day > "3/4/2024"', '"3/4/2024"', "is not a date"),
        ('size > "huge"', '"huge"', "not in the column's order"),
        ("sqrt(a, b)", "sqrt", "write it as sqrt(x)"),
        ("1 < a <= 5", "<=", "join two comparisons"),
        ('town = "Porto', '"', "never closed"),
        ("__import__('os').system('true')", "__import__", "no function"),
        ("a.__class__", "a.__class__", "no column"),
        ("code = 1 or 2", "2", "no condition"),
        ("2019 - a", "2019", "a column has this name"),
        ('"town" != "Porto"', '"town"', "For the column, write town"),
        ("a is null", "is", "write blank(x)"),
        ("lambda: 1", "lambda", "no column"),
        ("(" * 100 + "a" + ")" * 100, "(", "nested more than"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_points_at_its_place(formula, place, told):
    with pytest.raises(FormulaError) as raised:
        TABLE.transform(wb.Formula("new", formula))
    assert formula[raised.value.start : raised.value.end] == place
    assert told in str(raised.value)


def test_a_name_that_could_be_a_calculation_must_be_spelled_out():
    table = wb.load(pd.DataFrame({"a": [5.5], "b": [2.5], "a-b": [9.5]}))
    with pytest.raises(FormulaError, match="may be a column or a calculation"):
        table.transform(wb.Formula("new", "a-b"))
    assert table.transform(wb.Formula("new", "[a-b] + a - b")).frame["new"][0] == 12.5


PIECES = [
    *TABLE.by_name,
    *"+-*/^()<=,",
    " and ",
    " not ",
    " in ",
    "if(",
    "min(",
    "year(",
    "round(",
    "coalesce(",
    "contains(",
    '"low"',
    '""',
    '"2024-01-01"',
    "1e308",
    "0",
    " ",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), min_size=30, max_size=30)
)
def test_any_text_gives_a_column_or_a_plain_error(formulas):
    for formula in formulas:
        try:
            assert len(TABLE.transform(wb.Formula("new", formula)).frame["new"]) == 4
        except wb.WorkbenchError as error:
            assert "ormula" in str(error)


@pytest.mark.parametrize(
    ("before", "typed", "first"),
    [
        ("a + annual in", "annual in", "[Annual Income (k$)]"),
        ("Food and D", "Food and D", "[Food and Drink]"),
        ("a > 1 and to", "to", "town"),
        ("2 * sq", "sq", "sqrt("),
        ("[od", "[od", "[odd]] name]"),
        ('town = "to', "", None),
    ],
)
def test_completions(before, typed, first):
    found, offered = completions(before, list(TABLE.by_name))
    assert (found, next(iter(offered.values()), None)) == (typed, first)
