"""Printed decks as pictures."""

import cv2
import numpy as np
import pypdfium2

from cards.draw.printing import BLOCK_MM


def page(pdf, number, px_per_mm):
    """A page in grey, and where the top left of its block of cards is."""
    sheet = pypdfium2.PdfDocument(pdf)[number]
    picture = sheet.render(scale=px_per_mm * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy()
    return picture, (np.array(sheet.get_size()) * 25.4 / 72 - BLOCK_MM) / 2 * px_per_mm


def faces(pdf, number, px_per_mm=4, columns=2, rows=4):
    """The cards on a page, cut apart."""
    picture, (left, top) = page(pdf, number, px_per_mm)
    xs = np.round(left + np.linspace(0, BLOCK_MM[0], columns + 1) * px_per_mm).astype(int)
    ys = np.round(top + np.linspace(0, BLOCK_MM[1], rows + 1) * px_per_mm).astype(int)
    return [picture[ys[row] : ys[row + 1], xs[at] : xs[at + 1]] for row in range(rows) for at in range(columns)]


def photographed(face, tag_px, dice, blur_px=0.8):
    """The card on a pale board at any turn and up to 40 degrees of tilt, dim, blurred, noisy and compressed.

    Returns the picture and the card's corners in it.
    """
    height, width = face.shape
    zoom = tag_px / (22 / 88.9 * width)
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    spin, lean = dice.uniform(0, 2 * np.pi, 2)
    tilt = cv2.Rodrigues(np.radians(dice.uniform(0, 40)) * np.array([np.cos(lean), np.sin(lean), 0]))[0]
    turn = tilt @ cv2.Rodrigues(np.array([0, 0, spin]))[0]
    space = np.column_stack([corners - corners.mean(axis=0), np.zeros(4)]) @ turn.T
    side = int(1.7 * width * zoom)
    seen = np.float32(space[:, :2] / (1 + space[:, 2:] / (4 * width)) * zoom + side / 2)
    fine = cv2.warpPerspective(
        face, cv2.getPerspectiveTransform(corners, seen * 3), (3 * side, 3 * side), borderValue=235
    )
    picture = cv2.GaussianBlur(cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA), (0, 0), blur_px)
    picture = picture * np.linspace(0.45, 0.7, side) + 35 + dice.normal(0, 4, picture.shape)
    jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR), seen
