// Choosing the card to play: from a dealt hand, or with real cards from the whole deck.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { named } from "../game/seats.js";
import { form, primary } from "../parts.js";
import { change, openDialog } from "../state.js";
import { cardButton, cardNamed, heldBy } from "./cards.js";

const choose = (game, seat, card) => game.tap({ kind: "choose_card", seat, card });

/** Real cards: any card of the deck may be the one. */
export function openDeck() {
  const search = { text: "" };
  openDialog("Which card?", () => {
    const game = liveGame();
    const { table } = game;
    const kinds = table.fight ? ["defence"] : ["object", "modifier", "attack"];
    const found = table.cards.filter(
      (card) => kinds.includes(card.kind) && card.name.toLowerCase().includes(search.text.trim().toLowerCase()),
    );
    found.sort((a, b) => a.name.localeCompare(b.name));
    const play = (card) => choose(game, table.to_move, card.name);
    const oninput = (event) => change(search, { text: event.target.value });
    return [
      form(
        () => found[0] && play(found[0]),
        h("input", {
          type: "search",
          "aria-label": "Find a card",
          placeholder: "Type its name",
          autofocus: true,
          oninput,
        }),
      ),
      h(
        ".hand.deck",
        found.map((card) => cardButton(table, card.name, () => play(card))),
      ),
    ];
  });
}

export function hand(game, seat) {
  const { table } = game;
  const cards = game.hands[seat]?.hands[seat];
  if (!cards) return null;
  const mine = seat === table.to_move;
  const discarding = mine && game.offered("discard").length > 0;
  const offered = new Set(mine ? game.legal.flatMap((move) => [move.card, ...(move.instants ?? [])]) : []);
  const held = heldBy(game, seat).map((card) => card.name);
  const copies = (names, card) => names.filter((name) => name === card).length;
  const isHeld = (card, place) => copies(cards.slice(0, place), card) < copies(held, card);
  const early = (card) => () => {
    const ending = `This ends ${game.players[table.to_move].name}’s turn.`;
    openDialog(`Play the ${card} now?`, () => [
      h("p", ending),
      primary("Play it", () => choose(liveGame(), seat, card)),
    ]);
  };
  const action = (card) => {
    if (!mine)
      return table.turn.played && !table.fight && !table.outcome && cardNamed(table, card).kind === "object"
        ? early(card)
        : null;
    if (!offered.has(card)) return null;
    return discarding ? () => game.tap({ kind: "discard", seat, card }) : () => choose(game, seat, card);
  };
  return h(
    ".hand",
    { role: "group", "aria-label": `${game.players[seat].name}’s hand` },
    cards.map((card, place) => cardButton(table, card, action(card), isHeld(card, place))),
  );
}

export function otherHands(game) {
  const others = game.players.filter(({ seat }) => seat !== game.table.to_move && game.hands[seat]);
  const line = (player) => h("p", named(player), " ", game.hands[player.seat].hands[player.seat].join(", "));
  return game.isTable && others.length > 0 && h("details", h("summary", "The other hands"), others.map(line));
}
