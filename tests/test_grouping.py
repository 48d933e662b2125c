import numpy as np
import pandas as pd
import pytest
from support import cells, invoice_lines, kinds, note

import workbench as wb

LINES = (
    "InvoiceNo,CustomerID,InvoiceDate,Quantity,UnitPrice / 1,7,2024-01-01 09:00,2,1.5 / "
    "1,7,2024-01-01 09:00,1,4 / 2,7,2024-01-20 17:00,1,10 / C3,7,2024-01-25 08:00,-1,4 / "
    "4,,2024-01-26 10:00,50,9 / 5,8,2024-01-31 10:00,3,2 / 6,,2024-02-10 10:00,5,9"
)


def test_groups_match_pandas():
    lines = invoice_lines()
    lines.loc[::9, "UnitPrice"] = np.nan
    step = wb.Group(
        ["CustomerID", "Country"], True, "InvoiceNo", "UnitPrice", "UnitPrice", "InvoiceDate"
    )
    found = wb.load(lines).transform(step).frame
    expected = lines.groupby(["CustomerID", "Country"], sort=False).agg(
        rows=("Quantity", "size"),
        orders=("InvoiceNo", "nunique"),
        total=("UnitPrice", "sum"),
        mean=("UnitPrice", "mean"),
        last=("InvoiceDate", "max"),
    )
    days = expected["last"].dt.normalize()
    expected["last"] = (days.max() - days).dt.days
    np.testing.assert_allclose(found.iloc[:, 2:], expected)
    assert found["CustomerID"].tolist() == expected.index.get_level_values(0).tolist()


def test_customers_count_orders_and_never_make_one_giant_of_blank_keys(write):
    table = wb.load(write(LINES)).transform(wb.Customers())
    assert table.frame.to_numpy().tolist() == [[7, 11, 2, 13], [8, 0, 1, 6]]
    assert "2 rows were left out for a blank CustomerID" in note(table.notes, "lines-left-out").text
    assert "2024-01-31" in note(table.notes, "grouped").text
    assert "returns" in kinds(table.notes)


def test_an_as_of_date_leaves_out_what_came_later(write):
    table = wb.load(write(LINES)).transform(
        wb.Filter("not blank(CustomerID)"), wb.Customers(as_of="2024-01-22")
    )
    assert table.frame.to_numpy().tolist() == [[7, 2, 2, 17]]
    assert "2 rows were left out for a date after" in note(table.notes, "lines-left-out").text


def test_a_line_total_is_not_multiplied_again(write):
    table = wb.load(write(LINES.replace("UnitPrice", "sales_value"))).transform(wb.Customers())
    assert table.frame["Money"].tolist() == [19.5, 2]


def test_a_model_of_customers_scores_lines_and_customers_alike(tmp_path):
    lines = invoice_lines()
    steps = [wb.Trim("Quantity", 0, 95), wb.Customers(), wb.Log()]
    model = wb.KMeans(clusters=3).fit(wb.load(lines).transform(*steps))
    model.save(tmp_path / "model.json")
    saved = wb.load_model(tmp_path / "model.json")
    scored = saved.score(lines)
    pd.testing.assert_frame_equal(scored, model.score())
    assert saved.score(scored.drop(columns="kmeans"))["kmeans"].equals(model.labels)


def test_a_join_adds_cells_as_they_are_and_counts_what_has_no_match(write, tmp_path):
    table = wb.load(write("id,x / 3,1 / 1,2 / 9,3 / ,4 / 1,5"))
    other = write(
        "ID,x,town / 1.0,0.50,Porto / 3.0,7,=Faro / 4.0,8,Braga / 4.0,9,Braga / ,1,Nowhere",
        "other.csv",
    )
    joined = table.transform(wb.Join(other))
    joined.write(tmp_path / "out.csv")
    assert [row[2:] for row in cells(tmp_path / "out.csv")] == [
        ["x_2", "town"],
        ["7", "'=Faro"],
        ["0.50", "Porto"],
        ["", ""],
        ["", ""],
        ["0.50", "Porto"],
    ]
    assert "2 of 5 rows have no match by id" in note(joined.notes, "no-match").text


