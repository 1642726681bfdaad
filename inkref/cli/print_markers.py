"""`inkref print markers`: the sheets for a board whose frame is out of view."""

from pathlib import Path

from calibration.marker_design import MARKERS
from calibration.marker_sheet import Paper, marker_sheets
from calibration.writing import write_output
from inkref.cli.output import ForceOption, JsonOption, answer
from inkref.cli.print_options import PaperOption, PdfOption


def run(
    out: PdfOption = Path("markers.pdf"),
    paper: PaperOption = Paper.A4,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Make a PDF of markers to tape round the play area, for a board whose frame is out of view."""
    write_output(out, marker_sheets(paper), force=force)
    answer(
        {"file": str(out), "paper": paper.value, "markers": MARKERS},
        f"Saved {MARKERS} markers in {out}. Print it at actual size (100%) on matt paper; the sheets say the rest.",
        as_json,
    )
