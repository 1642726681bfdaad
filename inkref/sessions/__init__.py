"""Games as they are played and kept: the log, its folder, the live game and its replay."""
