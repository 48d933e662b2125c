"""The report: what a result found, for a reader who never opens the workbench."""
