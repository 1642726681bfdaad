// Fingers, the mouse and the keyboard on the board: choose a drawing, mark an area, or measure.

import { h } from "../dom.js";
import { cm, margin } from "../parts.js";
import { ask } from "../server.js";
import { attempt, change, redraw } from "../state.js";
import { circle, nearestIn, pathOf } from "./shapes.js";

const DRAG_PX = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A finger cannot find the narrow band in which a card both touches its army and clears it. */
function snapped({ centres, across }, at) {
  const nearest = centres && nearestIn(centres, at);
  return nearest && Math.hypot(nearest[0] - at[0], nearest[1] - at[1]) < across ? nearest : at;
}

export const newPointer = () => ({ cursor: null, stroke: null, tape: null, anchor: null });

/**
 * Handlers for a board's <svg>. `job` has the `path` to measure at and the board's `size`, and may have
 * `tapped(id)`, or `marked(points, at)` with the `across` of the circle that a single tap `at` stands for.
 * That circle goes to the nearest of its `centres`, if it has any close by.
 */
export function pointing(pointer, job) {
  const scale = (event) => event.currentTarget.getScreenCTM().inverse();
  const onBoard = (point) => point.map((each, axis) => Math.min(Math.max(each, 0), job.size[axis]));
  const place = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(scale(event));
    return onBoard([x, y]);
  };
  const measure = (from, to, pointerCm) =>
    attempt(async () => {
      const tape = (pointer.tape = { from_cm: from, to_cm: to, pointer_cm: pointerCm });
      tape.length = await ask(`${job.path}/tape`, tape);
    });
  return {
    tabindex: 0,
    onpointerdown(event) {
      if (event.button) return;
      job.touched?.();
      event.currentTarget.setPointerCapture(event.pointerId);
      const id = event.target.closest("[data-id]")?.dataset.id;
      change(pointer, { stroke: { points: [place(event)], id, dragged: false }, tape: null, anchor: null });
    },
    onpointermove(event) {
      const [at, { stroke }] = [place(event), pointer];
      if (!stroke) return job.marked && change(pointer, { cursor: at });
      const [from] = stroke.points;
      stroke.points.push(at);
      stroke.dragged ||= Math.hypot(at[0] - from[0], at[1] - from[1]) > DRAG_PX * scale(event).a;
      if (stroke.dragged && !job.marked) pointer.tape = { from_cm: from, to_cm: at };
      redraw();
    },
    onpointerup(event) {
      const { stroke } = pointer;
      if (!stroke) return;
      change(pointer, { stroke: null, cursor: null });
      const [from] = stroke.points;
      // A finger's stroke has width, so even a straight one encloses something.
      if (job.marked && stroke.dragged) job.marked(stroke.points.flatMap((point) => circle(point, 0.2)));
      else if (job.marked) job.marked(circle(snapped(job, from), job.across), from);
      else if (stroke.dragged) measure(from, place(event), scale(event).a * (event.pointerType === "mouse" ? 1 : 3));
      else job.tapped?.(stroke.id);
    },
    onpointercancel: () => change(pointer, { stroke: null, tape: null }),
    onpointerleave: () => change(pointer, { cursor: null }),
    onblur: () => change(pointer, { cursor: null, anchor: null }),
    onkeydown(event) {
      const id = event.target.dataset.id;
      const at = pointer.cursor ?? job.start ?? job.size.map((side) => side / 2);
      const chooses = event.key === "Enter";
      if (!chooses && !(event.key in ARROWS)) return;
      event.preventDefault();
      job.touched?.();
      if (!chooses) {
        const cursor = onBoard(at.map((each, axis) => each + ARROWS[event.key][axis] * (event.shiftKey ? 0.1 : 1)));
        event.currentTarget.focus();
        change(pointer, { cursor, tape: pointer.anchor ? { from_cm: pointer.anchor, to_cm: cursor } : pointer.tape });
      } else if (job.marked) job.marked(circle(snapped(job, at), job.across), at);
      else if (id) job.tapped(id);
      else if (pointer.anchor) measure(pointer.anchor, at, 0.1).then(() => change(pointer, { anchor: null }));
      else change(pointer, { anchor: at, cursor: at, tape: null });
    },
  };
}

/** `unit` is the height of ordinary text, in the board's centimetres. */
export function pointerMarks({ cursor, stroke, tape }, job, unit) {
  const [cx, cy] = cursor ? snapped(job, cursor) : [];
  return h(
    "g.pointer",
    job.marked && stroke?.dragged && h("path.lasso", { d: `${pathOf(stroke.points)}z` }),
    job.marked && cursor && !stroke?.dragged && h("circle.lasso", { cx, cy, r: job.across / 2 }),
    job.rangeCm > 0 && cursor && h("circle.range", { cx, cy, r: job.across / 2 + job.rangeCm }),
    cursor &&
      h("path.cross", {
        d: `M${cursor[0] - unit / 2} ${cursor[1]}h${unit}M${cursor[0]} ${cursor[1] - unit / 2}v${unit}`,
      }),
    tape && span(tape.from_cm, tape.to_cm, tapeText(tape), unit),
  );
}

function tapeText({ from_cm: from, to_cm: to, length }) {
  return length
    ? `${length.cm.toFixed(1)} ${margin(length.margin_cm)} cm`
    : cm(Math.hypot(to[0] - from[0], to[1] - from[1]));
}

/** A measured line with its two ends, and its length beside it. */
export function span(from, to, text, unit) {
  const d = pathOf([from, to]);
  const flat = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]);
  const [x, y] = [
    (from[0] + to[0]) / 2 + (flat ? 0 : 0.8 * unit),
    flat ? Math.min(from[1], to[1]) - 0.8 * unit : (from[1] + to[1]) / 2,
  ];
  return h(
    "g.span",
    h("path.under", { d }),
    h("path", { d }),
    [from, to].map(([cx, cy]) => h("circle", { cx, cy, r: 0.24 * unit })),
    text &&
      h(
        "text",
        { transform: `translate(${x} ${y}) scale(${unit / 13})`, "text-anchor": flat ? "middle" : "start" },
        text,
      ),
  );
}
