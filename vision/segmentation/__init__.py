"""Tells ink from bare board, and from things in the way."""
