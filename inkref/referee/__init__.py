"""Referees join what a camera sees and what people tap to the rules. They do no I/O."""
