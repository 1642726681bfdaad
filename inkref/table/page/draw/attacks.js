// What is in reach, and attacking it.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { token } from "../game/seats.js";
import { button, cm, field, form, primary, submit, tickBox } from "../parts.js";
import { openDialog } from "../state.js";
import { drawingWith, nameOf, ownedName, titleOf } from "./board.js";
import { settle } from "./focus.js";

export function verdicts({ table }) {
  const open = table.begun && !table.outcome && table.turn.round > 1;
  const verdict = ({ wins }) =>
    wins
      ? { kind: "beatable", sign: "✓", text: "can be beaten" }
      : wins === null
        ? { kind: "unsure", sign: "?", text: "needs a ruler" }
        : { kind: "holds", sign: "✕", text: "in reach, too strong" };
  return new Map(open ? table.prospects.map((each) => [each.target, verdict(each)]) : []);
}

export function targets(game) {
  const marks = verdicts(game);
  const row = ({ target, shots, power, defence, wins }) => {
    const [drawing, verdict] = [drawingWith(game, target), marks.get(target)];
    const attack =
      game.offered("attack").some((move) => move.target === target) &&
      (wins || game.table.options.instants || game.table.options.hit_points);
    const why = [
      token(game.players[drawing.owner]),
      h("span", h("b", titleOf(drawing)), h("small", `${verdict.sign} ${power} against ${defence}: ${verdict.text}`)),
    ];
    return h(
      "li",
      { class: verdict.kind },
      button(why, () => settle(game, shots[0].attacker, target), { class: "bare" }),
      attack &&
        primary("Attack", () => game.tap({ kind: "attack", seat: game.table.turn.seat, target }), {
          "aria-label": `Attack ${ownedName(game, drawing)}`,
        }),
    );
  };
  const beatableFirst = game.table.prospects
    .filter((each) => marks.has(each.target))
    .sort((a, b) => !!b.wins - !!a.wins);
  return !game.table.fight && marks.size > 0 && h("ul.targets", { "aria-label": "Targets" }, beatableFirst.map(row));
}

/** An attack in full: who joins in, and any distance that the table has measured for itself (D9). */
export function openAttack(game, attacker, target, prospect) {
  const shots = new Map(prospect.shots.map((shot) => [shot.attacker, shot]));
  const own = game.table.drawings.filter((each) => shots.has(each.id) || each.id === attacker.id);
  const joins = new Set(own.map((each) => each.id));
  const attack = (data) => {
    const measured = own.filter(({ id }) => joins.has(id) && data.get(id)).map(({ id }) => [id, Number(data.get(id))]);
    liveGame().tap({
      kind: "attack",
      seat: attacker.owner,
      target: target.id,
      attackers: [...joins],
      ruler_cm: measured,
    });
  };
  const row = (each) =>
    h(
      ".row.spread",
      tickBox(
        nameOf(each),
        true,
        (on) => (on ? joins.add(each.id) : joins.delete(each.id)),
        `power ${each.power}, reach ${cm(each.range_cm)}`,
      ),
      game.isTable &&
        field(
          "By ruler, cm",
          h("input", {
            name: each.id,
            type: "number",
            min: 0,
            step: "any",
            placeholder: shots.get(each.id)?.gap.cm.toFixed(1),
          }),
        ),
    );
  openDialog(`Attack ${ownedName(game, target)}`, () =>
    form(
      attack,
      own.map(row),
      game.isTable && h("p.soft", "A ruler’s distance overrules the camera’s."),
      submit("Attack"),
    ),
  );
}
