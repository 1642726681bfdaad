"""Follows face-down cards from picture to picture, by learning the back of the deck that is in play."""
