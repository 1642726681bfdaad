// Creature Battles' recap: every battle, and which was the closest.

import { h } from "../dom.js";
import { named } from "../game/seats.js";
import { icon } from "../parts.js";
import { face } from "./cards.js";

const MOST_ON_A_DISPLAY = 6; // nobody scrolls one

export function recap(game, { battles, closest }) {
  const told = ({ number, seats, cards, winner, parts_won: won }) => {
    const side = (at) =>
      h(
        ".fighter",
        { class: winner !== null && winner !== seats[at] && "beaten" },
        h("p", named(game.players[seats[at]]), winner === seats[at] && icon("cup")),
        h(".three", cards[at].map(face)),
      );
    const note = number === closest && battles.length > 1 ? " · the closest call" : "";
    return h("li.panel", { class: note && "closest" }, h("h3", `Battle ${number} · ${won.join("–")}${note}`), side(0), side(1));
  };
  const latest = battles.filter((each) => each.number !== closest).slice(1 - MOST_ON_A_DISPLAY);
  const shown = game.display ? battles.filter((each) => each.number === closest || latest.includes(each)) : battles;
  return h("ol.battles-fought", shown.map(told));
}
