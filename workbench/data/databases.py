"""Reading a table or a query from a database. Nothing is ever committed."""

import random
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from workbench.core.errors import WorkbenchError
from workbench.core.files import reading_errors
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress, part
from workbench.core.words import count, listed, quoted, shorten
from workbench.data.addresses import PASSWORD_VARIABLE, Address
from workbench.data.choosing import Sheets
from workbench.data.frames import Frame, cell_text, plain_cells
from workbench.data.limits import check_size
from workbench.data.reading import Reading
from workbench.data.source import Source
from workbench.data.table import Table
from workbench.data.typed_tables import typed_table

_CELLS_A_BATCH = 60_000
_SECONDS_TO_CONNECT = 10
_MOST_ROWS_COUNTED = 1_000_000
_ROWS_AT_HALF_A_BAR = 500_000  # their number is unknown until the last has come
_USUAL_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}
_PACKAGES = {
    "psycopg": "psycopg[binary]",
    "psycopg2": "psycopg2-binary",
    "MySQLdb": "mysqlclient",
    "mysql": "mysql-connector-python",
    "duckdb": "duckdb-engine",
    "snowflake": "snowflake-sqlalchemy",
    "bigquery": "sqlalchemy-bigquery",
    "databricks": "databricks-sqlalchemy",
    "redshift": "sqlalchemy-redshift",
    "trino": "trino[sqlalchemy]",
}
_SHUFFLES = {"mssql": "NEWID()", "oracle": "DBMS_RANDOM.VALUE", "bigquery": "RAND()"}


def table_names(address: Address) -> list[str]:
    with _connected(address) as connection:
        return list(_tables(connection))


def read_database(source: Source, progress: Progress) -> Table:
    place = source.address or source.path
    assert place
    reading = source.reading
    with _connected(place) as connection:
        rows, sheets = _rows_asked_for(connection, source)
        query = sa.select(sa.text("*")).select_from(rows)
        if reading.sample:
            query = query.order_by(sa.text(_shuffle(connection, reading))).limit(reading.sample)
        frame = _fetched(connection, query, source.name, part(progress, 0, 0.8))
    remedy = Remedy("Choose another", "choice", {"table": "NAME"})
    notes = [replace(each, remedy=remedy) for each in sheets.notes]
    if reading.sample and frame.rows == reading.sample:
        text = f"These are {count(reading.sample, 'row')} drawn at random by the database."
        notes.append(Note("sample", text))
    name = source.name if source.path else sheets.chosen or "Query"
    source = replace(source, name=name, sheets=sheets, notes=tuple(notes))
    return typed_table(source, frame, reading, part(progress, 0.8, 1))


@contextmanager
def _connected(place: Address | Path) -> Iterator[sa.Connection]:
    address = place if isinstance(place, Address) else Address(place.name)
    try:
        engine = _engine(place)
        with engine.connect() as connection:
            if engine.dialect.name in ("postgresql", "mysql", "mariadb"):
                connection.exec_driver_sql("SET TRANSACTION READ ONLY")
            yield connection
    except (sa.exc.SQLAlchemyError, sqlite3.Error) as error:
        told = str(getattr(error, "orig", None) or error).strip().split("\n")[0]
        cause = shorten(address.without_secrets(told), 300).rstrip(".")
        sentence = f"{address.shown} can't be read: {cause}."
        if "password" in cause.lower() and not address.password:
            sentence += f" Give the password, or set {PASSWORD_VARIABLE}."
        raise WorkbenchError(sentence) from None


def _engine(place: Address | Path) -> sa.Engine:
    if isinstance(place, Path):
        with reading_errors(place):
            place.open("rb").close()  # SQLite's own error would not name the cause
        uri = f"{place.absolute().as_uri()}?mode=ro"
        return sa.create_engine(
            "sqlite://", creator=lambda: sqlite3.connect(uri, uri=True), poolclass=sa.NullPool
        )
    try:
        url = sa.make_url(place.shown)
    except (sa.exc.ArgumentError, ValueError):
        raise WorkbenchError(
            "That is no database address. Write it as postgresql://user@host:5432/database."
        ) from None
    kind = url.get_backend_name()
    if kind == "sqlite":
        return _engine(Path(url.database or ""))
    url = url.set(_USUAL_DRIVERS.get(url.drivername), password=place.known_password or None)
    url = url.update_query_pairs(place.secret_options)
    if url.drivername.startswith(("postgresql+psycopg", "mysql+pymysql")):
        url = url.update_query_dict({"connect_timeout": str(_SECONDS_TO_CONNECT), **url.query})
    try:
        return sa.create_engine(url, poolclass=sa.NullPool)
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        module = (getattr(error, "name", None) or url.drivername.rpartition("+")[2]).split(".")[0]
        if isinstance(error, ImportError) or module in _PACKAGES:
            package = _PACKAGES.get(module, module)
            raise WorkbenchError(
                f'The driver for {kind} is missing. Install it with: pip install "{package}"'
            ) from None
        raise WorkbenchError(
            f"There is no driver for {url.drivername}. Check the start of the address, or "
            "install that database's SQLAlchemy package."
        ) from None


