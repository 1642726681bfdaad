"""What every source gives, whether it is a camera, a stream, a video or some photos."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from vision.arrays import Picture

FRAME_GAP_S = 0.09  # frames that come faster than this add nothing, and are passed over


@dataclass(frozen=True, eq=False)
class Frame:
    t: float  # seconds since the source was opened, or into the video; photos count one each
    picture: Picture
    still: bool = False  # a photo, which stands alone and has no neighbours to be compared with


@dataclass(frozen=True)
class Trouble:
    """There is no frame just now. The source goes on trying, and the next frame ends the trouble."""

    t: float
    message: str
    lost: bool = False  # part of a file or a folder could not be read, so a command must not end as if all was well


class Source(ABC):
    name: str  # fit to show and to store: of a stream, only the host and port
    live: bool = False  # it ends only when closed, and drops the frames that are not taken in time
    frame_gap_s: float = FRAME_GAP_S  # may be changed at any time, as for a smoother preview

    @abstractmethod
    def __iter__(self) -> Iterator[Frame | Trouble]: ...

    @abstractmethod
    def close(self) -> None:
        """Ends the iteration. Any thread may call it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
