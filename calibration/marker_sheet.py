"""The PDF of markers to cut out."""

import io
from enum import StrEnum

import numpy as np
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import cm
from reportlab.pdfgen.canvas import Canvas

from calibration.marker_design import BAR_CM, BORDER_CM, CAPTION_CM, CELLS, MARKERS, SIDE_CM, pattern

TILE_WIDTH_CM = SIDE_CM + 2 * BORDER_CM
TILE_HEIGHT_CM = TILE_WIDTH_CM + CAPTION_CM
CONTENT_HEIGHT_CM = 25.4  # with two tiles' width, this fits both papers inside any printer's margins
ADVICE = (
    "Cut along the grey lines. Tape the markers flat round the play area, with 1 and 2 at opposite corners.",
    "Then measure from the corner at 1's arrow to the corner at 2's, and give it as --marker-distance.",
    f"Or measure this bar, which should be {BAR_CM:g} cm, and give its length as --marker-bar.",
)


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def marker_sheets(paper: Paper) -> bytes:
    width, height = A4 if paper is Paper.A4 else LETTER
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(width, height), invariant=True)
    canvas.setTitle("inkref markers")
    canvas.setViewerPreference("PrintScaling", "None")
    for first in range(1, MARKERS + 1, 4):
        canvas.translate(width / 2 - TILE_WIDTH_CM * cm, (height - CONTENT_HEIGHT_CM * cm) / 2)
        canvas.scale(cm, cm)
        for place in range(4):
            row, column = divmod(place, 2)
            _draw_tile(canvas, first + place, column * TILE_WIDTH_CM, CONTENT_HEIGHT_CM - (row + 1) * TILE_HEIGHT_CM)
        _draw_advice(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw_tile(canvas: Canvas, number: int, left_cm: float, bottom_cm: float) -> None:
    canvas.saveState()
    canvas.translate(left_cm + BORDER_CM, bottom_cm + BORDER_CM + CAPTION_CM)
    # All the black cells are one path, or a viewer would show hairlines between them.
    cell_cm, cells = SIDE_CM / CELLS, canvas.beginPath()
    for row, column in np.argwhere(~pattern(number)):
        cells.rect(column * cell_cm, SIDE_CM - (row + 1) * cell_cm, cell_cm, cell_cm)
    canvas.drawPath(cells, stroke=0, fill=1, fillMode=1)
    canvas.setFont("Helvetica", 0.5)
    canvas.drawCentredString(SIDE_CM / 2, -1.35, f"inkref marker {number}")
    canvas.setLineWidth(0.03)
    if number <= 2:
        canvas.lines([(0, -1.4, 0, -0.6), (-0.15, -0.9, 0, -0.6), (0.15, -0.9, 0, -0.6)])
    canvas.setStrokeGray(0.7)
    canvas.setLineWidth(0.015)
    canvas.rect(-BORDER_CM, -BORDER_CM - CAPTION_CM, TILE_WIDTH_CM, TILE_HEIGHT_CM)
    canvas.restoreState()


def _draw_advice(canvas: Canvas) -> None:
    canvas.setFont("Helvetica", 0.34)
    for line, text in enumerate(ADVICE):
        canvas.drawString(BORDER_CM, 3.4 - 0.6 * line, text)
    canvas.rect(BORDER_CM, 1.2, BAR_CM, 0.3, stroke=0, fill=1)
    canvas.setLineWidth(0.02)
    for mark_cm in range(0, int(BAR_CM) + 1, 5):
        canvas.line(BORDER_CM + mark_cm, 0.9, BORDER_CM + mark_cm, 1.2)
        canvas.drawCentredString(BORDER_CM + mark_cm, 0.5, str(mark_cm))
