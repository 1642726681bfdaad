"""Renders scenes of playing cards and trains the card reader on them. See docs/playing-cards.md."""
