"""A camera left running on a board. Each method is a generator of the frames in which one thing happens.

film = Film(Board((90, 60), [territory((20, 30), "red")]))
cannon = draw("cannon", (35, 30), "red", power=4, range_cm=8)
frames = chain(film.wait(1), film.draw(cannon), film.wait(1), film.knock(), film.wait(1), film.erase(cannon))

Nothing happens until its frames are taken. `film.board` is the truth at that moment, and `film.t` the time.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import shapely

from tools.footage.bodies import Part, Player, paint_body
from tools.render.camera import Camera
from tools.render.drawings import Drawing, Ink, PointCm, ghost_of
from tools.render.inking import Image
from tools.render.light import Light, shine
from tools.render.photo import photograph
from tools.render.scene import Board
from tools.render.sensor import Sensor
from vision.sources.frames import Frame

Frames = Iterator[Frame]
REACH_CM_PER_S = 120
ANYONE = Player()
ERASER = (70, 66, 62)
NOISE_SLACK_PX = 32  # each frame takes its noise from another place in one larger picture
AUTO_EXPOSURE = 0.3  # the share of a darkening that the camera makes up for


class Film:
    def __init__(
        self,
        board: Board,
        camera: Camera | None = None,
        light: Light | None = None,
        sensor: Sensor | None = None,
        fps: float = 10,
        seed: int = 0,
    ) -> None:
        self.board, self.light, self.sensor = board, light or Light(), sensor or Sensor()
        self.view = (camera or Camera()).facing(board)
        self.fps, self.count = fps, 0
        self.bystanders: list[tuple[Player, PointCm]] = []  # each is in every frame, with their head at that point
        self._rng = np.random.default_rng(seed)
        width, height = self.view.camera.size_px
        noise = self._rng.standard_normal((height + NOISE_SLACK_PX, width + NOISE_SLACK_PX), np.float32)
        self._noise = cv2.merge([np.clip(128.5 + self.sensor.noise * noise, 0, 255).astype(np.uint8)] * 3)
        self._gain = 1.0
        self._develop()

    @property
    def t(self) -> float:
        return self.count / self.fps

    def wait(self, seconds: float) -> Frames:
        for _ in self._steps(seconds):
            yield self._frame()

    def draw(self, drawing: Drawing, player: Player = ANYONE, seconds: float = 1.5, pause_s: float = 0) -> Frames:
        """With `pause_s`, the pen rests on the board for that long, half way through."""
        after = replace(self.board, drawings=[*self.board.drawings, drawing])
        yield from self._work(after, drawing.inks, player, seconds, pause_s)

    def add_ink(self, inks: Sequence[Ink], player: Player = ANYONE, seconds: float = 1) -> Frames:
        """Ink that is in no drawing's truth: a part of a drawing, or a label that comes late."""
        after = replace(self.board, stray_ink=[*self.board.stray_ink, *inks])
        yield from self._work(after, inks, player, seconds)

    def erase(
        self, drawing: Drawing, player: Player = ANYONE, leaving: Sequence[Ink] = (), ghost: float = 0.08
    ) -> Frames:
        """`leaving` is what the eraser spares, such as `[drawing.body]`."""
        after = replace(
            self.board,
            drawings=[it for it in self.board.drawings if it is not drawing],
            stray_ink=[*self.board.stray_ink, *(ghost_of(drawing, ghost) if ghost else ()), *leaving],
        )
        yield from self._work(after, drawing.inks, player, 1, eraser=True)

    def reach(self, at_cm: PointCm, seconds: float, player: Player = ANYONE, then: Board | None = None) -> Frames:
        """An arm comes in and stays dead still. When it leaves, the board is `then`: a card laid down, perhaps."""
        yield from self._travel(at_cm, player, ERASER, False, inward=True)
        for _ in self._steps(seconds):
            yield self._frame(player.arm(at_cm, ERASER), player)
        if then is not None:
            self.board = then
            self._develop()
        yield from self._travel(at_cm, player, ERASER, False, inward=False)

    def stand(self, head_cm: PointCm, seconds: float, player: Player = ANYONE, sway_cm: float = 0) -> Frames:
        """Someone steps in, stands and steps out."""
        way_in = [np.add(head_cm, player.outward * 70 * (1 - share)) for share in self._steps(0.5)]
        there = [np.add(head_cm, (sway_cm * np.sin(2 * seconds * share), 0)) for share in self._steps(seconds)]
        for at_cm in [*way_in, *there, *way_in[::-1]]:
            yield self._frame(player.standing(at_cm), player)

    def knock(self, by_cm: PointCm = (1.2, -0.7), roll_deg: float = 1.0, tilt_deg: float = 0.6) -> Frames:
        """The camera turns, sways and comes to rest."""
        turn = cv2.Rodrigues(np.radians([tilt_deg, 0, roll_deg]))[0]
        self.view = replace(self.view, rotation=turn @ self.view.rotation, target_cm=self.view.target_cm + by_cm)
        self._develop()
        for step, share in enumerate(self._steps(0.4)):
            sway = np.float32([[1, 0, 9 * (1 - share) * (-1) ** step], [0, 1, 4 * (1 - share)]])
            swaying = cv2.warpAffine(self._still, sway, self.view.camera.size_px, borderMode=cv2.BORDER_REPLICATE)
            yield self._frame(picture=cv2.blur(swaying, (1 + round(8 * (1 - share)), 1)))

    def relight(self, light: Light, seconds: float = 0) -> Frames:
        """A lamp, a cloud, a shadow or a reflection."""
        before, self.light = self._still, light
        self._develop()
        for share in self._steps(seconds):
            yield self._frame(picture=cv2.addWeighted(before, 1 - share, self._still, share, 0))

    def refocus(self, seconds: float = 1.5, blur_px: float = 4) -> Frames:
        """The focus wanders off, stays off and comes back."""
        for share in self._steps(seconds):
            sigma_px = 0.01 + blur_px * min(1, 4 * share, 4 * (1 - share))
            yield self._frame(picture=cv2.GaussianBlur(self._still, (0, 0), sigma_px))

    def _work(
        self,
        after: Board,
        inks: Sequence[Ink],
        player: Player,
        seconds: float,
        pause_s: float = 0,
        eraser: bool = False,
    ) -> Frames:
        """The hand follows the strokes, and the board turns into `after` behind it."""
        lines = [shapely.LineString(stroke.points) for ink in inks for stroke in ink.strokes]
        path_cm = shapely.get_coordinates(shapely.segmentize(lines, 0.2))
        holding = ERASER if eraser else inks[0].pen.colour
        yield from self._travel(path_cm[0], player, holding, eraser, inward=True)
        picture, self.board = self._still.copy(), after
        self._develop()
        done = np.zeros(picture.shape[:2], np.uint8)
        radius_px = round((2 if eraser else 0.4) * self.view.px_per_cm(path_cm[0]))
        stretches = np.array_split(path_cm, min(len(path_cm), len(self._steps(seconds))))
        for step, stretch in enumerate(stretches):
            for x, y in self.view.to_px(stretch).astype(int).tolist():
                cv2.circle(done, (x, y), radius_px, 255, -1)
            cv2.copyTo(self._still, done, picture)
            for _ in range(1 + (round(pause_s * self.fps) if step == len(stretches) // 2 else 0)):
                yield self._frame(player.arm(stretch[-1], holding, eraser), player, picture)
        yield from self._travel(path_cm[-1], player, holding, eraser, inward=False)

    def _travel(self, at_cm: PointCm, player: Player, holding, eraser: bool, inward: bool) -> Frames:
        ray = shapely.LineString([at_cm, np.add(at_cm, 300 * player.outward)])
        out_cm = ray.intersection(shapely.box(0, 0, *self.board.size_cm)).length + 12
        for share in self._steps(out_cm / REACH_CM_PER_S):
            tip_cm = np.add(at_cm, player.outward * out_cm * (1 - share if inward else share))
            yield self._frame(player.arm(tip_cm, holding, eraser), player)

    def _steps(self, seconds: float) -> np.ndarray:
        """How far through `seconds` each of its frames is. There is at least one."""
        count = max(1, round(seconds * self.fps))
        return np.arange(1, count + 1) / count

    def _develop(self) -> None:
        self._still = photograph(self.board, self.view, self.light, replace(self.sensor, noise=0)).image
        blank = np.full_like(self._still, 255)
        lit = shine(blank, blank[..., 0], replace(self.light, glares=(), reflections=()), self.view)
        self._white = np.ascontiguousarray(lit[::4, ::4])

    def _frame(self, parts: Sequence[Part] = (), player: Player | None = None, picture: Image | None = None) -> Frame:
        picture = self._still if picture is None else picture
        bodies = [(it.standing(head_cm), it) for it, head_cm in self.bystanders] + ([(parts, player)] if player else [])
        picture = picture.copy() if bodies else picture
        for body, owner in bodies:
            paint_body(picture, body, owner.shadow, self.view, self._white)
        wanted = (self._still[::24, ::24].mean() / max(picture[::24, ::24].mean(), 1)) ** AUTO_EXPOSURE
        self._gain += (wanted - self._gain) * min(1, 3 / self.fps)
        x, y = self._rng.integers(NOISE_SLACK_PX, size=2)
        noise = self._noise[y : y + picture.shape[0], x : x + picture.shape[1]]
        self.count += 1
        return Frame((self.count - 1) / self.fps, cv2.addWeighted(picture, self._gain, noise, 1, -128))


def hand_held(frames: Iterable[Frame]) -> Frames:
    """The camera never stops drifting and turning."""
    for frame in frames:
        size_px, t = frame.picture.shape[1::-1], frame.t
        sway = cv2.getRotationMatrix2D(np.divide(size_px, 2), 0.8 * np.sin(1.3 * t), 1 + 0.01 * np.sin(0.7 * t))
        sway[:, 2] += 0.008 * size_px[0] * np.sin([2.1 * t, 1.7 * t + 1])
        yield Frame(t, cv2.warpAffine(frame.picture, sway, size_px, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE))


def with_bands(frames: Iterable[Frame]) -> Frames:
    """A lamp's flicker, which a rolling shutter turns into bands that run down the picture."""
    for frame in frames:
        light = 0.9 + 0.1 * np.sin(np.linspace(0, 30, len(frame.picture)) + 11 * frame.t)
        yield Frame(frame.t, (frame.picture * light[:, None, None].astype(np.float32)).astype(np.uint8))


def save_video(frames: Iterable[Frame], path: Path, fps: float = 10) -> Path:
    """Motion JPEG in an .avi, as a webcam sends it, or MPEG-4 in an .mp4."""
    writer = None
    for frame in frames:
        if writer is None:
            codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
            writer = cv2.VideoWriter(str(path), codec, fps, frame.picture.shape[1::-1])
        writer.write(frame.picture)
    writer.release()
    return path
