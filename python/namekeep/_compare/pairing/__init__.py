"""Which tensors stand for each other."""
