"""Settles, for each whole object, whether it is ink or a thing: a magnet, an eraser, a note, an arm."""

import cv2
import numpy as np

from vision.arrays import Layer, reduced, square
from vision.segmentation.network import USUAL_WHITE, Classes

# In the network's pixels:
SOLID_PX = 7  # wider than a stroke with its blur
RIM_PX = 2  # a thing's own edge and the darkest of its shadow
SUREST = 1e-3  # no pixel's odds count for more than a thousand to one
# Log odds of a thing on a real board, against the scenes that the network learned from. Small marks are mostly writing.
ACROSS_PX, PRIORS = (16, 26), (-1.5, -0.7)
CONVEX = 0.95  # the share of its hull that a moulded thing fills
LONE_AND_CONVEX = 2.5  # people seldom colour in a neat shape and join nothing to it
DARK_SHARE = 0.5  # of the light. A shadow that takes more has a soft edge, indoors
INKED_SHARE = 0.1
OWN_SAY = 0.5  # of a pixel, beside its object's 1: enough for a stroke to stay ink where it runs up to a thing


def settled(classes: Classes) -> tuple[Layer, Layer]:
    """The probability of ink, and a mask that is 255 on things.

    The network is least sure along an object's edge and on its plain parts. So each pixel's log odds of being a thing
    are pooled with its whole object's. An object is a solid patch, or a set of thin lines that touch.
    """
    occupied, rim = classes.ink + classes.thing, square(2 * RIM_PX + 1)
    marked = (occupied > 0.5).view(np.uint8)
    solid = cv2.dilate(cv2.morphologyEx(marked, cv2.MORPH_OPEN, square(SOLID_PX)), rim)
    count, patches, boxes, _ = cv2.connectedComponentsWithStats(solid)
    _, lines = cv2.connectedComponents(marked * (solid == 0))
    within = np.nonzero(marked > 0)
    owner = np.where(solid[within], patches[within], count + lines[within])
    odds = np.log((classes.thing[within] + SUREST) / (classes.ink[within] + SUREST))
    odds += np.where(
        solid[within],
        np.take(_priors(marked, classes.bare, patches, boxes), patches[within].astype(int)),
        np.mean(PRIORS),
    )
    odds = OWN_SAY * odds + np.bincount(owner, odds)[owner] / np.bincount(owner)[owner]

    ink, things = classes.ink.copy(), np.zeros_like(marked)
    ink[within], things[within] = occupied[within] / (1 + np.exp(odds)), 255 * (odds > 0) * solid[within]
    with_rims = cv2.dilate(things, rim)
    ink[with_rims > 0] = 0
    return ink, with_rims


def _priors(marked: Layer, bare: Layer, patches: Layer, boxes: Layer) -> Layer:
    """For each solid patch. `boxes` are their left, top, width, height and area, rims included."""
    across_px = np.sqrt(boxes[:, 4])
    priors = np.interp(across_px, ACROSS_PX, PRIORS)
    for patch in np.flatnonzero(across_px[1:] > ACROSS_PX[0]) + 1:
        left, top, width, height, _ = boxes[patch]
        window = np.s_[max(0, top - RIM_PX) : top + height + RIM_PX, max(0, left - RIM_PX) : left + width + RIM_PX]
        own = marked[window] * (patches[window] == patch)
        if np.count_nonzero(marked[window] - own) >= SOLID_PX:
            continue
        outlines = cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        hull = cv2.fillConvexPoly(np.zeros_like(own), cv2.convexHull(np.vstack(outlines)), (1,))
        core = cv2.erode(own, square(SOLID_PX)) > 0
        filled = np.count_nonzero(bare[window][core]) < (1 - CONVEX) * np.count_nonzero(core)  # unlike an o
        priors[patch] += LONE_AND_CONVEX * (filled and np.count_nonzero(own) > CONVEX * np.count_nonzero(hull))
    return priors


def silhouettes(picture: Layer, ink: Layer) -> Layer:
    """255 on large dark shapes with sharp edges. Inside a plain shirt, the network sees only a dim board."""
    grey = cv2.cvtColor(reduced(picture, [side // 2 for side in ink.shape[::-1]]), cv2.COLOR_BGR2GRAY)
    dark = (grey < DARK_SHARE * np.quantile(grey[::4, ::4], USUAL_WHITE)).view(np.uint8)
    dark = cv2.morphologyEx(dark, cv2.MORPH_OPEN, square(SOLID_PX))
    count, shapes = cv2.connectedComponents(dark)
    edge = cv2.erode(dark, square(3)) < dark
    sharp = cv2.erode(grey, square(5))[edge] < DARK_SHARE * cv2.dilate(grey, square(5))[edge]
    votes = np.bincount(shapes[edge], sharp - 0.5, count)
    inked = np.bincount(shapes.ravel(), (ink[::2, ::2] - INKED_SHARE).ravel(), count)
    found = np.where((votes > 0) & (inked < 0), 255, 0).astype(np.uint8)[shapes.astype(int)]
    return cv2.dilate(cv2.resize(found, ink.shape[::-1], interpolation=cv2.INTER_NEAREST), square(2 * RIM_PX + 1))
