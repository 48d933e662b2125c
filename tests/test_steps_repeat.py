"""Any list of steps gives a row the same values alone as within its table, through a model file."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FIXTURES, SAMPLES, cells

import workbench as wb
from workbench.cli import main
from workbench.core.progress import silent

NUMBERS = st.lists(st.sampled_from(["a", "b", "c c"]), unique=True).map(tuple)
STEPS = st.one_of(
    *(st.builds(kind, NUMBERS) for kind in (wb.Log, wb.SquareRoot, wb.MostNormal, wb.Rank)),
    st.builds(wb.Rescale, NUMBERS, st.sampled_from(["standard", "range", "robust"])),
    *(st.builds(kind, NUMBERS, st.just(5), st.just(90)) for kind in (wb.Winsorize, wb.Trim)),
    st.builds(wb.Fill, NUMBERS, st.sampled_from(["mean", "median", "mode", 0])),
    st.builds(wb.Bin, NUMBERS, st.sampled_from(["quantile", "width", "kmeans"])),
    st.builds(wb.PrincipalComponents, NUMBERS, st.integers(0, 2)),
    st.builds(
        wb.Formula,
        st.sampled_from(["new", "newer"]),
        st.sampled_from(
            [
                "a / b",
                "a < c c",
                "log(a) + code",
                'if(kind = "p", "in", kind)',
                "month(day) * size",
                "exp(new / 100)",
            ]
        ),
    ),
    st.builds(
        wb.Filter, st.sampled_from(["a > 0.3", 'kind != "q"', "not blank(b)", 'size >= "m"'])
    ),
    st.sampled_from(
        [wb.Indicators(), wb.MergeRare(below=0.1), wb.DaysSince(), wb.Fill("kind", "mode")]
    ),
)


def awkward_frame():
    random, rows = np.random.default_rng(5), 60
    frame = pd.DataFrame(
        {
            "a": random.lognormal(size=rows),
            "b": random.integers(-2, 6, rows).astype(float),
            "c c": random.normal(1e9, 1, rows),
            "code": random.integers(1, 3, rows),
            "kind": random.choice([*"pqrst"], rows, p=[0.5, 0.3, 0.1, 0.05, 0.05]),
            "size": random.choice([*"sml"], rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, rows), "D"),
        }
    )
    return frame.mask(random.random(frame.shape) < 0.05).astype({"code": "Int64"})


@given(
    st.lists(STEPS, min_size=1, max_size=6), st.lists(st.integers(0, 59), min_size=3, max_size=3)
)
def test_a_row_gets_the_same_values_alone(steps, rows):
    frame = awkward_frame()
    table = wb.load(frame, order={"size": [*"sml"]}, partition=(70, 15, 15))
    for step in steps:
        with suppress(wb.WorkbenchError):
            table = table.transform(step)
    assume(table.steps)
    model = wb.KPrototypes(clusters=2, runs=1, blanks="fill").fit(table)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder) / "model.json")
        saved = wb.load_model(Path(folder) / "model.json")
    whole = model.score()
    for row in rows:
        alone = wb.load(frame.iloc[[row]])
        staged = saved.steps.repeated(alone, table.by_name, silent)[0]
        for name in {name for each in saved.steps.operations for name in each.writes}:
            own, expected = (
                staged.by_name[name].seen.series()[0],
                table.by_name[name].seen.series()[row],
            )
            assert own == expected or (pd.isna(own) and pd.isna(expected)), name
        assert saved.score(alone)["kprototypes"].equals(whole["kprototypes"].iloc[[row]])


def test_a_list_of_steps_survives_its_file_and_runs_from_the_command_line(tmp_path, write, capsys):
    wholesale = wb.load_sample("wholesale")
    steps = [
        wb.Join(write("Region,Town / 1,Lisbon / 2,Oporto"), by="Region"),
        wb.ClustersOf(wb.KMeans(clusters=2).fit(wholesale), "first"),
        wb.Formula("Food", "Fresh + Milk"),
        wb.Keep(np.arange(440) % 7 > 0),
        wb.Log(),
    ]
    wb.save_steps(steps, tmp_path / "steps.json")
    table = wholesale.transform(*steps)
    pd.testing.assert_frame_equal(
        wholesale.transform(*wb.load_steps(tmp_path / "steps.json")).frame, table.frame
    )
    common = [
        str(SAMPLES / "wholesale.csv"),
        "--steps",
        str(tmp_path / "steps.json"),
        "--ignore",
        "Milk",
    ]
    out = tmp_path / "out.csv"
    assert main(["cluster", *common, "--ignore", "Food", "--clusters", "3", "--out", str(out)]) == 0
    expected = wb.KMeans(clusters=3).fit(table.with_roles({"Food": "ignore", "Milk": "ignore"}))
    assert pd.read_csv(out)["kmeans"].astype("Int64").equals(expected.labels)
    assert main(["transform", *common, "--out", str(out)]) == 0
    np.testing.assert_allclose(pd.read_csv(out)["Food"], table.frame["Food"])
    assert main(["transform", *common, "--out", str(tmp_path / "table.csv")]) == 1
    assert "is an input" in capsys.readouterr().err
    assert len(cells(tmp_path / "table.csv")) == 3


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('[{"step": "eval"}]', 'step 1: There is no step "eval"'),
        ('[{"step": "Log"}, {"step": "Log", "base": 2}]', 'step 2: Log has no option "base"'),
        ('[{"step": "Bin", "bins": 1}]', "Bins can't be 1"),
        ('[{"step": "Log",\n}]', "no valid JSON at line 2"),
        ("[3]", "not a steps file"),
        ('{"format": "mining-workbench-steps", "version": 99}', "newer"),
    ],
)
def test_a_bad_list_of_steps_gets_a_plain_error(write, text, told):
    with pytest.raises(wb.WorkbenchError, match=told):
        wb.load_steps(write(text.encode(), "steps.json"))


def test_a_model_of_format_3_still_scores():
    saved = wb.load_model(FIXTURES / "steps-version-3.json")
    scored = saved.score(wb.load_sample("wholesale"))
    assert scored["Food"][0] == 12669 + 9656
    assert scored["kmeans"].value_counts().tolist() == saved.sizes.tolist()


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in list(value)[:12] if isinstance(value, dict) else range(min(len(value), 12)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path


def test_damage_to_a_models_steps_never_gets_a_traceback(tmp_path):
    text, rows = (
        (FIXTURES / "steps-version-3.json").read_text(),
        wb.load_sample("wholesale").frame[:3],
    )
    refused = 0
    places = [
        path
        for path in leaves(json.loads(text)["steps"])
        if not isinstance(path[-1], int) or not path[-1]
    ]
    for path in places:
        for wrong in ("Channel", "date", -1, None):
            document = json.loads(text)
            holder = document["steps"]
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = wrong
            (tmp_path / "model.json").write_text(json.dumps(document))
            try:
                wb.load_model(tmp_path / "model.json").score(rows)
            except wb.WorkbenchError:
                refused += 1
    assert refused > 2 * len(places)
