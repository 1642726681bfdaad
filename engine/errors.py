"""The error that this package shows to users."""


class RulesError(ValueError):
    """The rules do not allow this. The message says why, and what to do."""
