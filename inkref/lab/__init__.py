"""The playtest lab: bots play whole games on the engine alone, and the results are summed up."""
