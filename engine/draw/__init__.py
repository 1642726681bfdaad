"""Draw!, the game of armies drawn on a whiteboard. Start at `game`."""
