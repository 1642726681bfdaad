"""Where a settled picture differs from the one last searched for ink. Ink cannot have changed anywhere else."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.pictures import halved_to
from vision.arrays import Floats, Layer, Picture
from vision.background.comparison import compare, log_grey
from vision.background.masks import THUMBNAIL_PX, above, crowded, filled, grown, mask_of, shrunk, thumbnail
from vision.segmentation.view import View

FEWEST_CHANGED_PX = 3  # of the thumbnail
DAB_DEPTH = 0.14  # in a picture twice as fine, where a short thin stroke still shows

# Shares of the picture's longer side.
FAINT_REACH_SHARE = 0.04  # a stroke too faint to show in the thumbnail may run on this far
BROAD_SHARE = 0.02  # a change this wide is light or a thing
EDGE_SHARE = 0.008  # how far its edge upsets the finding of ink

EVEN_CONTRAST = 0.08  # over three pixels of the thumbnail


@dataclass(frozen=True, eq=False)
class Stir:
    """Masks on the picture's thumbnail."""

    near: Layer  # round all that has changed
    shaded: Layer  # along the edges of new shadows and reflections, which can pass for strokes and hide them
    relit: bool  # the light has changed somewhere, or the whole view has moved
    scale: float  # from the picture to the thumbnail

    def on(self, view: View) -> tuple[Layer, Layer]:
        """Both masks in the view's pixels."""
        origin = (view.to_photo(np.zeros(2)) + 0.5) * self.scale - 0.5
        to_thumbnail = np.column_stack([np.diag(view.photo_px_per_px * self.scale), origin])
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        near, shaded = (
            cv2.warpAffine(it, to_thumbnail, view.board.shape[::-1], flags=flags) for it in (self.near, self.shaded)
        )
        return near, shaded


class Stirring:
    def __init__(self) -> None:
        self._searched: Picture | None = None  # twice as fine as a thumbnail
        self._owed: Layer = np.zeros(0, np.uint8)  # what had changed in that picture but could not be seen

    def find(self, picture: Picture, outline_px: Floats, unseen_px: Sequence[Floats], moved: bool) -> Stir | None:
        """None if there is no need to search this picture. Otherwise it is taken that it will be searched."""
        fine = halved_to(picture, 2 * THUMBNAIL_PX)
        now = thumbnail(fine)
        scale, side_px = 1 / round(picture.shape[1] / now.shape[1]), max(now.shape)
        board, unseen = filled(now.shape, [outline_px], scale), filled(now.shape, unseen_px, scale)
        owed, shaded, relit = board, np.zeros_like(board), True
        if self._searched is not None and not moved:
            seen = compare(thumbnail(self._searched), now, board)
            owed = self._owed | seen.changed | (_dabs(self._searched, fine, now.shape) & board)
            if np.count_nonzero(owed & ~unseen) < FEWEST_CHANGED_PX:
                return None
            # Dense strokes make a broad change too, but not an even one.
            even = seen.changed & mask_of(seen.edges < EVEN_CONTRAST)
            broad = grown(shrunk(shrunk(grown(even, 1), 1), BROAD_SHARE * side_px / 2), BROAD_SHARE * side_px / 2)
            shaded = grown(broad, EDGE_SHARE * side_px + 3) & ~shrunk(broad, EDGE_SHARE * side_px)
            relit = bool(np.any(broad)) or seen.is_relit(board)
        self._searched, self._owed = fine, owed & unseen
        return Stir(grown(owed, FAINT_REACH_SHARE * side_px), shaded, relit, scale)


def _dabs(before: Picture, now: Picture, shape: tuple[int, ...]) -> Layer:
    """A mask, of that shape, round the spots that are darker than they were and than what is round them."""
    darker = log_grey(shrunk(before, 1).astype(np.float32)) - log_grey(now.astype(np.float32))
    dabs = crowded(mask_of(darker - cv2.blur(darker, (15, 15)).clip(0) > DAB_DEPTH), 3, 2)
    return above(cv2.resize(grown(dabs, 1), shape[1::-1], interpolation=cv2.INTER_AREA), 0)
