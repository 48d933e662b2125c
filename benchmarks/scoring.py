"""Large files, databases and SQL, beside pandas. It takes a number of rows."""

import pickle
import sqlite3
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

import workbench as wb
from benchmarks.harness import heading, measured, process, race, row
from benchmarks.tables import groups

ROWS = int(sys.argv[1]) if sys.argv[1:] else 20_000_000
PEER = """
import pickle, sys, pandas as pd
model, kind = pickle.load(open(sys.argv[1], "rb")), sys.argv[2].rpartition(".")[2]
frame = getattr(pd, f"read_{kind}")(sys.argv[2])
frame["kmeans"] = model.predict(frame[model.feature_names_in_]) + 1
getattr(frame, f"to_{kind}")(sys.argv[3], index=False)
"""


def files(folder, frame):
    from sklearn import cluster, pipeline, preprocessing

    wb.KMeans(clusters=8).fit(frame[:50_000]).save(folder / "model.json")
    peer = pipeline.make_pipeline(preprocessing.StandardScaler(), cluster.KMeans(8))
    (folder / "peer").write_bytes(pickle.dumps(peer.fit(frame[:50_000].drop(columns="id"))))
    schema = pa.Table.from_pandas(frame).schema
    with (
        pq.ParquetWriter(folder / "in.parquet", schema) as parquet,
        pyarrow.csv.CSVWriter(folder / "in.csv", schema) as text,
    ):
        for start in range(0, ROWS, len(frame)):
            table = pa.Table.from_pandas(frame.assign(id=frame["id"] + start)[: ROWS - start])
            parquet.write_table(table)
            text.write_table(table)
    heading("Scoring a file, as whole commands", "A pandas and scikit-learn script")
    for kind in ("csv", "parquet"):
        source, out = folder / f"in.{kind}", folder / f"out.{kind}"
        own, held = measured(
            "-m", "workbench", "score", folder / "model.json", source, "--out", out
        )
        other, theirs = measured("-c", PEER, folder / "peer", source, out)
        row(f"{kind}, {ROWS:,} x 7", own, other, f"{held:,} MB against {theirs:,} MB")
    frame[:1000].to_csv(small := folder / "small.csv", index=False)
    ours = process(
        "-m", "workbench", "score", folder / "model.json", small, "--out", folder / "a.csv"
    )
    race("csv, 1,000 x 7", ours, process("-c", PEER, folder / "peer", small, folder / "b.csv"))


def in_a_database(folder, frame):
    model = wb.KMeans(clusters=8).fit(frame)
    heading("1,000,000 x 7", "pandas")
    with sqlite3.connect(folder / "a.db") as connection:
        frame.to_sql("data", connection, index=False)

        def read():
            return pd.read_sql("SELECT * FROM data", connection)

        race("Open a SQLite table", lambda: wb.load(folder / "a.db"), read, 1)
        query = f"SELECT kmeans FROM ({wb.to_sql(model)})"
        race(
            "Score in SQLite, against only reading",
            lambda: connection.execute(query).fetchall(),
            read,
            1,
        )


if __name__ == "__main__":
    million = groups(1_000_000, 6, 8, 3).round(3).assign(id=np.arange(1_000_000))
    with tempfile.TemporaryDirectory() as temporary:
        files(Path(temporary), million)
        in_a_database(Path(temporary), million)
