// A battle, turned over part by part.

import { h } from "../dom.js";
import { named, tinted } from "../game/seats.js";
import { button, icon, primary } from "../parts.js";
import { change, slice } from "../state.js";
import { face, spoken } from "./cards.js";
import { askForCard } from "./by_hand.js";

const SHOWN_MS = 10000; // three to turn it over, and the rest to gloat

const shown = slice("battle", { game: null, number: 0, step: null, open: false, fresh: false });
let timer;

const close = () => change(shown, { open: false, fresh: false });

export function showLastBattle() {
  clearTimeout(timer);
  change(shown, { open: true, fresh: false });
}

/** A battle opens by itself when it has just been fought. */
export function battleIsShown({ view, table, live }) {
  const number = table.battle?.number ?? 0;
  if (shown.game !== view.name || number < shown.number || (shown.step !== view.step && number === shown.number)) {
    Object.assign(shown, { open: false, fresh: false });
  } else if (number > shown.number) {
    Object.assign(shown, { open: true, fresh: true });
    clearTimeout(timer);
    if (live && !view.winners) timer = setTimeout(close, SHOWN_MS);
  }
  Object.assign(shown, { game: view.name, number, step: view.step });
  return shown.open && number > 0;
}

export function battle(game) {
  const { number, seats, parts, parts_won: won, winner, can_correct: canCorrect } = game.table.battle;
  const fighters = seats.map((seat) => game.players[seat]);
  const row = ({ part, cards, winner: taker }, nth) => {
    const side = (at) => {
      const correct = () => askForCard(game, seats[at], part, number);
      const card =
        game.live && game.isTable && !game.display && canCorrect
          ? button(face(cards[at]), correct, { class: "bare", "aria-label": `Correct the ${spoken(cards[at])}` })
          : face(cards[at]);
      return h(".side", { class: taker === seats[at] ? "takes" : taker !== null && "loses" }, card);
    };
    const verdict =
      taker === null
        ? "drawn"
        : [taker === seats[0] && icon("back"), h("bdi", game.players[taker].name), taker === seats[1] && icon("next")];
    return h("li", { style: { "--nth": nth } }, side(0), h(".between", h("h3", part), h("b", verdict)), side(1));
  };
  const score = `${Math.max(...won)}–${Math.min(...won)}`;
  return h(
    "section.battle",
    { key: number, class: shown.fresh && "fresh", "aria-label": "Battle" },
    h(
      "header",
      h("h2", { style: tinted(fighters[0]) }, named(fighters[0])),
      h("span.soft", "against"),
      h("h2", { style: tinted(fighters[1]) }, named(fighters[1])),
    ),
    h("ol", parts.map(row)),
    h(
      "footer",
      h("h2", winner === null ? "A tie: both are discarded" : `${game.players[winner].name} wins the battle, ${score}`),
      !game.display && primary("Go on", close, { "aria-keyshortcuts": "Escape" }),
    ),
  );
}
