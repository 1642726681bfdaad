"""Reads ordinary playing cards, of any deck, in a picture."""
