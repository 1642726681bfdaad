"""Seats that the app plays, in either game."""

from engine.errors import Refusal


def check_bots(bots: int, players: int, seed: int | None, rule: str) -> None:
    if bots and not 0 < bots < players:
        raise Refusal(rule, f"Of {players} players, up to {players - 1} can be bots.")
    if bots and seed is None:
        raise Refusal(rule, "A bot cannot hold real cards. Let the app deal, or play without bots.")
