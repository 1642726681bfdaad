"""The physical cards: deck files, printing them and recognising them."""