def _tables(connection: sa.Connection) -> dict[str, sa.TableClause]:
    """Tables and views, with their schemas in front outside the default one."""
    inspector, found = sa.inspect(connection), {}
    has_schemas = connection.dialect.name in ("postgresql", "mssql")
    others = set(inspector.get_schema_names() if has_schemas else ())
    for schema in (None, *sorted(others - {inspector.default_schema_name, "information_schema"})):
        names = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
        with suppress(NotImplementedError):
            names += inspector.get_materialized_view_names(schema)
        for name in sorted(names):
            found[f"{schema}.{name}" if schema else name] = sa.table(name, schema=schema)
    return found


def _rows_asked_for(connection: sa.Connection, source: Source) -> tuple[sa.FromClause, Sheets]:
    reading, title = source.reading, source.address.shown if source.address else source.name
    if reading.query:
        # Inside another query it can only read. Its last line may be a comment.
        text = re.sub(r";[;\s]*(--[^\n']*\s*)*$", "", reading.query).replace(":", r"\:") + "\n"
        return sa.text(text).columns().subquery("asked"), Sheets()
    tables, wanted = _tables(connection), reading.table or reading.sheet
    if not tables:
        raise WorkbenchError(f"{title} has no tables.")
    if wanted is None and len(tables) > 1 and source.address:
        names = listed(map(quoted, tables), 12)
        raise WorkbenchError(f"Choose a table of {title}, or give a query. It has {names}.")
    if wanted and wanted not in tables:
        wanted = wanted.removeprefix(f"{connection.dialect.default_schema_name}.")

    def merit(name: str) -> int:
        return _rows_in(connection, tables[name]) if len(tables) > 1 else 1

    sheets = Sheets.of(title, list(tables), wanted, merit, "table")
    return tables[sheets.chosen], sheets


def _rows_in(connection: sa.Connection, table: sa.TableClause) -> int:
    some = sa.select(sa.literal(1)).select_from(table).limit(_MOST_ROWS_COUNTED).subquery()
    try:
        return connection.execute(sa.select(sa.func.count()).select_from(some)).scalar_one()
    except sa.exc.OperationalError:  # a view of a table that is gone
        return 0


def _shuffle(connection: sa.Connection, reading: Reading) -> str:
    """What to sort by. The seed settles it on the engines that take one."""
    kind, seed = connection.dialect.name, reading.sample_seed
    if kind == "sqlite":
        driver: Any = connection.connection.driver_connection
        driver.create_function("drawn", 0, random.Random(seed).random)
        return "drawn()"
    if kind == "postgresql":
        connection.exec_driver_sql("SET LOCAL synchronize_seqscans = off")
        connection.exec_driver_sql("SET LOCAL max_parallel_workers_per_gather = 0")
    if kind in ("postgresql", "duckdb"):
        connection.exec_driver_sql(f"SELECT setseed({seed / 2**31!r})")
    return f"RAND({seed})" if kind in ("mysql", "mariadb") else _SHUFFLES.get(kind, "RANDOM()")


def _fetched(connection: sa.Connection, query: Any, name: str, progress: Progress) -> Frame:
    with closing(connection.execution_options(stream_results=True).execute(query)) as result:
        headings, rows, held = list(result.keys()), 0, 0
        batches: list[list[pa.Array]] = []
        while found := result.fetchmany(max(1, _CELLS_A_BATCH // max(len(headings), 1))):
            batches.append([_array(values) for values in zip(*found, strict=True)])
            rows, held = rows + len(found), held + sum(each.nbytes for each in batches[-1])
            progress(rows / (rows + _ROWS_AT_HALF_A_BAR))
            try:
                check_size(name, rows, len(headings), held)
            except WorkbenchError:
                raise WorkbenchError(
                    f"{name} is too large to open: there are over {rows:,} rows. Take a sample."
                ) from None
    columns = [_joined([batch[place] for batch in batches]) for place in range(len(headings))]
    return Frame(headings, columns)


def _array(values: Sequence[Any]) -> pa.Array:
    """SQLite lets a column hold numbers beside words, and then all of it is text."""
    with suppress(pa.ArrowException, OverflowError, TypeError):
        array = pa.array(values)
        if not pa.types.is_nested(array.type) and not isinstance(array.type, pa.BaseExtensionType):
            return array
    return pa.array(map(cell_text, values), pa.string())


def _joined(pieces: list[pa.Array]) -> pa.ChunkedArray:
    try:
        tables = [pa.table([each], [""]) for each in pieces]
        joined = pa.concat_tables(tables, promote_options="permissive")[0]
    except (pa.ArrowException, ValueError):
        texts = (plain_cells(pa.chunked_array([each])).cast(pa.string()) for each in pieces)
        joined = pa.chunked_array([chunk for each in texts for chunk in each.chunks], pa.string())
    return plain_cells(joined)
