"""The room's light: its colour and fall-off, shadows, and what the glossy surface mirrors."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tools.render.camera import View
from tools.render.drawings import PointCm
from tools.render.inking import Image
from tools.render.sketch import turning

# Light varies slowly, so it is worked out on a picture about this wide and then enlarged.
LIGHT_WIDTH_PX = 320

CASTS = {
    "neutral": (1.0, 1.0, 1.0),
    "warm": (0.76, 0.89, 1.0),
    "cool": (1.0, 0.94, 0.87),
    "green": (0.86, 1.0, 0.88),
    "pink": (0.93, 0.87, 1.0),
}


@dataclass(frozen=True)
class Shadow:
    outline_cm: Sequence[PointCm]
    darkness: float = 0.35
    soft_cm: float = 0.4


@dataclass(frozen=True)
class Glare:
    """A lamp's image. It veils ink, and from a strength of about 1 hides what is under its middle."""

    at_cm: PointCm
    radii_cm: tuple[float, float] = (4.0, 3.0)
    strength: float = 1.0
    turn_deg: float = 0.0


@dataclass(frozen=True)
class Reflection:
    """The image of a window or a strip light: a flat veil with an edge."""

    outline_cm: Sequence[PointCm]
    strength: float = 0.15
    soft_cm: float = 0.8


@dataclass(frozen=True)
class Light:
    level: float = 0.82  # real photos show blank board at 0.3 to 0.9 of full white
    cast: tuple[float, float, float] = CASTS["neutral"]  # gains for blue, green and red
    gradient: float = 0.1  # the share lost from one side of the picture to the other
    gradient_deg: float = 90.0  # toward the dim side
    tint: float = 0.0  # a second light's colour: the dim side is bluer by this share
    vignette: float = 0.1  # the share lost in the picture's corners
    shadows: Sequence[Shadow] = ()
    glares: Sequence[Glare] = ()
    reflections: Sequence[Reflection] = ()


def shine(picture: Image, surface: Image, light: Light, view: View) -> Image:
    """`picture` and `surface` are what `room.paint` gives. Neither is changed, so they can be lit again."""
    size_px = view.camera.size_px
    small = (LIGHT_WIDTH_PX, round(LIGHT_WIDTH_PX * size_px[1] / size_px[0]))
    x = np.linspace(-0.5, 0.5, small[0], dtype=np.float32)
    y = np.linspace(-0.5, 0.5, small[1], dtype=np.float32)[:, None]
    cos, sin = turning(light.gradient_deg)[0].tolist()
    toward_dim = x * cos + y * sin
    gain = light.level * (1 - light.gradient * toward_dim) * (1 - 2 * light.vignette * (x**2 + y**2))
    for shadow in light.shadows:
        gain *= 1 - shadow.darkness * _soft_shape(shadow.outline_cm, shadow.soft_cm, view, small)
    # Gains are held as 0 to 1.25, so that a level near 1 can still be brighter on its bright side.
    gains = [
        cv2.convertScaleAbs(gain * (1 + blueness * light.tint * toward_dim), alpha=204 * cast)
        for cast, blueness in zip(light.cast, (1, 0, -1), strict=True)
    ]
    lit = cv2.multiply(picture, cv2.resize(cv2.merge(gains), size_px), scale=1 / 204)
    if not light.glares and not light.reflections:
        return lit
    veil = np.zeros(small[::-1], np.float32)
    for glare in light.glares:
        veil += _glow(glare, view, (x + 0.5) * (size_px[0] - 1), (y + 0.5) * (size_px[1] - 1))
    for reflection in light.reflections:
        veil += reflection.strength * _soft_shape(reflection.outline_cm, reflection.soft_cm, view, small)
    veil = cv2.multiply(cv2.resize(cv2.convertScaleAbs(veil, alpha=255), size_px), surface, scale=1 / 255)
    # A screen blend, as a camera's tone curve rolls highlights off toward white.
    return cv2.add(lit, cv2.multiply(cv2.bitwise_not(lit), cv2.merge([veil] * 3), scale=1 / 255))


def _soft_shape(outline_cm: Sequence[PointCm], soft_cm: float, view: View, small: tuple[int, int]) -> NDArray:
    shrink = small[0] / view.camera.size_px[0]
    outline = np.clip((view.to_px(outline_cm) + 0.5) * shrink - 0.5, -3e4, 3e4)
    mask = np.zeros(small[::-1], np.uint8)
    cv2.fillPoly(mask, [np.rint(outline * 16).astype(np.int32)], 255, cv2.LINE_AA, shift=4)
    soft_px = max(0.3, soft_cm * shrink * view.px_per_cm(np.divide(view.board_cm, 2)))
    return cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), soft_px)


def _glow(glare: Glare, view: View, x_px: NDArray, y_px: NDArray) -> NDArray:
    """A bright core in a wide, faint halo."""
    centre = view.to_px(glare.at_cm)
    axes = view.to_px(glare.at_cm + np.diag(glare.radii_cm) @ turning(glare.turn_deg)) - centre
    (a, b), (c, d) = np.linalg.inv(axes).tolist()
    x, y = x_px - float(centre[0]), y_px - float(centre[1])
    squared = (a * x + c * y) ** 2 + (b * x + d * y) ** 2
    return glare.strength * (0.75 * np.exp(-np.minimum(squared, 30)) + 0.3 / (1 + squared / 3))
