import itertools
import os
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sqlglot
from engines import ENGINES, needs
from support import kinds

import workbench as wb
from workbench.cli import main
from workbench.export.targets import DIALECTS

ODD, LINES = 'it\'s "odd"; -- `x` \\ <&>', "two\nlines"


def shoppers(seed, rows=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": np.arange(rows),
            "spend": (random.lognormal(5, 1.5, rows) - 20).round(2),
            "visits": random.poisson(4, rows),
            ODD: random.normal(size=rows),
            LINES: random.integers(0, 6, rows),
            "town": random.choice(
                ["Porto", "O'Hara", "Évora & <[x]>", "a\\b"], rows, p=[0.5, 0.3, 0.15, 0.05]
            ),
            "size": random.choice(["S", "M", "L"], rows),
            "seen": pd.Timestamp("2023-12-20")
            + pd.to_timedelta(random.integers(0, 2000, rows), "h"),
        }
    )
    for name in ("spend", ODD, "town", "size", "seen"):
        frame[name] = frame[name].mask(random.random(rows) < 0.04)
    return frame


def coded(frame):
    grade = frame["visits"].where(frame["visits"] < 5, -9).mask(frame["id"] % 30 == 0)
    return frame.assign(grade=grade, paid=frame["id"] % 3 == 0)


def later_shoppers():
    frame = shoppers(1)
    frame.loc[:5, "town"] = ["Faro", " porto ", "PORTO", "", "Porto.", "o'hara"]
    return frame


def table(*steps, **keywords):
    return wb.load(shoppers(0), ident="id", order={"size": ["S", "M", "L"]}, **keywords).transform(
        *steps
    )


def formulas(*texts):
    made = table(*(wb.Formula(f"f{place}", text) for place, text in enumerate(texts)))
    return made.with_roles(dict.fromkeys(shoppers(0).columns, "ignore"))


def nested():
    first = wb.KMeans(clusters=3).fit(table())
    return table(wb.ClustersOf(first), wb.Filter("cluster = 1"))


KMEANS, MIXED = wb.KMeans(clusters=5, runs=2), wb.KPrototypes(clusters=5, runs=2)
FILLING = wb.KMeans(clusters=12, runs=2, blanks="fill")
CASES = {
    "plain": lambda: KMEANS.fit(table(missing=["3"])),
    "filled": lambda: FILLING.fit(table(weights={"visits": 2})),
    "shaped": lambda: KMEANS.fit(
        table(
            wb.Fill("spend"),
            wb.Log("spend"),
            wb.SquareRoot("visits"),
            wb.Rank(ODD),
            wb.Rescale(LINES),
        )
    ),
    "tails": lambda: KMEANS.fit(
        table(wb.Winsorize(ODD, 10, 90), wb.Trim("visits"), wb.MostNormal("spend"), wb.Fill("size"))
    ),
    "recoded": lambda: KMEANS.fit(
        table(
            wb.Bin("spend"), wb.MergeRare("town", 0.2), wb.Indicators("town"), wb.DaysSince("seen")
        )
    ),
    "components": lambda: KMEANS.fit(
        table(wb.PrincipalComponents(components=2), wb.Filter("spend > 0"))
    ),
    "arithmetic": lambda: FILLING.fit(
        formulas(
            "visits / [two\nlines] - -1",
            "log(spend) + sqrt(spend) * log10(visits) + exp(-visits)",
            "round(spend / 7, 1) + mod(spend, -3) + floor(spend / 9) + ceil(spend / 9)",
            "spend ^ 0.5 + (visits - 4) ^ -1",
            "min(spend, visits, 3) + max(spend, 100) + mean(visits, 2) + coalesce(spend, 0)",
        )
    ),
    "conditions": lambda: FILLING.fit(
        formulas(
            "spend > 100 and visits < 4 or not size = 'l'",
            "if(town in ('porto', \"O'Hara\"), visits, 0) + blank(spend) + (size >= 'M')",
            "between(visits / 3, 1, 2) + rank(size) + (town != '')",
            "contains(town, 'or') + starts(town, 'p') + 2 * ends(town, 'A')",
        )
    ),
    "dates": lambda: FILLING.fit(
        formulas(
            "year(seen)",
            "month(seen)",
            "day(seen + 1)",
            "weekday(seen)",
            "hour(seen)",
            "seen > '2024-02-01'",
        )
    ),
    "codes": lambda: MIXED.fit(
        wb.load(coded(shoppers(0)), ident="id", categorical="grade", missing="-9").transform(
            wb.Formula("z", "3 * (grade in ('1', '2')) + (paid = 'true')")
        )
    ),
    "nested": lambda: KMEANS.fit(nested()),
    "kprototypes": lambda: MIXED.fit(table(wb.Fill("town", value="none"))),
    "fuzzy": lambda: wb.Fuzzy(clusters=3).fit(table()),
    "ewkm": lambda: wb.EwKm(clusters=4).fit(table()),
    "mixture": lambda: wb.Mixture(clusters=3).fit(table()),
    **{
        distance: lambda distance=distance: wb.Hierarchical(
            clusters=5, distance=distance, linkage="complete"
        ).fit(table())
        for distance in (
            "manhattan",
            "maximum",
            "canberra",
            "cosine",
            "correlation",
            "spearman",
            "gower",
        )
    },
    "binary": lambda: wb.Hierarchical(clusters=3, distance="binary", linkage="complete").fit(
        formulas("spend > 200", "visits > 4", "size = 'S'", "town = 'Porto'")
    ),
}
NOT_IN_PMML = {"ewkm": "EwKm", "mixture": "Mixture", "canberra": "canberra", "binary": "binary"}


