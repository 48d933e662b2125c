"""The arithmetic under the results: distances, statistics, and measures of clusters and rules."""
