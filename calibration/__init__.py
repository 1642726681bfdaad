"""Pixels to centimetres and back: finding the board, the lens and printed markers."""
