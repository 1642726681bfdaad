// What is in range, how each attack would go, and making it.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { openTap } from "../game/offers.js";
import { token } from "../game/seats.js";
import { button, form, iconButton, plural, primary, tickBox } from "../parts.js";
import { openDialog, redraw } from "../state.js";
import { drawingWith, isOnScreen, nameOf, ownedName, titleOf } from "./board.js";
import { settle } from "./focus.js";

function verdict({ wins }) {
  if (wins) return { kind: "beatable", sign: "✓", text: "can be beaten" };
  if (wins === null) return { kind: "unsure", sign: "?", text: "needs a ruler" };
  return { kind: "holds", sign: "✕", text: "too strong" };
}

export const verdicts = ({ table }) => new Map((table.prospects ?? []).map((each) => [each.target, verdict(each)]));

export function outlook(game, prospect) {
  const { power, defence, close, lost, wounds } = prospect;
  const notes = [
    verdict(prospect).text,
    close && "on a close call",
    lost.length > 0 &&
      `${prospect.wins ? "but" : "and"} it erases your ${lost.map((id) => nameOf(drawingWith(game, id))).join(" and ")}`,
    wounds > 0 && `at a cost of ${plural(wounds, "hit point")}`,
  ];
  return `${power} against ${defence}: ${notes.filter(Boolean).join(", ")}`;
}

/** Under `hit_points` those who join in get hurt, so some may be kept out. */
function openAttackers(game, target, attack) {
  const joins = new Set(attack.attackers);
  const tick = (each) => {
    const set = (on) => {
      joins[on ? "add" : "delete"](each.id);
      redraw();
    };
    return tickBox(
      titleOf(each),
      joins.has(each.id),
      set,
      `power ${each.power}, ${plural(each.hit_points, "hit point")}`,
    );
  };
  const attackers = attack.attackers.map((id) => drawingWith(game, id));
  openDialog(`Who attacks ${ownedName(game, target)}?`, () =>
    form(
      () => liveGame().tap({ ...attack, attackers: [...joins] }),
      attackers.map(tick),
      h("button.primary", { type: "submit", disabled: !joins.size }, "Attack"),
    ),
  );
}

/** An attack that would change nothing is not offered. */
export function attackButton(game, target) {
  const attack = openTap(game, "attack", { target: target.id });
  const prospect = game.table.prospects.find((each) => each.target === target.id);
  const { instants, hit_points: hitPoints } = game.table.options;
  if (!attack || !prospect || !(prospect.wins || (prospect.wins === false && (instants || hitPoints)))) return null;
  const safe = prospect.wins && !prospect.lost.length;
  const verb = safe && !instants && isOnScreen(game, target) ? "Erase" : "Attack";
  return [
    (safe ? primary : button)(verb, () => game.tap(attack), {
      "aria-label": `${verb} ${ownedName(game, target)}`,
    }),
    hitPoints &&
      attack.attackers.length > 1 &&
      iconButton("menu", "Choose who attacks", () => openAttackers(game, target, attack)),
  ];
}

export function targets(game) {
  const row = (prospect) => {
    const [drawing, { kind, sign }] = [drawingWith(game, prospect.target), verdict(prospect)];
    const shot = prospect.shots.find((each) => prospect.wins === null && each.reaches === null) ?? prospect.shots[0];
    const why = [
      token(game.players[drawing.owner]),
      h("span", h("b", titleOf(drawing)), h("small", `${sign} ${outlook(game, prospect)}`)),
    ];
    return h(
      "li",
      { class: [kind, prospect.lost.length > 0 && "costly"] },
      button(why, () => settle(game, shot.attacker, drawing.id), { class: "bare" }),
      attackButton(game, drawing),
    );
  };
  const beatableFirst = [...game.table.prospects].sort((a, b) => !!b.wins - !!a.wins);
  return beatableFirst.length > 0 && h("ul.targets", { "aria-label": "Targets" }, beatableFirst.map(row));
}
