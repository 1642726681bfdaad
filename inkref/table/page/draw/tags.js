// Where tags go, so that none covers a drawing, a label, the measured gap or another tag.
// Boxes are [left, top, right, bottom].

import { grown } from "./shapes.js";

const NEARBY = 2; // tag heights: from farther off, it is hard to see which drawing a tag belongs to

export const meet = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

const apart = (a, b) => Math.hypot(...[0, 1].map((axis) => Math.max(0, a[axis] - b[axis + 2], b[axis] - a[axis + 2])));

/** Those that are no `farther` from `box`, the nearest and most central first. */
function spotsRound(box, [width, height], farther, within) {
  const [left, top] = [box[0] - farther - width, box[1] - farther - height].map((at, axis) => Math.max(at, within[axis]));
  const spots = [];
  for (let y = top; y <= Math.min(box[3] + farther, within[3] - height); y += height / 3)
    for (let x = left; x <= Math.min(box[2] + farther, within[2] - width); x += height / 3) {
      const spot = [x, y, x + width, y + height];
      const aside = Math.hypot(2 * x + width - box[0] - box[2], 2 * y + height - box[1] - box[3]) / 2;
      spots.push([apart(spot, box) + aside / 3, spot]);
    }
  return spots.sort((a, b) => a[0] - b[0]).map(([, spot]) => spot);
}

/** The line from a tag to its drawing's nearest corner, and points along it as boxes. */
function leader(spot, corners) {
  const away = (corner) => apart(spot, [...corner, ...corner]);
  const to = corners.reduce((best, each) => (away(each) < away(best) ? each : best));
  const inset = (spot[3] - spot[1]) / 2;
  const from = to.map((at, axis) => Math.min(Math.max(at, spot[axis] + inset), spot[axis + 2] - inset));
  const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / inset);
  const along = (step) => from.map((at, axis) => at + ((to[axis] - at) * step) / steps);
  return { from, to, dots: Array.from({ length: steps }, (_, step) => [...along(step), ...along(step)]) };
}

/**
 * Each of `wanted` has its drawing's `box` and `corners`, and the `sizes` of its wordings, the fullest first.
 * It gets {wording, spot, from, to}: the fullest that fits nearby, or else the briefest anywhere, or else null.
 */
export function placeTags(wanted, kept, within) {
  const [taken, tags] = [[...kept], []];
  const tryAt = ({ box, corners, sizes }, wording, farther) => {
    const zone = grown(box, farther + sizes[wording][0]);
    const near = taken.filter((other) => meet(other, zone));
    for (const spot of spotsRound(box, sizes[wording], farther, within)) {
      if (near.some((other) => meet(spot, other))) continue;
      const { from, to, dots } = leader(spot, corners);
      if (dots.some((dot) => tags.some((tag) => meet(dot, tag)))) continue;
      tags.push(grown(spot, sizes[wording][1] / 8));
      taken.push(tags.at(-1), ...dots);
      return { wording, spot, from, to };
    }
    return null;
  };
  return wanted.map((tag) => {
    for (const [wording, [, height]] of tag.sizes.entries()) {
      const placed = tryAt(tag, wording, NEARBY * height);
      if (placed) return placed;
    }
    return tryAt(tag, tag.sizes.length - 1, within[2] - within[0]);
  });
}
