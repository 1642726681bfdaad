"""`inkref print markers`: the sheets for a board whose frame is out of view."""

from pathlib import Path
from typing import Annotated

import typer

from calibration.marker_design import MARKERS
from calibration.marker_sheet import Paper, marker_sheets
from calibration.writing import write_whole
from inkref.cli.output import JsonOption, answer


def run(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE.pdf", help="Where to save it.")] = Path(
        "markers.pdf"
    ),
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The paper in your printer.")] = Paper.A4,
    as_json: JsonOption = False,
) -> None:
    """Make a PDF of markers to tape round the play area, for a board whose frame is out of view."""
    if out.suffix.lower() != ".pdf":
        raise typer.BadParameter("The file's name must end in .pdf.", param_hint="--out")
    write_whole(out, marker_sheets(paper))
    answer(
        {"file": str(out), "paper": paper.value, "markers": MARKERS},
        f"Saved {MARKERS} markers in {out}. Print it at actual size (100%) on matt paper; the sheets say the rest.",
        as_json,
    )
