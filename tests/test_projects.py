import json
import multiprocessing
import random
import socket
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from work import awkward_file, every_result

import workbench as wb
from workbench.algorithms.method import Method
from workbench.cli import main
from workbench.project import Draft, Project, Result
from workbench.results.model_file import model_document

FIXTURE = Path(__file__).parent / "fixtures" / "project-version-1.mwb"


def project_of(results, data):
    return Project(Draft(data), list(results), list(results))


def told(result):
    model = result.model
    notes = [(note.text, note.remedy and note.remedy.label) for note in model.notes]
    facts = [model.title, notes, json.dumps(model_document(model), default=np.ndarray.tolist)]
    if (table := model.fitted_table) is not None:
        facts += [model.score().to_csv(), table.frame.to_csv(), list(map(str, table.notes))]
    return [*facts, result.sweep and result.sweep.table.to_csv(), result.file_name]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    results = every_result(awkward_file(folder), folder)
    project = project_of(results.values(), results["KMeans"].model.data)
    wb.save_project(project, folder / "all.mwb")
    return project, folder / "all.mwb"


def test_every_result_comes_back_with_no_source_no_fit_and_no_network(whole, monkeypatch):
    project, path = whole
    before = list(map(told, project.results))
    for each in path.parent.glob("*.*"):
        if each != path:
            each.unlink()
    for kind in [Method, *Method.__subclasses__(), wb.KMeans, wb.Associate]:
        monkeypatch.setattr(kind, "fit", None)
    monkeypatch.setattr(socket, "socket", None)
    opened = wb.open_project(path)
    for old, new in zip(before, opened.results, strict=True):
        assert told(new) == old
    assert list(map(opened.is_out_of_date, opened.models)) == list(
        map(project.is_out_of_date, project.models)
    )
    assert opened.script == project.script


def test_a_project_holds_only_json_and_parquet_and_names_no_class_path(whole):
    with zipfile.ZipFile(whole[1]) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".parquet"}
        document = json.loads(archive.read("project.json"))
    assert (document["format"], document["version"]) == ("mining-workbench-project", 1)
    assert "workbench." not in json.dumps(document["parts"])


def test_the_first_version_opens_whole(tmp_path):
    project = wb.open_project(FIXTURE)
    kmeans, tree, rules = project.models
    assert len(project.data) == 344 and [each.title for each in project.data.steps] == [
        "Formula",
        "Log",
    ]
    assert kmeans.names[1] == "Small bills" and kmeans.sizes.sum() == 342
    assert (kmeans.score(project.data.frame[:0].reindex([0])).shape[0], tree.cut(2).k) == (1, 2)
    assert kmeans.compare("species").adjusted_rand > 0.8
    assert len(rules) > 0 and project.results[0].sweep.suggested in (2, 3)
    assert main(["report", str(FIXTURE), "--out", str(tmp_path / "report.html")]) == 0
    assert "Small bills" in (tmp_path / "report.html").read_text("utf-8")


def rewritten(path, change):
    with zipfile.ZipFile(FIXTURE) as old, zipfile.ZipFile(path, "w") as new:
        document = json.loads(old.read("project.json"))
        change(document)
        for name in old.namelist():
            new.writestr(name, json.dumps(document) if name == "project.json" else old.read(name))
    return path


def test_a_newer_version_asks_for_an_upgrade(tmp_path):
    with pytest.raises(wb.WorkbenchError, match="newer Mining Workbench"):
        wb.open_project(rewritten(tmp_path / "new.mwb", lambda each: each.update(version=2)))


@pytest.mark.parametrize("seed", range(12))
def test_damaged_bytes_are_told(seed, tmp_path):
    raw, at = FIXTURE.read_bytes(), random.Random(seed).randrange(FIXTURE.stat().st_size - 3000)
    (path := tmp_path / "bad.mwb").write_bytes(
        raw[:at] if seed % 2 else raw[:at] + bytes(200) + raw[at + 200 :]
    )
    with pytest.raises(wb.WorkbenchError, match=r"bad\.mwb is not a project file, or it has been"):
        wb.open_project(path)


@pytest.mark.kernels
def test_a_wrong_value_anywhere_is_refused_or_harmless(tmp_path):
    draw, refused = random.Random(0), 0

    def spoil(document):
        part = draw.choice(document["parts"])
        part[draw.choice(list(part))] = draw.choice(
            [None, -1, 0, 3, 7, "x", [], {}, [[1, 2]], 1e30]
        )

    for _ in range(60):
        try:
            for model in wb.open_project(rewritten(tmp_path / "bad.mwb", spoil)).models:
                assert model.title
        except wb.WorkbenchError:
            refused += 1
    assert refused > 30


def save_in_turn(projects, path, began):
    while True:
        for project in projects:
            began.set()
            wb.save_project(project, path)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="it forks")
def test_a_hundred_kills_during_a_save_leave_the_old_project_or_the_new(tmp_path):
    frames = [pd.DataFrame(np.random.default_rng(rows).random((rows, 4))) for rows in (3000, 4000)]
    projects, path = [project_of([], wb.load(each)) for each in frames], tmp_path / "work.mwb"
    for project in projects:
        wb.save_project(project, path)
    context, draw, found = multiprocessing.get_context("fork"), random.Random(0), set()
    for _ in range(100):
        saver = context.Process(
            target=save_in_turn, args=(projects, path, began := context.Event())
        )
        saver.start()
        assert began.wait(30)
        time.sleep(draw.uniform(0, 0.02))
        saver.kill()
        saver.join()
        found.add(len(wb.open_project(path).data))
    assert found <= {3000, 4000}
    assert len(list(tmp_path.iterdir())) > 1, "no kill left a draft, so none came during a save"


def test_a_project_does_not_replace_its_table(write):
    path = write("x,y / 1,2 / 3,5")
    with pytest.raises(wb.WorkbenchError, match="is an input"):
        wb.save_project(project_of([], wb.load(path)), path)


def test_a_branch_keeps_its_name_through_other_cuts_and_a_save(tmp_path):
    tree = wb.Hierarchical(clusters=3).fit(wb.load_sample("utilities"))
    moved = replace(Result(tree), model=tree.with_names({1: "Big"})).cut(22, lambda _: None)
    wb.save_project(project_of([moved], tree.data), tmp_path / "a.mwb")
    back = wb.open_project(tmp_path / "a.mwb").results[0].cut(3, lambda _: None)
    assert back.model.names.tolist() == ["Big", *tree.names[1:]]


def test_a_project_for_showing_has_its_measures_ready(monkeypatch):
    plain, ready = wb.open_project(FIXTURE), wb.open_project(FIXTURE, summarized=True)
    expected = plain.models[0].measures()
    monkeypatch.setattr("workbench.results.clustering.silhouette_of", None)
    assert ready.models[0].measures() == expected
