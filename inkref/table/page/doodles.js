// The doodles of the printed cards, which also decorate the first screen.

import { h } from "./dom.js";
import { ask } from "./server.js";
import { redraw } from "./state.js";

let doodles = new Map();
ask("doodles").then(
  (paths) => {
    doodles = new Map(Object.entries(paths));
    redraw();
  },
  () => {}, // the cards then show their initials
);

/** A deck may give a card another's picture. */
export const cardDoodle = (table, name) => doodle(name, new Map(table.doodles).get(name));

export function doodle(name, picture = name) {
  const path = doodles.get(picture.toLowerCase().replace(/[\s-]+/g, "_"));
  const rounds = /([OD])([-\d. ]+)/g;
  const round = ([, kind, numbers]) => {
    const [cx, cy, rx, ry = rx] = numbers.trim().split(/ +/);
    return h("ellipse", { cx, cy, rx, ry, class: kind === "D" && "dot" });
  };
  const initial = () => h("text", { x: 50, y: 72 }, [...name][0]);
  const strokes = path
    ? [h("path", { d: path.replace(rounds, "") }), [...path.matchAll(rounds)].map(round)]
    : initial();
  return h("svg.doodle", { viewBox: "0 0 100 100", "aria-hidden": true }, strokes);
}
