"""Where a query is to run."""

from dataclasses import dataclass

from workbench.core.options import Settings, filled_in, option

DIALECTS = {
    "sqlite": "SQLite",
    "duckdb": "DuckDB",
    "postgres": "PostgreSQL",
    "spark": "Spark",
    "databricks": "Databricks",
    "snowflake": "Snowflake",
    "bigquery": "BigQuery",
}


@dataclass(frozen=True)
class Target(Settings):
    dialect: str = option("sqlite", "Dialect", "The engine that is to run it.", choices=DIALECTS)
    table: str = option(
        "data",
        "Table",
        "The table or view to score, after its schema and a period if it has one.",
        parse=filled_in,
        legal="Name the table to score.",
    )
    column: str | None = option(
        None,
        "Column",
        "What to call the clusters, if the table has the method's name already.",
        parse=filled_in,
    )

    def __post_init__(self) -> None:
        if self.dialect == "postgresql":
            object.__setattr__(self, "dialect", "postgres")
        super().__post_init__()
