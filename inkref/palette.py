"""The colour in which each pen is shown. All are dark enough to carry white text."""

import zlib

Colour = tuple[int, int, int]  # blue, green, red

PEN_COLOURS: dict[str, Colour] = {
    "black": (45, 42, 40),
    "blue": (200, 90, 25),
    "red": (45, 40, 205),
    "green": (70, 135, 20),
    "orange": (10, 115, 220),
    "purple": (170, 50, 130),
    "teal": (140, 135, 0),
    "pink": (140, 65, 215),
    "yellow": (0, 145, 165),
    "brown": (35, 75, 125),
}


def pen_colour(name: str) -> Colour:
    """A name of the user's own gets the colour that it mentions, or else always the same one."""
    colours = list(PEN_COLOURS.values())
    mentioned = (colour for known, colour in PEN_COLOURS.items() if known in name)
    return next(mentioned, colours[zlib.crc32(name.encode()) % len(colours)])
