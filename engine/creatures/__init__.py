"""Creature Battles, designed by Brian Shurtleff. Start at `game`."""
