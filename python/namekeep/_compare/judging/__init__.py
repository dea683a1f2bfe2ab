"""Runs both models layer by layer, and judges each pair."""
