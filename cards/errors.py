"""The error that this package shows to users."""


class CardsError(ValueError):
    """A deck, or a picture of cards, cannot be used. The message says why, and what to do."""
