"""One good picture from any source, for calibrating or judging it."""

from dataclasses import dataclass

from vision.arrays import Picture
from vision.background.model import BackgroundModel
from vision.errors import VisionError
from vision.sources.frames import Frame, Source, Trouble

WARM_UP_S = 1.5  # a camera finds its exposure and focus in this time
GIVE_UP_S = 8.0  # on a picture that stays dark


@dataclass(frozen=True, eq=False)
class Snapshot:
    picture: Picture
    frames_per_s: float | None  # of a live source


def take_snapshot(source: Source) -> Snapshot:
    """The first still moment, with its frames averaged. It does not wait for a live source that is in trouble."""
    model, trouble = BackgroundModel(), f"{source.name} gave no picture."
    times: list[float] = []
    last: Frame | None = None
    for item in source:
        if isinstance(item, Trouble):
            trouble = item.message
            if source.live:
                raise VisionError(trouble)
            continue
        last = item
        times.append(item.t)
        if source.live and item.t - times[0] < WARM_UP_S:
            continue
        if model.see(item) or item.t - times[0] > GIVE_UP_S:
            break
    if last is None:
        raise VisionError(trouble)
    pace = (len(times) - 1) / (times[-1] - times[0]) if source.live and len(times) > 1 else None
    return Snapshot(last.picture if model.picture is None else model.picture, pace)
