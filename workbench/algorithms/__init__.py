"""The clustering methods: one file each, and one line in `methods`."""
