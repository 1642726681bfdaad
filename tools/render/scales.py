"""Random photos for each way of giving the scale, with what a host would say of them, errors and all.

staged = stage("held card", "webcam", seed)
calibrate(staged.pictures, staged.references), staged.photo
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from calibration.mapping import UNIT_SQUARE
from calibration.references.given import KnownLength, References
from calibration.references.things import THINGS
from calibration.size import SIZE_TOLERANCE_CM, BoardSize
from tools.render.camera import Camera, View
from tools.render.drawings import PENS, Ink, Pen
from tools.render.layouts import footprint
from tools.render.photo import Photo, photograph
from tools.render.scene import Board, Sheet
from tools.render.sketch import Stroke, turning
from tools.render.styles import STYLES, Rng, Style, random_board, random_camera, random_light, random_sensor

HELD = {"held sheet": ("a4", 3), "held card": ("playing-card", 5), "held bank card": ("bank-card", 5)}
WAYS = [
    *("size", "size typed off", "outer size", "corners", "width", "one length", "corner out", "side out", "cropped"),
    *("drawn box", "taped box", "notes", "size and notes", *HELD),
]
PX_PER_CM = 40
WALL_CM = 60  # of bare surface round the drawings, where no frame is to show
SPOTS = np.array([(0.15, 0.2), (0.85, 0.8), (0.85, 0.2), (0.15, 0.8), (0.5, 0.5)])
NOTE_COLOURS = [(120, 232, 246), (190, 150, 245), (235, 215, 150), (170, 240, 244)]
CARD_COLOURS = [(50, 45, 175), (150, 70, 40), (50, 48, 48)]
SKIN = [(128, 156, 204), (70, 96, 140), (170, 190, 228)]


@dataclass(frozen=True, eq=False)
class Staged:
    photo: Photo
    pictures: list[np.ndarray]  # to calibrate from: the photo, or a thing held at several places
    references: References


@dataclass(frozen=True, eq=False)
class CroppedView(View):
    """The lens's axis is `axis_px` from the middle of the picture, as after a crop."""

    axis_px: tuple[float, float] = (0.0, 0.0)

    @property
    def _centre_px(self) -> np.ndarray:
        return super()._centre_px + self.axis_px


def stage(way: str, style: Style | str, seed: int | list[int]) -> Staged:
    style, rng = STYLES[style] if isinstance(style, str) else style, np.random.default_rng(seed)
    board, camera = random_board(style, rng), random_camera(style, rng)
    size_cm = np.array(board.size_cm)
    view, references = _view(way, board, camera, rng), References(BoardSize(*size_cm), "inner")
    low_cm = 0.0
    if way in ("notes", "drawn box", "taped box", *HELD):
        board, view, low_cm = *_on_a_wall(board, view), WALL_CM
    if way.endswith("notes"):
        board = replace(board, sheets=_notes(board, low_cm + SPOTS[:4] * size_cm, rng))
        references = References(BoardSize(*size_cm) if way != "notes" else None, things=(THINGS["sticky-note"],))
    elif way.endswith("box"):
        board = replace(board, stray_ink=[*board.stray_ink, _box(size_cm, way == "taped box", rng)])
        references = References(BoardSize(*size_cm), box=True)
    elif way == "size typed off":
        references = References(BoardSize(*size_cm + rng.choice([-1, 1], 2) * SIZE_TOLERANCE_CM))
    elif way == "corners":
        corners_px = view.to_px(UNIT_SQUARE * size_cm) + rng.uniform(-5, 5, (4, 2))
        references = replace(references, corners_px=corners_px)
    elif way == "outer size":
        references = References(BoardSize(*size_cm + 2 * board.frame.width_cm), "outer")
    elif way == "width":
        references = References(width_cm=size_cm[0], size_is="inner")
    elif way == "one length":
        ends_cm = rng.uniform(0.3, 0.7, 2) * size_cm + np.array([(-15, 0), (15, 0)]) @ turning(rng.uniform(0, 180))
        start_px, end_px = map(tuple, view.to_px(ends_cm) + rng.uniform(-1, 1, (2, 2)))
        references = References(lengths=(KnownLength(start_px, end_px, 30 + rng.uniform(-0.1, 0.1)),))
    light, sensor = random_light(style, board, rng), random_sensor(style, rng)
    photo = photograph(board, view, light, sensor)
    if way not in HELD:
        return Staged(photo, [photo.image], references)
    name, count = HELD[way]
    thing, width_cm = thing_picture(name, rng)
    places_cm = (
        low_cm + (0.5 + (SPOTS[:count] - 0.5) * (1 - width_cm / 100) + rng.normal(0, 0.03, (count, 2))) * size_cm
    )
    blank = replace(board, drawings=())
    shown = [replace(blank, sheets=held(thing, width_cm, at_cm, rng)) for at_cm in places_cm]
    pictures = [photograph(each, view, light, sensor, seed).image for seed, each in enumerate(shown)]
    return Staged(photo, pictures, References(things=(THINGS[name],)))


