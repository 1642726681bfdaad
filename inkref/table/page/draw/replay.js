// A line judge's replay: close in on the gap, and then give the verdict.

import { h } from "../dom.js";
import { cm, icon, iconButton, margin, plural } from "../parts.js";
import { change, slice } from "../state.js";
import { loggedInk, reach, surface } from "./board.js";
import { span } from "./pointing.js";
import { viewBox } from "./shapes.js";

const CALLS = {
  in_range: ["tick", "In range"],
  out_of_range: ["close", "Out of range"],
  too_close: ["ruler", "Too close to call"],
};
const LENS_SHAPE = 1.9;
const LENS_UNITS = 22; // lines of text across the lens
const SHOWN_MS = 7000; // two to close in, and the rest to argue

const shown = slice("replay", { game: null, number: 0, open: false, timer: null });

export function callOf({ call, stopped }) {
  const [picture, text] = stopped && call === "out_of_range" ? ["close", "No shot"] : CALLS[call];
  return [icon(picture), text];
}

/** `ground` is what lies under the gap: the board as it is now, unless that is given. */
export function lens(game, attacker, { gap }, ground = surface(game, game.table.drawings)) {
  const [dx, dy] = [0, 1].map((axis) => Math.abs(gap.to_cm[axis] - gap.from_cm[axis]));
  const width = Math.max(1.25 * dx + 4, (1.2 * dy + 2) * LENS_SHAPE);
  const [x, y] = [0, 1].map((axis) => (gap.from_cm[axis] + gap.to_cm[axis]) / 2);
  const box = [x - width / 2, y - width / LENS_SHAPE / 2, x + width / 2, y + width / LENS_SHAPE / 2];
  const unit = width / LENS_UNITS;
  return h(
    "svg.lens",
    { viewBox: viewBox(box), role: "img", "aria-label": "The nearest points, magnified" },
    h(
      "g.closing-in",
      { style: { "transform-origin": `${x}px ${y}px` } },
      ground,
      reach(game, attacker, unit),
      span(gap.from_cm, gap.to_cm, null, unit),
    ),
  );
}

export function figures({ gap, range_cm: range, cells }) {
  const decimals = Math.abs(gap.cm - range) < 0.1 ? 2 : 1;
  const distance = cells
    ? plural(cells[0], "cell")
    : [gap.cm.toFixed(decimals), gap.margin_cm > 0 && h("small", ` ${margin(gap.margin_cm)}`), " cm"];
  return h(
    "dl.figures",
    h("div", h("dt", "Distance"), h("dd", distance)),
    h("div", h("dt", "Range"), h("dd", cells ? plural(cells[1], "cell") : cm(range, decimals))),
  );
}

/** One of the view's calls. The target is off the board by now, so both drawings are shown as they were logged. */
export function replay(game, { number, attacker, target, shot }, ...more) {
  const [width, height] = game.table.board_cm;
  const ground = [h("rect.surface", { width, height }), [attacker, target].map((each) => loggedInk(game, each))];
  const given = shot.call === "too_close" && shot.reaches;
  return h(
    "figure.replay",
    { key: number, class: shot.call, "aria-label": "Replay of a call" },
    lens(game, attacker, shot, ground),
    h("figcaption", h("h2", callOf(shot)), given && h("p", "It goes to the attacker."), figures(shot)),
    more,
  );
}

const close = () => change(shown, { open: false });

export function showReplay() {
  clearTimeout(shown.timer);
  change(shown, { open: true });
}

/** It opens by itself on a close call that has just been made. */
export function replayOnBoard(game) {
  const call = game.table.last_call;
  const number = call?.number ?? 0;
  if (shown.game !== game.view.name || number !== shown.number) {
    clearTimeout(shown.timer);
    shown.open = shown.game === game.view.name && number === shown.number + 1 && call.close;
    Object.assign(shown, { game: game.view.name, number, timer: shown.open ? setTimeout(close, SHOWN_MS) : null });
  }
  return shown.open && replay(game, call, !game.display && iconButton("close", "Close the replay", close));
}
