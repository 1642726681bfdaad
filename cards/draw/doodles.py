"""The pictures on the cards, drawn as a marker would draw them."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from reportlab.graphics import renderPDF
from reportlab.graphics.shapes import Drawing, Ellipse
from reportlab.graphics.svgpath import SvgPath
from reportlab.lib.colors import Color
from reportlab.pdfgen.canvas import Canvas

BOX = 100
PEN = 3.4  # of the box
_ROUND = re.compile(r"([OD])([-\d. ]+)")


@cache
def doodles() -> dict[str, str]:
    """Paths by name. doodles.yaml explains them."""
    paths: dict[str, str] = yaml.safe_load(Path(__file__).with_name("doodles.yaml").read_bytes())
    return paths


def draw_doodle(canvas: Canvas, name: str, left: float, bottom: float, side: float, ink: Color) -> None:
    path, picture = doodles()[name], Drawing(BOX, BOX)
    pen: dict[str, Any] = {"strokeColor": ink, "strokeWidth": PEN, "strokeLineCap": 1, "strokeLineJoin": 1}
    picture.add(SvgPath(_ROUND.sub("", path), fillColor=None, **pen))
    for letter, numbers in _ROUND.findall(path):
        x, y, *radii = map(float, numbers.split())
        ring = Ellipse(x, y, radii[0], radii[-1])
        ring.setProperties({"fillColor": None, **pen} if letter == "O" else {"fillColor": ink, "strokeColor": None})
        picture.add(ring)
    canvas.saveState()
    canvas.translate(left, bottom + side)
    canvas.scale(side / BOX, -side / BOX)
    renderPDF.draw(picture, canvas, 0, 0)
    canvas.restoreState()
