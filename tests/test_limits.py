"""Input past the limits is refused at once, in a process with little memory and little time."""

import gzip
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED = """
import resource, sys, psutil, pyarrow
from workbench.commands.parser import run
pyarrow.array([1])  # Arrow reserves its address space now
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
sys.exit(run(["describe", sys.argv[1]]))
"""
BLOCK = b"1,2\n" * 2**22


def too_many_rows(path):
    path.write_bytes(b"1\n" * 50_000_002)


def too_many_columns(path):
    path.write_bytes((b"1," * 20_000 + b"1\n") * 3)


def too_many_cells(path):
    path.write_bytes(BLOCK * 9)


def too_many_bytes(path):
    with path.open("wb") as file:
        file.write(BLOCK)
        file.truncate(2**36)


def one_endless_line(path):
    path.write_bytes(b"a" * 2**23)


def gzip_bomb(path):
    path.write_bytes(gzip.compress(BLOCK) * 1000)


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("t.csv", "w") as file,
    ):
        file.writelines([BLOCK] * 30)


def far_corner(path):
    workbook(path, data=[["a", "b"], [1, 2]], far=(1_048_575, 16_383))


def long_parquet(path):
    pq.write_table(pa.table({"x": pa.nulls(50_000_001, pa.int8())}), path)


def repetitive_parquet(path):
    codes = pa.DictionaryArray.from_arrays([0] * 2_000_000, ["x" * 5_000])
    pq.write_table(pa.table({"x": codes}), path, store_schema=False)


@pytest.mark.parametrize(
    ("make", "name", "cause"),
    [
        (too_many_rows, "t.csv", "more than 50,000,000 rows"),
        (too_many_columns, "t.csv", "more than 20,000 columns"),
        (too_many_cells, "t.csv", "GB of memory to open"),
        (too_many_bytes, "t.csv", "needs about 68.7 GB"),
        (one_endless_line, "t.csv", "a line of over 4 MB"),
        (gzip_bomb, "t.csv.gz", "would unpack to about"),
        (gzip_bomb, "t.RData", "would unpack to about"),
        (zip_bomb, "t.zip", "would unpack to about 0.5 GB"),
        (zip_bomb, "t.xlsx", "would unpack to about 0.5 GB"),
        (far_corner, "t.xlsx", "spans more than 100,000,000 cells"),
        (long_parquet, "t.parquet", "more than 50,000,000 rows"),
        (repetitive_parquet, "t.parquet", "GB of memory to open"),
    ],
)
def test_a_quick_refusal(make, name, cause, tmp_path):
    make(tmp_path / name)
    ended = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path / name], capture_output=True, text=True, timeout=120
    )
    (tmp_path / name).unlink()
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1), ended.stderr
    assert cause in ended.stderr
