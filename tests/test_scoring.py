import json

import numpy as np
import pytest
from support import FIXTURES, SAMPLES, cells, note

import workbench as wb
from workbench.results.scores import Scoring

GAPS = "id,x,y / r1,1,1 / r2,,2 / r3,2,1 / r4,50,50 / r5,51, / r6,52,51 / r7,1,2"
CORNERS = "x,y / 0,100 / 1,101 / 2,102 / 100,0 / 101,1 / 102,2"


def fit(path, k=2, **keywords):
    return wb.KMeans(k, rescale="none").fit(wb.load(path, **keywords))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "scored.csv"


def test_scores_stay_on_their_rows(write, out):
    model = fit(write(GAPS))
    assert note(model.notes, "left-out").text.startswith("2 of 7 rows")
    model.write_scores(out)
    scores = ["kmeans", "1", "", "1", "2", "", "2", "1"]
    assert out.read_text().splitlines() == [
        f"{row},{score}" for row, score in zip(GAPS.split(" / "), scores, strict=True)
    ]


def test_held_out_rows_get_the_rule(out):
    data = wb.load(SAMPLES / "wholesale.csv", partition=(70, 15, 15))
    model = wb.KMeans(4).fit(data)
    assert model.labels.notna().tolist() == (data.parts == 0).tolist()
    training = data.frame[data.parts == 0].iloc[:, 2:]
    apart = (
        data.frame.iloc[:, 2:].to_numpy()[:, None] - model.centers.to_numpy()
    ) / training.std().to_numpy()
    nearest = (apart**2).sum(axis=2).argmin(axis=1) + 1
    assert model.score()["kmeans"].tolist() == nearest.tolist()
    test = model.scores(None, Scoring(rows="test", include="idents"))
    assert test.file_name == "wholesale_test_score_idents.csv"
    test.write(out)
    rows = np.flatnonzero(data.parts == 2)
    assert cells(out) == [["row", "kmeans"], *([str(row + 1), str(nearest[row])] for row in rows)]


def test_identifiers_never_pass_through_a_float(write, out):
    ids = ["9007199254740992", "9007199254740993", "1234567890123456781", "00420", "420"]
    model = fit(
        write(
            "id,x / " + " / ".join(f"{a},{b}" for a, b in zip(ids, [1, 2, 3, 51, 52], strict=True))
        )
    )
    model.write_scores(out, include="idents")
    assert cells(out) == [["id", "kmeans"], *map(list, zip(ids, "11122", strict=True))]
    assert model.score()["id"].tolist() == ids


def test_an_export_can_be_clustered_and_scored_again(write, out):
    fit(write(CORNERS)).write_scores(out, center_distance=True, probabilities=True)
    again = fit(out)
    assert again.preparation.inputs == ("x", "y")
    scored = again.score()
    assert scored.columns[-1] == "kmeans_2"
    assert scored["kmeans"].tolist() == scored["kmeans_2"].tolist() == [1, 1, 1, 2, 2, 2]


def test_columns_are_matched_by_name(write):
    model = fit(write(CORNERS))
    scored = model.score(wb.load(write("Y ,note,x / 100,hi,0 / 0,lo,100", "new.csv")))
    assert scored[["note", "kmeans"]].to_dict("list") == {"note": ["hi", "lo"], "kmeans": [1, 2]}
    with pytest.raises(wb.WorkbenchError, match='no column "y"'):
        model.score(wb.load(write("x,z / 1,2", "new.csv")))


def test_a_model_remembers_types_and_missing_codes(write, tmp_path):
    fit(write(CORNERS), missing=[-200]).save(tmp_path / "model.json")
    new = wb.load(write("x,y / " + "0,100.5 / 100,0.5 / -200,7.5 / " * 20, "new.csv"))
    assert new.columns[0].type == "categorical"
    scores = wb.load_model(tmp_path / "model.json").score(new)["kmeans"]
    assert scores[:3].fillna(0).tolist() == [1, 2, 0]


