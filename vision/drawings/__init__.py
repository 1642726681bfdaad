"""Sorts marks into territories, drawings and labels, with the doubts that remain."""
