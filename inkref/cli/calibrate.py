"""`inkref calibrate`: find the board once, and save it."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from calibration.calibrating import calibrate
from calibration.file import check_target, save
from calibration.model import Calibration
from calibration.places import Places
from calibration.references.given import References
from inkref.cli.board_options import BoardOptions, takes_board
from inkref.cli.output import ForceOption, JsonOption, Record, answer, complain
from vision.background.snapshot import take_snapshot
from vision.errors import VisionError
from vision.segmentation.bands import without_bands
from vision.sources.frames import Source, Trouble
from vision.sources.opening import KINDS_OF_SOURCE, open_source

EXAMPLE_LENGTH_CM = 30
LOOK_EVERY_S = 0.3
PATIENCE_S = 30  # a live camera is given this long for each new place


@takes_board(without="calibration")
def run(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=KINDS_OF_SOURCE)],
    board: BoardOptions,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="Where to save it.")] = Path(
        "calibration.yaml"
    ),
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find the board once, and save it for --calibration FILE in other commands."""
    references = board.references()
    check_target(out, force)
    with open_source(source) as frames:
        if references.things:
            calibration = _by_places(frames, references)
        else:
            calibration = calibrate([without_bands(take_snapshot(frames).picture)], references)
    save(calibration, out, force)
    record, text = _report(calibration, out)
    answer({"source": frames.name, **record}, text, as_json)


def _by_places(frames: Source, references: References) -> Calibration:
    """A file is read to its end. Someone at a live camera is told where to hold the thing, until there are enough."""
    places, picture, looked_at, caught_at = Places(references), None, -LOOK_EVERY_S, None
    if frames.live:
        complain(places.advice)
    for frame in frames:
        if isinstance(frame, Trouble):
            if frames.live or frame.lost:
                raise VisionError(frame.message)
            complain(frame.message)
        elif frame.still or frame.t - looked_at >= LOOK_EVERY_S:
            picture, looked_at = without_bands(frame.picture), frame.t
            if (caught := places.see(picture, frame.still)) or caught_at is None:
                caught_at = frame.t
            if frames.live and caught:
                complain(f"Caught place {len(places.outlines_px)}. {places.advice}")
            if frames.live and (places.enough or frame.t - caught_at > PATIENCE_S):
                break
    if picture is None:
        raise VisionError(f"{frames.name} gave no picture.")
    if places.problem:
        raise places.problem
    return places.calibration or calibrate([picture], references)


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
        "scale": calibration.scale_sentence,
        "warnings": list(calibration.warnings),
    }
    lines = [
        f"{calibration.scale_sentence} Saved in {out}.",
        f"A pixel covers up to {10 * coarsest_cm_per_px:.1f} mm. The calibration is good to "
        f"{10 * EXAMPLE_LENGTH_CM * usual:.1f} mm in {EXAMPLE_LENGTH_CM} cm, "
        f"and {10 * EXAMPLE_LENGTH_CM * worst:.1f} mm at the worst spot.",
        *calibration.warnings,
    ]
    return record, "\n".join(lines)
