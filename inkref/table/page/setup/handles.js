// A point on a camera's picture that can be dragged, or moved with the arrow keys. Places are shares of the picture.

import { h } from "../dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.005;

const inside = (point) => point.map((each) => Math.min(Math.max(each, 0), 1));

export function handle(label, at, move, drop, content) {
  const place = (event) => {
    const { left, top, width, height } = event.currentTarget.closest(".preview").getBoundingClientRect();
    return inside([(event.clientX - left) / width, (event.clientY - top) / height]);
  };
  return h(
    "button.handle",
    {
      type: "button",
      "aria-label": `${label}. Drag it, or use the arrow keys.`,
      style: { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` },
      onpointerdown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
      onpointermove: (event) => event.currentTarget.hasPointerCapture(event.pointerId) && move(place(event)),
      onpointerup: drop,
      onkeydown(event) {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        move(inside(at.map((each, axis) => each + KEY_STEP * ARROWS[event.key][axis])));
      },
      onkeyup: (event) => event.key in ARROWS && drop?.(),
    },
    content,
  );
}

export const outlines = (polygons) =>
  h(
    "svg.outlines",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
    polygons.map((points) => h("polygon", { points: points.join(" ") })),
  );
