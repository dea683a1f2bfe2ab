"""Each format's `Graph`, which runs one node at a time."""