@cache
def case(name):
    if name != "ties":
        return CASES[name](), coded(later_shoppers())
    grid = pd.DataFrame(itertools.product(range(-1, 6), repeat=3), columns=list("abc"))
    corners = pd.DataFrame([[0, 2, 4], [2, 4, 0], [4, 0, 2]] * 7, columns=list("abc"))
    return wb.KMeans(clusters=3).fit(corners), grid.assign(id=grid.index)


def ours(model, frame):
    labels = model.score(frame)[model.score_column]
    assert labels.nunique() > 1
    return labels.fillna(0).tolist()


@pytest.mark.parametrize("name", [*CASES, "ties"])
@pytest.mark.parametrize("dialect", ENGINES)
def test_an_engine_gives_our_labels(dialect, name):
    model, frame = case(name)
    named = f"my table {os.getpid()}"
    found = ENGINES[dialect](frame, named, wb.to_sql(model, dialect, named)).sort_values("id")
    assert list(found.columns) == [*frame.columns, model.score_column]
    assert found[model.score_column].astype(float).fillna(0).tolist() == ours(model, frame)


def test_postgres_reads_a_real_as_the_workbench_does():
    frame = pd.DataFrame({"f": [0.1, 0.3, 0.7, 0.9] * 3, "kmeans": 1})
    model = wb.KMeans(clusters=2).fit(
        wb.load(frame, ignore="f").transform(wb.Formula("z", "f >= 0.7"))
    )
    found = ENGINES["postgres"](
        frame.astype({"f": "float32"}), "reals", wb.to_sql(model, "postgres", "reals")
    )
    assert found["kmeans_2"].tolist() == model.labels.tolist()


def test_sqlite_reads_numbers_in_text_and_takes_words_for_blanks():
    model, frame = case("filled")
    texts = frame.assign(spend=frame["spend"].astype(str).fillna("NA"))
    found = ENGINES["sqlite"](texts, "data", wb.to_sql(model))
    assert found["kmeans"].tolist() == ours(model, frame)


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
@pytest.mark.parametrize(("inputs", "clusters"), [(130, 3), (2, 130)])
def test_many_inputs_or_many_clusters_run(dialect, inputs, clusters):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, inputs))).add_prefix("x")
    model = wb.KMeans(clusters=clusters, runs=1).fit(frame)
    found = ENGINES[dialect](frame[:40], "data", wb.to_sql(model, dialect))
    assert found["kmeans"].tolist() == model.labels[:40].tolist()


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_name_can_not_leave_its_quotes_or_its_comment(dialect):
    model = case("recoded")[0].with_names({1: "x\nDROP TABLE y; \\"})
    (query,) = sqlglot.parse(wb.to_sql(model, dialect, 'sales.a"b`; DROP TABLE z'), dialect)
    assert {each.name for each in query.find_all(sqlglot.exp.Column)} >= {ODD, LINES}
    tables = {(each.db, each.name) for each in query.find_all(sqlglot.exp.Table) if each.db}
    assert tables == {("sales", 'a"b`; DROP TABLE z')}


