"""Whether a video file ends before its container says that it does. OpenCV does not tell."""

import os
from pathlib import Path
from typing import BinaryIO

MATROSKA = b"\x1a\x45\xdf\xa3"  # WebM too


def is_cut_short(path: Path) -> bool:
    """False where the container states no length, as in a transport stream or a browser's recording."""
    with path.open("rb") as file:
        head, size = file.read(8), file.seek(0, os.SEEK_END)
        end_of = _riff if head[:4] == b"RIFF" else _element if head[:4] == MATROSKA else _box
        at: int | None = 0
        while at is not None and at < size:
            file.seek(at)
            at = end_of(file)
    return at is not None and at > size


def _riff(file: BinaryIO) -> int | None:
    """A large AVI is several RIFF chunks. A recording that was stopped by force leaves the length unwritten."""
    name, length = file.read(4), int.from_bytes(file.read(4), "little")
    return file.tell() + length if name == b"RIFF" and 0 < length < 2**32 - 1 else None


def _box(file: BinaryIO) -> int | None:
    """MP4 and MOV. Some phones add bytes of their own at the end, which are no box."""
    start, length, name = file.tell(), int.from_bytes(file.read(4)), file.read(4)
    length = int.from_bytes(file.read(8)) if length == 1 else length
    known = name in (b"ftyp", b"moov", b"mdat", b"moof", b"free", b"skip", b"wide", b"uuid", b"meta", b"sidx")
    return start + length if known and length >= 8 else None


def _element(file: BinaryIO) -> int | None:
    """The header, then the segment. A length's leading zeros count its bytes, and all ones is unknown."""
    if file.read(4) not in (MATROSKA, b"\x18\x53\x80\x67") or not (first := file.read(1)).strip(b"\0"):
        return None
    count = 9 - first[0].bit_length()
    unknown = 2 ** (7 * count) - 1
    length = int.from_bytes(first + file.read(count - 1)) & unknown
    return None if length == unknown else file.tell() + length
