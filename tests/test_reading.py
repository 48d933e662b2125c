import csv
import datetime
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cells, kinds, note

import workbench as wb
from workbench.core.progress import silent
from workbench.data.pieces import first_piece
from workbench.data.reading import Reading
from workbench.data.sheet import Sheet
from workbench.data.writing import write_sheet

ROWS = ["Zoë,1.5,10", "Ann,2.25,-20", "Bob,3,35", "Cy,4.5,40", "Di,7,55", "Ed,9.75,70"]
CLEAN = "name,x,y\n" + "\n".join(ROWS) + "\n"
FORMS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "space before quotes": CLEAN.replace(",10", ', "10"'),
    "separator at the end": CLEAN.replace("\n", ",\n"),
    "separator after rows only": "name,x,y\n" + ",\n".join(ROWS) + ",\n",
    "title": "Sales, by person\n\nExported,2024-01-05\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN,
    "comments": "# made by hand\n# twice\n" + CLEAN,
    "units": CLEAN.replace("x,y\n", "x,y\n,kg,cm\n"),
    "units and dashes": CLEAN.replace("x,y\n", "x,y\n,kg,-\n"),
    "empty rows": CLEAN.replace("Bob", ",,\n\n  \nBob") + ",,\n",
    "totals": CLEAN + "Total,28,190\n",
    "header again": CLEAN.replace("Cy", "name,x,y\nCy"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "separate accent": CLEAN.replace("ë", "e\u0308"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_table_read_alike(write, form):
    text = FORMS[form]
    frame = wb.load(write(text if isinstance(text, bytes) else text.encode())).frame
    assert frame.to_dict("list") == {
        "name": ["Zoë", "Ann", "Bob", "Cy", "Di", "Ed"],
        "x": [1.5, 2.25, 3, 4.5, 7, 9.75],
        "y": [10, -20, 35, 40, 55, 70],
    }


@pytest.mark.parametrize(
    ("form", "kind"),
    [("title", "title"), ("units", "units"), ("empty rows", "empty-rows"), ("totals", "footer")],
)
def test_what_is_left_out_is_noted(write, form, kind):
    assert kind in kinds(wb.load(write(FORMS[form].encode())).notes)


def test_a_clean_file_has_no_notes(write):
    assert wb.load(write("x,y / 1.5,2 / 2.5,9 / 4,7")).notes == ()


def test_the_number_style_is_decided_for_the_whole_file(write):
    rows = "id;weight;share / a;0,250;1,5 / b;1,375;2 / c;0,125;2,25 / d;12,500;0,75 / e;3,000;1"
    assert wb.load(write(rows)).frame["weight"].mean() == pytest.approx(3.45)


def test_an_ambiguous_number_style_is_noted_and_can_be_settled(write):
    path = write("a\tb / 1,375\t2 / 12,500\t7")
    table = wb.load(path)
    assert table.frame["a"].tolist() == [1375, 12500]
    settled = wb.load(path, **note(table.notes, "decimal").remedy.changes)
    assert settled.frame["a"].tolist() == [1.375, 12.5]
    assert settled.notes == ()


def test_decorated_numbers(write):
    spelled = {
        " $1,618.50 ": 1618.5,
        " $-   ": 0,
        "(4,533.75)": -4533.75,
        "$(2.50)": -2.5,
        "-$3": -3,
        "7-": -7,
        "\u22125": -5,
        "45%": 0.45,
        "1e-3": 0.001,
        "1 234.5": 1234.5,
        "\uff14\uff10": 40,
    }
    table = wb.load(write("k,x / " + " / ".join(f'a,"{text}"' for text in spelled)))
    assert table.frame["x"].tolist() == list(spelled.values())


def test_one_column(write):
    assert wb.load(write("x / 1,5 / 2,25 / 3")).frame["x"].tolist() == [1.5, 2.25, 3]
    assert wb.load(write("full name / Ann Lee / Bo Li")).frame.columns.tolist() == ["full name"]


def test_a_file_with_no_header(write):
    path = write("1 2.5 / 3 4 / 7 9")
    table = wb.load(path)
    assert table.frame.to_dict("list") == {"V1": [1, 3, 7], "V2": [2.5, 4, 9]}
    assert wb.load(path, **note(table.notes, "no-header").remedy.changes).frame.shape == (2, 2)
    assert len(wb.load(write("x,y / 1,2"), header=False)) == 2


def test_years_can_be_headings(write):
    table = wb.load(write("country,2019,2020 / A,5,6 / B,8,1 / C,2,2"))
    assert table.frame.columns.tolist() == ["country", "2019", "2020"]


def test_short_rows_keep_their_places_across_batches(write):
    rows = [
        f"{n}" if n % 1000 == 1 or n > 119_997 else f"{n},{'z' * 70},{n}" for n in range(120_000)
    ]
    frame = wb.load(write("n,pad,twin / " + " / ".join(rows))).frame
    assert frame["n"].tolist() == list(range(120_000))
    assert frame["twin"].isna().sum() == 122
    assert (frame["twin"].dropna() == frame["n"][frame["twin"].notna()]).all()


def test_blank_and_repeated_headings_are_named_and_go_out_as_they_came(write, tmp_path):
    table = wb.load(write("x,x,x_2 / 1,2,3 / 4,6,9"))
    assert table.frame.columns.tolist() == ["x", "x_3", "x_2"]
    assert "x_3" in note(table.notes, "headings").text
    write_sheet(Sheet(table.columns), tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv")[0] == ["x", "x", "x_2"]


def test_a_guessed_encoding_shows_a_word(write):
    text = "place,temperature / " + " / ".join(f"Café Crème à Orléans,{n}.5" for n in range(9))
    table = wb.load(write(text.replace(" / ", "\n").encode("cp1252")))
    assert "Café Crème à Orléans" in note(table.notes, "encoding").text


@pytest.mark.parametrize(
    ("content", "keywords", "cause"),
    [
        (b"", {}, "is empty"),
        (b"\n \n", {}, "is empty"),
        (b"x,y\n", {}, "no rows"),
        (b"x,y", {}, "no rows"),
        (bytes(range(256)) * 8, {}, "not a text file"),
        (b"x,y\n1,2\n\n3,4,5\n6,7\n8,9\n", {}, "Line 4 .* has 3 cells"),
        (b'x,y\n1,2\n3,"a\n6,7\n', {}, "Line 3 .* quote"),
        (b'x,y\n1,2\n"3,4\n6,7\n', {}, "Line 3 .* quote"),
        (b"x,y\n1,a\n2,caf\xe9\n", {"encoding": "utf-8"}, "Line 3 .* Encoding"),
        (b"x,y\n1,2\n", {"header": 9}, "empty from line 9"),
        (b"x,y\n1,2\n", {"encoding": "nonsense"}, "Encoding can't be"),
        (b"x,y\n1,2\n", {"ignore": ["z"]}, 'no column "z"'),
        (b"x,y\n1,2\n", {"ignore": "x", "ident": "x"}, "both"),
        (b"x,y\n1,2\n", {"partition": (70, 20, 20)}, "add to 100"),
    ],
)
def test_bad_input_names_its_cause(write, content, keywords, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.load(write(content), **keywords)


def test_no_such_file(tmp_path):
    with pytest.raises(wb.WorkbenchError, match="There is no file"):
        wb.load(tmp_path / "absent.csv")
    with pytest.raises(wb.WorkbenchError, match="folder"):
        wb.load(tmp_path)


def test_dates_take_one_order_a_column(write):
    table = wb.load(
        write("a,b,c / 01/02/2024,01/02/2024,3 Feb 2024 / 01/13/2024,03/04/2024,4 Mar 2024")
    )
    assert table.frame.iloc[0].tolist() == [
        pd.Timestamp(2024, *day) for day in [(1, 2), (1, 2), (2, 3)]
    ]
    assert "in b; the month was taken" in note(table.notes, "date-order").text
    assert wb.load(table.source.path, dates="day-first").frame["b"][0] == pd.Timestamp(2024, 2, 1)


def test_a_dataframe_is_copied_and_keeps_its_index():
    frame = pd.DataFrame(
        {
            "x": [1.0, np.inf, 3],
            "n": pd.array([1, None, 7], "Int64"),
            "kind": pd.Categorical(["a", "b", None]),
            "day": pd.to_datetime(["2024-01-01", None, "2024-03-01"]),
        },
        index=[7, 5, 9],
    )
    table = wb.load(frame)
    frame.loc[7, "x"] = 99
    assert [column.type for column in table.columns] == [
        "numeric",
        "numeric",
        "categorical",
        "date",
    ]
    assert table.frame.loc[7, "x"] == table.columns[0].cells[0].as_py() == 1
    assert table.frame.isna().sum().tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("form", "hours"),
    [
        ("%Y-%m-%d", 0),
        ("%Y/%m/%d", 0),
        ("%Y%m%d", 0),
        ("%d.%m.%Y", 0),
        ("%d. %m. %Y", 0),
        ("%m/%d/%y", 0),
        ("%d-%m-%Y", 0),
        ("%d-%b-%y", 0),
        ("%d %B %Y", 0),
        ("%d%b%Y", 0),
        ("%dth %B %Y", 0),
        ("%B %d, %Y", 0),
        ("%b. %d %Y", 0),
        ("%A, %B %d, %Y", 0),
        ("%a %d/%m/%Y", 0),
        ("%Y年%m月%d日", 0),
        ("%Y-%m-%dT%H:%M:%SZ", 17),
        ("%Y-%m-%d %H:%M:%S UTC", 17),
        ("%Y-%m-%d %I:%M %p", 17),
        ("%d/%m/%Y %H:%M", 17),
        ("%m/%d/%Y, %I:%M:%S %p", 17),
        ("%m/%d/%Y %I:%M%p", 17),
        ("%d.%m.%Y %H:%M:%S.000", 17),
        ("%d%b%Y:%H:%M:%S", 17),
        ("%a, %d %b %Y %H:%M:%S +0000", 17),
    ],
)
def test_the_usual_spellings_of_dates(write, form, hours):
    days = [pd.Timestamp(2024, month, day, hours) for month, day in [(9, 5), (5, 28), (12, 6)]]
    table = wb.load(
        write("x;when / " + " / ".join(f"1,5;{day.to_pydatetime():{form}}" for day in days))
    )
    assert table.frame["when"].tolist() == days
    assert "date-order" not in kinds(table.notes)


def test_months_and_midnights(write):
    frame = wb.load(
        write("a,b,c / 2024-01,Jan 2024,31/01/2024 / 2024-11,Sept 2024,01/02/2024 8:30")
    ).frame
    assert frame.iloc[1].tolist() == [
        pd.Timestamp(2024, 11, 1),
        pd.Timestamp(2024, 9, 1),
        pd.Timestamp(2024, 2, 1, 8, 30),
    ]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Name,2023,,2024, / ,Q1,Q2,Q1,Q2", "Name,2023 Q1,2023 Q2,2024 Q1,2024 Q2"),
        (",Sales,,Cost, / Name,Q1,Q2,Q1,Q2", "Name,Sales Q1,Sales Q2,Cost Q1,Cost Q2"),
        ("Name,Sales,Sales,Cost,Cost / ,Q1,Q2,Q1,Q2", "Name,Sales Q1,Sales Q2,Cost Q1,Cost Q2"),
        (
            "Report,,,, / ,,,, / Name,Sales,,Cost, / Name,2023,2024,2023,2024",
            "Name,Sales 2023,Sales 2024,Cost 2023,Cost 2024",
        ),
        ("Name,Age,Sales,,Cost / ,,new,used,", "Name,Age,Sales new,Sales used,Cost"),
        (",Food,,Other, / Name,Milk,Jam,Soap,Tape", "Name,Milk,Jam,Soap,Tape"),
        (",a,a,b,b / ,x,y,x,y / Name,,,,", "Name,a x,a y,b x,b y"),
        ("ID,Uses,,,Age / ,Tea,Jam,Fig,Response", "ID,Uses Tea,Uses Jam,Uses Fig,Age Response"),
        ("Sales report,,,2024-05-01, / ,Q1,Q2,Q3,Q4", "V1,Q1,Q2,Q3,Q4"),
        ("Report,,,, / Name,x,x,y,z", "Name,x,x_2,y,z"),
    ],
)
def test_a_header_of_two_rows(write, header, names):
    rows = " / ".join(f"{name},{n}.5,{n * n},{9 - n},{n % 4}" for n, name in enumerate("ABCDEFG"))
    table = wb.load(write(f"{header} / {rows}"))
    assert (list(table.frame), len(table)) == (names.split(","), 7)
    assert table.frame.select_dtypes("number").shape[1] == 4


def test_one_cell_far_down_settles_the_number_style_and_a_code(write):
    rows = [f"{1 + n % 9}\t{n % 7}\t{100 + n % 50}" for n in range(5000)]
    rows[3001], rows[4002] = "1,375\t1\t007", "2\t2,5\t100"
    frame = wb.load(write("a\tb\tc / " + " / ".join(rows))).frame
    assert (frame.a[3001], frame.b[4002], frame.c[3001]) == (1.375, 2.5, "007")


def test_the_encoding_of_a_large_file_is_guessed_too(write):
    rows = "1.5,plain words only\n" * 500_000 + "2.5,Café Crème à Orléans\n" * 9
    table = wb.load(write(f"x,place\n{rows}".encode("cp1252")))
    assert note(table.notes, "encoding").remedy.target == "choice"
    assert table.frame.place.iloc[-1] == "Café Crème à Orléans"


def written(number, decimal, thousands, dress):
    digits = f"{abs(number):,.2f}".translate({ord(","): thousands, ord("."): decimal})
    return dress[number < 0].format(digits)


@settings(max_examples=150)
@given(
    rows=st.lists(
        st.tuples(
            st.none() | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
            st.text('ab é,;|"\n=\t').map("t{}.".format),
            st.dates(datetime.date(1970, 1, 1), datetime.date(2040, 1, 1)),
            st.integers(0, 10**20).map("00{}".format),
        ),
        min_size=3,
        max_size=12,
    ),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from(
        [(".", ""), (".", ","), (".", " "), (",", ""), (",", "."), (",", "\u00a0")]
    ),
    dress=st.sampled_from([("{}", "-{}"), ("${}", "(${})"), (" {} €", " -{} €")]),
    blank=st.sampled_from(["", "NA", "n/a", "?", ".", "#N/A", "#DIV/0!"]),
    dates=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"]),
    above=st.sampled_from(["", "Sales report\n\n", "# a comment\n", "sep={}\n"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    packed=st.booleans(),
)
def test_any_style_reads_alike_and_goes_out_as_it_came_in(
    tmp_path_factory,
    rows,
    separator,
    marks,
    dress,
    blank,
    dates,
    above,
    ending,
    quoting,
    encoding,
    packed,
):
    settling = [(size, "tö.", datetime.date(2024, 1, 31), "007") for size in (-1234.5, 0.25)]
    rows = [*settling, *rows]
    lines = [["amount", "remark", "day", "ref"]] + [
        [blank if amount is None else written(amount, *marks, dress), remark, f"{day:{dates}}", ref]
        for amount, remark, day, ref in rows
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(lines)
    content = (above.format(separator).replace("\n", ending) + text.getvalue()).encode(encoding)
    path = tmp_path_factory.mktemp("styles") / ("in.csv.gz" if packed else "in.csv")
    path.write_bytes(gzip.compress(content) if packed else content)

    table = wb.load(path, inputs="amount")
    read = table.frame.astype(object).where(table.frame.notna(), None)
    assert read.to_numpy().tolist() == [[*row[:2], pd.Timestamp(row[2]), row[3]] for row in rows]
    wb.KMeans(2).fit(table).write_scores(path.with_name("out.csv"))
    assert [row[:-1] for row in cells(path.with_name("out.csv"), separator)] == lines


@pytest.mark.parametrize(
    ("name", "shape", "numeric", "dates"),
    [
        ("tables/wholesale.csv", (440, 8), 6, 0),
        ("tables/mall_customers.csv", (200, 5), 4, 0),
        ("tables/credit_cards.csv", (8950, 18), 17, 0),
        ("tables/weather.csv", (366, 24), 17, 1),
        ("tables/soybean-small.data", (47, 36), 35, 0),
        ("tables/zoo.data", (101, 18), 2, 0),
        ("tables/yeast.txt", (2884, 17), 17, 0),
        ("tables/s1.txt", (5000, 2), 2, 0),
        ("tables/a3.txt", (7500, 2), 2, 0),
        ("tables/birch1.txt", (100_000, 2), 2, 0),
        ("baskets/online_retail_day.csv", (3108, 8), 3, 1),
        ("files/AirQualityUCI.csv", (9357, 15), 13, 1),
        ("files/SeoulBikeData.csv", (8760, 14), 10, 1),
        ("files/Financials.csv", (700, 16), 9, 1),
        ("files/EastWestAirlines.xlsx", (3999, 12), 10, 0),
        ("files/supermarket.arff", (4627, 217), 0, 0),
        ("files/car_sales.sav", (157, 26), 23, 0),
        ("files/wine.RData", (178, 14), 13, 0),
    ],
)
def test_public_files(public, name, shape, numeric, dates):
    """Whole numbers of at most three values are read as categories, with a note."""
    table = wb.load(public / name)
    types = [column.type for column in table.columns]
    assert (table.frame.shape, types.count("numeric"), types.count("date")) == (
        shape,
        numeric,
        dates,
    )
    assert "stray-cells" not in kinds(table.notes)


@pytest.mark.parametrize(
    ("name", "baskets"),
    [
        ("baskets/dvdtrans.csv", 10),
        ("baskets/groceries.csv", 9835),
        ("baskets/retail.dat", 88_162),
        ("baskets/mushroom.dat", 8124),
        ("files/supermarket.arff", 4627),
    ],
)
def test_public_baskets(public, name, baskets):
    assert (
        wb.Associate(support=0.3, max_length=2).fit(wb.load(public / name)).sets.baskets == baskets
    )


@pytest.mark.parametrize(
    "rows",
    [
        'id,t,x / r1,a,1 / r2,",2 / r3,",30 / r4,b,4',
        'id,t,x / r1,"big,1 / r2,a,2 / r3,"big,30 / r4,b,4',
        'id\tt\tx / r1\t"Joe\'s" Diner\t1 / r2\ta\t2 / r3\t"Al" Bar\t30 / r4\tb\t4',
    ],
)
def test_stray_quotes_are_text(write, rows):
    table = wb.load(write(rows))
    assert table.frame["x"].tolist() == [1, 2, 30, 4]
    assert table.frame["t"].tolist() == [
        row.replace("\t", ",").split(",")[1] for row in rows.split(" / ")[1:]
    ]


@pytest.mark.parametrize(
    "odd", ["Al,unknown,unknown", "Al,refused,none given", "The Bank of New York,,"]
)
def test_a_first_or_last_row_of_words_is_kept(write, odd):
    for rows in ([odd, *ROWS * 2], [*ROWS * 2, odd]):
        for header in ("name,x,y", ",x,y"):
            assert len(wb.load(write(" / ".join([header, *rows])))) == 13


@pytest.mark.parametrize(
    "footer", ["Total,28,190 / Average,4.7,31.7", ",28,190", "Source: the shop,,"]
)
def test_summaries_below_the_table_are_left_out(write, footer):
    table = wb.load(write(CLEAN + footer))
    assert (len(table), "footer" in kinds(table.notes)) == (6, True)


@pytest.mark.parametrize(
    "headings", ["1990,2000,2010", "2024,2023,2022", "202401,202402,202403", "1,2,3"]
)
def test_numbers_as_headings(write, headings):
    table = wb.load(write(f"name,{headings} / A,5,6,9 / B,8,1,9 / C,2,2,7"))
    assert table.frame.columns.tolist() == ["name", *headings.split(",")]


def test_row_names_as_r_writes_them(write):
    frame = wb.load(write('"x","y" / "a",1,2 / "b",3,5 / "c",9,1')).frame
    assert frame.to_dict("list") == {"V1": ["a", "b", "c"], "x": [1, 3, 9], "y": [2, 5, 1]}


def test_a_spreadsheets_day_numbers_are_dates_under_a_dates_heading(write):
    frame = wb.load(write("OrderDate,updates / 44201,44201 / 45292.5,45292")).frame
    assert frame["OrderDate"].tolist() == [pd.Timestamp(2021, 1, 5), pd.Timestamp(2024, 1, 1, 12)]
    assert frame["updates"].tolist() == [44201, 45292]


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, "All,28,190"],
        [*ROWS, "TOTAL (6 stores),28,190"],
        [*ROWS, "Shops,28,190"],
        [*ROWS, "Total,28,190", "Prepared by Finance,,"],
        [*ROWS, "Mean,4.67,31.7"],
        ["Total,28,190", *ROWS],
        [
            *ROWS[:3],
            "North total,6.75,25",
            *ROWS[3:],
            "South total,21.25,165",
            "Gesamtergebnis,28,190",
        ],
        [*ROWS[:3], "Subtotal,7,20", *ROWS[3:]],
    ],
)
def test_totals_are_known_by_their_sums_and_can_be_kept(write, rows):
    path = write(" / ".join(["name,x,y", *rows]))
    table = wb.load(path)
    assert table.frame["x"].tolist() == [1.5, 2.25, 3, 4.5, 7, 9.75]
    assert len(wb.load(path, **note(table.notes, "footer").remedy.changes)) == len(rows)


@pytest.mark.parametrize("odd", ["Average,12,13", "Total Wine,30,200", "All Saints,1,2"])
def test_a_row_that_is_only_named_like_a_total_is_kept(write, odd):
    assert len(wb.load(write(CLEAN + odd))) == 7


def test_a_gap_between_spaces_is_placed_or_refused(write):
    frame = wb.load(
        write("Name Age Score / Al   13   92 / Bo        84 / Cy   7   " + " / Di   40   11" * 9)
    ).frame
    assert frame.fillna(0).to_numpy()[1:3].tolist() == [["Bo", 0, 84], ["Cy", 7, 0]]
    with pytest.raises(wb.WorkbenchError, match=r"Line 3 .* 2 cells for 3 columns"):
        wb.load(write("a b c / 1.5 13 92 / 2.5 84 / 3.5 7 1 / 4.5 40 11 / 5.5 9 3"))


def test_short_years_are_noted_and_go_out_as_typed(write, tmp_path):
    path = write("x,born / 1.5,25/03/50 / 2.5,24/03/05")
    table = wb.load(path)
    assert table.frame.born.dt.year.tolist() == [1950, 2005]
    assert '"25/03/50" was read as 25 March 1950' in note(table.notes, "short-years").text
    write_sheet(Sheet(table.columns), tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet").born.tolist() == ["25/03/50", "24/03/05"]
    other = wb.load(write("x,day / 1.5,24-03-05 / 2.5,24-03-16"), dates="year-first")
    assert other.frame.day.tolist() == [pd.Timestamp(2024, 3, 5), pd.Timestamp(2024, 3, 16)]


def test_an_amount_to_date_is_no_date(write):
    table = wb.load(
        write("Sales to date,YearToDate,Date sold / 43209,43209,45116 / 35428,35428,45010")
    )
    assert [column.type for column in table.columns] == ["numeric", "numeric", "date"]
    assert "Date sold" in note(table.notes, "day-numbers").text


def test_doubtful_numbers_are_noted(write):
    table = wb.load(write("a,b,c / 49%,$66,$1 / 27,€61,2 / 0,$3,$-"))
    assert [each.text[:11] for each in table.notes] == ["a mixes % a", "b mixes $ a"]
    ticked = wb.load(write('ticks,pay / "4,7","32,885" / "1,2","43,917"'))
    assert note(ticked.notes, "decimal").remedy.changes == {"decimal": "."}


def in_pieces(path):
    return first_piece(path, Reading(), silent)


@pytest.mark.parametrize("read", [wb.load, in_pieces])
def test_a_file_read_in_pieces_has_the_errors_and_notes_of_one_read_whole(write, read):
    endless = b'x,y\n1,2\n3,"4\n' + (b"5" * 2**20 + b"\n") * 5
    with pytest.raises(wb.WorkbenchError, match="Line 3 starts a cell of over 4 MB"):
        read(write(endless))
    with pytest.raises(wb.WorkbenchError, match="headings but no rows"):
        read(write("x,y"))
    accents = "Größe,Gebühr für Käse\n1,2\n3,5\n".encode("cp1252")
    assert "Größe" in note(read(write(accents)).notes, "encoding").text


@pytest.mark.parametrize("encoding", ["utf-16", "UTF-32"])
@pytest.mark.parametrize("load", [wb.load, wb.load_baskets])
def test_an_encoding_that_needs_a_mark_is_refused_without_one(write, load, encoding):
    with pytest.raises(wb.WorkbenchError, match="Choose another Encoding"):
        load(write("a,b / 1,2 / 3,4"), encoding=encoding)