def test_distances_and_probabilities(write):
    model = fit(write("x / 0 / 2 / 9 / 11"))
    scored = model.score(
        wb.load(write("x / 1 / 4 / 5.5", "new.csv")), center_distance=True, probabilities=True
    )
    assert scored["kmeans_distance"].tolist() == [0, 3, 4.5]
    assert scored["kmeans_probability_1"].tolist() == pytest.approx([1, 0.8, 0.5])
    assert scored["kmeans_probability_2"].tolist() == pytest.approx([0, 0.2, 0.5])


def test_a_tied_row_scores_as_it_was_fitted(write, tmp_path):
    data = wb.load(write("x / -2 / 2 / 4 / 4 / 4"))
    model = wb.KMeans(start=[0, 4], rescale="none").fit(data)
    model.save(tmp_path / "model.json")
    assert model.labels.tolist() == [2, 2, 1, 1, 1]
    assert wb.load_model(tmp_path / "model.json").score(data)["kmeans"].tolist() == [2, 2, 1, 1, 1]


def test_a_scored_file_keeps_its_sources_style(write, out):
    fit(write("name;x / Zoë;0,5 / b;1,5 / c;10 / d;12")).write_scores(out, center_distance=True)
    assert out.read_bytes().startswith(
        "\ufeffname;x;kmeans;kmeans_distance\nZoë;0,5;1;0,5\n".encode()
    )


def test_an_input_is_never_replaced(write):
    path, other = write(CORNERS), write("x,y / 1,2", "other.csv")
    model = fit(path)
    for attempt in (
        lambda: model.write_scores(path),
        lambda: model.write_scores(path, wb.load(other)),
        lambda: model.write_scores(other, wb.load(other)),
        lambda: model.save(path),
    ):
        with pytest.raises(wb.WorkbenchError, match="is an input"):
            attempt()
    assert cells(path)[0] == cells(other)[0] == ["x", "y"]


def test_a_model_file_of_version_1_opens():
    model = wb.load_model(FIXTURES / "kmeans-version-1.json")
    scores = model.score(wb.load_sample("penguins"))["kmeans"]
    assert scores.value_counts().to_dict() == {1: 132, 2: 123, 3: 87}
    assert model.within_ss == pytest.approx(378.283168)
    tree = wb.load_model(FIXTURES / "gower-version-1.json")
    scores = tree.score(wb.load_sample("penguins"), center_distance=True)
    assert scores["hclust"].value_counts().to_dict() == {1: 146, 2: 119, 3: 68}
    assert (scores["hclust_distance"].sum(), tree.explained) == pytest.approx((56.104493, 0.597572))


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("ewkm", [123, 118, 101]),
        ("kprototypes", [129, 119, 85]),
        ("fuzzy", [132, 123, 87]),
        ("mixture", [119, 114, 109]),
    ],
)
def test_a_model_file_of_version_2_scores(name, sizes):
    scores = wb.load_model(FIXTURES / f"{name}-version-2.json").score(wb.load_sample("penguins"))
    assert scores[name].value_counts().sort_index().tolist() == sizes


def test_a_model_file_of_version_2_describes():
    assert wb.load_model(FIXTURES / "bicluster-version-2.json").biclusters.rows.tolist() == [
        36,
        31,
        24,
    ]
    assert wb.load_model(FIXTURES / "density-version-2.json").title == "Density, 2 clusters"


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("ewkm", lambda model: model["clusters"][0]["weights"].pop()),
        ("fuzzy", lambda model: model.update(fuzziness=1)),
        ("fuzzy", lambda model: model.update(rule="other")),
        ("mixture", lambda model: model["clusters"][0].update(covariance=[[0] * 5] * 5)),
        ("kprototypes", lambda model: model["distance_weights"].pop()),
        ("kprototypes", lambda model: model["inputs"][0].update(levels=["Adelie"])),
    ],
)
def test_a_damaged_rule(write, name, damage):
    document = json.loads((FIXTURES / f"{name}-version-2.json").read_text())
    damage(document)
    with pytest.raises(wb.WorkbenchError, match="damaged"):
        wb.load_model(write(json.dumps(document), "model.json"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda model: model.update(version=99), "newer"),
        (lambda model: model.pop("clusters"), 'no "clusters"'),
        (lambda model: model["clusters"][0]["center"].pop(), "damaged"),
        (lambda model: model["clusters"][0].update(number=7), "damaged"),
        (lambda model: model["inputs"][0].update(scale=0), "damaged"),
        (lambda model: model["inputs"][0].update(offset=None), "damaged"),
        (lambda model: model.update(inputs=3), "damaged"),
    ],
)
def test_a_damaged_model_file(write, damage, cause):
    document = json.loads((FIXTURES / "kmeans-version-1.json").read_text())
    damage(document)
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.load_model(write(json.dumps(document), "model.json"))


