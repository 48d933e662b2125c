import os
import sqlite3
import sys
import zipfile
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import pytest
from engines import postgres, postgres_address
from support import kinds, planted

import workbench as wb
from workbench.cli import main
from workbench.data.addresses import Address
from workbench.export.command_line import command_line
from workbench.project import Draft, Project, Result

PEOPLE = planted((1200, 800, 400))[0].assign(id=np.arange(2400), town=["a%:b", None] * 1200)


@pytest.fixture
def shop(tmp_path):
    with sqlite3.connect(path := tmp_path / "a shop?.sqlite") as connection:
        PEOPLE.to_sql('the "people"', connection, index=False)
        connection.executescript(
            "CREATE TABLE mixed (v); INSERT INTO mixed VALUES (1), ('x'), (2.5)"
        )
    return path


@pytest.fixture
def people():
    name = f"People {os.getpid()}"
    with (engine := postgres()).begin() as connection:
        PEOPLE.to_sql(name, connection, index=False)
    yield name
    with engine.begin() as connection:
        connection.exec_driver_sql(f'DROP TABLE "{name}"')


def test_a_sqlite_file_opens_at_its_largest_table(shop):
    data = wb.load(shop)
    assert data.frame["x0"].tolist() == PEOPLE["x0"].tolist() and "sheet" in kinds(data.notes)
    assert wb.load(shop, table="mixed").columns[0].cells.to_pylist() == ["1", "x", "2.5"]
    with pytest.raises(wb.WorkbenchError, match='no table "nope"'):
        wb.load(shop, table="nope")


def test_a_query_reads_and_can_not_write(shop, tmp_path):
    query = 'SELECT x0 FROM "the ""people""" WHERE town LIKE \'a%:b\' -- half of them'
    assert len(wb.load(shop, query=query)) == 1200
    before = shop.read_bytes()
    for query in ("DELETE FROM mixed RETURNING v", "SELECT 1); DROP TABLE mixed; --"):
        with pytest.raises(wb.WorkbenchError, match="can't be read"):
            wb.load(shop, query=query)
    assert shop.read_bytes() == before
    with pytest.raises(wb.WorkbenchError, match="There is no file"):
        wb.load(f"sqlite:///{tmp_path / 'absent.db'}")
    assert not (tmp_path / "absent.db").exists()


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_a_sample_is_random_and_repeats_with_its_seed(engine, request):
    place, table = (
        (request.getfixturevalue("shop"), None)
        if engine == "sqlite"
        else (postgres_address(), request.getfixturevalue("people"))
    )
    first, again, other = (
        wb.load(place, table=table, sample=300, sample_seed=seed).frame["id"].tolist()
        for seed in (1, 1, 2)
    )
    assert first == again != other and len(set(first)) == 300 and 1000 < np.mean(first) < 1400


def test_a_model_of_a_sample_scores_the_whole_table_in_postgres(people):
    sample = wb.load(postgres_address(), table=people, sample=400).transform(wb.Log("x1"))
    model = wb.KMeans(clusters=3).fit(sample)
    scored = wb.load(
        postgres_address(), query=wb.to_sql(model, "postgres", people), numeric="kmeans"
    ).frame
    assert scored.sort_values("id")["kmeans"].tolist() == model.score(PEOPLE)["kmeans"].tolist()
    assert scored["kmeans"].value_counts().tolist() == [1200, 800, 400]


def test_postgres_types_come_through():
    query = (
        "SELECT n::numeric(9, 2) / 4 AS money, DATE '2024-01-01' + n AS day, n > 2 AS late, "
        "md5(n::text)::uuid AS id, ARRAY[n] AS list, now() AS seen, NULL::int AS nothing "
        "FROM generate_series(1, 4) n"
    )
    frame = wb.load(postgres_address(), query=query).frame
    assert frame["money"].tolist() == [0.25, 0.5, 0.75, 1]
    assert frame["day"][0] == pd.Timestamp("2024-01-02") and len(frame["id"][0]) == 36


