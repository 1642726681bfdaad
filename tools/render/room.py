"""Paints a board and all that is round it and on it, as a perfect camera would see it in even white light."""

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tools.render.camera import View
from tools.render.drawings import PENS, Colour
from tools.render.inking import Image, lay_ink, lay_sheet
from tools.render.scene import Board, Person, Prop
from tools.render.sketch import turning

# The board stands this far off the wall.
BOARD_THICKNESS_CM = 1.2
EDGE_STEPS = 48
# Across the frame from outside to inside: where each ridge of its profile starts, and how bright it is.
FRAME_PROFILE = [(1.0, 0.82), (0.88, 1.08), (0.6, 0.86), (0.48, 1.0), (0.14, 0.84)]
TRAY_REACH_CM = 5.0


def paint(board: Board, view: View) -> tuple[Image, Image]:
    """The picture, and a mask that is 255 where the glossy writing surface shows."""
    rng = np.random.default_rng(board.seed)
    picture = _wall(board, view, rng)
    _frame(picture, board, view)
    surface = _surface(picture, board, view, rng)
    for ink in [*board.stray_ink, *(ink for drawing in board.drawings for ink in drawing.inks)]:
        lay_ink(picture, ink, view, surface)
    brush = _Brush(picture, surface, view)
    if board.frame.caps:
        _caps(brush, board)
    for sheet in board.sheets:
        lay_sheet(picture, sheet, view)
    if board.frame.tray:
        _tray(brush, board, rng)
    for prop in board.props:
        _prop(brush, prop)
    for person in board.people:
        _person(brush, person)
    return picture, surface


def visible_surface_px(board: Board, view: View) -> NDArray[np.float64]:
    """The outline of as much of the surface as the frame's depth leaves in sight."""
    edge_cm = board.outline_cm(steps=EDGE_STEPS)
    floor, opening = (shapely.Polygon(view.to_px(edge_cm, height)).buffer(0) for height in (0, board.frame.depth_cm))
    return shapely.get_coordinates(shapely.orient_polygons(floor & opening))


class _Brush:
    """Paints solid things, which hide the glossy surface behind them."""

    def __init__(self, picture: Image, surface: Image, view: View) -> None:
        self.picture, self.surface, self.view = picture, surface, view

    def flat(self, shape: shapely.Polygon, colour: ArrayLike, height_cm: float) -> None:
        outline = self.view.to_px(shapely.get_coordinates(shape.exterior.segmentize(4)), height_cm)
        _fill(self.picture, outline, colour)
        _fill(self.surface, outline, [0])

    def block(self, shape: shapely.Polygon, colour: Colour, low_cm: float, high_cm: float) -> None:
        for height_cm in np.linspace(low_cm, high_cm, 4, endpoint=False):
            self.flat(shape, np.multiply(colour, 0.68), height_cm)
        self.flat(shape, colour, high_cm)

    def shadow(self, shape: shapely.Polygon, height_cm: float) -> None:
        points_cm = shapely.get_coordinates(shape.exterior.segmentize(4))
        outline = self.view.to_px(points_cm + height_cm * np.array([0.15, 0.4]))
        soft_px = 0.25 * height_cm * self.view.px_per_cm(points_cm[0]) + 1
        left, top = np.maximum(outline.min(axis=0) - 3 * soft_px, 0).astype(int)
        right, bottom = np.maximum(outline.max(axis=0) + 3 * soft_px, 0).astype(int)
        if (part := self.picture[top:bottom, left:right]).size:
            shade = np.full_like(part, 255)
            _fill(shade, outline - (left, top), (170, 170, 170))
            part[:] = cv2.multiply(part, cv2.blur(shade, (2 * int(soft_px) + 1,) * 2), scale=1 / 255)


def _fill(picture: Image, outline_px: NDArray[np.float64], colour: ArrayLike) -> None:
    points = np.rint(np.clip(outline_px, -3e4, 3e4) * 16).astype(np.int32)
    cv2.fillPoly(picture, [points], np.clip(colour, 0, 255).tolist(), cv2.LINE_AA, shift=4)


