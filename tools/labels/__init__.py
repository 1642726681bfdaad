"""Trains the label model, which says what ink is a label."""
