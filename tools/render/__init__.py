"""Seeded whiteboard photos with exact truth. Start at `tools.render.photo.photograph`."""
