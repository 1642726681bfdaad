"""Rendered boards for the calibration tests, and the errors of a calibration against their truth."""

from dataclasses import replace
from functools import cache

import numpy as np
import pypdfium2

from calibration.calibrating import calibrate
from calibration.marker_sheet import CONTENT_HEIGHT_CM, TILE_HEIGHT_CM, TILE_WIDTH_CM, Paper, marker_sheets
from calibration.references.given import References
from calibration.size import BoardSize
from tools.render.camera import Camera
from tools.render.photo import photograph
from tools.render.scene import Board, Sheet

SIZE = BoardSize(90, 60, 0)
ANGLED = Camera(tilt_deg=18, from_deg=40, roll_deg=2, k1=-0.08)
PDF_PX_PER_CM = 40
MARKER_PLACES_CM = [(22, 20), (98, 70), (60, 19), (98, 21), (21, 45), (99, 45), (22, 70), (60, 71)]


def calibrated(picture, size=None, **references):
    return calibrate([picture], References(size, **references))


@cache
def plain_photo():
    return photograph(Board(), ANGLED)


@cache
def printed_pages(paper=Paper.A4):
    pages = pypdfium2.PdfDocument(marker_sheets(paper))
    return [page.render(PDF_PX_PER_CM * 2.54 / 72, grayscale=True).to_numpy().squeeze().copy() for page in pages]


def cut_out(number):
    page = printed_pages()[(number - 1) // 4]
    row, column = divmod((number - 1) % 4, 2)
    top = round(page.shape[0] / 2 + (row * TILE_HEIGHT_CM - CONTENT_HEIGHT_CM / 2) * PDF_PX_PER_CM)
    left = round(page.shape[1] / 2 + (column - 1) * TILE_WIDTH_CM * PDF_PX_PER_CM)
    tile = page[top : top + round(TILE_HEIGHT_CM * PDF_PX_PER_CM), left : left + round(TILE_WIDTH_CM * PDF_PX_PER_CM)]
    return (25 + 0.85 * tile).astype(np.uint8)  # toner on paper


@cache
def marker_photo(print_scale=1.0, count=8, **camera):
    """Markers on a board whose frame is out of view. Markers 1 and 2 are upright, and the others turned."""
    turns_deg = [0, 0, 7, -12, 90, 3, 180, -30]
    sheets = [
        Sheet(cut_out(index + 1), MARKER_PLACES_CM[index], TILE_WIDTH_CM * print_scale, turns_deg[index])
        for index in range(count)
    ]
    return photograph(Board((120, 90), sheets=sheets), replace(replace(ANGLED, tilt_deg=12, fill=1.22), **camera))


def length_errors(calibration, photo, inset=0.05):
    """The error and the claimed bound, both in cm, of lengths of 5 to 50 cm all over the board."""
    true_cm = np.random.default_rng(0).uniform(inset, 1 - inset, (50, 2)) * photo.board.size_cm
    seen_cm = calibration.to_cm(photo.view.to_px(true_cm))
    true, seen = (np.linalg.norm(points[:, None] - points, axis=2) for points in (true_cm, seen_cm))
    shares = calibration.scale_error(seen_cm)
    wanted = (true > 5) & (true < 50)
    return np.abs(seen - true)[wanted], (seen * (shares[:, None] + shares) / 2)[wanted]


def holds(calibration, photo, inset=0.05):
    errors_cm, bounds_cm = length_errors(calibration, photo, inset)
    return bool((errors_cm <= np.hypot(bounds_cm, 0.05)).all())  # no ink edge is known better than half a millimetre
