"""Prediction runs: chunks, the journal, resuming, Ray."""
