"""The options that both `print` commands take."""

from pathlib import Path
from typing import Annotated

import typer

from calibration.marker_sheet import Paper


def _ends_in_pdf(path: Path) -> Path:
    if path.suffix.lower() != ".pdf":
        raise typer.BadParameter(f"{path} must end in .pdf.")
    return path


PdfOption = Annotated[
    Path, typer.Option("--out", "-o", metavar="FILE.pdf", callback=_ends_in_pdf, help="Where to save it.")
]
PaperOption = Annotated[Paper, typer.Option(case_sensitive=False, help="The paper in your printer.")]
