"""What a real camera does to the picture: blur, noise, smeared colour, sharpening halos and JPEG."""

from dataclasses import dataclass

import cv2
import numpy as np

from tools.render.inking import Image

# Noise repeats with this period, which is far cheaper than a fresh draw for every pixel. Prime, to miss JPEG's grid.
NOISE_TILE_PX = 251


@dataclass(frozen=True)
class Sensor:
    blur_px: float = 0.7
    shake_px: float = 0.0  # the length of a sideways smear
    noise: float = 1.5  # grey levels
    chroma_px: float = 1.0  # the blur of colour alone, on top of JPEG's halving of it
    sharpen: float = 0.3
    quality: int = 90


def capture(picture: Image, sensor: Sensor, seed: int) -> bytes:
    """The JPEG file that the camera would save."""
    rng = np.random.default_rng(seed)
    height, width = picture.shape[:2]
    luma, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    if sensor.shake_px > 1:
        kernel = np.clip(sensor.shake_px / 2 + 0.5 - np.abs(np.arange(-32, 33)), 0, 1)
        kernel = kernel[kernel > 0][None] / kernel.sum()
        luma, *chroma = (cv2.filter2D(plane, -1, kernel) for plane in (luma, *chroma))
    luma = _noisy(_blurred(luma, sensor.blur_px), sensor.noise, rng)
    if sensor.sharpen:
        luma = cv2.addWeighted(luma, 1 + sensor.sharpen, _blurred(luma, 1.5), -sensor.sharpen, 0)
    planes = [luma]
    for plane in chroma:
        half = cv2.resize(plane, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
        half = _blurred(_noisy(half, sensor.noise, rng), np.hypot(sensor.chroma_px, sensor.blur_px) / 2)
        planes.append(cv2.resize(half, (width, height)))
    developed = cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)
    return cv2.imencode(".jpg", developed, [cv2.IMWRITE_JPEG_QUALITY, sensor.quality])[1].tobytes()


def _blurred(plane: Image, sigma_px: float) -> Image:
    return cv2.GaussianBlur(plane, (2 * int(2 * sigma_px + 0.9) + 1,) * 2, sigma_px) if sigma_px else plane


def _noisy(plane: Image, level: float, rng: np.random.Generator) -> Image:
    tile = np.clip(128.5 + level * rng.standard_normal((NOISE_TILE_PX,) * 2, np.float32), 0, 255).astype(np.uint8)
    height, width = plane.shape
    noise = np.tile(tile, (height // NOISE_TILE_PX + 1, width // NOISE_TILE_PX + 1))[:height, :width]
    return cv2.addWeighted(plane, 1, noise, 1, -128)
