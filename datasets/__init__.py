"""The sample tables."""
