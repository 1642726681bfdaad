"""Opens a photo as people really save it: any common format, turned by EXIF, with alpha or 16 bits."""

import sys
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.arrays import Picture
from vision.errors import VisionError

MOST_PIXELS = 100_000_000
BAND_ROWS = 256
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF"]
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
TOO_LARGE = f"The picture is over {MOST_PIXELS // 10**6} megapixels. Save a smaller copy."


def open_photo(path: Path) -> Picture:
    """The photo upright, as 8-bit blue, green and red."""
    if path.is_dir():
        raise VisionError("This is a folder. Name the photos in it.")
    if not path.exists():
        raise VisionError("There is no such file. Check the name.")
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's own size warning, and its remarks on odd EXIF data
        formats = FORMATS + (_heic_formats() if file.read(12)[8:] in HEIC_BRANDS else [])
        try:
            with Image.open(file, formats=formats) as image:
                if image.width * image.height > MOST_PIXELS:
                    raise Image.DecompressionBombError
                ImageOps.exif_transpose(image, in_place=True)
                return _as_picture(image)
        except Image.DecompressionBombError:
            raise VisionError(TOO_LARGE) from None
        except UnidentifiedImageError:
            raise VisionError("This is not a picture that inkref can open. Use a JPEG, PNG or WebP photo.") from None
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
            raise VisionError("The picture is cut short or damaged. Copy it from the camera again.") from None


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
