"""`inkref calibrate`: find the board once, and save it."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from calibration.file import save
from calibration.model import Calibration
from inkref.cli.board_options import BoardOptions, takes_board
from inkref.cli.output import JsonOption, Record, answer
from vision.background.snapshot import take_snapshot
from vision.sources.opening import KINDS_OF_SOURCE, open_source

EXAMPLE_LENGTH_CM = 30
FOUND_BY = {"edges": "by its edges", "corners": "from the corners given", "markers": "between the markers"}


@takes_board(without="calibration")
def run(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=KINDS_OF_SOURCE)],
    board: BoardOptions,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="Where to save it.")] = Path(
        "calibration.yaml"
    ),
    as_json: JsonOption = False,
) -> None:
    """Find the board once, and save it for --calibration FILE in other commands."""
    find_board = board.finder()

    with open_source(source) as frames:
        calibration = find_board(take_snapshot(frames).picture)
    save(calibration, out)
    record, text = _report(calibration, out)
    answer({"source": frames.name, **record}, text, as_json)


def _report(calibration: Calibration, out: Path) -> tuple[Record, str]:
    corners_cm = calibration.to_cm(calibration.corners_px)
    coarsest_cm_per_px = float(calibration.cm_per_px(corners_cm).max())
    usual, worst = float(np.median(calibration.scale_errors)), float(calibration.scale_errors.max())
    record = {
        "file": str(out),
        "method": calibration.method,
        "size_cm": calibration.size.sides_cm.round(2).tolist(),
        "corners_px": calibration.corners_px.round(1).tolist(),
        "mirrored": calibration.mirrored,
        "cm_per_px": round(coarsest_cm_per_px, 4),
        "scale_error": round(worst, 5),
        "warnings": list(calibration.warnings),
    }
    lines = [
        f"Found a surface of {calibration.size} {FOUND_BY[calibration.method]}, and saved it in {out}.",
        f"A pixel covers up to {10 * coarsest_cm_per_px:.1f} mm. The calibration is good to "
        f"{10 * EXAMPLE_LENGTH_CM * usual:.1f} mm in {EXAMPLE_LENGTH_CM} cm, "
        f"and {10 * EXAMPLE_LENGTH_CM * worst:.1f} mm at the worst spot.",
        *calibration.warnings,
    ]
    return record, "\n".join(lines)
