"""The rules of both games: state and move in, state and events out. No I/O, clock or pixels."""
