// A dispute, as a line judge's replay shows it. Every figure and the ruling come from the referee.

import { h } from "../dom.js";
import { named } from "../game/seats.js";
import { cm, icon, iconButton, margin, plural } from "../parts.js";
import { titleOf, reach, surface } from "./board.js";
import { span } from "./pointing.js";
import { viewBox } from "./shapes.js";

const CALLS = {
  in_range: ["tick", "In range"],
  out_of_range: ["close", "Out of range"],
  too_close: ["ruler", "Too close to call"],
};
const LENS_SHAPE = 1.9;
const LENS_UNITS = 22; // lines of text across the lens

function lens(game, attacker, { gap }) {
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
      surface(game, game.table.drawings),
      reach(game, attacker, unit),
      span(gap.from_cm, gap.to_cm, null, unit),
    ),
  );
}

function figures({ gap, range_cm: range, cells }) {
  const decimals = Math.abs(gap.cm - range) < 0.1 ? 2 : 1;
  const distance = cells
    ? plural(cells[0], "cell")
    : [gap.cm.toFixed(decimals), h("small", ` ${margin(gap.margin_cm)}`), " cm"];
  return h(
    "dl.figures",
    h("div", h("dt", "Distance"), h("dd", distance)),
    h("div", h("dt", "Reach"), h("dd", cells ? plural(cells[1], "cell") : cm(range))),
  );
}

function odds(game, attacker, target, prospect) {
  if (!prospect?.shots.length) return null;
  if (target.territory && game.table.options.victory === "last_object")
    return "A territory cannot be attacked under these rules.";
  const result = prospect.wins === null ? "it hangs on a ruler" : prospect.wins ? "enough to beat it" : "not enough";
  return `With all that reaches it, ${game.players[attacker.owner].name} has ${prospect.power} against ${prospect.defence}: ${result}.`;
}

export function disputePanel(game, attacker, target, { shot, ruling, prospect }, close, actions) {
  const [picture, call] = CALLS[shot.call];
  const side = (drawing) => named({ ...game.players[drawing.owner], name: titleOf(drawing) });
  return h(
    "section.panel.dispute",
    {
      key: `${attacker.id} ${target.id}`,
      class: shot.call,
      "aria-label": "Dispute",
      mounted: (element) => element.scrollIntoView({ block: "nearest" }),
    },
    h(
      "header",
      h("h2", icon(picture), call),
      iconButton("close", "Close the dispute", close, { "aria-keyshortcuts": "Escape" }),
    ),
    h("p.sides", side(attacker), icon("next"), side(target)),
    lens(game, attacker, shot),
    figures(shot),
    h("p.ruling", { role: "status" }, ruling),
    h("p.soft", odds(game, attacker, target, prospect)),
    actions,
  );
}
