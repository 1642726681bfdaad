"""Which pen left each stroke, and what a person would call it."""