def test_a_join_by_two_keys_matches_pandas():
    random = np.random.default_rng(0)
    left = pd.DataFrame({"a": random.choice([*"pqrs"], 200), "b": random.integers(0, 9, 200)})
    right = left.drop_duplicates().iloc[::2].assign(value=lambda frame: random.random(len(frame)))
    found = wb.load(left).transform(
        wb.Join(right.rename(columns={"a": "z"}), ["a", "b"], ["z", "b"])
    )
    np.testing.assert_array_equal(found.frame["value"], left.merge(right, how="left")["value"])


def test_identifiers_that_only_look_alike_are_not_joined(write):
    table = wb.load(write("id,x / 00420,1 / 420,2 / 9007199254740993,3"))
    other = write("id,town / 420,Porto / 9007199254740992,Faro", "other.csv")
    assert table.transform(wb.Join(other)).frame["town"].isna().tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("other", "told"),
    [
        ("id,y / 1,5 / 1,6", 'would multiply rows: other.csv has 2 rows for "1"'),
        ("id,y / 7,5 / 8,6", "No id has a match"),
        ("key,y / 1,5 / 2,6", "Choose the Key"),
    ],
)
def test_a_join_that_cant_be_right_is_refused(write, other, told):
    with pytest.raises(wb.WorkbenchError, match=told):
        wb.load(write("id,x / 1,1 / 2,2")).transform(wb.Join(write(other, "other.csv")))


def named_lines():
    lines = invoice_lines()
    return lines.assign(Customer=lines.pop("CustomerID").map("someone{:.0f}".format, "ignore"))


def test_a_model_file_holds_no_keys(tmp_path):
    table = wb.load(named_lines(), categorical="Customer")
    for step in (wb.Fill(), wb.Customers(), wb.Filter("not blank(Customer)")):
        wb.KMeans(clusters=2).fit(table.transform(step)).save(tmp_path / "model.json")
        assert "someone" not in (tmp_path / "model.json").read_text()


def test_filled_keys_make_no_giant():
    table = wb.load(named_lines(), categorical="Customer")
    filled = table.transform(wb.Fill(), wb.Customers())
    assert filled.frame["Money"].equals(table.transform(wb.Customers()).frame["Money"])


def test_a_customer_alone_is_as_recent_as_among_all(tmp_path):
    lines = invoice_lines()
    model = wb.KMeans(clusters=3).fit(wb.load(lines).transform(wb.Customers()))
    lapsed = model.score().nlargest(1, "Recency").reset_index(drop=True)
    alone = model.score(lines[lines["CustomerID"] == lapsed["CustomerID"][0]])
    assert alone[["Recency", "kmeans"]].equals(lapsed[["Recency", "kmeans"]])


@pytest.mark.parametrize("by", [["shop"], ["region", "shop"]])
def test_a_key_that_was_filtered_out_before_grouping_has_no_match(by):
    sales = pd.DataFrame({"region": [*"nsnsnn"], "shop": [*"aabbcd"], "sold": [1, 2, 3, 4, 0, 0]})
    table = wb.load(sales, categorical=["region", "shop"], numeric="sold")
    totals = table.transform(wb.Filter("sold > 0"), wb.Group(by, count=False, sums="sold"))
    found = table.transform(wb.Join(totals, by)).frame["Sum of sold"]
    expected = sales.groupby(by)["sold"].transform("sum").replace(0, np.nan)
    np.testing.assert_array_equal(found, expected)


def test_one_return_is_told_in_the_singular(write):
    table = wb.load(write(LINES)).transform(wb.Customers())
    assert note(table.notes, "returns").text == (
        "1 row below zero is a return: it lowers Money, but counts as no order."
    )
