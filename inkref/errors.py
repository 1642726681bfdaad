"""The errors whose messages are written for users."""

from calibration.errors import CalibrationError
from cards.errors import CardsError
from engine.errors import RulesError
from vision.errors import VisionError


class RequestError(ValueError):
    """What was asked for cannot be done. The message says why, and what to do."""


USER_ERRORS = (CalibrationError, CardsError, RequestError, RulesError, VisionError)
