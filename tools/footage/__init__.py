"""Rendered footage of a board in use, with exact truth."""
