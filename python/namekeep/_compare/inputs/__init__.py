"""What the two models are fed."""
