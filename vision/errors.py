"""The error that this package shows to users."""


class VisionError(ValueError):
    """A picture cannot be read. The message says why, and what to do."""