def _wall(board: Board, view: View, rng: np.random.Generator) -> Image:
    width, height = view.camera.size_px
    shade = np.full((height // 4, width // 4), 255, np.uint8)
    drop_cm = rng.uniform((-0.8, 0.3), (0.8, 1.4))
    cast = view.to_px(board.outline_cm(board.frame.width_cm, 12) + drop_cm, -BOARD_THICKNESS_CM)
    _fill(shade, (cast - 1.5) / 4, [rng.uniform(150, 215)])
    plaster = 1 + rng.standard_normal(shade.shape, np.float32) * rng.uniform(0.002, 0.014)
    levels = cv2.GaussianBlur(shade, (0, 0), width / 1100) * plaster
    return cv2.resize(cv2.merge([cv2.convertScaleAbs(levels, alpha=c / 255) for c in board.wall]), (width, height))


def _frame(picture: Image, board: Board, view: View) -> None:
    frame = board.frame

    def band(outer: tuple[float, float], inner: tuple[float, float], brightness: float, side: int) -> None:
        """One side's strip between two outlines, each given as its outset and its height."""
        steps = np.arange(side * 16, side * 16 + 17) % 64
        near, far = (view.to_px(board.outline_cm(outset, 16)[steps], height) for outset, height in (outer, inner))
        _fill(picture, np.vstack([near, far[::-1]]), np.multiply(frame.colour, brightness))

    for side in range(4):
        band((frame.width_cm, -BOARD_THICKNESS_CM), (frame.width_cm, frame.depth_cm), 0.62, side)
    # Light comes from above: the top bar's inner wall is in shade and the bottom bar's is lit.
    for side, wall_brightness in enumerate([0.55, 0.72, 0.9, 0.72]):
        band((0, frame.depth_cm), (-0.3, 0), wall_brightness, side)
    for side, side_brightness in enumerate([1.0, 0.97, 0.94, 0.97]):
        for (outer, ridge), (inner, _) in zip(FRAME_PROFILE, [*FRAME_PROFILE[1:], (0, 0)], strict=True):
            edges = [(share * frame.width_cm, frame.depth_cm) for share in (outer, inner)]
            band(*edges, ridge * side_brightness, side)


def _surface(picture: Image, board: Board, view: View, rng: np.random.Generator) -> Image:
    """Calibration is judged on this edge, so each pixel along it gets its true share of board and frame."""
    outline = visible_surface_px(board, view)
    height, width = picture.shape[:2]
    mask = np.zeros((height, width), np.uint8)
    cv2.fillPoly(mask, [np.rint(outline * 16).astype(np.int32)], 255, shift=4)
    outline = outline.clip(-4 * max(width, height), 5 * max(width, height))  # a wall may run on past the camera
    lengths = np.r_[0, np.linalg.norm(np.diff(outline, axis=0), axis=1).cumsum()]
    along = np.arange(0, lengths[-1], 0.6)
    edge = np.stack([np.interp(along, lengths, outline[:, axis]) for axis in (0, 1)], axis=1)
    inward = np.gradient(edge, axis=0) @ turning(90)
    inward /= np.linalg.norm(inward, axis=1, keepdims=True)
    pixels = np.floor(edge) + np.array([(0, 0), (0, 1), (1, 0), (1, 1)])[:, None]
    shares = np.clip(0.5 + ((pixels - edge) * inward).sum(axis=-1), 0, 1)
    inside = ((pixels >= 0) & (pixels < (width, height))).all(axis=-1)
    (x, y), shares = pixels[inside].astype(int).T, shares[inside][:, None]
    white = _worn_white(board, view, rng)
    blended = np.rint(white[y, x] * shares + picture[y, x] * (1 - shares))
    cv2.copyTo(white, mask, picture)
    picture[y, x], mask[y, x] = blended, 255 * shares[:, 0]
    return mask


def _worn_white(board: Board, view: View, rng: np.random.Generator) -> Image:
    width, height = view.camera.size_px
    levels = np.full((height // 4, width // 4), 255, np.uint8)
    if board.wear:
        eraser_px = view.px_per_cm(np.divide(board.size_cm, 2)) / 4
        for _ in range(40):
            swipe = np.linspace(-1, 1, 8)[:, None] ** (1, 2) * rng.uniform((3, -3), (14, 3))
            path = view.to_px(swipe @ turning(rng.normal(0, 40)) + rng.uniform((0, 0), board.size_cm)) / 4
            level, thickness = 255 - board.wear * rng.uniform(2, 16), max(1, int(rng.uniform(0.4, 4) * eraser_px))
            cv2.polylines(levels, [path.astype(np.int32)], False, level, thickness)
        levels = cv2.GaussianBlur(levels, (0, 0), 0.6 * eraser_px)
    return cv2.resize(cv2.merge([cv2.convertScaleAbs(levels, alpha=c / 255) for c in board.surface]), (width, height))


def _caps(brush: _Brush, board: Board) -> None:
    frame = board.frame
    out, arm, over = -frame.width_cm - 0.1, 1.6, frame.cap_overlap_cm
    cap = shapely.Polygon(
        [(out, out), (arm, out), (arm, -0.05), (over, -0.05), (-0.05, over), (-0.05, arm), (out, arm)]
    )
    cap = cap.buffer(-0.5).buffer(0.5, quad_segs=3) if frame.width_cm > 1 else cap
    for quarter, corner in enumerate(board.outline_cm()):
        brush.block(_placed(cap, corner, 90 * quarter), frame.caps, frame.depth_cm, frame.depth_cm + 0.1)


def _tray(brush: _Brush, board: Board, rng: np.random.Generator) -> None:
    (width, height), frame = board.size_cm, board.frame
    left, right, shelf = width * rng.uniform(0.1, 0.35), width * rng.uniform(0.65, 0.9), height + frame.width_cm
    brush.shadow(shapely.box(left, shelf, right, shelf + 0.5), 2.0)
    for reach_cm in np.linspace(frame.depth_cm, TRAY_REACH_CM, 16):
        brush.flat(shapely.box(left, shelf - 0.3, right, shelf + 0.2), np.multiply(frame.colour, 0.78), reach_cm)
    places = rng.permutation(np.arange(left + 8, right - 7, 15.5))[: rng.integers(1, 4)]
    colours = dict.fromkeys([*(drawing.body.pen.colour for drawing in board.drawings), PENS["black"].colour])
    for x, colour in zip(places, colours, strict=False):
        _marker(brush, Prop("marker", (x + rng.normal(0, 0.4), shelf - 0.8), colour, rng.choice([0, 180])), 1.0)
    brush.flat(shapely.box(left, shelf - 0.4, right, shelf + 0.2), frame.colour, TRAY_REACH_CM)


def _prop(brush: _Brush, prop: Prop) -> None:
    if prop.kind == "marker":
        brush.shadow(_placed(shapely.box(-6.5, -0.8, 6.5, 0.8), prop.at_cm, prop.turn_deg), 1.2)
        _marker(brush, prop, 0.0)
    elif prop.kind == "magnet":
        disc = shapely.Point(prop.at_cm).buffer(1.4)
        brush.shadow(disc, 0.8)
        brush.block(disc, prop.colour, 0, 0.7)
        brush.flat(_placed(shapely.Point(-0.4, -0.5).buffer(0.3), prop.at_cm, 0), np.add(prop.colour, 60), 0.7)
    elif prop.kind == "eraser":
        block = _placed(shapely.box(-5, -2, 5, 2).buffer(0.6, quad_segs=3), prop.at_cm, prop.turn_deg)
        brush.shadow(block, 2.2)
        brush.block(block, (50, 50, 50), 0, 0.6)
        brush.block(block, prop.colour, 0.6, 2.4)
        brush.flat(block.buffer(-1.4), np.add(prop.colour, 28), 2.4)
    else:
        raise ValueError(f"A prop is a magnet, an eraser or a marker, not a {prop.kind!r}.")


def _marker(brush: _Brush, prop: Prop, lying_cm: float) -> None:
    barrel = (232, 232, 230)
    for start, end, colour in [(-6.5, -5.9, prop.colour), (-6, 2.5, barrel), (2.5, 6.5, prop.colour)]:
        for radius, brightness in [(0.85, 0.7), (0.6, 0.9), (0.25, 1.05)]:
            part = _placed(shapely.box(start, -radius, end, radius), prop.at_cm, prop.turn_deg)
            brush.flat(part, np.multiply(colour, brightness), lying_cm + 1.7 - radius)
    brush.flat(_placed(shapely.box(-4, -0.25, 0.5, 0.25), prop.at_cm, prop.turn_deg), prop.colour, lying_cm + 1.5)


def _person(brush: _Brush, person: Person) -> None:
    def part(shape: shapely.Polygon, colour: ArrayLike) -> None:
        # Darker toward its edge, as anything round is.
        for inset_cm, brightness in [(0, 0.8), (0.5, 0.87), (1.2, 0.94), (2.2, 1.0)]:
            inner = _placed(shape.buffer(-inset_cm), person.head_cm, person.turn_deg)
            for piece in shapely.get_parts(inner):
                if not piece.is_empty:
                    brush.flat(piece, np.multiply(colour, brightness), 0)

    part(shapely.LineString([(0, 0), (0, 16)]).buffer(5), person.skin)
    part(shapely.Polygon([(-13, 24), (0, 21), (13, 24), (10, 110), (-10, 110)]).buffer(8), person.shirt)
    part(shapely.LineString([(0, -2), (0, 2)]).buffer(8.5), (38, 48, 64))
    if person.hand_cm is not None:
        hand = np.subtract(person.hand_cm, person.head_cm) @ turning(-person.turn_deg)
        shoulder = np.array([np.copysign(15, hand[0]), 25])
        elbow = (shoulder + hand) / 2 + (0, 5)
        part(shapely.LineString([elbow, hand]).buffer(2.9) | shapely.Point(hand).buffer(4.2), person.skin)
        part(shapely.LineString([shoulder, elbow]).buffer(4.8), person.shirt)


def _placed(shape: shapely.Polygon, at_cm: ArrayLike, turn_deg: float) -> shapely.Polygon:
    return shapely.transform(shape, lambda points: points @ turning(turn_deg) + at_cm)
