"""The error that sessions show to users."""

from inkref.errors import RequestError


class SessionError(RequestError):
    """A session cannot be read or written. The message says why, and what to do."""
