"""Names and writes the pictures that commands make, without ever writing over a file of the user's."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import typer

from calibration.arrays import Picture
from calibration.writing import write_output

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


class PictureFiles:
    def __init__(self, photos: Sequence[Path], out: Path, force: bool = False) -> None:
        """`out` is a folder, or for a single photo a file with a picture's suffix."""
        self.out, self.force = out, force
        self.is_file = out.suffix.lower() in SUFFIXES and not out.is_dir()
        self.taken = {_identity(photo) for photo in photos}
        if not self.is_file and not out.is_dir() and (out.exists() or out.suffix[1:].isalpha()):
            raise typer.BadParameter(
                f"Give a folder, or a name that ends in {', '.join(SUFFIXES)}.", param_hint="--out"
            )
        if self.is_file and len(photos) > 1:
            raise typer.BadParameter("With several photos, give a folder.", param_hint="--out")
        if self.is_file and _identity(out) in self.taken:
            raise typer.BadParameter("That is the photo itself. Give another name.", param_hint="--out")

    def path_for(self, photo: Path, ending: str) -> Path:
        """A place named after `photo`, whose folder exists."""
        path, copies = self.out if self.is_file else self.out / f"{photo.stem}{ending}", 1
        while _identity(path) in self.taken:
            copies += 1
            path = self.out / f"{photo.stem}-{copies}{ending}"
        self.taken.add(_identity(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def save(self, picture: Picture, photo: Path, ending: str) -> Path:
        path = self.path_for(photo, ending)
        # Encoded in memory, because OpenCV cannot write to a non-ASCII path on Windows.
        write_output(path, cv2.imencode(path.suffix.lower(), picture)[1].tobytes(), force=self.force)
        return path


def _identity(path: Path) -> str:
    """Folded, since on Windows and macOS `A.png` is `a.png`."""
    return str(path.resolve()).casefold()