def test_a_model_file_holds_no_rows(write, tmp_path):
    fit(write(GAPS)).save(tmp_path / "model.json")
    assert "r1" not in (tmp_path / "model.json").read_text()
    with pytest.raises(wb.WorkbenchError, match="holds no rows"):
        wb.load_model(tmp_path / "model.json").score()


def test_a_row_alone_takes_the_decimal_mark_of_the_fit(write):
    model = fit(write("id\tx / a\t0,5 / b\t1,125 / c\t900,25 / d\t1200"))
    assert model.score(wb.load(write("id\tx / b\t1,125", "new.csv")))["kmeans"].tolist() == [1]


def test_a_file_in_another_style_scores_alike(write):
    rows = "Spend,land,grade / 1200.5,NA,1 / 1300.25,NA,1 / 1250,NA,2 / 9.5,ZA,2 / 12.75,ZA,3"
    model = wb.KPrototypes(2).fit(wb.load(write(rows), categorical="grade"))
    other = write(" GRADE ;other;land; spend / 1;NA;NA;1.200,50 / 3;2,5;za;12,75", "other.csv")
    scored = model.score(wb.load(other), center_distance=True)
    own = model.score(center_distance=True).iloc[[0, 4], -2:]
    assert scored.iloc[:, -2:].to_numpy().tolist() == own.to_numpy().tolist()


def test_a_word_that_the_fit_read_as_missing_is_missing_in_a_row_alone(write):
    model = wb.KPrototypes(2).fit(wb.load(write("x,dir / 1.5,N / NA,N / 2.5,NA / 9.5,S / 9,S")))
    assert model.score(wb.load(write("x,dir / 2.5,NA", "row.csv")))["kprototypes"].isna().all()


def test_scores_do_not_replace_the_models_own_file(write, tmp_path):
    table, path = wb.load(write("x / 1 / 2 / 9")), tmp_path / "model.csv"
    wb.KMeans(2).fit(table).save(path)
    with pytest.raises(wb.WorkbenchError, match="is an input"):
        wb.load_model(path).write_scores(path, table)


def test_a_scored_frame_is_the_users_to_change(write):
    model = wb.KMeans(2).fit(wb.load(write("x / 1.5 / 2 / 9")))
    frame = model.score()
    frame.loc[0, ["x", "kmeans"]] = 0
    assert model.score().to_dict("list") == {"x": [1.5, 2, 9], "kmeans": [1, 1, 2]}


@pytest.mark.parametrize(
    ("table", "number"), [("examples", 0), ("examples", 3), ("members", -1), ("members", 3)]
)
def test_a_table_of_a_cluster_that_does_not_exist(write, table, number):
    model = wb.KMeans(2).fit(wb.load(write("x / 1.5 / 2 / 9")))
    with pytest.raises(wb.WorkbenchError, match=f"no cluster {number}. They go from 1 to 2"):
        getattr(wb.tables, table)(model, number)


def test_a_blank_is_named_by_its_column_and_not_by_the_components():
    data = wb.load_sample("wholesale")
    model = wb.KMeans(3).fit(data.transform(wb.PrincipalComponents()))
    new = wb.load(data.frame.assign(Milk=data.frame["Milk"].mask(data.frame.index < 2)))
    (text,) = (each.text for each in model.scores(new, model.scoring()).notes)
    assert text.endswith("because of blanks: 2 in Milk.")


def test_a_missing_column_is_told_beside_those_that_were_not_matched():
    frame = wb.load_sample("wholesale").frame
    with pytest.raises(wb.WorkbenchError, match=r'"Milk"\. Its other column is Dairy\.$'):
        wb.KMeans(3).fit(frame.iloc[:, 2:]).score(
            frame.iloc[:, 2:].rename(columns={"Milk": "Dairy"})
        )