def test_postgres_is_only_read(people):
    with pytest.raises(wb.WorkbenchError, match="read-only"):
        wb.load(postgres_address(), query=f'SELECT * FROM "{people}" FOR UPDATE')


def test_a_password_reaches_no_project_log_model_or_report(people, tmp_path, monkeypatch):
    password = urlsplit(postgres_address()).password
    model = wb.KMeans(clusters=2).fit(data := wb.load(postgres_address(), table=people, sample=99))
    project = Project(Draft(data), [result := Result(model)], [result])
    wb.save_project(project, tmp_path / "a.mwb")
    wb.write_report(tmp_path / "a.html", model)
    with zipfile.ZipFile(tmp_path / "a.mwb") as archive:
        texts = [archive.read(name).decode("latin-1") for name in archive.namelist()]
    texts += [
        project.script,
        command_line(model),
        repr(data.source),
        (tmp_path / "a.html").read_text(),
    ]
    assert not any(secret in text for text in texts for secret in (password, unquote(password)))
    monkeypatch.setenv("WORKBENCH_PASSWORD", unquote(password))
    exec(project.script, again := {})
    assert again["kmeans"].labels.equals(model.labels)


def test_a_wrong_password_is_not_repeated(capsys):
    address = postgres_address().replace(urlsplit(postgres_address()).password, "hunter2")
    assert main(["describe", address, "--table", "x"]) == 1
    told = capsys.readouterr().err
    assert "password authentication failed" in told and "hunter2" not in told


@pytest.mark.parametrize(
    ("typed", "shown", "password"),
    [
        ("postgresql://ann:p%40ss@host/db", "postgresql://ann@host/db", "p@ss"),
        ("postgresql://ann:p@s/s?#@host:5/db", "postgresql://ann@host:5/db", "p@s/s?#"),
        ("postgresql://ann:a?b=c@host/db", "postgresql://ann@host/db", "a?b=c"),
        ("postgresql:/ann:pw@host/db", "postgresql://ann@host/db", "pw"),
        ("postgresql://host/db?user=a@b&password=pw", "postgresql://host/db?user=a%40b", ""),
        ("mssql+pyodbc:///?odbc_connect=UID%3Da%3BPWD%3Dpw", "mssql+pyodbc:///", ""),
    ],
)
def test_an_address_is_parted_from_its_password(typed, shown, password):
    assert (Address.of(typed).shown, Address.of(typed).password) == (shown, password)


@pytest.mark.parametrize(
    ("start", "package"), [("mysql", "pymysql"), ("snowflake", "snowflake-sqlalchemy")]
)
def test_a_missing_driver_names_its_package(start, package, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(wb.WorkbenchError, match=f'pip install "{package}"'):
        wb.load(f"{start}://ann:pw@127.0.0.1:1/db")


@pytest.mark.parametrize(
    "typed", ["ann:hunter2@host/db", "postgresql//ann:hunter2@host/db", "host=h password=hunter2"]
)
def test_a_mistyped_address_is_not_repeated(typed, shop, capsys):
    assert main(["describe", typed]) == 1
    with pytest.raises(SystemExit):
        main(["describe", str(shop), typed, "postgresql://ann:hunter2@host/db"])
    assert "hunter2" not in capsys.readouterr().err


def test_a_stale_view_and_a_closing_comment_do_no_harm(shop):
    with sqlite3.connect(shop) as connection:
        connection.executescript("CREATE VIEW old AS SELECT * FROM mixed; DROP TABLE mixed")
    assert len(wb.load(shop)) == 2400 and len(wb.load(shop, query="SELECT 1 AS a; -- done")) == 1


def test_blobs_are_text_or_else_hexadecimal(shop):
    query = (
        "SELECT x'ff00' AS raw, 1 AS mixed UNION ALL SELECT x'61', x'fe' "
        "UNION ALL SELECT NULL, x'62'"
    )
    raw, mixed = wb.load(shop, query=query).columns
    assert raw.cells.to_pylist() == ["0xff00", "a", None]
    assert mixed.cells.to_pylist() == ["1", "0xfe", "b"]
