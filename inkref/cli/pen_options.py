"""The option with which a user names their own pens."""

from typing import Annotated

import typer

from vision.errors import VisionError
from vision.pens.samples import PenSample, parse_sample

PenOption = Annotated[
    list[str] | None,
    typer.Option(
        "--pen",
        metavar="NAME=X,Y",
        help="Name a pen by a pixel on one of its strokes, or by its colour (navy=#203080). "
        "Repeat it for other pens. Those that you leave out are named by their colour.",
    ),
]


def pen_samples(texts: list[str] | None) -> list[PenSample]:
    try:
        return [parse_sample(text) for text in texts or []]
    except VisionError as error:
        raise typer.BadParameter(str(error), param_hint="--pen") from None
