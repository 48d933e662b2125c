import numpy as np
import pandas as pd
import pytest
from support import SAMPLES, kinds, note

import workbench as wb
from workbench.data.basketing import Basketing
from workbench.data.binning import equal_count_bins

pytestmark = pytest.mark.kernels

TEA = [["milk", "tea"]] * 3 + [["tea"], ["caviar"], ["truffle"]]
WIDE = "tea,milk,caviar,truffle / 1,1,0,0 / 1,1,0,0 / 1,1,0,0 / 1,0,0,0 / 0,0,1,0 / 0,0,0,1"
LAYOUTS = {
    "wide": WIDE,
    "wide counts": WIDE.replace("1,1", "3,2"),
    "wide words": WIDE.replace("1", "Yes").replace("0", "no"),
    "wide ticks": WIDE.replace("1", "t").replace("0", "?"),
    "wide blanks": WIDE.replace("0", ""),
    "long": "order,product / "
    + " / ".join(f"{n},{item}" for n, each in enumerate(TEA) for item in each),
    "list": "id,bought / " + " / ".join(f"{n},{'; '.join(each)}" for n, each in enumerate(TEA)),
    "list as Python writes it": "id,bought / "
    + " / ".join(f'{n},"{each}"' for n, each in enumerate(TEA)),
    "lines": " / ".join(" , ".join(each) for each in TEA),
    "lines with spaces": " / ".join(" ".join(each) for each in TEA),
    "padded lines": " / ".join(",".join([*each, "", ""][:3]) for each in TEA),
    "lines in a code fence": " / ".join(["```csv", *(",".join(each) for each in TEA), "```"]),
    "lines under a lone heading": " / ".join(["items", *(",".join(each) for each in TEA)]),
    "lines with ids": " / ".join(",".join([str(n), *each]) for n, each in enumerate(TEA)),
    "lines with ids and headings": "TID,Items / "
    + " / ".join(",".join([f"T{n}", *each]) for n, each in enumerate(TEA)),
    "lines as pandas pads them": "0,1,2 / "
    + " / ".join(",".join([*each, "", ""][:3]) for each in TEA),
    "lines as R pads them": " / ".join(",".join([*each, "NA", "NA"][:3]) for each in TEA),
    "quoted lines": " / ".join('"' + ",".join(each) + '"' for each in TEA),
    "lines with headings": "Item 1,Item 2 / " + " / ".join(",".join(each) for each in TEA),
}


def read(table, **settings):
    baskets = Basketing(**settings).read_baskets(table).baskets
    return baskets.contents.arrow(baskets.names).to_pylist()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_recognized_and_gives_the_same_rules(write, layout):
    data = wb.load(write(LAYOUTS[layout]))
    assert read(data) == TEA
    table = wb.Associate(support=0.5, confidence=0.7).fit(data).table
    rules = zip(table["antecedent"], table["consequent"], table["confidence"], strict=True)
    assert sorted(rules) == [(["milk"], ["tea"], 1), (["tea"], ["milk"], 0.75)]


@pytest.mark.parametrize(
    "rows",
    [
        "job,region / clerk,n / clerk,n / clerk,s / cook,s / cook,s",
        "home,away / Ajax,PSV / PSV,AZ / AZ,Ajax / Ajax,AZ / AZ,PSV",
        "name,note / Ann,late / Bob / Cy / Di,early / Ed",
        "1,2,3 / 3,1,2 / 2,5,1 / 4,2,3 / 5,1,4",
    ],
)
def test_a_table_is_not_taken_for_baskets(write, rows):
    assert not wb.load(write(rows)).source.is_lines


def test_baskets_are_counted_and_not_lines(write):
    data = wb.load(
        write(
            "basket,item / 1,milk / 1,milk / 1,bread / 2,milk / 2,bread / 2,bread / 3,milk / 4,jam"
        )
    )
    table = wb.Associate().fit(data).table
    assert sorted(table["confidence"]) == pytest.approx([2 / 3, 1])
    assert table["lift"].tolist() == pytest.approx([4 / 3] * 2)


def test_na_is_an_item(write):
    data = wb.load(write("basket,item / 1,NA / 1,K / 2,NA / 2,K / 3,None / 3,K / 4,null / 4,"))
    assert read(data) == [["K", "NA"], ["K", "NA"], ["K", "None"], ["null"]]
    rule = wb.Associate(left="NA").fit(data).table.iloc[0]
    assert (rule["support"], rule["confidence"], rule["lift"]) == pytest.approx((0.5, 1, 4 / 3))


def test_a_key_of_two_columns_and_returns(write):
    rows = "who,day,thing,qty / a,1,tea,1 / a,2,jam,2 / a,1,milk,1 / b,1,tea,-1 / b,2,,1 / ,2,tea,1"
    data = wb.load(write(rows), ident=["who", "day"], target="thing")
    assert read(data) == [["milk", "tea"], ["jam"], []]
    assert kinds(Basketing().read_baskets(data).notes) == ["returns", "no-key", "no-item"]
    assert len(read(data, quantity="")) == 4


def test_invoice_lines(public):
    data = wb.load(public / "baskets/online_retail_day.csv")
    baskets = read(data)
    assert (len(read(data, quantity="")), len(baskets), sum(map(bool, baskets))) == (143, 136, 127)


