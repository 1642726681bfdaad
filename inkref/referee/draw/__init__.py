"""The referee for Draw!."""
