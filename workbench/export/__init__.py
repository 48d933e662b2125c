"""Models in other languages: SQL and PMML."""
