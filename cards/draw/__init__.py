"""The Draw! cards: deck and house-rule files, printing, and the tags that the camera reads."""
