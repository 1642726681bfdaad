"""What is drawn and erased on a board, as it happens, with no game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from inkref.errors import RequestError
from inkref.measuring import BoardFinder
from vision.board import BoardState, FigureChange
from vision.pipeline import Watcher
from vision.sources.frames import Source, Trouble

GIVE_UP_S = 30.0  # a recording that has not shown its board by now is not searched further
TELL_AFTER_S = 1.0  # a view that is lost for less than this is not worth a line

BoxCm = tuple[float, ...]


@dataclass(frozen=True)
class Change:
    """One line of `inkref watch --json`. A field that this kind of change does not have is None."""

    t: float
    change: str
    id: str | None = None
    kind: str | None = None
    colour: str | None = None
    box_cm: BoxCm | None = None
    power: int | None = None
    range_cm: float | None = None
    share_erased: float | None = None
    erased_box_cm: BoxCm | None = None
    part_of: str | None = None
    why: str | None = None


def changes_in(
    source: Source, find_board: BoardFinder, found: Callable[[Calibration], None] = lambda _: None
) -> Iterator[Change]:
    """Raises an error at the end if the board was never found, or some of the input could not be used."""
    watcher = Watcher(find_board)
    told, fine_t, unused = None, 0.0, []
    trouble: str | None
    for item in source:
        t = round(item.t, 2)
        if isinstance(item, Trouble):
            state, trouble, at_once = None, item.message, True
            unused += [item.message] if item.lost else []
        else:
            state, trouble, at_once = watcher.see(item), watcher.trouble, item.still
            if item.still and state is None:
                trouble = f"Photo {t + 1:.0f} of {source.name} was not used. {trouble}"
                unused.append(trouble)
        if trouble is None:
            if told:
                yield Change(t, "resumed")
            told, fine_t = None, t
        elif watcher.state is None and not (source.live or at_once):
            if t > GIVE_UP_S:
                break
        elif trouble != told and (at_once or t - fine_t >= TELL_AFTER_S):
            told = trouble
            yield Change(t, "waiting", why=trouble)
        if state and state.first:
            found(state.calibration)
        yield from _changes(state)
    yield from _changes(watcher.finish())
    if unused:
        raise RequestError("\n".join(unused))
    if watcher.state is None:
        raise RequestError(watcher.trouble or told or "The video is too short to watch. Record a few seconds at least.")


def _changes(state: BoardState | None) -> Iterator[Change]:
    if state is not None:
        t = round(state.t, 2)
        yield from [Change(t, "moved")] if state.moved else []
        yield from (_of_figure(t, it) for it in state.changes)


def _of_figure(t: float, seen: FigureChange) -> Change:
    figure = seen.figure
    range_cm = None if figure.range is None else round(figure.range.cm, 2)
    box_cm = _box_cm(figure.outline.shape)
    change = Change(t, seen.kind, figure.id, figure.kind, figure.colour, box_cm, figure.power, range_cm)
    if seen.gone is None or seen.kind == "erased":
        return replace(change, part_of=seen.part_of)
    return replace(change, share_erased=seen.share_erased, erased_box_cm=_box_cm(seen.gone))


def _box_cm(shape: BaseGeometry) -> BoxCm:
    return tuple(round(side, 2) for side in shape.bounds)
