"""Who the clusters are, and whether to trust them."""
