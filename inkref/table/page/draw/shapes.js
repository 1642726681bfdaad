// Outlines as SVG paths. Lengths are centimetres on the board. Nothing here decides a call.

const BY_HAND_CM = 0.5; // an outline marked on a screen is this rough at best, so its close calls go to a ruler

const known = new WeakMap();

function lines({ type, coordinates, geometries }) {
  if (geometries) return geometries.flatMap(lines);
  const depth = { Point: -1, LineString: 0, MultiPoint: 0, Polygon: 1, MultiLineString: 1, MultiPolygon: 2 }[type];
  return depth < 0 ? [[coordinates]] : [coordinates].flat(depth);
}

export const pathOf = (points) => `M${points.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(2)}`).join("L")}`;

export function boxOf(points) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points)
    box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
  return box;
}

function hullOf(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const half = (list) => {
    const chain = [];
    for (const point of list) {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain;
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

/** {ink, hull, corners, box, centre, isPlain} of an outline as the server sends it. */
export function shapeOf(outline) {
  if (!known.has(outline)) {
    const rings = lines(outline.shape);
    const hull = hullOf(rings.flat());
    const box = boxOf(hull);
    const centre = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
    const isPlain = rings.length === 1 && rings[0].length <= hull.length; // marked on the screen, not seen as ink
    known.set(outline, {
      ink: rings.map(pathOf).join(""),
      hull: `${pathOf(hull)}z`,
      corners: hull,
      box,
      centre,
      isPlain,
    });
  }
  return known.get(outline);
}

/** A path to fill, for an outline that may be empty. */
export const areaOf = (outline) =>
  lines(outline.shape)
    .filter((ring) => ring.length > 2)
    .map((ring) => `${pathOf(ring)}z`)
    .join("");

/** The point of an outline's area that is nearest to this one, or null if it is empty. */
export function nearestIn(outline, [x, y]) {
  const edges = lines(outline.shape).flatMap((ring) => ring.slice(1).map((to, nth) => [...ring[nth], ...to]));
  const toTheRight = ([x0, y0, x1, y1]) => y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0);
  if (edges.filter(toTheRight).length % 2) return [x, y];
  const feet = edges.map(([x0, y0, x1, y1]) => {
    const [dx, dy] = [x1 - x0, y1 - y0];
    const share = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0), 1);
    return [x0 + share * dx, y0 + share * dy];
  });
  const away = (point) => Math.hypot(point[0] - x, point[1] - y);
  return feet.reduce((best, each) => (best && away(best) <= away(each) ? best : each), null);
}

export const circle = ([x, y], across) =>
  Array.from({ length: 32 }, (_, nth) => [
    x + (across / 2) * Math.cos((nth * Math.PI) / 16),
    y + (across / 2) * Math.sin((nth * Math.PI) / 16),
  ]);

/** What is drawn on the screen, as the server takes it. A hull cannot cross itself, as a finger's path can. */
export function outlineRound(points) {
  const ring = hullOf(points).map((point) => point.map((each) => Number(each.toFixed(2))));
  return { shape: { type: "Polygon", coordinates: [ring] }, edge_error_cm: BY_HAND_CM };
}

export const grown = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];

/** A view that shows `box` in a frame of this shape, and no more beyond the board's edges than it must. */
export function viewOf(box, aspect, boardCm) {
  const width = Math.max(box[2] - box[0], (box[3] - box[1]) * aspect);
  const [left, top] = [width, width / aspect].map((side, axis) => {
    const start = (box[axis] + box[axis + 2] - side) / 2;
    return side >= boardCm[axis] ? (boardCm[axis] - side) / 2 : Math.min(Math.max(start, 0), boardCm[axis] - side);
  });
  return [left, top, left + width, top + width / aspect];
}

export const viewBox = ([left, top, right, bottom]) => `${left} ${top} ${right - left} ${bottom - top}`;
