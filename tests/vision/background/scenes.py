"""A small game on film, and a watcher that keeps what it saw."""

from functools import cache, partial
from itertools import chain

from calibration.calibrating import calibrate
from calibration.references.given import References
from calibration.reuse import reuse
from calibration.size import BoardSize
from tools.footage.film import Film
from tools.render.camera import Camera
from tools.render.drawings import draw, territory
from tools.render.photo import photograph
from tools.render.scene import Board
from vision.pipeline import Watcher

HOME = territory((16, 28), "red")
CANNON = draw("cannon", (40, 30), "blue", power=4, range_cm=9)
CASTLE = draw("castle", (62, 32), "red", power=7, range_cm=6)
BOARD = Board((80, 50), [HOME, CANNON])
CAMERA = Camera(size_px=(800, 500), tilt_deg=10, k1=-0.06)
FPS = 5


@cache
def calibration():
    return calibrate([photograph(BOARD, CAMERA).image], References(BoardSize(80, 50, 0.1), "inner"))


class Watched:
    """Its first picture has been seen, and is not among `changes`."""

    def __init__(self, board=BOARD, bystander=None, through=iter):
        """`through` does something to all the frames."""
        self._through = through
        self.film, self.watcher = Film(board, CAMERA, fps=FPS), Watcher(partial(reuse, calibration()))
        self.film.bystanders += [bystander] if bystander else []
        (self.first,) = self.see(self.film.wait(0.2))

    def see(self, *happenings):
        seen = [self.watcher.see(frame) for frame in self._through(chain(*happenings, self.film.wait(0.8)))]
        return [state for state in seen if state]

    def news(self, *happenings):
        return told(*self.see(*happenings))


def told(*states):
    return [(it.kind, it.figure.id) for state in states for it in state.changes]
