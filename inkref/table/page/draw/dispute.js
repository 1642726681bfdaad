// A dispute about one shot. Every figure and the ruling come from the referee.

import { h } from "../dom.js";
import { named } from "../game/seats.js";
import { button, field, form, icon, iconButton } from "../parts.js";
import { attackButton, outlook } from "./attacks.js";
import { titleOf } from "./board.js";
import { mayCorrect } from "./corrections.js";
import { callOf, figures, lens } from "./replay.js";

function odds(game, attacker, target, prospect) {
  if (!prospect) return null;
  if (target.territory && game.table.options.victory === "last_object")
    return "A territory cannot be attacked under these rules.";
  return `With all that ${game.players[attacker.owner].name} has in range, it is ${outlook(game, prospect)}.`;
}

/** The table's own measurement overrules the camera's, either way (D9). */
function ruler(game, attacker, target, rulerCm) {
  const measured = (cm) => game.tap({ kind: "measured", attacker: attacker.id, target: target.id, cm });
  const input = h("input", { name: "cm", type: "number", min: 0, step: "any", required: true, value: rulerCm });
  return form(
    (data) => measured(Number(data.get("cm"))),
    h(
      ".row",
      field("By ruler, cm", input),
      h("button", { type: "submit" }, "Overrule"),
      rulerCm !== null && button("Trust the camera", () => measured(null)),
    ),
  );
}

export function disputePanel(game, attacker, target, { shot, ruling, prospect, ruler_cm: rulerCm }, close) {
  const side = (drawing) => named({ ...game.players[drawing.owner], name: titleOf(drawing) });
  const enemies = attacker.owner !== target.owner;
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
      h("h2", callOf(shot)),
      iconButton("close", "Close the dispute", close, { "aria-keyshortcuts": "Escape" }),
    ),
    h("p.sides", side(attacker), icon("next"), side(target)),
    lens(game, attacker, shot),
    figures(shot),
    h("p.ruling", { role: "status" }, ruling),
    h("p.soft", odds(game, attacker, target, prospect)),
    attacker.owner === game.table.turn.seat && attackButton(game, target),
    enemies && mayCorrect(game) && ruler(game, attacker, target, rulerCm),
  );
}
