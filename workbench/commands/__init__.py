"""The commands that work without a window.

Each is a module of its name, with `USAGE`, `add_arguments` and `run`. Only the chosen one is
imported.
"""

COMMANDS = {
    "describe": "Show how a file is read, and its columns.",
    "explore": "Sum up each column, and say what will harm a clustering.",
    "transform": "Save a table as the methods would see it after a list of steps.",
    "cluster": "Cluster the rows of a file.",
    "associate": "Find the association rules in a file of baskets.",
    "score": "Score a file with a saved model: clusters for its rows, or items for its baskets.",
    "refit": "Fit a saved model again on a file, keeping its clusters' numbers and names.",
    "export": "Write a saved model as an SQL query, or as PMML.",
    "report": "Write the report of a saved project.",
}
