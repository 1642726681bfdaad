"""The error that this package shows to users."""


class RulesError(ValueError):
    """The rules do not allow this. The message says why, and what to do."""


class Refusal(RulesError):
    """A move that a rule forbids. The state it was tried on is untouched.

    `rule` is a ruling's number ("D5") or a house rule's name. If `can_allow`, the table may overrule it by making
    the same move again with that rule in its `allow`. `about` holds the ids of the drawings to point at.
    """

    def __init__(self, rule: str, message: str, can_allow: bool = False, about: tuple[str, ...] = ()) -> None:
        super().__init__(rule, message, can_allow, about)
        self.rule = rule
        self.message = message
        self.can_allow = can_allow
        self.about = about

    def __str__(self) -> str:
        return self.message
