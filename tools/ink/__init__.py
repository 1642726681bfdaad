"""Generates scenes for the ink network, and trains it."""
