"""Looking at a table before it is clustered."""