def test_a_wide_table_names_its_measurements_and_counts_empty_baskets(write):
    data = wb.load(
        write("age,tea,milk,bag / 31,1,0,1 / 45,0,0,1 / 27,2,1,1"),
        inputs=["age", "tea", "milk", "bag"],
    )
    found = Basketing().read_baskets(data)
    assert "age is never" in note(found.notes, "not-items").text
    assert read(data, leave_out="bag") == [["tea"], [], ["milk", "tea"]]
    assert read(wb.load(write("tea,milk / x,x / , / ,x / x, / ,"))) == [
        ["milk", "tea"],
        [],
        ["milk"],
        ["tea"],
    ]


def test_items_that_differ_in_case(write):
    data = wb.load_baskets(write("Milk,tea / milk,Milk / Milk"))
    remedy = note(Basketing().read_baskets(data).notes, "item-case").remedy
    assert read(data, **remedy.changes) == [["Milk", "tea"], ["Milk"], ["Milk"]]


def test_rows_as_baskets(write):
    data = wb.load(
        write("job,age / clerk,20 / clerk,25 / ,30 / cook,41 / cook, / cook,50 / clerk,66")
    )
    assert read(data)[1:5] == [
        ["age=20 to 25", "job=clerk"],
        ["age=30 to 41"],
        ["age=30 to 41", "job=cook"],
        ["job=cook"],
    ]


def test_bins():
    even = equal_count_bins(np.arange(1.0, 13), 3)
    assert even.names == ("1 to 4", "5 to 8", "9 to 12")
    assert even.codes(np.array([-5, 4, 4.9, 99, np.nan])).tolist() == [0, 0, 1, 2, -1]
    assert equal_count_bins(np.array([0.0] * 20 + [1, 2, 30, 400]), 3).names == (
        "0",
        "1 to 2",
        "30 to 400",
    )
    assert equal_count_bins(np.array([-2, -1, *[0.0] * 9, 7]), 3).names == ("-2 to -1", "0", "7")
    assert len(set(equal_count_bins(1 + np.arange(9) * 1e-7, 3).names)) == 3


def test_columns_that_restate_each_other():
    data = wb.load(
        SAMPLES / "charles_book_club.csv",
        inputs=["Florence", "Yes_Florence", "R", "Rcode", "Gender"],
    )
    restated = note(Basketing(baskets="off").read_baskets(data).notes, "restated")
    assert set(restated.remedy.changes) == {"Yes_Florence", "Rcode"}


def test_memory_follows_the_lines():
    lines = pd.DataFrame({"basket": np.arange(600_000) // 2, "item": np.arange(600_000)})
    assert len(wb.Associate(support=0.5).fit(wb.load(lines, ident="basket", target="item"))) == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"baskets": "wide"}, "No input says what was bought"),
        ({"left": "caviar"}, 'no item "caviar"'),
        ({"item": "z"}, 'no column "z"'),
        ({"support": 5}, "can't be 5"),
        ({"min_length": 5, "max_length": 3}, "above Max length"),
    ],
)
def test_bad_settings(write, settings, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.Associate(**settings).fit(wb.load(write("basket,item / 1,a / 1,b / 2,a")))


@pytest.mark.parametrize(
    ("headings", "key", "item"),
    [
        ("line_id,order_id,product,x", ("order_id",), "product"),
        ("order_line_id,order_id,pizza_id,x", ("order_id",), "pizza_id"),
        ("x,TransactionNo,Items,Daypart", ("TransactionNo",), "Items"),
        ("x,receipt_no,product_id,product_category", ("receipt_no",), "product_id"),
        ("x,Customer,Description,store_id", ("Customer",), "Description"),
    ],
)
def test_the_columns_of_a_long_file_are_guessed(write, headings, key, item):
    names = ["milk, whole", "tea, green, loose", "milk, skim", "jam"]
    rows = (f'{n},{n // 3},"{names[n % 4]}",g{n // 12}' for n in range(24))
    recipe = Basketing().read_baskets(wb.load(write(" / ".join([headings, *rows])))).recipe
    assert (recipe.layout, recipe.basket, recipe.columns) == ("long", key, (item,))


def test_a_wide_file_keeps_its_items_and_no_others(write):
    rows = (
        f"{n},{n % 24},{n % 2 == 0},{'2' * (n % 3 == 0)},{n % 5 // 4},{n % 2}" for n in range(48)
    )
    data = wb.load(write(" / ".join([",Hour,tea,coffee,Photo ID,jam", *rows])))
    assert Basketing().read_baskets(data).recipe.columns == ("tea", "coffee", "Photo ID", "jam")


def test_scoring_reads_a_new_file_as_the_first_was_read(write):
    rows = "order,who,item,qty_in_stock,Quantity / 1,a,tea,0,1 / 1,a,milk,0,1 / 2,b,jam,0,1"
    rules = wb.Associate().fit(wb.load(write(rows)))
    new = wb.load(
        write("ORDER,WHO,ITEM,QUANTITY / 7,Cy,tea,1 / 7,Cy,milk,-1 / 8,Di,tae,1", "new.csv")
    )
    scores = rules.scores(new, rules.scoring(top=1))
    assert scores.frame.iloc[0, :4].tolist() == [7, "Cy", "tea", "milk"]
    assert 'No rule has "tae"' in note(scores.notes, "no-rule").text
    assert rules.score(rules.load_to_score(write("Tea,jam", "one.csv")))[
        "recommend_1"
    ].tolist() == ["milk"]


def test_keys_that_are_equal_only_as_numbers(write):
    assert len(read(wb.load(write("order,item / 7.1,a / 7.1,b / 7.10,a / 7.10,c")))) == 2
