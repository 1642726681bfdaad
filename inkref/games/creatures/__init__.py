"""The Creature Battles referee. Start at `referee`."""