@pytest.mark.parametrize("name", [each for each in CASES if each not in NOT_IN_PMML])
def test_pypmml_gives_our_labels(name):
    model, frame = case(name)
    scorer = needs("pypmml").Model.fromString(wb.to_pmml(model))
    rows = frame.assign(seen=(frame["seen"] - pd.Timestamp(0)).dt.total_seconds())
    found = scorer.predict(rows)[model.score_column]
    assert found.astype(float).fillna(0).tolist() == ours(model, frame)


def test_pypmml_recommends_what_we_do():
    lines = wb.load_sample("grocery_baskets")
    rules = wb.Associate(support=0.01).fit(lines)
    scorer = needs("pypmml").Model.fromString(wb.to_pmml(rules))
    scored = rules.score(top=1)[:150]
    rows = lines.frame.astype(str).rename(
        columns={"basket_id": "transaction", "product_type": "item"}
    )
    rows = rows[rows["transaction"].isin(rows["transaction"].unique()[:150])]
    # It gathers a basket's lines as they come, so the last of them has the answer.
    answers = scorer.predict(rows).assign(basket=rows["transaction"].to_numpy())
    found = answers.drop_duplicates("basket", keep="last")["recommend_1"]
    assert scored["recommend_1"].nunique() > 2
    assert found.fillna("").tolist() == scored["recommend_1"].astype(object).fillna("").tolist()


@pytest.mark.parametrize(("name", "words"), NOT_IN_PMML.items())
def test_what_pmml_lacks_is_refused_by_name(name, words, tmp_path):
    with pytest.raises(wb.WorkbenchError, match=f"{words}.* can't be written as PMML"):
        wb.write_pmml(case(name)[0], tmp_path / "model.pmml")
    assert not list(tmp_path.iterdir())


def test_what_has_no_centers_is_refused_by_name():
    with pytest.raises(wb.WorkbenchError, match=r"^Density.* as SQL"):
        wb.to_sql(wb.Density().fit(wb.load_sample("penguins")))
    with pytest.raises(wb.WorkbenchError, match="rules can't be written as SQL"):
        wb.to_sql(wb.Associate().fit(wb.load_sample("faceplate")))


def test_a_tree_and_a_grouping_say_what_the_export_leaves_out(tmp_path):
    assert "nearest-center" in kinds(wb.write_sql(case("manhattan")[0], tmp_path / "a.sql"))
    grouped = wb.KMeans(clusters=2).fit(table(wb.Group("town", sums="spend")))
    assert "grouped" in kinds(wb.write_sql(grouped, tmp_path / "b.sql"))
    assert "-- The step Group rows" in (tmp_path / "b.sql").read_text()


def test_the_command_writes_what_python_does(tmp_path):
    model = case("recoded")[0]
    model.save(saved := tmp_path / "model.json")
    flags = ["--format", "sql", "--dialect", "postgres", "--table", "crm.people"]
    assert main(["export", str(saved), *flags, "--out", str(tmp_path / "a.sql")]) == 0
    assert (tmp_path / "a.sql").read_text("utf-8") == wb.to_sql(model, "postgres", "crm.people")
    assert main(["export", str(saved), "--format", "pmml", "--out", str(tmp_path / "a.pmml")]) == 0
    assert (tmp_path / "a.pmml").read_text("utf-8") == wb.to_pmml(model)
    assert main(["export", str(saved), "--format", "pmml", "--out", str(saved)]) == 1