def thing_picture(name: str, rng: Rng) -> tuple[np.ndarray, float]:
    """With its thin shadow, and the width of that picture. The thing is off its nominal size, as real ones are."""
    thing = THINGS[name]
    long_cm, short_cm = thing.sizes_cm[rng.integers(len(thing.sizes_cm))]
    scale = 1 + rng.uniform(-0.6, 0.6) * thing.tolerance_cm / long_cm
    width, height, spare = round(long_cm * PX_PER_CM), round(short_cm * PX_PER_CM), PX_PER_CM // 2
    face = np.full((height, width, 3), rng.uniform(225, 250) + rng.normal(0, 3, 3), np.float32)
    if name == "sticky-note":
        face[:] = NOTE_COLOURS[rng.integers(len(NOTE_COLOURS))]
    elif name.endswith("card"):
        border = round(rng.uniform(0.3, 0.5) * PX_PER_CM) if name == "playing-card" else 0
        back = face[border : height - border, border : width - border]
        lace = cv2.resize(rng.random((height // 5, width // 5)), back.shape[1::-1])[..., None] > 0.7
        back[:] = np.where(lace & bool(border), back, CARD_COLOURS[rng.integers(len(CARD_COLOURS))])
    radius = 0.3 * PX_PER_CM if name.endswith("card") else 0.01
    shape = shapely.box(radius, radius, width - radius, height - radius).buffer(radius)
    solid = shapely.contains_xy(shape, *np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5))
    solid = np.pad(solid, spare).astype(np.float32)
    drop = np.rint(rng.normal(0, 0.03 * PX_PER_CM, 2)).astype(int)
    shade = rng.uniform(0.2, 0.45) * cv2.GaussianBlur(np.roll(solid, drop, (0, 1)), (0, 0), 0.05 * PX_PER_CM)
    face = np.pad(face, ((spare, spare), (spare, spare), (0, 0))) * solid[..., None]
    picture = np.dstack([face, 255 * np.maximum(solid, shade)])
    return np.clip(picture, 0, 255).astype(np.uint8), scale * picture.shape[1] / PX_PER_CM


def held(thing: np.ndarray, width_cm: float, at_cm: np.ndarray, rng: Rng) -> list[Sheet]:
    """The thing, and two fingers that press on one of its sides."""
    hand = np.zeros((400, 100, 4), np.uint8)
    skin = (*SKIN[rng.integers(len(SKIN))], 255)
    for x, tip in (41, 10), (60, 22):
        cv2.line(hand, (x, tip), (x, 100), skin, 17)
    cv2.line(hand, (50, 120), (50, 400), skin, 76)
    turn_deg = rng.choice([0, 90]) + rng.normal(0, 10)
    reach_cm = (thing.shape[0] if turn_deg < 45 else thing.shape[1]) * width_cm / thing.shape[1] / 2
    hand_deg = rng.normal(0, 20)
    hand_cm = at_cm + np.array([0, reach_cm + 17]) @ turning(hand_deg)
    return [Sheet(thing, tuple(at_cm), width_cm, turn_deg), Sheet(hand, tuple(hand_cm), 10, hand_deg)]


def _view(way: str, board: Board, camera: Camera, rng: Rng) -> View:
    size_cm = np.array(board.size_cm)
    if way == "cropped":
        camera = replace(camera, k1=rng.uniform(-0.3, -0.15), field_deg=rng.uniform(65, 80), fill=0.8)
        view = camera.facing(board)
        view = CroppedView(**vars(view), axis_px=tuple(rng.uniform(-0.22, 0.22, 2) * camera.size_px))
        for _ in range(3):
            view = replace(view, target_cm=view.target_cm + size_cm / 2 - view.to_cm(np.divide(camera.size_px, 2)))
        return view
    if way == "corner out":
        camera = replace(camera, roll_deg=rng.choice([-1, 1]) * rng.uniform(8, 15), fill=1)
        return replace(camera, aim_cm=(0, rng.choice([-1, 1]) * rng.uniform(0.05, 0.1) * size_cm[1])).facing(board)
    if way == "side out":
        view, axis, way_out = camera.facing(board), rng.integers(2), rng.choice([-1, 1])
        edge_px = (0.5 + way_out * np.eye(2)[axis] / 2) * camera.size_px
        wanted_cm = (0.5 + way_out * rng.uniform(0.3, 0.42)) * size_cm[axis]
        return replace(view, target_cm=view.target_cm + np.eye(2)[axis] * (wanted_cm - view.to_cm(edge_px)[axis]))
    return camera.facing(board)


def _on_a_wall(board: Board, view: View) -> tuple[Board, View]:
    """The same drawings in the same view, on a surface whose frame is far outside it."""
    size_cm, shift_cm = tuple(np.add(board.size_cm, 2 * WALL_CM)), (WALL_CM, WALL_CM)
    drawings, stray_ink = ([it.moved(shift_cm) for it in each] for each in (board.drawings, board.stray_ink))
    wall = replace(board, size_cm=size_cm, drawings=drawings, stray_ink=stray_ink, props=(), people=())
    return wall, replace(view, board_cm=size_cm, target_cm=view.target_cm + WALL_CM)


def _notes(board: Board, near_cm: np.ndarray, rng: Rng) -> list[Sheet]:
    """One near each spot, if there is room."""
    taken, notes = [footprint(drawing) for drawing in board.drawings], []
    picture, width_cm = thing_picture("sticky-note", rng)
    for spot_cm in near_cm:
        tries_cm = spot_cm + rng.uniform(-1, 1, (30, 2)) * np.linspace(2, 7, 30)[:, None]
        free = [at for at in tries_cm if not shapely.intersects(shapely.Point(at).buffer(6), taken).any()]
        notes += [Sheet(picture, tuple(at_cm), width_cm, rng.normal(0, 8)) for at_cm in free[:1]]
    return notes


def _box(size_cm: np.ndarray, taped: bool, rng: Rng) -> Ink:
    """Its corners are measured with a tape to 2 mm, and it is ruled or taped between them."""
    pen = Pen("tape", (200, 130, 60), 1.9, 1, 0) if taped else PENS["black"]
    corners_cm = WALL_CM + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (size_cm + pen.width_cm) - pen.width_cm / 2
    corners_cm += rng.uniform(-0.2, 0.2, (4, 2))
    sides = np.linspace(corners_cm, np.roll(corners_cm, -1, axis=0), 8, axis=1)
    return Ink.of([Stroke(side + rng.normal(0, 0.05, side.shape)) for side in sides], pen)
