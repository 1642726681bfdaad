"""The error that this package shows to users."""

from typing import Literal

Need = Literal["size", "unit", "corners", "thing", "another_place"]


class CalibrationError(ValueError):
    """The board cannot be calibrated. The message says why, and what to do. `needs` says the same to a program."""

    def __init__(self, message: str, needs: Need | None = None) -> None:
        super().__init__(message)
        self.needs = needs
