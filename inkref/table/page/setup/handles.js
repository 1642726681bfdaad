// A point on a picture that can be dragged, or moved with the arrow keys. Places are shares of the picture.

import { h } from "../dom.js";
import { redraw } from "../state.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.005;
const FINE_KEY_STEP = 0.0005;
const LOUPE_PX = 120;
const LOUPE_ZOOM = 4;

/** How exactly a handle can be placed under its loupe, in CSS pixels. */
export const HANDLE_PX = 1.5;

/** Of its width, that so many pixels of the screen are. Pinching to zoom in makes pointing more exact. */
export const shareOfPicture = (px) => px / (document.querySelector(".preview").clientWidth * visualViewport.scale);

export const inside = (point) => point.map((each) => Math.min(Math.max(each, 0), 1));

export function placeOf(event) {
  const { left, top, width, height } = event.currentTarget.closest(".preview").getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

/** A finger hides the very point that it is placing. */
function magnify(button, [x, y]) {
  const picture = button.closest(".preview").querySelector(":scope > canvas");
  const loupe = button.querySelector(".loupe")?.getContext("2d");
  if (!picture || !loupe) return;
  const side = ((LOUPE_PX / LOUPE_ZOOM) * picture.width) / picture.clientWidth;
  const from = [x * picture.width - side / 2, y * picture.height - side / 2, side, side];
  loupe.clearRect(0, 0, LOUPE_PX, LOUPE_PX);
  loupe.drawImage(picture, ...from, 0, 0, LOUPE_PX, LOUPE_PX);
  loupe.fillStyle = "#e0107a";
  loupe.fillRect(LOUPE_PX / 2 - 0.5, 0, 1, LOUPE_PX);
  loupe.fillRect(0, LOUPE_PX / 2 - 0.5, LOUPE_PX, 1);
}

let grip = null; // the handle's offset from the pointer that holds it, and whether it has moved

/** `drop` is called only after a move. A handle with no `content` has a loupe. */
export function handle(label, point, move, drop, content) {
  const at = inside(point);
  const release = () => {
    if (grip?.moved) drop();
    grip = null;
    redraw();
  };
  return h(
    "button.handle",
    {
      type: "button",
      class: [grip?.label === label && "held", at[1] < 0.3 && "high", at[0] < 0.2 && "left", at[0] > 0.8 && "right"],
      "aria-label": `${label}. Drag it, or use the arrow keys.`,
      style: { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` },
      onpointerdown(event) {
        event.preventDefault(); // or the browser would scroll it into view, and select text as it is dragged
        event.currentTarget.setPointerCapture(event.pointerId);
        grip = { label, offset: placeOf(event).map((each, axis) => at[axis] - each), moved: false };
        magnify(event.currentTarget, at);
        redraw();
      },
      onpointermove(event) {
        if (!grip?.offset || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
        const to = inside(placeOf(event).map((each, axis) => each + grip.offset[axis]));
        grip.moved = true;
        magnify(event.currentTarget, to);
        move(to);
      },
      onlostpointercapture: release,
      onkeydown(event) {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        grip = { moved: true };
        const step = event.shiftKey ? FINE_KEY_STEP : KEY_STEP;
        move(inside(at.map((each, axis) => each + step * ARROWS[event.key][axis])));
      },
      onkeyup: (event) => event.key in ARROWS && release(),
      onblur: release,
    },
    content ?? h("canvas.loupe", { width: LOUPE_PX, height: LOUPE_PX }),
  );
}

export const outlines = (polygons, kind) =>
  h(
    "svg.outlines",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", class: kind },
    polygons.map((points) => h("polygon", { points: points.join(" ") })),
  );

export const placed = ([x, y]) => ({ left: `${100 * x}%`, top: `${100 * y}%` });
