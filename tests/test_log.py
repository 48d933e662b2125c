import shlex
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
from work import awkward_file, every_result

import workbench as wb
from workbench.cli import main
from workbench.core.calls import Call
from workbench.export.command_line import command_line
from workbench.project import Draft, Project, Result
from workbench.results.steps_file import ALL_STEPS


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    return every_result(awkward_file(folder), folder)


def test_the_script_writes_the_same_bytes_for_every_method_step_and_export(results, tmp_path):
    assert {kind.__name__ for kind in ALL_STEPS} <= results.keys()
    project, out = Project(None, list(results.values())), tmp_path / "out"
    out.mkdir()
    for name, result in results.items():
        model, table, stem = result.model, result.model.fitted_table, out / name
        calls = [
            Call("write_scores", (stem.with_suffix(".csv"),), on=model),
            Call("save", (stem.with_suffix(".json"),), on=model),
            Call("write_sql", (model, stem.with_suffix(".sql")), {"dialect": "postgres"}),
            Call("write_pmml", (model, stem.with_suffix(".pmml"))),
            Call("save_steps", (table.steps if table else (), stem.with_suffix(".steps.json"))),
        ]
        for call in calls:
            with suppress(wb.WorkbenchError):
                getattr(call.on or wb, call.name)(*call.arguments, **call.keywords)
                project.record(call, stem)
    written = {each.name: each.read_bytes() for each in out.iterdir()}
    assert len(written) > 4 * len(results)
    shutil.rmtree(out)
    out.mkdir()
    (script := tmp_path / "log.py").write_text(project.script, "utf-8")
    subprocess.run([sys.executable, script], check=True)
    assert [name for name, raw in written.items() if (out / name).read_bytes() != raw] == []


def test_each_command_makes_its_result_again(results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused = []
    for name, result in results.items():
        model = result.model
        try:
            words = shlex.split(command_line(model))
        except wb.WorkbenchError:
            refused.append(name)
            continue
        assert main(words[1:]) == 0, name
        (model.write if words[1] == "associate" else model.write_scores)("ours.csv")
        assert (tmp_path / words[-1]).read_bytes() == (tmp_path / "ours.csv").read_bytes(), name
    assert refused == ["ClustersOf", "started", "opened", "refitted"]


def test_a_plain_piece_of_work_reads_plainly():
    data = wb.load_sample("wholesale").transform(wb.Formula("Food", "Fresh + Milk"), wb.Log())
    model = wb.KMeans(clusters=6).fit(data).with_names({1: "Cafes"})
    assert Project(Draft(data), [Result(model)]).script.splitlines() == [
        "import workbench as wb",
        "",
        'data = wb.load_sample("wholesale", ignore=["Channel", "Region"])',
        'prepared = data.transform(wb.Formula("Food", "Fresh + Milk"), wb.Log())',
        "kmeans = wb.KMeans(clusters=6, seed=42).fit(prepared)",
        'named = kmeans.with_names({1: "Cafes"})',
    ]
