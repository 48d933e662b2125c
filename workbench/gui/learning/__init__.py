"""The controls of each lesson."""
