"""Named families of random photos. A style and a seed fix everything in one."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from tools.render.camera import FULL_HD, HD, UHD, Camera
from tools.render.drawings import PENS, Pen, ghost_of
from tools.render.layouts import Layout, footprint, lay_out, random_object
from tools.render.light import CASTS, Glare, Light, Reflection, Shadow
from tools.render.photo import Photo, photograph
from tools.render.scene import FRAMES, Board, Person, Prop
from tools.render.sensor import Sensor
from tools.render.sketch import turning

Rng = np.random.Generator
BOARD_SIZES_CM = [(90.0, 60.0), (120.0, 90.0), (100.0, 75.0), (120.0, 80.0)]
WALLS = [(176, 188, 196), (226, 230, 232), (196, 214, 226), (150, 142, 132), (84, 122, 164), (70, 68, 66)]
PROP_COLOURS = [(48, 48, 205), (170, 84, 30), (40, 200, 236), (70, 150, 40), (44, 42, 42)]
PROP_RADIUS_CM = {"magnet": 2.0, "eraser": 7.0, "marker": 7.5}


@dataclass(frozen=True)
class Style:
    layout: Layout
    harsh: float  # 0 to 1: how poor the pens, the board, the light and the sensor may be
    tilt_deg: tuple[float, float] = (0, 20)
    k1: tuple[float, float] = (-0.08, 0.02)
    sizes_px: tuple[tuple[int, int], ...] = (FULL_HD,)
    players: tuple[int, int] = (2, 4)
    facings: tuple[str, ...] = ("upright",)
    glares: tuple[int, int] = (0, 0)
    clutter: bool = False  # props on the board, and sometimes a person over an edge


STYLES = {
    "clean": Style(Layout(untidy=0), 0.0, (0, 8), (0, 0)),
    "webcam": Style(Layout(), 0.35),
    "crowded": Style(Layout(5, crowded=True), 0.35, sizes_px=(FULL_HD, FULL_HD, HD), facings=("upright", "seats")),
    "untidy": Style(Layout(untidy=1, faulty_labels=0.25), 0.5, facings=("upright", "seats", "any")),
    "labels": Style(Layout(untidy=0.6, personal_labels=1), 0.35, facings=("upright", "upright", "seats")),
    "cluttered": Style(Layout(), 0.5, clutter=True),
    "glare": Style(Layout(), 0.5, (5, 30), glares=(1, 3)),
    "rough": Style(Layout(2, untidy=0.7), 1.0, (20, 40), (-0.25, -0.08), (FULL_HD, FULL_HD, HD), (3, 6), glares=(0, 2)),
    "phone": Style(Layout(untidy=0.6), 0.6, (0, 30), (-0.02, 0.02), ((2400, 1800), UHD), glares=(0, 1), clutter=True),
}


def random_photo(style: Style | str, seed: int | list[int]) -> Photo:
    style = STYLES[style] if isinstance(style, str) else style
    rng = np.random.default_rng(seed)
    board = random_board(style, rng)
    camera, light = random_camera(style, rng), random_light(style, board, rng)
    return photograph(board, camera, light, random_sensor(style, rng), int(rng.integers(2**31)))


def random_pens(count: int, harsh: float, rng: Rng) -> list[Pen]:
    """The four usual colours come first, as in a shop's pack, and each brand's shade differs a little."""
    names = rng.permutation(list(PENS)[: 4 if count <= 4 and rng.random() > harsh / 2 else max(6, count)])[:count]
    return [
        replace(
            PENS[name],
            colour=tuple(np.clip(PENS[name].colour + rng.normal(0, 3 if name == "black" else 9, 3), 0, 255)),
            width_cm=rng.uniform(0.22 - 0.08 * harsh, 0.34),
            depth=rng.uniform(0.92 - 0.3 * harsh, 0.97),
            dryness=rng.uniform(0.05, 0.15 + 0.5 * harsh),
        )
        for name in names
    ]


def random_board(style: Style, rng: Rng) -> Board:
    size_cm, harsh = _pick(BOARD_SIZES_CM, rng), style.harsh
    pens = random_pens(rng.integers(*style.players, endpoint=True), harsh, rng)
    drawings = lay_out(size_cm, pens, replace(style.layout, facing=_pick(style.facings, rng)), rng)
    ghosts = []
    for _ in range(rng.poisson(3 * harsh)):
        erased = random_object(_pick(pens, rng), 0, Layout(), rng).moved(rng.uniform((0, 0), size_cm))
        ghosts += ghost_of(erased, rng.uniform(0.03, 0.06 + 0.08 * harsh))
    frame = _pick([FRAMES["aluminium"]] * 2 + list(FRAMES.values()), rng)
    frame = replace(
        frame,
        width_cm=frame.width_cm * rng.uniform(0.8, 1.25),
        depth_cm=frame.depth_cm * rng.uniform(0.5, 1.3),
        caps=frame.caps and _pick([frame.caps, (52, 50, 50)], rng),
        cap_overlap_cm=_pick([0.0, 0.0, 1.0], rng),
        tray=rng.random() < 0.5,
    )
    board = Board(
        size_cm,
        drawings,
        frame,
        wall=_pick(WALLS, rng),
        bow_cm=harsh * rng.uniform(-0.3, 0.5),
        wear=harsh * rng.random(),
        stray_ink=ghosts,
        seed=int(rng.integers(2**31)),
    )
    return _cluttered(board, rng) if style.clutter else board


def random_camera(style: Style, rng: Rng) -> Camera:
    k1 = rng.uniform(*style.k1)
    return Camera(
        _pick(style.sizes_px, rng),
        tilt_deg=rng.uniform(*style.tilt_deg),
        from_deg=rng.uniform(0, 360),
        roll_deg=rng.normal(0, 1 + 3 * style.harsh),
        field_deg=rng.uniform(58, 72) - 80 * k1,
        k1=k1,
        fill=rng.uniform(0.8, 0.93),
        aim_cm=tuple(rng.uniform(-1.5, 1.5, 2)),
    )


def random_light(style: Style, board: Board, rng: Rng) -> Light:
    harsh = style.harsh

    def somewhere() -> np.ndarray:
        return rng.uniform((0, 0), board.size_cm)

    def slab(length_cm: float, width_cm: float) -> np.ndarray:
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (length_cm, width_cm) * rng.uniform(0.4, 0.6, (4, 2))
        return corners @ turning(rng.uniform(0, 180)) + somewhere()

    return Light(
        level=rng.uniform(0.8 - 0.3 * harsh, 0.9 - 0.1 * harsh),
        cast=tuple(np.power(_pick(list(CASTS.values()), rng), rng.uniform(0.2, 0.6 + 0.5 * harsh))),
        gradient=rng.uniform(0.05, 0.12 + 0.4 * harsh),
        gradient_deg=rng.uniform(0, 360),
        tint=rng.normal(0, 0.06 * harsh),
        vignette=rng.uniform(0.05, 0.12 + 0.25 * harsh),
        shadows=[
            Shadow(slab(150, rng.uniform(6, 50)), rng.uniform(0.1, 0.15 + 0.3 * harsh), rng.uniform(0.2, 4 - 3 * harsh))
            for _ in range(rng.poisson(harsh))
        ],
        glares=[
            Glare(somewhere(), tuple(rng.uniform((2.5, 1.5), (9, 4))), rng.uniform(0.5, 1.2), rng.uniform(0, 180))
            for _ in range(rng.integers(*style.glares, endpoint=True))
        ],
        reflections=[
            Reflection(slab(rng.uniform(25, 60), rng.uniform(3, 30)), rng.uniform(0.05, 0.3), rng.uniform(0.5, 3))
            for _ in range(rng.poisson(harsh))
        ],
    )


def random_sensor(style: Style, rng: Rng) -> Sensor:
    harsh = style.harsh
    return Sensor(
        blur_px=rng.uniform(0.55, 0.75 + 0.55 * harsh),
        noise=rng.uniform(1, 1.5 + 2.5 * harsh),
        chroma_px=rng.uniform(0.6, 1 + 1.4 * harsh),
        sharpen=rng.uniform(0, 0.4 + 0.8 * harsh),
        quality=int(rng.uniform(88 - 22 * harsh, 94)),
    )


def _cluttered(board: Board, rng: Rng) -> Board:
    """Props and the person keep off the drawings, so that the truth can still be seen."""
    taken, props, people = [footprint(drawing) for drawing in board.drawings], [], []
    for kind in ["eraser", "marker", "magnet", "magnet", "magnet"]:
        radius_cm = PROP_RADIUS_CM[kind]
        for at_cm in rng.uniform(radius_cm, np.subtract(board.size_cm, radius_cm), (8, 2)):
            if not shapely.intersects(room := shapely.Point(at_cm).buffer(radius_cm), taken).any():
                taken.append(room)
                props.append(Prop(kind, tuple(at_cm), _pick(PROP_COLOURS, rng), rng.uniform(0, 360)))
                break
    x_cm = _pick([-12, board.size_cm[0] + 12], rng)
    y_cm = board.size_cm[1] * rng.uniform(0.3, 0.7)
    if not shapely.intersects(shapely.box(x_cm - 22, y_cm + 12, x_cm + 22, y_cm + 120), taken).any():
        people.append(Person((x_cm, y_cm), shirt=_pick([*PROP_COLOURS, (228, 228, 228)], rng)))
    return replace(board, props=props, people=people)


def _pick(choices, rng: Rng):
    return choices[rng.integers(len(choices))]
