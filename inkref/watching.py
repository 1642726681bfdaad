"""What is drawn and erased on a board, as it happens, with no game."""

import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from os import PathLike, fspath
from typing import Self, Unpack

from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from inkref.api import BoardOptions, File, Size, board_finder, spelled_out
from inkref.errors import RequestError
from inkref.measuring import BoardFinder, refusing
from vision.board import BoardState, FigureChange
from vision.pipeline import Watcher
from vision.sources.frames import Source, Trouble
from vision.sources.given import USUAL_FPS, Given, GivenFrames
from vision.sources.opening import open_source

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


class Watch(Iterator[Change]):
    """The changes on a board. Closing it, from any thread, ends them and releases the camera."""

    def __init__(
        self, source: Source, find_board: BoardFinder, found: Callable[[Calibration], None] = lambda _: None
    ) -> None:
        self._changes = _changes_in(source, find_board, found)
        self._release = weakref.finalize(self, source.close)

    def __next__(self) -> Change:
        """Raises an error at the end if the board was never found, or some of the input could not be used."""
        if not self._release.alive:
            raise StopIteration
        try:
            return next(self._changes)
        except BaseException as error:
            closed = not self._release.alive
            self.close()
            if closed and isinstance(error, RequestError):  # it was cut short on purpose
                raise StopIteration from None
            raise

    def close(self) -> None:
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@spelled_out
def watch(
    source: File | int | Iterable[Given],
    size: Size | None = None,
    *,
    fps: float = USUAL_FPS,
    photos: bool | None = None,
    **options: Unpack[BoardOptions],
) -> Watch:
    """What is drawn and erased, from any SOURCE of `inkref watch`, or from pictures or (seconds, picture) pairs.

    Pictures with no times come `fps` a second. With `photos`, each is judged alone, as are those of a short list.
    """
    find_board = board_finder(size, **options)
    if isinstance(source, str | int | PathLike):
        return Watch(open_source(str(source) if isinstance(source, int) else fspath(source)), find_board)
    with refusing("Give a camera's number or name, a URL, a path or an iterable of frames, and fps as a number."):
        return Watch(GivenFrames(source, float(fps), photos), find_board)


def _changes_in(source: Source, find_board: BoardFinder, found: Callable[[Calibration], None]) -> Iterator[Change]:
    watcher = Watcher(find_board)
    told, fine_t, unused = None, None, []
    trouble: str | None
    for item in source:
        t = round(item.t, 2)
        fine_t = t if fine_t is None else fine_t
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
        elif watcher.state is None and not (source.live or at_once) and t - fine_t > GIVE_UP_S:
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
