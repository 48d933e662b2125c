"""Pictures of results. They need no window."""
