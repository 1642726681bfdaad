// Tapping two things on the straightened board, and what the server says of the distance between them.

import { h } from "../dom.js";
import { button, cm, field, icon, margin, remark, tickBox } from "../parts.js";
import { ask, request } from "../server.js";
import { faultNote } from "../setup/draft.js";
import { handle, HANDLE_PX, placeOf, shareOfPicture } from "../setup/handles.js";
import { paint } from "../setup/preview.js";
import { attempt, change, slice } from "../state.js";
import { lens, lenses, savePicture } from "./pictures.js";

const FINGER_PX = 6; // how far a tap may land from where it was meant
const CALLS = {
  in_range: ["tick", "In range"],
  out_of_range: ["close", "Out of range"],
  too_close: ["ruler", "Too close to call"],
};

/** An end is a drawing's id, or {at_cm, pointer_cm}. */
export const shown = slice("span", {
  reading: null,
  picture: null,
  scene: null,
  ends: [],
  range: "",
  points: false,
  span: null,
});

let asked = 0;

export function forget() {
  asked += 1;
  change(shown, { reading: null, span: null });
}

/** Two drawings that were chosen stay chosen while only the scale changes. */
export async function read(it) {
  forget();
  const nth = asked;
  const reading = await ask(`${it.base}/read`, {});
  const picture = await createImageBitmap(await (await request(`${it.base}/readings/${reading.id}.jpg`)).blob());
  const scene = [reading.frame, it.view.finder.scale.mirror, ...reading.drawings.map(({ id }) => id)].join();
  const ends = scene === shown.scene && shown.ends.every((end) => !end.at_cm) ? shown.ends : [];
  if (nth === asked) measure(it, { reading, picture, scene, ends });
}

function measure(it, changes) {
  const nth = ++asked;
  change(shown, changes);
  const { reading, ends, range } = shown;
  if (ends.length < 2) return null;
  return attempt(async () => {
    const span = await ask(`${it.base}/span`, { reading: reading.id, ends, range });
    if (nth === asked) shown.span = span;
  });
}

function pointAt(share, px) {
  const size = shown.reading.board_cm;
  return { at_cm: share.map((each, axis) => each * size[axis]), pointer_cm: shareOfPicture(px) * size[0] };
}

function add(it, end) {
  const { ends } = shown;
  measure(it, { ends: ends.length !== 1 ? [end] : ends[0] === end ? [] : [ends[0], end], span: null });
}

function pointHandle(it, end, nth) {
  const move = (to) => {
    const moved = pointAt(to, HANDLE_PX);
    asked += 1;
    change(shown, { ends: shown.ends.with(nth, moved), span: null });
  };
  const at = end.at_cm.map((each, axis) => each / shown.reading.board_cm[axis]);
  return handle(nth ? "The second point" : "The first point", at, move, () => measure(it, {}));
}

export function measuredBoard(it) {
  const { reading, picture, ends, span, points } = shown;
  const [width, height] = reading.board_cm;
  const onclick = (event) => {
    const px = event.pointerType === "mouse" ? HANDLE_PX : FINGER_PX;
    add(it, event.target.closest("[data-id]")?.dataset.id ?? pointAt(placeOf(event), px));
  };
  const drawing = ({ id, rings, hull }) =>
    h(
      "g.ink",
      {
        "data-id": id,
        role: "button",
        tabindex: 0,
        "aria-label": id,
        "aria-pressed": ends.includes(id),
        onkeydown: (event) => event.key === "Enter" && add(it, id),
      },
      h("polygon.reach", { points: hull.join(" ") }),
      h("polygon.hull", { points: hull.join(" ") }),
      h("path", { d: rings.map((ring) => `M${ring.join("L")}z`).join("") }),
    );
  // The small ones go on top, since a large one may surround them.
  const across = ({ hull }) => Math.max(...hull.map(([x]) => x)) - Math.min(...hull.map(([x]) => x));
  const drawings = points ? [] : reading.drawings.toSorted((a, b) => across(b) - across(a));
  return h(
    ".preview.straight.measured",
    { key: reading.id },
    h("canvas", { role: "img", "aria-label": "The board", mounted: (canvas) => paint(canvas, picture) }),
    h(
      "svg.outlines",
      { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", onclick },
      drawings.map(drawing),
      span && ["under", "over"].map((layer) => h("path.gap", { class: layer, d: `M${span.from_cm}L${span.to_cm}` })),
    ),
    ends.map((end, nth) => end.at_cm && pointHandle(it, end, nth)),
  );
}

function answer(it) {
  const { span, reading, picture, range, ends } = shown;
  const distance = `${span.cm.toFixed(1)} ${margin(span.margin_cm)} cm`;
  const [sign, call] = CALLS[span.call] ?? [];
  const ruling = call && `${call}: the range is ${cm(span.range_cm)}. ${span.ruling}`;
  const other = span.other_cm !== null && `If the board’s size includes its frame, it is ${cm(span.other_cm)}.`;
  const input = h("input", {
    value: range,
    placeholder: span.range_cm && !range ? `${cm(span.range_cm)}, as drawn` : "Optional, as in 12 cm or 6 in",
    maxlength: 60,
    autocomplete: "off",
    oninput: (event) => measure(it, { range: event.target.value }),
  });
  const unread = reading.drawings.find(({ id }) => id === ends[0])?.unread_label;
  const save = () => savePicture(picture, reading.board_cm, span, [distance, other, ruling].filter(Boolean));
  return [
    h(
      ".stack",
      { role: "status", class: span.call },
      h("h2.distance", distance),
      other && remark("warn", other),
      ends.some((end) => end.at_cm) && h("p.soft.small", "Drag a ring, or zoom in first, to place it more exactly."),
      call && [h("h2.call", icon(sign), call), h("p", `The range is ${cm(span.range_cm)}. ${span.ruling}`)],
    ),
    lenses(picture, reading.board_cm, span),
    h(
      ".stack",
      unread && [
        h("p", "Its range line could not be read. Type the range."),
        lens(picture, reading.board_cm, unread, "The attacker’s label"),
      ],
    ),
    h(".rule", field("Range", input), faultNote(span.range_fault)),
    h(".row", button([icon("save"), "Save the picture"], save)),
  ];
}

export function spanPanel(it) {
  const { ends, span, points, reading } = shown;
  const things = reading.drawings.length && !points ? "a drawing or any point" : "a point";
  const prompt = [`Tap ${things} to measure from.`, `Now tap ${things} to measure to.`, "Measuring…"][ends.length];
  return h(
    "section.panel",
    { "aria-label": "Measurement" },
    h(".stack", span ? answer(it) : h("h4", prompt)),
    reading.drawings.length > 0 && tickBox("Exact points, even on a drawing", points, (on) => change(shown, { points: on })),
  );
}
