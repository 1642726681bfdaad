"""Opens a photo as people really save it: any common format, turned by EXIF, with alpha or 16 bits."""

import io
import struct
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from vision.arrays import Picture
from vision.errors import VisionError
from vision.sources.addresses import is_address

MOST_PIXELS = 100_000_000
BAND_ROWS = 256
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF"]
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
TOO_LARGE = f"The picture is over {MOST_PIXELS // 10**6} megapixels. Save a smaller copy."
UPRIGHT_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DAMAGED = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, struct.error)


class _CutShort(VisionError):
    pass


def open_photo(path: Path) -> Picture:
    """The photo upright, as 8-bit blue, green and red."""
    if path.is_dir():
        raise VisionError("This is a folder. Name the photos in it.")
    if is_address(str(path)):
        raise VisionError("This is an address, not a photo. Save a photo from it, or use watch or play.")
    if not path.exists():
        raise VisionError("There is no such file. Check the name.")
    with path.open("rb") as file:
        return _read(file)


def decode_photo(content: bytes) -> Picture:
    """As `open_photo`, for a photo that was sent."""
    return _read(io.BytesIO(content))


def taken_at(path: Path) -> datetime | None:
    """When the camera says that it took the photo. A file's own times change when it is copied, so they never count."""
    try:
        with path.open("rb") as file, _opened(file) as image:
            tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
        taken = datetime.strptime(tags[ExifTags.Base.DateTimeOriginal].strip("\0 "), "%Y:%m:%d %H:%M:%S")
    except (*_DAMAGED, KeyError, AttributeError):
        return None
    with suppress(KeyError, ValueError):
        taken += timedelta(seconds=float(f"0.{tags[ExifTags.Base.SubsecTimeOriginal]}".strip("\0 ")))
    with suppress(KeyError, ValueError, TypeError):
        taken = taken.replace(tzinfo=datetime.strptime(tags[ExifTags.Base.OffsetTimeOriginal], "%z").tzinfo)
    return taken


def _read(file: BinaryIO) -> Picture:
    try:
        return _decode(file)
    except _CutShort:
        # A JPEG that lacks only its end marker is whole: then it looks the same whatever is put before a new one.
        file.seek(0)
        if file.read(2) == b"\xff\xd8":
            content = b"\xff\xd8" + file.read()
            one, other = (_decode(io.BytesIO(content + filler * 64 + b"\xff\xd9")) for filler in (b"\0", b"\xa7"))
            if np.array_equal(one, other):
                return one
        raise


def _decode(file: BinaryIO) -> Picture:
    with _opened(file) as image:
        image.load()
        turn = _upright_turn(image)
        return _as_picture(image if turn is None else image.transpose(turn))


@contextmanager
def _opened(file: BinaryIO) -> Iterator[Image.Image]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's own size warning, and its remarks on odd EXIF data
        formats = FORMATS + (_heic_formats() if file.read(12)[8:] in HEIC_BRANDS else [])
        try:
            image = Image.open(file, formats=formats)
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            yield image
        except Image.DecompressionBombError:
            raise VisionError(TOO_LARGE) from None
        except UnidentifiedImageError:
            raise VisionError("This is not a picture that inkref can open. Use a JPEG, PNG or WebP photo.") from None
        except _DAMAGED:
            raise _CutShort("The picture is cut short or damaged. Copy it from the camera again.") from None


def _upright_turn(image: Image.Image) -> Image.Transpose | None:
    """Pillow's `exif_transpose` also writes the EXIF again, which fails on any tag of the wrong type."""
    try:
        return UPRIGHT_TURNS.get(int(image.getexif().get(ExifTags.Base.Orientation, 1)))
    except _DAMAGED:
        return None


def _heic_formats() -> list[str]:
    try:
        import pillow_heif
    except ImportError:
        raise VisionError(
            "This is a HEIC photo. Save it as JPEG, or install the pillow-heif package beside inkref: "
            f'"{sys.executable}" -m pip install pillow-heif'
        ) from None
    pillow_heif.register_heif_opener()
    return ["HEIF"]


def _as_picture(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey rather than scale it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode != "RGB":
        image = image.convert("RGB")
    picture = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, BAND_ROWS):  # in bands, since each whole copy of a phone's photo is 150 MB
        band = image.crop((0, top, image.width, min(image.height, top + BAND_ROWS)))
        picture[top : top + BAND_ROWS].reshape(-1)[:] = np.frombuffer(band.tobytes("raw", "BGR"), np.uint8)
    return picture
