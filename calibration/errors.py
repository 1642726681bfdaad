"""The error that this package shows to users."""


class CalibrationError(ValueError):
    """The board cannot be calibrated. The message says why, and what to do."""
