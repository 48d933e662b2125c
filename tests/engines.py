"""Real engines that run an exported model. Each is skipped where it isn't installed."""

import os
import shutil
import sqlite3

import pandas as pd
import pyarrow as pa
import pytest


def needs(module):
    """CI has them all, so there a missing one is a failure."""
    if os.environ.get("WORKBENCH_TEST_POSTGRES"):
        return __import__(module)
    if module in ("pyspark", "pypmml") and not shutil.which("java"):
        pytest.skip("there is no Java")
    return pytest.importorskip(module)


def postgres_address():
    if not (address := os.environ.get("WORKBENCH_TEST_POSTGRES")):
        pytest.skip("WORKBENCH_TEST_POSTGRES is not set")
    return address


def postgres():
    import sqlalchemy

    address = postgres_address().replace("postgresql:", "postgresql+psycopg:")
    return sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool)


def on_sqlite(frame, table, query):
    with sqlite3.connect(":memory:") as connection:
        frame.to_sql(table, connection, index=False)
        return pd.read_sql(query, connection)


def on_duckdb(frame, table, query):
    with needs("duckdb").connect() as connection:
        connection.register(table, frame)
        return connection.sql(query).df()


def on_postgres(frame, table, query):
    with postgres().connect() as connection, connection.begin() as transaction:
        frame.to_sql(table, connection, index=False)
        cursor = connection.connection.cursor().execute(query)
        found = pd.DataFrame(cursor.fetchall(), columns=[each.name for each in cursor.description])
        transaction.rollback()
        return found


def on_spark(frame, table, query):
    needs("pyspark")
    from pyspark.sql import SparkSession

    options = {"spark.ui.enabled": "false", "spark.sql.session.timeZone": "UTC"}
    options |= {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
    session = SparkSession.builder.master("local[1]").config(map=options).getOrCreate()
    rows = session.createDataFrame(pa.Table.from_pandas(frame, preserve_index=False))
    rows.createOrReplaceTempView(f"`{table}`")
    found = session.sql(query)
    return pd.DataFrame(map(tuple, found.collect()), columns=found.columns)


ENGINES = {"sqlite": on_sqlite, "duckdb": on_duckdb, "postgres": on_postgres, "spark": on_spark}
