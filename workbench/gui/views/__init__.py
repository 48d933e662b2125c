"""The views of a clustering."""
