"""Rendered sample pictures with known truth."""
