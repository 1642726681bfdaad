"""`inkref look`: the board's corners and the ink by colour, as the referee sees them."""

from io import BytesIO
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer
from PIL import Image

from calibration.arrays import Picture
from calibration.errors import CalibrationError
from calibration.frame.surface import Surface, find_surface
from calibration.writing import write_output
from inkref.cli.board_options import CornersOption, parse_corners
from inkref.cli.output import ForceOption, JsonOption, PhotosArgument, Record, for_each_photo
from inkref.cli.pen_options import PenOption, pen_samples
from inkref.cli.picture_files import PictureFiles
from inkref.palette import pen_colour
from vision.arrays import Layer
from vision.ink import find_ink
from vision.quality import check_pens, check_picture
from vision.segmentation.bands import without_bands
from vision.sources.photos import open_photo

EDGE_COLOUR = (200, 0, 200)


def run(
    photos: PhotosArgument,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FOLDER", help="For the pictures.")] = Path("out"),
    corners: CornersOption = None,
    pen: PenOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show what the referee sees: the board's corners, and the ink by colour. It needs no size and no frame."""
    rough_corners_px, samples = parse_corners(corners), pen_samples(pen)
    files = PictureFiles(photos, out, force)
    if files.is_file:
        raise typer.BadParameter("Give a folder: each photo gets two pictures.", param_hint="--out")

    def look(photo: Path) -> tuple[Record, str]:
        picture = open_photo(photo)
        warnings, picture = check_picture(picture), without_bands(picture)
        try:
            surface = find_surface(picture, rough_corners_px)
        except CalibrationError as error:
            if rough_corners_px is not None:
                raise
            surface = None
            warnings.append(str(error))
        ink = find_ink(picture, surface.outline_px if surface else None, samples=samples)
        warnings += check_pens(ink)
        pen_map = ink.view.on_photo(ink.pen_map)
        colours = np.array([(255, 255, 255), *map(pen_colour, ink.pens)], np.uint8)

        indexed = Image.fromarray(pen_map)
        indexed.putpalette(colours[:, ::-1].tobytes())
        indexed.save(png := BytesIO(), "PNG", compress_level=1)
        write_output(ink_map := files.path_for(photo, ".png"), png.getvalue(), force=force)
        overlay = files.save(_overlay(picture, pen_map, colours, surface), photo, ".seen.jpg")
        corners_px = surface.corners_px.round(2).tolist() if surface else None
        record = {
            "corners_px": corners_px,
            "ink_map": str(ink_map),
            "colours": {str(number): name for number, name in enumerate(ink.pens, 1)},
            "picture": str(overlay),
            "warnings": warnings,
        }
        lines = [
            str(photo),
            "  Corners: " + ("  ".join(f"{x:.1f},{y:.1f}" for x, y in corners_px) if corners_px else "not found"),
            f"  Pens: {', '.join(ink.pens) or 'none, the board is blank'}",
            f"  Pictures: {overlay}, {ink_map}",
        ]
        return record, "\n".join(lines + [f"  Note: {warning}" for warning in warnings])

    for_each_photo(photos, look, as_json)


def _overlay(picture: Picture, pen_map: Layer, colours: Picture, surface: Surface | None) -> Picture:
    """The photo faded, with the ink that was found painted over it."""
    overlay = np.asarray(cv2.convertScaleAbs(picture, alpha=0.45, beta=135), np.uint8)
    inked = np.nonzero(pen_map)
    overlay[inked] = colours[pen_map[inked]]
    if surface:
        outline = np.rint(surface.outline_px).astype(np.int32)
        cv2.polylines(overlay, [outline], True, EDGE_COLOUR, max(1, max(picture.shape) // 1000), cv2.LINE_AA)
    return overlay
