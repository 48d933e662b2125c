"""Results in other languages: SQL, PMML, a Python script and a command line."""
