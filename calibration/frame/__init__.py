"""Finding the board's edges, whole or in part, and holding a typed size against them."""
