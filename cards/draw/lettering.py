"""Sets a designer's words on a page, in whatever script they are.

Western European text is set in Bitstream Vera, which comes with reportlab. Anything else is drawn by Pillow from a
font on this computer, because reportlab can neither open most CJK fonts nor join Arabic and Indic letters unaided.
"""

import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, features
from reportlab.lib.colors import Color
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from cards.errors import CardsError

PLAIN, BOLD = "Vera", "VeraBd"
EM_PX = 128  # over 600 dpi for a card's name
BOLD_PX = 2  # a font that is found has one weight, so its strokes are thickened

# By the first word of a letter's Unicode name. For other scripts, Noto's font is named after that word.
_NOTO = dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH"), "Noto Sans CJK")
_NOTO |= dict.fromkeys(("LATIN", "GREEK", "CYRILLIC"), "Noto Sans")
_FRIBIDI = {
    "darwin": "Install it with `brew install fribidi`.",
    "win32": "Windows has no installer for it. Put fribidi-0.dll, from MSYS2 or conda-forge, in a folder on the PATH, "
    "or make the PDF on another system.",
}
# These scripts' marks are stored in the order in which they are drawn, and a font lays them over the letter before.
_PLAIN_MARKS = ("COMBINING", "THAI", "LAO")
# They only choose between two looks of a symbol, as after a heart. Few fonts have a glyph for them.
_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))


class Lettering:
    def __init__(self, fonts: Sequence[Path] | None = None, first: Path | None = None) -> None:
        """`fonts` are where to look for letters that Vera lacks: this computer's unless given, with `first` before."""
        if first is not None and _open(first) is None:
            raise CardsError(f"{first} is not a font that can be read. Give a .ttf, .otf or .ttc file.")
        self._first, self._fonts = [first] if first else [], fonts
        self._chosen: dict[str, ImageFont.FreeTypeFont | None] = {}
        self._vera = _register()

    def width(self, text: str, size: float, font: str = PLAIN) -> float:
        other = self._font_for(text := text.translate(_SELECTORS))
        return pdfmetrics.stringWidth(text, font, size) if other is None else other.getlength(text) * size / EM_PX

    def write(self, canvas: Canvas, text: str, x: float, y: float, size: float, ink: Color, font: str = PLAIN) -> None:
        other = self._font_for(text := text.translate(_SELECTORS))
        if other is None:
            canvas.setFillColor(ink)
            canvas.setFont(font, size)
            canvas.drawString(x, y, text)
            return
        weight_px = BOLD_PX if font == BOLD else 0
        left, top, right, bottom = other.getbbox(text, anchor="ls", stroke_width=weight_px)
        colour = (round(255 * ink.red), round(255 * ink.green), round(255 * ink.blue))
        picture = Image.new("RGBA", (int(right - left) + 1, int(bottom - top) + 1), (*colour, 0))
        ImageDraw.Draw(picture).text((-left, -top), text, colour, other, anchor="ls", stroke_width=weight_px)
        per_px = size / EM_PX
        box = x + left * per_px, y - (bottom + 1) * per_px, picture.width * per_px, picture.height * per_px
        canvas.drawImage(ImageReader(picture), *box, mask="auto")

    def fitted(self, text: str, size: float, room: float, font: str = BOLD) -> float:
        """`size`, or as much less as makes the text fit on one line."""
        return size * min(1.0, room / max(self.width(text, size, font), 1e-9))

    def wrapped(self, text: str, size: float, room: float) -> list[str]:
        """Broken between words, or between letters where a word is too long or the script has no spaces."""
        lines: list[str] = []
        for word in text.split():
            if lines and self.width(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
                continue
            lines.append("")
            for letter in word:
                if lines[-1] and unicodedata.category(letter)[0] != "M" and self.width(lines[-1] + letter, size) > room:
                    lines.append("")
                lines[-1] += letter
        return lines

    def _font_for(self, text: str) -> ImageFont.FreeTypeFont | None:
        if text not in self._chosen:
            self._chosen[text] = None if all(ord(letter) in self._vera for letter in text) else self._search(text)
        return self._chosen[text]

    def _search(self, text: str) -> ImageFont.FreeTypeFont:
        letters = [letter for letter in dict.fromkeys(text) if unicodedata.category(letter) not in ("Zs", "Cf")]
        if not features.check("raqm") and any(map(_needs_shaping, letters)):
            cure = _FRIBIDI.get(sys.platform, "Install the package fribidi or libfribidi0.")
            raise CardsError(f"{text!r} needs the FriBiDi library to order and join its letters. {cure}")
        lacking = [letter for letter in letters if ord(letter) not in self._vera]
        for path in [*self._first, *(_system_fonts() if self._fonts is None else self._fonts)]:
            if (font := _open(path)) and all(_has(path, letter) for letter in lacking + letters):
                return font
        stuck = next((letter for letter in lacking if letter.isalpha()), (lacking or [" "])[0])
        script = unicodedata.name(stuck, "").split(" ")[0].split("-")[0]
        wanted = _NOTO.get(script, f"Noto Sans {script.title()}" if stuck.isalpha() else "Noto Emoji or Symbola")
        raise CardsError(
            f"No font here has all the letters of {text!r}. Install {wanted}, or give a font file with --font."
        )


@cache
def _register() -> frozenset[int]:
    """Returns the code points that Vera has."""
    faces = [TTFont(name, f"{name}.ttf") for name in (PLAIN, BOLD)]
    for face in faces:
        pdfmetrics.registerFont(face)
    pdfmetrics.registerFontFamily(PLAIN, PLAIN, BOLD, PLAIN, BOLD)
    return frozenset(code for code, glyph in faces[0].face.charToGlyph.items() if glyph)


@cache
def _system_fonts() -> list[Path]:
    """Plain sans-serif faces first."""

    def rank(path: Path) -> tuple[bool, bool, int, str]:
        name = path.stem.casefold().removesuffix("-regular")
        return "sans" not in name, any(word in name for word in ("italic", "oblique", "mono")), len(name), name

    return sorted(_font_files(), key=rank)


def _font_files() -> Iterator[Path]:
    folders = ["/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts"]
    folders += ["/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"]
    folders += [r"%WINDIR%\Fonts", r"%LOCALAPPDATA%\Microsoft\Windows\Fonts"]
    for folder in folders:
        for path in Path(os.path.expandvars(folder)).expanduser().rglob("*"):
            # macOS's LastResort claims every letter, and draws a box for each.
            if path.suffix.lower() in (".ttf", ".otf", ".ttc") and path.stem != "LastResort":
                yield path


def _open(path: Path, size_px: int = EM_PX, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(path, size_px, layout_engine=layout)
    except OSError:
        return None


@cache
def _has(path: Path, letter: str) -> bool:
    """Pillow cannot be asked, so the letter is compared with what the font draws for one that cannot exist."""
    font = _open(path, 24, ImageFont.Layout.BASIC)
    return font is not None and bytes(font.getmask(letter)) != bytes(font.getmask("\U0010ffff"))


def _needs_shaping(letter: str) -> bool:
    mark = unicodedata.category(letter)[0] == "M" and not unicodedata.name(letter, "").startswith(_PLAIN_MARKS)
    return mark or unicodedata.bidirectional(letter) in ("R", "AL")
