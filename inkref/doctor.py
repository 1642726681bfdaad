"""Judges one picture of a set-up, and says what to change."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
import shapely

from calibration.arrays import Picture
from calibration.errors import CalibrationError
from calibration.frame.surface import NO_BOARD, WORKING_PX, find_surfaces
from calibration.model import Calibration
from calibration.pictures import find_fault, is_grey, size_px
from calibration.references.markers import find_markers
from cards.playing.reader import GREY_ADVICE, READABLE_CARD_PX, CardReader
from engine.reach import WIDEST_USEFUL_MARGIN_CM, Outline, gap
from inkref.measuring import BoardFinder
from vision.drawings.sorting import Drawing
from vision.ink import Ink, find_ink
from vision.margins import outline_drawings
from vision.marks import trace_marks
from vision.quality import check_pens
from vision.segmentation.white import WHITE

Verdict = Literal["good", "fair", "poor", "unknown"]

# Each pair is where good ends and where poor begins.
MM_PER_PX = (1.5, 2.2)  # a stroke is 2.5 mm wide, and loses its colour when it is under two pixels
BOARD_LEVEL = (100, 60)  # of 255
GLARE_SHARE = (0.01, 0.06)  # of the board
BLUR_PX = (3.2, 4.5)  # the width of an ink edge; about 2.5 in a sharp picture
PEN_DEPTH = (0.24, 0.16)  # a ghost reaches 0.15
MARGIN_MM = (3.5, 10 * WIDEST_USEFUL_MARGIN_CM)
FRAMES_PER_S = (4, 1.5)
CARD_PX = (READABLE_CARD_PX, 0.65 * READABLE_CARD_PX)  # from the reader's accuracy against a card's height
SURE_SHARE = (0.9, 0.5)  # of the face-up cards

STRONG_GLARE = 1.2  # times the brightness of the board round it
CLIPPED_LEVEL = 250  # of 255, in every colour
OVEREXPOSED_SHARE = 0.3
USUAL_RANGE_CM = 20
FACTORY_SETTING_PX = 640
SMALL_IN_PICTURE = 0.75  # of the picture's width or height, whichever the board fills better
DRAW_SOMETHING = "Draw a circle with each pen, and run this again."


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Verdict
    value: float | None
    says: str
    advice: str | None = None


def diagnose(picture: Picture, find_board: BoardFinder, sized: bool) -> list[Finding]:
    """`sized` says that the user gave a size. If the board is not found, whatever needs no size is still judged."""
    try:
        board = find_board(picture)
    except CalibrationError as error:
        if fault := find_fault(picture):
            return [Finding("board", "poor", None, "The board cannot be found.", fault)]
        surfaces = find_surfaces(picture)
        if surfaces and not sized:
            found = Finding("board", "good", None, "The whole frame is in view.")
        else:
            why = str(error) if sized or find_markers(picture, WORKING_PX) else NO_BOARD  # a size would not help
            found = Finding("board", "poor", None, "The board cannot be measured.", why)
        others = examine(picture, find_ink(picture, surfaces[0].outline_px if surfaces else None), None)
        return [found, *(it for it in others if not sized or it.check not in ("detail", "margin"))]
    advice = " ".join(board.warnings) or None
    found = Finding("board", "fair" if advice else "good", None, f"Found a surface of {board.size}.", advice)
    return [found, *examine(picture, find_ink(picture, board.outline_px, board.covered_px), board)]


def examine(picture: Picture, ink: Ink, board: Calibration | None) -> list[Finding]:
    """`board` is None when its size is not known."""
    findings = [_detail(picture, board), _light(ink), _glare(ink), _focus(ink), _pens(ink), _strength(ink)]
    return [*findings, _margin(ink, board)]


def diagnose_cards(picture: Picture) -> list[Finding]:
    """For Creature Battles, which needs no board: whether the playing cards in view can be read from here."""
    if is_grey(picture):
        return [Finding("reading", "poor", None, "No suit can be surely read.", GREY_ADVICE)]
    faces = [card for card in CardReader().read(picture) if card.face_up]
    closer = "Move the camera closer, or turn the cards over in a battle spot nearer to it."
    if not faces:
        advice = f"Lay a few cards face up where you will play. If they are there: {closer[0].lower()}{closer[1:]}"
        return [Finding("cards", "poor", None, "No face-up card can be made out.", advice)]
    height_px, sure = min(card.height_px for card in faces), sum(card.sure for card in faces)
    advice = "Move a lamp that shines off the cards, or teach the deck with `inkref cards --teach`."
    return [
        _judged("cards", height_px, CARD_PX, f"The smallest card is {height_px:.0f} pixels tall.", closer),
        _judged("reading", sure / len(faces), SURE_SHARE, f"{sure} of {len(faces)} cards are surely read.", advice),
    ]


def judge_pace(frames_per_s: float) -> Finding:
    says = f"Looking {frames_per_s:.0f} times a second."
    advice = "Add light, and use a USB port with no hub. For a phone, move nearer to the router or lower the quality."
    return _judged("pace", frames_per_s, FRAMES_PER_S, says, advice)


def _judged(check: str, value: float, limits: tuple[float, float], says: str, advice: str) -> Finding:
    good, poor = limits
    badness = (value - good) / (poor - good)
    verdict: Verdict = "good" if badness <= 0 else "fair" if badness < 1 else "poor"
    return Finding(check, verdict, round(value, 3), says, None if verdict == "good" else advice)


def _detail(picture: Picture, board: Calibration | None) -> Finding:
    size = "{} x {}".format(*size_px(picture))
    if board is None:
        return Finding("detail", "unknown", None, f"The picture is {size}.", "Give the board's size with --size.")
    at_corners_mm = 10 * board.cm_per_px(board.to_cm(board.corners_px))
    if max(size_px(picture)) <= FACTORY_SETTING_PX:
        advice = f"Camera apps begin at {size}. Choose 1920 x 1080 in the app's or the camera's own settings."
    elif (np.ptp(board.outline_px, axis=0) / size_px(picture)).max() < SMALL_IN_PICTURE:
        advice = "Move the camera closer, until the board nearly fills the picture."
    elif at_corners_mm.max() > 1.5 * at_corners_mm.min():
        advice = "Point the camera more squarely at the board."
    else:
        advice = "Use a camera with more pixels, such as a phone, or a smaller board."
    says = f"A pixel of the {size} picture covers up to {at_corners_mm.max():.1f} mm."
    return _judged("detail", float(at_corners_mm.max()), MM_PER_PX, says, advice)


def _light(ink: Ink) -> Finding:
    colours = ink.view.picture[::4, ::4][ink.view.board[::4, ::4] > 0]
    if not len(colours):
        return Finding("light", "poor", None, "No white surface shows.", "Point the camera at the board.")
    level = float(np.quantile(colours.mean(axis=1), 0.2))
    if np.mean(colours.min(axis=1) >= CLIPPED_LEVEL) > OVEREXPOSED_SHARE:
        advice = "Lower the camera's exposure, or move it so that less dark wall shows round the board."
        return Finding("light", "fair", level, "The board is overexposed, which thins pale strokes.", advice)
    says = f"The dimmer part of the board is at {level / 255:.0%} of full white."
    return _judged("light", level, BOARD_LEVEL, says, "Turn on more light, to the side of the board.")


def _glare(ink: Ink) -> Finding:
    size = ink.glare.shape[::-1]
    board = cv2.resize(ink.view.board, size, interpolation=cv2.INTER_NEAREST) > 0
    clipped = cv2.resize(ink.view.picture, size, interpolation=cv2.INTER_AREA).min(axis=2) >= CLIPPED_LEVEL
    glaring = board & ((ink.glare > STRONG_GLARE) | (clipped & (ink.glare > 1.05)))
    share = float(glaring.sum() / max(1, board.sum()))
    says = "No reflection shows."
    if glaring.any():
        brightest = cv2.minMaxLoc(cv2.blur(ink.glare * glaring, (9, 9)))[3]
        across, down = (3 * at // side for at, side in zip(brightest, size, strict=True))
        where = f"{('top', '', 'bottom')[down]} {('left', '', 'right')[across]}".strip() or "middle"
        says = f"Reflections cover {share:.1%} of the board, the strongest at the {where} of the picture."
    advice = "Move the camera or the lamp sideways, or draw the curtain, until the reflection is off the board."
    finding = _judged("glare", share, GLARE_SHARE, says, advice)
    if finding.verdict == "good" and (glaring & clipped).any():  # small, but it hides what is under it
        return Finding("glare", "fair", finding.value, says, advice)
    return finding


def _focus(ink: Ink) -> Finding:
    if not ink.pens:
        return Finding("focus", "unknown", None, "There is no ink to judge by.", DRAW_SOMETHING)
    says = f"The edge of a stroke is {ink.blur_px:.1f} pixels wide."
    return _judged("focus", ink.blur_px, BLUR_PX, says, "Wipe the lens, and focus on the board.")


def _pens(ink: Ink) -> Finding:
    if not ink.pens:
        return Finding("pens", "unknown", None, "No ink shows.", DRAW_SOMETHING)
    # Two pens that are very alike are seen as one, and only the user knows how many there were.
    says = f"Pens seen: {', '.join(ink.pens)}. If you drew with more, two of them look the same."
    if warnings := check_pens(ink):
        return Finding("pens", "poor", None, says, " ".join(warnings))
    return Finding("pens", "good", None, says)


def _strength(ink: Ink) -> Finding:
    if not ink.pens:
        return Finding("ink", "unknown", None, "No ink shows.", DRAW_SOMETHING)
    depth, pen = min(
        (float(np.quantile(ink.depth[ink.pen_map == number], 0.75)) / WHITE, pen)
        for number, pen in enumerate(ink.pens, 1)
        if (ink.pen_map == number).any()
    )
    says = f"The faintest pen, {pen}, takes {depth:.0%} of the board's light."
    return _judged("ink", depth, PEN_DEPTH, says, f"Use a fresher or thicker {pen} pen.")


def _margin(ink: Ink, board: Calibration | None) -> Finding:
    marks = trace_marks(ink, ink.pen_map, board) if board else []
    if board is None or not marks:
        return Finding("margin", "unknown", None, "It takes ink on a board of known size to tell.")
    largest = sorted(marks, key=lambda mark: -mark.span_cm)[:10]
    outlines = outline_drawings([Drawing([mark]) for mark in largest], [], ink, board, [])
    errors = np.median([(it.edge_error_cm, it.scale_error) for it in outlines], axis=0)
    ends = (Outline(shapely.Point(x, 0), float(errors[0]), float(errors[1])) for x in (0, USUAL_RANGE_CM))
    margin_mm = 10 * gap(*ends).margin_cm
    says = f"A distance of {USUAL_RANGE_CM} cm is measured to within {margin_mm:.1f} mm."
    advice = "Mend anything above. Then measure the board to the millimetre, and add --size-tolerance 1."
    return _judged("margin", margin_mm, MARGIN_MM, says, advice)
