"""The steps that prepare a table: one file for each family of them."""
