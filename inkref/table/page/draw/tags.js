// Where a tag goes, so that it covers no drawing, label, measured gap or other tag. Boxes are [left, top, right, bottom].

export const overlap = (a, b) =>
  Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));

function spotsWithin([left, top, right, bottom], [width, height]) {
  const step = height / 2;
  const spots = [];
  for (let y = top; y + height <= bottom; y += step)
    for (let x = left; x + width <= right; x += step) spots.push([x, y, x + width, y + height]);
  return spots;
}

/** How far a spot stands off from a box, and a little for being off its middle. */
function away(spot, box) {
  const apart = [0, 1].map((axis) => Math.max(0, spot[axis] - box[axis + 2], box[axis] - spot[axis + 2]));
  const aside = [0, 1].map((axis) => (spot[axis] + spot[axis + 2] - box[axis] - box[axis + 2]) / 2);
  return Math.hypot(...apart) + Math.hypot(...aside) / 3;
}

const NEARBY = 2; // tag heights round a drawing: most tags find room there, which spares a search of the whole board

function bestSpot(box, size, taken, within) {
  const spots = spotsWithin(within, size)
    .map((spot) => [away(spot, box), spot])
    .sort((a, b) => a[0] - b[0]);
  const near = taken.filter(([other]) => overlap(other, within) > 0);
  let best = { covered: Infinity, spot: [box[0], box[3], box[0] + size[0], box[3] + size[1]] };
  for (const [, spot] of spots) {
    const covered = near.reduce((sum, [other, weight]) => sum + weight * overlap(spot, other), 0);
    if (covered < best.covered) best = { covered, spot };
    if (covered === 0) break;
  }
  return best;
}

/** The free box of this size `within` that is nearest to `box`. On a full board, the one that covers least. */
export function freeSpot(box, size, taken, within) {
  const margin = (side) => size[side % 2] + NEARBY * size[1];
  const around = box.map((edge, side) =>
    side < 2 ? Math.max(edge - margin(side), within[side]) : Math.min(edge + margin(side), within[side]),
  );
  const nearby = bestSpot(box, size, taken, around);
  return (nearby.covered === 0 ? nearby : bestSpot(box, size, taken, within)).spot;
}
